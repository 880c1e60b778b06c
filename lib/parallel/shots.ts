import { checkOptionNames, requireFinite, requireInteger } from "../core/errors.js";
import type { Puzzle } from "../physics/pool/goal-tester.js";
import { MAX_V, type Physics, PROBLEM_OPTION_NAMES, parsePhysics } from "../physics/pool/input.js";
import { interruptSignalStorage } from "./interrupt.js";
import { BLOCK_SIZE, type CountJob, createBlockCounter } from "./shots-worker.js";
import {
  createSharedCounter,
  type RunInWorker,
  resolveThreadCount,
  runWithYields,
  withWorkers,
} from "./worker-pool.js";

/** The approximate number of shots that cost as much as a worker's startup and JIT warm-up. */
const MIN_SHOTS_PER_THREAD = 100_000;
const MAX_SHOT_COUNT = 2e9;

export type CountOptions = Puzzle & {
  /** The number of shots to simulate. */
  shots: number;
  /** The maximum cue speed (m/s). Default: 5. */
  maxV?: number;
  /** Default: 0. */
  seed?: number;
  /** Default: `min(availableParallelism(), shots / MIN_SHOTS_PER_THREAD)`. It does not affect the count. */
  threads?: number;
};

/** Counts the uniformly random shots that meet `goal`. */
export async function countRandomShots(
  options: CountOptions,
): Promise<{ met: number; shots: number; physics: Physics }> {
  checkOptionNames("countRandomShots", options, [
    ...PROBLEM_OPTION_NAMES,
    "shots",
    "maxV",
    "seed",
    "threads",
  ]);
  const { balls, goal, threads } = options;
  const physics = parsePhysics(options.physics);
  const shots = requireInteger("shots", options.shots, 1, MAX_SHOT_COUNT);
  const job: CountJob = {
    puzzle: { balls, goal, physics },
    shots,
    maxV: requireFinite("maxV", options.maxV ?? MAX_V, 0, MAX_V),
    seed: requireInteger("seed", options.seed ?? 0),
    nextIndex: createSharedCounter(),
    successCount: createSharedCounter(),
  };
  const countNextBlock = createBlockCounter(job);
  const requestedThreadCount = threads ?? Math.floor(shots / MIN_SHOTS_PER_THREAD);
  const workerCount =
    Math.min(resolveThreadCount(threads), requestedThreadCount, Math.ceil(shots / BLOCK_SIZE)) - 1;
  const signal = interruptSignalStorage.getStore();
  const countOnMainThread = (): Promise<void> =>
    runWithYields(countNextBlock, () => signal?.throwIfAborted());
  if (workerCount > 0)
    await withWorkers("parallel/shots-worker", workerCount, (run: RunInWorker<CountJob, void>) =>
      Promise.all([...Array.from({ length: workerCount }, () => run(job)), countOnMainThread()]),
    );
  else await countOnMainThread();
  return { met: job.successCount[0], shots, physics };
}
