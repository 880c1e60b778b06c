import { buildPlan } from "../../lib/experiment/plan.js";
import { getWarmUpTrialId, TrialFactory } from "../../lib/experiment/trial-factory.js";
import { createInMemoryRun, generateCellJobs, runJob } from "../../lib/log/jobs.js";
import { computeFlatVelocity } from "./mock-model.js";

/** Flat ground that ends at x = 45 m, so that a throw at the 50 m target is unfinished. */
export const SHORT_TERRAIN = { kind: "points", x: [-5, 45], y: [0, 0] };

/** The answer whose third bounce is at `landing` (m) on flat ground. */
export const aimAt = (landing) => ({
  height: 10,
  horizontal_velocity: computeFlatVelocity(landing),
});

/**
 * Runs the planned warm-ups and cells in memory, with the runner's example pools and trial loop.
 * `getAnswer(trial, id)` replaces the model. Only the first round of a trial is run.
 */
export async function runInMemory(options, getAnswer) {
  const manifest = buildPlan({ tasks: ["flat"], ...options });
  for (const { policy } of [...manifest.cells, ...manifest.warmUps]) policy.answers = 1;
  const trialFactory = await TrialFactory.open(manifest);
  const trials = [];
  async function runTrial(job) {
    const createPlayer = (trial) => () => ({ answer: getAnswer(trial, job.id) });
    trials.push(await runJob(trialFactory, job, { createPlayer }));
    return trials.at(-1);
  }
  for (const cell of manifest.cells) {
    if (cell.examples > 0) {
      const warmUp = trialFactory.getWarmUp(cell);
      let index = trials.filter(
        (trial) => trial.warmUp && trialFactory.getWarmUp(trial) === warmUp,
      ).length;
      while (trialFactory.getExamplePoolState(cell) === "pending")
        for (const end = index + 50; index < end; index++)
          trialFactory.addWarmUpTrial(
            await runTrial({ ...warmUp, id: getWarmUpTrialId(warmUp, index) }),
          );
    }
    for (const job of generateCellJobs([cell])) await runTrial(job);
  }
  return createInMemoryRun("memory", manifest, trials);
}

/**
 * A mock that solves `successRate` of its warm-up trials, and otherwise copies its first example.
 * Under `cot` it lands `effect` metres further from the target.
 */
export const createCopyingMock =
  ({ successRate = 0.15, effect = 0 } = {}) =>
  ({ problem: { target }, examples, random }, { method }) => {
    if (examples.length === 0) return aimAt(random("mock")() < successRate ? target : 300);
    const copied = examples[0].problem.target;
    return aimAt(copied + (method === "cot" ? Math.sign(copied - target) * effect : 0));
  };
