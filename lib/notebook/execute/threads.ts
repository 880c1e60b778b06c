import { once } from "node:events";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { createSharedCounter } from "../../parallel/worker-pool.js";
import { buildKernelEnvironment, PACKAGE_DIRECTORY } from "../directories.js";
import type { JobGroup, ThreadData, ThreadMessage } from "../interpreter/thread.js";

const THREAD_FILE = join(PACKAGE_DIRECTORY, "dist", "notebook", "interpreter", "thread.js");
/** Twice V8's default, so that most objects of a trial die before a collection copies them. */
const YOUNG_GENERATION_MEGABYTES = 96;

export interface ThreadOptions {
  runs?: string;
  /** Terminates the threads. */
  signal: AbortSignal;
  onMessage(message: ThreadMessage): void;
}

async function runThread(
  workerData: ThreadData,
  { runs, signal, onMessage }: ThreadOptions,
): Promise<void> {
  signal.throwIfAborted();
  const env = { ...buildKernelEnvironment(runs), SIMLM_HEADLESS: "1" };
  const resourceLimits = { maxYoungGenerationSizeMb: YOUNG_GENERATION_MEGABYTES };
  const worker = new Worker(THREAD_FILE, { workerData, env, execArgv: [], resourceLimits });
  try {
    await once(worker.on("message", onMessage), "exit", { signal });
  } finally {
    await worker.terminate();
  }
}

/** Executes `groups` on up to two threads. One starts at each end of the list, until they meet. */
export async function runOnThreads(groups: JobGroup[], options: ThreadOptions): Promise<void> {
  const claimCounter = createSharedCounter();
  const threadCount = Math.min(availableParallelism(), groups.length);
  const orders = [groups, groups.toReversed()].slice(0, threadCount);
  await Promise.all(orders.map((order) => runThread({ groups: order, claimCounter }, options)));
}
