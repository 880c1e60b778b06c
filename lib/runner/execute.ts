import { setMaxListeners } from "node:events";
import { setImmediate } from "node:timers/promises";
import type PQueue from "p-queue";
import { getErrorMessage, InputError } from "../core/errors.js";
import { mergeFields } from "../core/merge.js";
import { getTrialKey } from "../experiment/manifest.js";
import { hashAttempts } from "../log/assemble.js";
import { checkLine } from "../log/format.js";
import { type Job, runJob, type TrialSetup } from "../log/jobs.js";
import { indexFingerprints } from "../log/plan-index.js";
import type { StoredTrial } from "../log/reader.js";
import type { Journal } from "../store/journal.js";
import type { Store } from "../store/record-file.js";
import type { Call } from "../trial/conversation.js";
import type { Attempt } from "../trial/method.js";
import { CallError, type Model, type ModelRequest, type Reply } from "../trial/model.js";
import type { Budget } from "./budget.js";
import { Caller, RunStoppedError } from "./caller.js";
import { detectModelChange, normalizeReply } from "./replies.js";
import type { SharedState } from "./shared-state.js";
import { computeCallUsage, estimateTokens, type UsageTotals, ZERO_USAGE } from "./spending.js";
import { markFinished, type RunState } from "./state.js";

/** The resources of a run whose shard this process has acquired. */
export interface RunContext {
  state: RunState;
  sharedState: Store<SharedState>;
  budget: Budget;
  model?: Model;
  /** In a study, limits the concurrent calls of all the runs of `model`. */
  callQueue?: PQueue;
}

export interface ExecutorOptions {
  concurrency: number;
  retries: number;
  signal?: AbortSignal;
}

/** After this many consecutive failed trials, the server is assumed to be unavailable. */
const MAX_CONSECUTIVE_FAILURES = 8;
/** Solvers do no I/O, so workers yield to the event loop at this interval. */
const YIELD_INTERVAL_MS = 20;

/** Runs jobs concurrently, and stores each attempt as soon as its reply arrives. */
export class Executor {
  /** `interrupted`, or the limit that was reached. */
  stopReason?: string;
  failedCallCount = 0;
  lastFailure?: string;
  /** The time (ms since the epoch) at which the latest retry delay ends. */
  retryTime = 0;
  readonly caller?: Caller;
  readonly #stopController = new AbortController();
  readonly #getFingerprint: ReturnType<typeof indexFingerprints>;
  #fatalError?: unknown;
  #consecutiveFailures = 0;

  constructor(
    private readonly context: RunContext,
    private readonly options: ExecutorOptions,
  ) {
    const { model, state, callQueue } = context;
    this.#getFingerprint = indexFingerprints(state.trialFactory.manifest);
    setMaxListeners(0, this.#stopController.signal);
    this.caller =
      model &&
      new Caller((request) => this.#sendRequest(model, request), {
        ...options,
        callQueue,
        stopSignal: this.#stopController.signal,
        onFailure: (error, delaySeconds = 0) => {
          this.failedCallCount++;
          this.lastFailure = error.message;
          this.retryTime = Math.max(this.retryTime, Date.now() + delaySeconds * 1000);
        },
      });
  }

  /** Resolves when every job is finished or pending or, after a stop, no request is in flight. */
  async runJobs(
    jobs: Iterator<Job>,
    journal: Journal,
    onTrial: (trial: StoredTrial) => void,
  ): Promise<void> {
    const onAbort = (): void => this.#stop("interrupted");
    this.options.signal?.addEventListener("abort", onAbort);
    if (this.options.signal?.aborted) onAbort();
    const runWorker = async (): Promise<void> => {
      let lastYieldTime = performance.now();
      while (!this.#stopController.signal.aborted) {
        const next = jobs.next();
        if (next.done) return;
        await this.#runAndStoreJob(next.value, journal, onTrial).catch((error: unknown) =>
          this.#stopWithError(error),
        );
        if (performance.now() - lastYieldTime < YIELD_INTERVAL_MS) continue;
        await setImmediate();
        lastYieldTime = performance.now();
      }
    };
    await Promise.all(Array.from({ length: this.options.concurrency }, runWorker));
    this.options.signal?.removeEventListener("abort", onAbort);
    await journal.close();
    if (this.#fatalError) throw this.#fatalError;
  }

