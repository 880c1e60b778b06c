import { once } from "node:events";
import { Readable, type Writable } from "node:stream";
import { InputError } from "../core/errors.js";
import { splitLines } from "../core/jsonl.js";
import type { Physics } from "../physics/pool/input.js";
import { type Batch, type BatchResult, simulateBatch } from "./shot-batch.js";
import { type RunInWorker, resolveThreadCount, withWorkers } from "./worker-pool.js";

/** The batches sent to each worker in advance, so that none is idle while this thread simulates. */
const BATCHES_PER_WORKER = 4;
/** The batches that may finish before an earlier one, such as a starting worker's first. */
const MAX_PENDING_BATCH_COUNT = 16;

/** Splits `input` at line ends. Complete lines are yielded immediately, for interactive callers. */
async function* splitIntoBatches(
  input: AsyncIterable<string>,
  physics?: Physics,
): AsyncGenerator<Batch> {
  let partialLine = "";
  let firstLine = 1;
  for await (const chunk of input) {
    const end = chunk.lastIndexOf("\n") + 1;
    if (end > 0) {
      const text = partialLine + chunk.slice(0, end);
      yield { text, firstLine, physics };
      firstLine += splitLines(text).length - 1;
      partialLine = "";
    }
    partialLine += chunk.slice(end);
  }
  yield { text: partialLine, firstLine, physics };
}

/**
 * Streams JSON Lines of `balls` and `shot` through the simulator, and writes the results in order.
 * An invalid line throws after the results of all earlier lines have been written.
 */
export async function simulateShotLines(
  input: AsyncIterable<string>,
  output: Writable,
  options: { physics?: Physics; threads?: number },
): Promise<void> {
  const threads = resolveThreadCount(options.threads);
  async function simulateBatches(
    run: RunInWorker<Batch, BatchResult>,
    concurrency: number,
  ): Promise<void> {
    const results = Readable.from(splitIntoBatches(input, options.physics)).map(
      (batch) => run(batch),
      { concurrency },
    );
    for await (const { bytes, errorMessage } of results as AsyncIterable<BatchResult>) {
      if (!output.write(bytes)) await once(output, "drain");
      if (errorMessage) throw new InputError(errorMessage);
    }
  }
  if (threads === 1) return simulateBatches(async (batch) => simulateBatch(batch), 1);
  const workerCount = threads - 1;
  function shareBatches(runInWorker: RunInWorker<Batch, BatchResult>): Promise<void> {
    let queuedCount = 0;
    async function runBatch(batch: Batch): Promise<BatchResult> {
      if (queuedCount === BATCHES_PER_WORKER * workerCount) return simulateBatch(batch);
      queuedCount++;
      return runInWorker(batch).finally(() => queuedCount--);
    }
    return simulateBatches(runBatch, MAX_PENDING_BATCH_COUNT + BATCHES_PER_WORKER * workerCount);
  }
  return withWorkers("parallel/shot-lines-worker", workerCount, shareBatches, {
    concurrentTasksPerWorker: BATCHES_PER_WORKER,
  });
}
