import { requireFinite, requireInteger } from "../core/errors.js";
import { createIndependentPolicy } from "../methods/methods.js";
import type { TaskOptions, TaskSpec } from "../tasks/families.js";
import type { TaskContext } from "../tasks/family.js";
import { getDefaultRules } from "../tasks/specs.js";
import type { Method, Policy, Solver } from "../trial/method.js";
import type { Rules } from "../trial/rules.js";
import type { CellPlan } from "./manifest.js";
import { isSolver, listMethods } from "./registry.js";

/** The options that override a protocol. */
export interface RuleOptions extends TaskOptions {
  /** The paper's N: the number of times that SimLM may revise its answer. Default: the protocol's. */
  rounds?: number;
  /** Default: the protocol's. */
  temperature?: number;
}

const MAX_ROUNDS = 1000;

/** The protocol's rules for `spec`, with `rounds` and `temperature` applied. */
export function resolveRules(
  spec: TaskSpec,
  { options, protocol, plugins }: TaskContext<RuleOptions>,
): Rules {
  const defaults = getDefaultRules(spec, protocol, plugins);
  const { rounds = defaults.answers - 1, temperature = defaults.temperature } = options;
  const answers = requireInteger("The number of rounds", rounds, 1, MAX_ROUNDS) + 1;
  const extraAnswers = answers - defaults.answers;
  return {
    ...defaults,
    answers,
    temperature: requireFinite("The temperature", temperature, 0, 2),
    baselineAnswers: defaults.baselineAnswers > 1 ? defaults.baselineAnswers + extraAnswers : 1,
    simulations: defaults.simulations + extraAnswers,
  };
}

/** Without `stopsAtSuccess`, a solver uses its whole budget to reduce the error. */
export const createSolverPolicy = (answers: number, stopsAtSuccess: boolean): Policy => ({
  ...createIndependentPolicy(answers),
  stops: stopsAtSuccess ? "success" : "done",
});

export function buildCellConfig(
  method: Method | Solver,
  rules: Rules,
): Pick<CellPlan, "source" | "policy" | "sampling" | "advice"> {
  if (isSolver(method)) {
    const policy = createSolverPolicy(method.answers ?? rules.simulations, rules.forReal);
    return { source: "reference", policy: { ...policy, scored: method.scored ?? policy.scored } };
  }
  return {
    source: "measured",
    policy: method.policy(rules),
    sampling: { temperature: rules.temperature, proseTokens: rules.proseTokens },
    advice: listMethods().includes(method) ? undefined : method.advice,
  };
}
