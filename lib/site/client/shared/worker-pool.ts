import { type Endpoint, type Remote, wrap } from "comlink";

/** A cancelled job may keep running for this long before its worker is terminated. */
const CANCEL_TIMEOUT_MS = 500;

type PoolWorker = Endpoint & Pick<Worker, "terminate" | "onerror">;

export interface WorkerJobOptions {
  /** Aborting rejects a queued job. A running job still resolves if it ends within the timeout. */
  signal?: AbortSignal;
  /** Lower values run first; equal values run in submission order. Default 0. */
  priority?: number;
}

interface WorkerConnection<Api> {
  worker: PoolWorker;
  api: Remote<Api>;
}

interface QueuedJob<Api> extends WorkerJobOptions {
  priority: number;
  execute(connection: WorkerConnection<Api>): Promise<void>;
  reject(reason: unknown): void;
}

/** Runs `job`. Rejects if the worker crashes, or if the job outlasts its cancellation timeout. */
function executeJob<Api>(job: QueuedJob<Api>, connection: WorkerConnection<Api>): Promise<void> {
  const { signal } = job;
  const listenerController = new AbortController();
  return new Promise<void>((resolve, reject) => {
    connection.worker.onerror = ({ message }): void => reject(new Error(message));
    signal?.addEventListener("abort", () => setTimeout(reject, CANCEL_TIMEOUT_MS, signal.reason), {
      signal: listenerController.signal,
    });
    job.execute(connection).then(resolve, reject);
  }).finally(() => listenerController.abort());
}

/** A priority queue of calls to comlink workers, each of which starts on first use. */
export class WorkerPool<Api> {
  #queue: QueuedJob<Api>[] = [];
  readonly #idleSlots: (WorkerConnection<Api> | undefined)[];
  readonly #startWorker: () => Promise<PoolWorker>;

  constructor(workerCount: number, startWorker: () => Promise<PoolWorker>) {
    this.#idleSlots = Array(workerCount).fill(undefined);
    this.#startWorker = startWorker;
  }

  run<Value>(
    call: (api: Remote<Api>) => Promise<Value>,
    { signal, priority = 0 }: WorkerJobOptions = {},
  ): Promise<Value> {
    return new Promise((resolve, reject) => {
      for (const job of this.#queue) if (job.signal?.aborted) job.reject(job.signal.reason);
      this.#queue = this.#queue.filter((job) => !job.signal?.aborted);
      const execute: QueuedJob<Api>["execute"] = ({ api }) => call(api).then(resolve, reject);
      const index = this.#queue.findLastIndex((job) => job.priority <= priority) + 1;
      this.#queue.splice(index, 0, { signal, priority, execute, reject });
      if (this.#idleSlots.length > 0) void this.#drainQueue(this.#idleSlots.pop());
    });
  }

  async #drainQueue(connection: WorkerConnection<Api> | undefined): Promise<void> {
    for (let job = this.#queue.shift(); job; job = this.#queue.shift()) {
      try {
        if (connection === undefined) {
          const worker = await this.#startWorker();
          connection = { worker, api: wrap<Api>(worker) };
        }
        if (job.signal?.aborted) job.reject(job.signal.reason);
        else await executeJob(job, connection);
      } catch (error) {
        connection?.worker.terminate();
        connection = undefined;
        job.reject(error);
      }
    }
    this.#idleSlots.push(connection);
  }
}
