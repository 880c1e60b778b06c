// Reads a large run on several threads. Each scans every file, and parses only its own trials.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { StringDecoder } from "node:string_decoder";
import { setImmediate } from "node:timers/promises";
import type { ResourceLimits } from "node:worker_threads";
import { range, sum } from "d3-array";
import type { Manifest } from "../experiment/manifest.js";
import { type Partitioner, selectPartition } from "../log/line-selection.js";
import { type Run, RunReader, type TrialFilter } from "../log/reader.js";
import { type RunInWorker, resolveThreadCount, withWorkers } from "../parallel/worker-pool.js";
import { listLineFilePaths, readLineFiles } from "./run-directory.js";

/** A thread reads about this many bytes in the time that a worker takes to start. */
const MIN_BYTES_PER_PARTITION = 40e6;
/** Every thread scans all the bytes, so more threads would mostly add memory. */
const MAX_PARTITION_COUNT = 4;
/** A longer string would be allocated in V8's large-object space, which is slower. */
const CHUNK_BYTES = 2 ** 16;
const CHUNKS_PER_YIELD = 64;
/** An eighth of V8's default. It suffices for a worker that retains nothing of a trial. */
const SMALL_YOUNG_GENERATION: ResourceLimits = { maxYoungGenerationSizeMb: 6 };

export interface PartitionJob {
  directory: string;
  /** The run's name. */
  name: string;
  manifest: Manifest;
  /** From 0. Partition 0 is read on the calling thread. */
  index: number;
  count: number;
}

export interface PartitionResult {
  /** The served model of the partition's replies. */
  servedModel?: string;
}

/** The number of threads that the size of the run in `directory` justifies. */
export function choosePartitionCount(directory: string): number {
  const byteCount = sum(listLineFilePaths(directory), (path) => statSync(path).size);
  const maxCount = Math.min(resolveThreadCount(), MAX_PARTITION_COUNT);
  return Math.max(1, Math.min(maxCount, Math.floor(byteCount / MIN_BYTES_PER_PARTITION)));
}

/** Reads synchronously into one buffer: a stream would wait for a core that a partition occupies. */
async function* readChunks(path: string): AsyncGenerator<string> {
  const descriptor = openSync(path, "r");
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const decoder = new StringDecoder();
  try {
    for (let chunkCount = 1; ; chunkCount++) {
      const byteCount = readSync(descriptor, buffer);
      if (byteCount === 0) return yield decoder.end();
      yield decoder.write(buffer.subarray(0, byteCount));
      if (chunkCount % CHUNKS_PER_YIELD === 0) await setImmediate();
    }
  } finally {
    closeSync(descriptor);
  }
}

/** For a `filter` that needs the whole warm-up before any few-shot trial. It is normally read first. */
export function requireWarmUpFirst(filter: TrialFilter): TrialFilter {
  let hasUsedExamples = false;
  return (trial) => {
    if (trial.warmUp && hasUsedExamples) throw new Error("A warm-up trial follows a scored one.");
    hasUsedExamples ||= trial.examples > 0;
    return filter(trial);
  };
}

/** Reads the trials that `getPartition` assigns to the partition of `job`. */
export async function readPartition(
  { directory, name, manifest, index }: PartitionJob,
  getPartition: Partitioner,
  filter: TrialFilter,
): Promise<PartitionResult & { run: Run }> {
  const reader = new RunReader(name, manifest, filter, selectPartition(index, getPartition));
  const run = await readLineFiles(directory, reader, readChunks);
  return { run, servedModel: reader.servedModel };
}

/**
 * Calls `processPartition` for partition 0, and the default export of `lib/${modulePath}.ts` on a
 * worker for each other. Returns `undefined` if there is only one partition or any of them fails. The
 * caller then reads the run on one thread, so no error message depends on the thread count.
 */
export async function processPartitions<Result extends PartitionResult>(
  run: Omit<PartitionJob, "index">,
  modulePath: string,
  processPartition: (job: PartitionJob) => Promise<Result>,
  resourceLimits = SMALL_YOUNG_GENERATION,
): Promise<Result[] | undefined> {
  if (run.count === 1) return undefined;
  async function processAll(runInWorker: RunInWorker<PartitionJob, Result>): Promise<Result[]> {
    const workerResults = Promise.all(
      range(1, run.count).map((index) => runInWorker({ ...run, index })),
    );
    // A worker's error is rethrown below, once this thread has stopped reading.
    workerResults.catch(() => {});
    return [await processPartition({ ...run, index: 0 }), ...(await workerResults)];
  }
  const results = await withWorkers(modulePath, run.count - 1, processAll, {
    resourceLimits,
  }).catch(() => undefined);
  const servedModels = new Set(results?.map(({ servedModel }) => servedModel).filter(Boolean));
  return servedModels.size > 1 ? undefined : results;
}
