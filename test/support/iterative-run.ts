import { buildPlan } from "../../lib/experiment/plan.js";
import { getWarmUpTrialId, TrialFactory } from "../../lib/experiment/trial-factory.js";
import { playTrial } from "../../lib/trial/loop.js";

/**
 * Runs every round of the planned cells in memory. `getAnswer(trial, attempts, id)` replaces the
 * model, in warm-up trials too.
 */
export async function runAllRounds(options, getAnswer) {
  const manifest = buildPlan({ tasks: ["flat"], ...options });
  const factory = await TrialFactory.open(manifest);
  const trials = [];
  async function runTrial(id, policy) {
    const trial = factory.createTrial(id, policy);
    const attempts = await playTrial(trial, (earlier) => ({
      answer: getAnswer(trial, earlier, id),
    }));
    const shown = trial.examples.map(({ index }) => index);
    trials.push({ ...id, problem: trial.problem, shown, attempts });
    return trials.at(-1);
  }
  const warmUpCounts = new Map();
  for (const cell of manifest.cells) {
    const { task, method, examples, policy } = cell;
    while (examples > 0 && factory.getExamplePoolState(cell) === "pending") {
      const warmUp = factory.getWarmUp(cell);
      const index = warmUpCounts.get(warmUp) ?? 0;
      warmUpCounts.set(warmUp, index + 1);
      factory.addWarmUpTrial(await runTrial(getWarmUpTrialId(warmUp, index), warmUp.policy));
    }
    for (let index = 0; index < cell.trials; index++)
      await runTrial({ task, method, examples, index }, policy);
  }
  return { name: "memory", manifest, trials, unfinished: [], failures: [], surplus: [] };
}

/** The landing (m) that was reported to the model after `attempt`. */
export const getReportedLanding = ({ decoy, outcome }) =>
  (decoy?.outcome ?? outcome).detail.landing;
