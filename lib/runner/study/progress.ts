import { greatest, sum } from "d3-array";
import type { Progress } from "../progress.js";
import type { UsageTotals } from "../spending.js";
import type { InspectedRun } from "./inspect.js";

type TrialCounts = Pick<Progress, "finished" | "total">;

/** Sums the progress of a study's runs. Their phases overlap, so the totals include warm-up trials. */
export class StudyProgress {
  /** By run name and phase. */
  readonly #counts = new Map<string, TrialCounts>();
  /** By run name. */
  readonly #latest = new Map<string, Progress>();
  readonly #startTime = performance.now();
  /** The trials that were finished before this command started. */
  #initialCount = 0;

  constructor(
    runs: InspectedRun[],
    private readonly phase: Progress["phase"],
  ) {
    for (const { name, report } of phase === "trials" ? runs : []) {
      const total = report.trials + report.pending;
      this.#setCounts(`${name}/trials`, { finished: report.trials, total });
    }
  }

  update(runName: string, progress: Progress): void {
    this.#latest.set(runName, progress);
    this.#setCounts(`${runName}/${progress.phase}`, progress);
  }

  getProgress({ calls, inputTokens, outputTokens }: UsageTotals): Progress {
    const finished = sum(this.#counts.values(), (counts) => counts.finished);
    const total = sum(this.#counts.values(), (counts) => counts.total);
    const completedCount = finished - this.#initialCount;
    const elapsedSeconds = (performance.now() - this.#startTime) / 1000;
    const latest = [...this.#latest.values()];
    const delayed = greatest(latest, ({ waiting }) => waiting?.seconds ?? 0);
    return {
      phase: this.phase,
      finished,
      total,
      calls,
      inputTokens,
      outputTokens,
      failedCalls: sum(latest, ({ failedCalls }) => failedCalls),
      concurrency: delayed?.concurrency ?? 1,
      secondsLeft:
        completedCount > 0 ? ((total - finished) * elapsedSeconds) / completedCount : undefined,
      waiting: delayed?.waiting,
    };
  }

  #setCounts(key: string, counts: TrialCounts): void {
    if (!this.#counts.has(key)) this.#initialCount += counts.finished;
    this.#counts.set(key, counts);
  }
}
