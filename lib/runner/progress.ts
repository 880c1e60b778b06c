import type { Executor } from "./execute.js";
import type { JobCounts } from "./schedule.js";
import type { UsageTotals } from "./spending.js";

export interface Progress extends UsageTotals {
  phase: "warm-up" | "trials";
  /** Trials of this phase. A warm-up's `total` decreases as it finds examples. */
  finished: number;
  total: number;
  /** Requests that failed since the command started, including those that a retry recovered. */
  failedCalls: number;
  /** The current limit on concurrent calls. */
  concurrency: number;
  secondsLeft?: number;
  /** Present during a retry delay. */
  waiting?: { seconds: number; why: string };
}

/** Tracks the trial counts of one phase. */
export class ProgressTracker {
  counts: JobCounts;
  #completedCount = 0;
  readonly #startTime = performance.now();

  constructor(
    private readonly phase: Progress["phase"],
    private readonly countJobs: () => JobCounts,
  ) {
    this.counts = countJobs();
  }

  addTrial(hasTotalChanged = false): void {
    this.#completedCount++;
    if (hasTotalChanged) this.counts = this.countJobs();
    else this.counts.remaining = Math.max(0, this.counts.remaining - 1);
  }

  getProgress(usage: UsageTotals, executor: Executor): Progress {
    const { failedCallCount, retryTime, lastFailure = "", caller } = executor;
    const { total, remaining } = this.counts;
    const delaySeconds = (retryTime - Date.now()) / 1000;
    const elapsedSeconds = (performance.now() - this.#startTime) / 1000;
    return {
      phase: this.phase,
      finished: total - remaining,
      total,
      ...usage,
      failedCalls: failedCallCount,
      concurrency: caller?.concurrency ?? 1,
      secondsLeft:
        this.#completedCount > 0 ? (remaining * elapsedSeconds) / this.#completedCount : undefined,
      waiting: delaySeconds > 0 ? { seconds: delaySeconds, why: lastFailure } : undefined,
    };
  }
}

export const formatCount = (count: number): string => count.toLocaleString("en-US");

function formatDuration(seconds: number): string {
  if (seconds < 100) return `${Math.ceil(seconds)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** Formats `progress` as one line. */
export function describeProgress(progress: Progress): string {
  const { phase, finished, total, inputTokens, outputTokens, failedCalls, secondsLeft, waiting } =
    progress;
  return [
    `${formatCount(finished)}/${formatCount(total)} ${phase === "warm-up" ? "warm-up trials" : "trials"}`,
    `${formatCount(inputTokens + outputTokens)} tokens`,
    `${formatCount(failedCalls)} failures`,
    waiting
      ? `waiting ${formatDuration(waiting.seconds)} to retry, concurrency ${progress.concurrency}: ${waiting.why.replace(/\s+/g, " ").slice(0, 160)}`
      : secondsLeft !== undefined && `${formatDuration(secondsLeft)} remaining`,
  ]
    .filter(Boolean)
    .join(" · ");
}
