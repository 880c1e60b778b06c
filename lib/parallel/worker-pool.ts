import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import type { ResourceLimits } from "node:worker_threads";
import type { Tinypool } from "tinypool";
import { requireInteger } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";

/** Returns the thread count, including the calling thread. Default: `availableParallelism()`. */
export const resolveThreadCount = (threads?: number): number =>
  requireInteger(
    "threads",
    threads ?? Math.min(availableParallelism(), LIMITS.threads),
    1,
    LIMITS.threads,
  );

/** Creates an atomic counter in shared memory, which can be sent to workers. */
export const createSharedCounter = (): Int32Array => new Int32Array(new SharedArrayBuffer(4));

/** Returns the next index that no thread has claimed: 0, 1, 2 and so on. */
export const claimNextIndex = (counter: Int32Array): number => Atomics.add(counter, 0, 1);

/** Runs `job` on a worker thread. Aborting `signal` terminates that thread. */
export type RunInWorker<Job, Result> = (job: Job, signal?: AbortSignal) => Promise<Result>;

/** An idle pool is kept this long, to reuse its JIT-compiled code. It keeps no process alive. */
const IDLE_TIMEOUT_MS = 2000;
const idlePools = new Map<string, { pool: Tinypool; timer: NodeJS.Timeout }>();

interface PoolOptions {
  /** The jobs that a worker holds at once. Others wait on the calling thread. Default 1. */
  concurrentTasksPerWorker?: number;
  resourceLimits?: ResourceLimits;
}

async function createPool(
  modulePath: string,
  workerCount: number,
  options: PoolOptions,
): Promise<Tinypool> {
  const { Tinypool } = await import("tinypool");
  // A worker needs compiled code, even when this file is run from its source.
  const filename = new URL(`../../dist/${modulePath}.js`, import.meta.url).href;
  // Inherited flags such as --input-type would prevent a worker from starting.
  return new Tinypool({
    filename,
    minThreads: workerCount,
    maxThreads: workerCount,

    execArgv: [],
    ...options,
  });
}

function takeIdlePool(key: string): Tinypool | undefined {
  const entry = idlePools.get(key);
  idlePools.delete(key);
  clearTimeout(entry?.timer);
  return entry?.pool;
}

/** Calls `callback` with `workerCount` workers that run the default export of `lib/${modulePath}.ts`. */
export async function withWorkers<Job, Result, Value>(
  modulePath: string,
  workerCount: number,
  callback: (run: RunInWorker<Job, Result>) => Promise<Value>,
  options: PoolOptions = {},
): Promise<Value> {
  const key = `${modulePath} × ${workerCount}`;
  const workerPool = takeIdlePool(key) ?? (await createPool(modulePath, workerCount, options));
  try {
    const value = await callback((job, signal) => workerPool.run(job, { signal }));
    const destroyIdlePool = (): void => void takeIdlePool(key)?.destroy();
    destroyIdlePool();
    idlePools.set(key, {
      pool: workerPool,
      timer: setTimeout(destroyIdlePool, IDLE_TIMEOUT_MS).unref(),
    });
    return value;
  } catch (error) {
    await workerPool.destroy();
    throw error;
  }
}

const TIME_SLICE_MS = 10;

/** Calls `runStep` until it returns false, and yields to the event loop every `TIME_SLICE_MS`. */
export async function runWithYields(runStep: () => boolean, onYield?: () => void): Promise<void> {
  for (let deadline = performance.now() + TIME_SLICE_MS; runStep(); ) {
    if (performance.now() < deadline) continue;
    onYield?.();
    await setImmediate();
    deadline = performance.now() + TIME_SLICE_MS;
  }
}
