import { SingleBar } from "cli-progress";
import { toSingleLine } from "../core/escape.js";
import { describeProgress, type Progress } from "../runner/progress.js";

/** The interval between log lines: by default, and during retry delays. */
const LOG_INTERVAL_MS = 30_000;
const RETRY_LOG_INTERVAL_MS = 2000;

export interface ProgressDisplay {
  update(progress: Progress): void;
  /** Writes a line that the bar does not overwrite. */
  printLine(line: string): void;
  stop(): void;
}

function createBarDisplay(): ProgressDisplay {
  const bar = new SingleBar({
    format: "{bar} {line}",
    barsize: 10,
    barCompleteChar: "█",
    barIncompleteChar: "░",
    linewrap: true,
  });
  let lastReason: string | undefined;
  const printLine = (line: string): void => {
    bar.stop();
    console.error(toSingleLine(line));
  };
  return {
    update(progress): void {
      // The bar is truncated to the terminal width, so each new retry reason gets its own line.
      if (progress.waiting && progress.waiting.why !== lastReason) printLine(progress.waiting.why);
      lastReason = progress.waiting?.why ?? lastReason;
      if (!bar.isActive)
        bar.start(progress.total, progress.finished, { line: describeProgress(progress) });
      bar.setTotal(progress.total);
      bar.update(progress.finished, { line: describeProgress(progress) });
    },
    printLine,
    stop: () => bar.stop(),
  };
}

function createLogDisplay(): ProgressDisplay {
  let latestProgress: Progress | undefined;
  let lastLog: { progress?: Progress; time: number } = { time: -Infinity };
  const logProgress = (progress: Progress): void => {
    lastLog = { progress, time: Date.now() };
    console.error(describeProgress(progress));
  };
  return {
    update(progress): void {
      latestProgress = progress;
      const isNewRetry = progress.waiting && progress.failedCalls !== lastLog.progress?.failedCalls;
      const intervalMs = !isNewRetry
        ? LOG_INTERVAL_MS
        : lastLog.progress?.waiting
          ? RETRY_LOG_INTERVAL_MS
          : 0;
      if (Date.now() - lastLog.time >= intervalMs) logProgress(progress);
    },
    printLine: (line) => console.error(line),
    stop(): void {
      if (latestProgress && latestProgress !== lastLog.progress) logProgress(latestProgress);
    },
  };
}

/** A bar in a terminal, and plain lines in a log file. */
export const createProgressDisplay = (): ProgressDisplay =>
  process.stderr.isTTY ? createBarDisplay() : createLogDisplay();