  async #runAndStoreJob(
    job: Job,
    journal: Journal,
    onTrial: (trial: StoredTrial) => void,
  ): Promise<void> {
    const { state, budget } = this.context;
    const key = getTrialKey(job.id);
    const header = mergeFields(job.id, { fingerprint: this.#getFingerprint(job.id) });
    const attempts = state.unfinishedTrials.get(key)?.attempts ?? [];
    let resumedFrom = attempts.length > 0 ? hashAttempts(attempts) : undefined;
    let unstoredCall: { reply: Reply; usage: UsageTotals } | undefined;
    const call: Call = async (request) => {
      const reply = await this.#getReply(
        mergeFields(request, { conversation: key }),
        attempts.length,
      );
      unstoredCall = { reply, usage: computeCallUsage(reply, () => request.messages) };
      return reply;
    };
    const storeAttempt = (attempt: Attempt, round: number, setup: TrialSetup): void => {
      const line = Object.assign({}, header, { round, resumedFrom }, round === 0 && setup, attempt);
      // An invalid result from a plugin must not make the run unreadable.
      journal.append(checkLine(line, `The result of trial ${key}`));
      const usage = unstoredCall?.usage;
      unstoredCall = undefined;
      resumedFrom = undefined;
      attempts.push(attempt);
      if (usage) budget.markStored(usage);
      if (attempt.reply === undefined) return;
      state.replySummary.add(attempt.reply);
      this.#consecutiveFailures = 0;
    };
    let trial: StoredTrial;
    try {
      trial = await runJob(state.trialFactory, job, {
        call,
        storedAttempts: attempts,
        onAttempt: storeAttempt,
      });
    } catch (error) {
      const held = unstoredCall && { round: attempts.length, reply: unstoredCall.reply };
      if (held || error instanceof CallError)
        journal.append({ ...header, failure: getErrorMessage(error), held });
      if (!(error instanceof CallError) || error.kind === "fatal") throw error;
      if (++this.#consecutiveFailures < MAX_CONSECUTIVE_FAILURES) return;
      throw new CallError(
        `${MAX_CONSECUTIVE_FAILURES} consecutive trials failed after every retry. ${error.message}`,
        "fatal",
      );
    }
    state.unfinishedTrials.delete(key);
    markFinished(state, job.id);
    onTrial(trial);
  }

  async #getReply(request: ModelRequest, round: number): Promise<Reply> {
    const heldReply = this.context.state.heldReplies.get(`${request.conversation}/${round}`);
    const reply = heldReply ?? (await this.caller?.call(request));
    if (!reply) throw new InputError(`Trial ${request.conversation} requires a model.`);
    const error = detectModelChange(this.context.sharedState, reply);
    if (error) throw error;
    return reply;
  }

  /** Sends one request, if the budget allows it. A failure is charged its estimated usage. */
  async #sendRequest(model: Model, request: ModelRequest): Promise<Reply> {
    const { budget, state } = this.context;
    const { labels } = state.trialFactory.manifest;
    // The prompts of a study share a model, and their trials have the same keys.
    const conversation = (labels ? `${labels.prompt}/` : "") + request.conversation;
    const inputTokens = estimateTokens(request.messages);
    const estimatedUsage = { calls: 1, inputTokens, outputTokens: request.proseTokens };
    const reachedLimit = budget.reserve(estimatedUsage);
    if (reachedLimit) {
      this.#stop(reachedLimit);
      throw new RunStoppedError();
    }
    let billedUsage = estimatedUsage;
    try {
      const reply = normalizeReply(await model.complete({ ...request, conversation }));
      billedUsage = computeCallUsage(reply, () => request.messages);
      return reply;
    } catch (error) {
      if (error instanceof CallError && error.kind === "rate-limit") billedUsage = ZERO_USAGE;
      throw error;
    } finally {
      budget.settle(estimatedUsage, billedUsage);
    }
  }

  #stop(reason: string): void {
    this.stopReason ??= reason;
    this.#stopController.abort();
  }

  #stopWithError(error: unknown): void {
    if (error instanceof RunStoppedError) return;
    this.#fatalError ??=
      error instanceof CallError
        ? new InputError(
            `${error.message}\nThe run stopped. Its calls are saved, and the same command resumes it.`,
          )
        : error;
    this.#stopController.abort();
  }
}
