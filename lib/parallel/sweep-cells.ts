import { checkOptionalType, InputError } from "../core/errors.js";
import { isColumnMajor, type MapCells } from "../sweep/map-evaluator.js";
import { getFixedValues, type MapPlan } from "../sweep/map-plan.js";
import type { MapSystem } from "../sweep/system.js";
import { MAP_SYSTEMS } from "../sweep/systems/index.js";
import { interruptSignalStorage } from "./interrupt.js";
import { createChunkFiller, type SweepJob } from "./sweep-worker.js";
import {
  createSharedCounter,
  type RunInWorker,
  resolveThreadCount,
  runWithYields,
  withWorkers,
} from "./worker-pool.js";

export interface ExecutionOptions {
  /** Default: `min(availableParallelism(), cellCount / estimateMinCellsPerThread(plan))`. */
  threads?: number;
  /** Called periodically with the fraction of cells started. */
  onProgress?: (fraction: number) => void;
  /** Stops every thread, and rejects with its reason. */
  signal?: AbortSignal;
}

/** By engine or system: about how many simulations cost as much as a worker's startup and JIT warm-up. */
const MIN_SIMULATIONS_PER_THREAD: Record<string, number> = {
  exact: 120_000,
  pymunk: 60_000,
  planck: 200,
  pool: 10_000,
};
/** That simulation count for a task's simulator, or for a polyline that is rebuilt at each cell. */
const MIN_SLOW_SIMULATIONS_PER_THREAD = 40;
/** A chunk is at most this fraction of that cost, so that progress and cancellation are prompt. */
const MAX_CHUNK_FRACTION = 0.05;

function estimateMinCellsPerThread({
  system,
  variants,
  metric,
  noise,
  samples,
  x,
  y,
}: MapPlan): number {
  const counts = variants.map(({ settings: { engine = "exact", step } }) => {
    const isRebuilt = x.isCostly && y.isCostly && (engine !== "exact" || step !== undefined);
    const count = MIN_SIMULATIONS_PER_THREAD[system === "throw" ? String(engine) : system];
    return isRebuilt || count === undefined ? MIN_SLOW_SIMULATIONS_PER_THREAD : count;
  });
  const perturbationCount =
    metric.underNoise?.statistic === "mean" ? samples : 2 * Object.keys(noise).length;
  return Math.min(...counts) / (1 + perturbationCount);
}

/** Evaluates every cell. A system that is not built in cannot be sent to a worker, so it uses one thread. */
export async function evaluateCells(
  plan: MapPlan,
  { threads, onProgress, signal }: ExecutionOptions,
  system?: MapSystem,
): Promise<MapCells> {
  checkOptionalType("onProgress", onProgress, "function");
  if (signal && !(signal instanceof AbortSignal))
    throw new InputError("signal must be an AbortSignal.");
  const cellCount = plan.x.values.length * plan.y.values.length;
  const minCellsPerThread = estimateMinCellsPerThread(plan);
  const lineLength = (isColumnMajor(plan) ? plan.y : plan.x).values.length;
  const chunkSize = Math.min(lineLength, Math.ceil(MAX_CHUNK_FRACTION * minCellsPerThread));
  const chunkCount = Math.ceil(cellCount / chunkSize);
  const maxThreadCount = Object.hasOwn(MAP_SYSTEMS, plan.system) ? chunkCount : 1;
  const requestedThreadCount = threads ?? Math.floor(cellCount / minCellsPerThread);
  const workerCount =
    Math.min(resolveThreadCount(threads), requestedThreadCount, maxThreadCount) - 1;

  const Memory = workerCount > 0 ? SharedArrayBuffer : ArrayBuffer;
  const cells = {
    values: new Float64Array(new Memory(cellCount * Float64Array.BYTES_PER_ELEMENT)),
    statuses: new Uint8Array(new Memory(cellCount)),
  };
  // Evaluation needs only the numeric settings. A terrain that is a function cannot be sent to them.
  const variants = plan.variants.map((variant) => ({
    ...variant,
    settings: getFixedValues(variant),
  }));
  const job: SweepJob = {
    plan: { ...plan, variants, versus: undefined },
    cells,
    chunkSize,
    nextIndex: createSharedCounter(),
  };
  const signals = [signal, interruptSignalStorage.getStore()];
  // Marks every chunk as claimed, so that each thread stops after its current one.
  const stopThreads = (): number => Atomics.store(job.nextIndex, 0, chunkCount);
  const reportProgress = (): void => {
    if (signals.some((candidate) => candidate?.aborted)) stopThreads();
    else onProgress?.(Math.min(1, job.nextIndex[0] / chunkCount));
  };
  const fillOnMainThread = async (): Promise<void> =>
    runWithYields(await createChunkFiller(job, system), reportProgress);
  if (workerCount > 0)
    await withWorkers("parallel/sweep-worker", workerCount, (run: RunInWorker<SweepJob, void>) =>
      Promise.all([
        ...Array.from({ length: workerCount }, () => run(job)),
        fillOnMainThread(),
      ]).finally(stopThreads),
    );
  else await fillOnMainThread();
  for (const candidate of signals) candidate?.throwIfAborted();
  return cells;
}
