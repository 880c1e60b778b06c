import { InputError, requireInteger } from "../../../core/errors.js";
import type { Manifest, TrialId } from "../../../experiment/manifest.js";
import { buildPlan } from "../../../experiment/plan.js";
import { isSolver } from "../../../experiment/registry.js";
import { TrialFactory } from "../../../experiment/trial-factory.js";
import { buildNextMessages } from "../../../trial/conversation.js";
import type { Trial } from "../../../trial/method.js";
import type { Message } from "../../../trial/model.js";
import { parseProtocolName } from "../../../trial/rules.js";
import { parseNumber } from "../shared/controls.js";

/** URL keys and their defaults. `task=practice` opens the unscored sandbox. */
export const DEFAULTS = { task: "flat", method: "simlm", protocol: "paper", trial: "0", moves: "" };

/** The trial that a model gets in a zero-shot run with the default seed. */
export interface Game {
  manifest: Manifest;
  id: TrialId;
  trial: Trial;
  initialMessages: Message[];
}

export async function createGame(state: typeof DEFAULTS): Promise<Game> {
  const { task } = state;
  const index = requireInteger("trial", parseNumber("trial", state.trial));
  const protocol = parseProtocolName(state.protocol);
  const manifest = buildPlan({ tasks: [task], methods: [state.method], protocol });
  const factory = await TrialFactory.open(manifest);
  const [{ policy, sampling }] = manifest.cells;
  const id = { task, method: state.method, examples: 0, index };
  const method = factory.getMethod(id);
  if (isSolver(method) || method.form || !sampling)
    throw new InputError(`A person cannot play the method ${state.method}.`);
  const trial = factory.createTrial(id, policy);
  return { manifest, id, trial, initialMessages: buildNextMessages(trial, method, sampling, []) };
}
