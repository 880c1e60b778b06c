import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import pRetry, { type Options as RetryOptions } from "p-retry";
import { CallError, type ModelRequest, type Reply } from "../trial/model.js";

/** Retries per call, with delays of about 1, 2, 4… seconds. */
export const DEFAULT_RETRIES = 6;
/** A longer `Retry-After` stops the run. */
const MAX_RETRY_AFTER_SECONDS = 15 * 60;

/** Thrown instead of sending a request once the run is stopping. */
export class RunStoppedError extends Error {}

export interface CallerOptions {
  concurrency: number;
  retries: number;
  /** Limits the concurrent calls of all callers that share a model. */
  callQueue?: PQueue;
  /** Cancels queued requests and retry delays. Requests in flight complete, since they are billed. */
  stopSignal: AbortSignal;
  /** Called after each retryable failure. `delaySeconds` is undefined if no retry remains. */
  onFailure(error: CallError, delaySeconds: number | undefined): void;
}

/** The only retry layer, with a concurrency limit that adapts to rate limits (AIMD). */
export class Caller {
  readonly #queue: PQueue;
  readonly #retryOptions: RetryOptions;
  #concurrencyLimit: number;
  /** Incremented at each decrease, so that concurrent rate-limit errors cause only one. */
  #epoch = 0;
  #pausedUntil = 0;

  constructor(
    private readonly sendRequest: (request: ModelRequest) => Promise<Reply>,
    private readonly options: CallerOptions,
  ) {
    this.#concurrencyLimit = options.concurrency;
    this.#queue = new PQueue({ concurrency: options.concurrency });
    // Every option is given, since p-retry is slow to add defaults to its copy in each call.
    this.#retryOptions = {
      retries: options.retries,
      // The delay depends on `Retry-After`, so `onFailedAttempt` applies it.
      minTimeout: 0,
      maxTimeout: 0,
      factor: 1,
      randomize: false,
      maxRetryTime: Infinity,
      shouldConsumeRetry: () => true,
      shouldRetry: ({ error }) => isRetryable(error),
      onFailedAttempt: async ({ error, attemptNumber, retriesLeft }) => {
        if (!isRetryable(error)) return;
        const delay = retriesLeft > 0 ? computeRetryDelay(error, attemptNumber) : undefined;
        options.onFailure(error, delay);
        if (delay !== undefined) await this.#waitUntil(Date.now() + delay * 1000);
      },
    };
  }

  get concurrency(): number {
    return this.#queue.concurrency;
  }

  call(request: ModelRequest): Promise<Reply> {
    const send = (): Promise<Reply> => this.#sendOnce(request);
    const enqueue = (priority: number): Promise<Reply> =>
      this.#queue.add(() => this.options.callQueue?.add(send, { priority }) ?? send(), {
        priority,
      });
    return pRetry(enqueue, this.#retryOptions);
  }

  async #sendOnce(request: ModelRequest): Promise<Reply> {
    while (Date.now() < this.#pausedUntil) await this.#waitUntil(this.#pausedUntil);
    if (this.options.stopSignal.aborted) throw new RunStoppedError();
    const epoch = this.#epoch;
    try {
      const reply = await this.sendRequest(request);
      // Additive increase: raise the concurrency limit by 1 after 4 × limit successful calls.
      this.#setConcurrencyLimit(this.#concurrencyLimit + 1 / (this.#concurrencyLimit * 4));
      return reply;
    } catch (error) {
      if (!isRetryable(error)) throw error;
      const retryAfter = error.retryAfter ?? 0;
      if (retryAfter > MAX_RETRY_AFTER_SECONDS) {
        throw new CallError(
          `${error.message} The server requests a retry delay of ${Math.ceil(retryAfter / 60)} minutes.`,
          "fatal",
        );
      }
      if (error.kind === "rate-limit") {
        this.#pausedUntil = Math.max(this.#pausedUntil, Date.now() + retryAfter * 1000);
        if (epoch === this.#epoch) this.#halveConcurrencyLimit();
      }
      throw error;
    }
  }

  #halveConcurrencyLimit(): void {
    this.#epoch++;
    this.#setConcurrencyLimit(this.#concurrencyLimit / 2);
  }

  #setConcurrencyLimit(limit: number): void {
    this.#concurrencyLimit = Math.min(Math.max(limit, 1), this.options.concurrency);
    const concurrency = Math.floor(this.#concurrencyLimit);
    if (this.#queue.concurrency !== concurrency) this.#queue.concurrency = concurrency;
  }

  async #waitUntil(timeMs: number): Promise<void> {
    await sleep(timeMs - Date.now(), undefined, { signal: this.options.stopSignal }).catch(() => {
      throw new RunStoppedError();
    });
  }
}

/** Exponential backoff in seconds, from `min(retryAfter, 1)` and never less than `retryAfter`. */
function computeRetryDelay({ retryAfter }: CallError, attemptNumber: number): number {
  const initialDelay = retryAfter ? Math.min(retryAfter, 1) : 0.75 + Math.random() / 2;
  return Math.max(retryAfter ?? 0, initialDelay * 2 ** (attemptNumber - 1));
}

const isRetryable = (error: unknown): error is CallError =>
  error instanceof CallError && error.kind !== "fatal";
