import { join } from "node:path";
import { InputError } from "../core/errors.js";
import { type CellPlan, getCellKey } from "../experiment/manifest.js";
import type { TrialFactory } from "../experiment/trial-factory.js";
import {
  computeWarmUpLengths,
  generateCellJobs,
  generateWarmUpJobs,
  type Job,
  type Shard,
} from "../log/jobs.js";
import type { StoredTrial } from "../log/reader.js";
import { getJournalName, Journal, WARM_UP_JOURNAL } from "../store/journal.js";
import { withManifestLock } from "../store/locks.js";
import { saveManifest } from "../store/manifest.js";
import { readManifest } from "../store/run-directory.js";
import { scoreTrial } from "../trial/loop.js";
import type { Model } from "../trial/model.js";
import { DEFAULT_RETRIES } from "./caller.js";
import { estimateRun } from "./estimate.js";
import { Executor, type RunContext } from "./execute.js";
import type { RunOptions, RunReport } from "./options.js";
import { type Progress, ProgressTracker } from "./progress.js";
import { countCellJobs, countWarmUpJobs, filterRemainingJobs, type JobCounts } from "./schedule.js";
import type { RunState } from "./state.js";

export const PROGRESS_INTERVAL_MS = 200;
const DEFAULT_CONCURRENCY = 8;

export const getConcurrency = (options: RunOptions, model?: Model): number =>
  options.concurrency ?? model?.concurrency ?? DEFAULT_CONCURRENCY;

type PhaseOptions = RunOptions & { out: string; shard: Shard };
type PoolState = ReturnType<TrialFactory["getExamplePoolState"]>;

const filterCells = (
  { trialFactory }: RunState,
  cells: CellPlan[],
  poolState: PoolState,
): CellPlan[] => cells.filter((cell) => trialFactory.getExamplePoolState(cell) === poolState);

interface Phase {
  name: Progress["phase"];
  journalName: string;
  jobs: Iterable<Job>;
  countJobs(): JobCounts;
  /** Returns true if `trial` changed the result of `countJobs`. */
  onTrial?(trial: StoredTrial): boolean;
}

/** Sets or clears `lacksExamples` in the manifest, for each of `cells`. */
const updateLackingCells = (
  directory: string,
  cells: CellPlan[],
  insufficientCellKeys: string[],
): Promise<void> =>
  withManifestLock(directory, async () => {
    const manifest = readManifest(directory);
    const requestedKeys = new Set(cells.map(getCellKey));
    for (const cell of manifest.cells)
      if (requestedKeys.has(getCellKey(cell)))
        cell.lacksExamples = insufficientCellKeys.includes(getCellKey(cell)) || undefined;
    saveManifest(directory, manifest);
  });

/** Throws if a shard would have to run warm-up trials, which every shard would then repeat. */
export function checkWarmUpForShard(
  trialFactory: TrialFactory,
  cells: CellPlan[],
  shard: Shard,
): void {
  if (
    shard.count > 1 &&
    cells.some((cell) => trialFactory.getExamplePoolState(cell) === "pending")
  ) {
    throw new InputError(
      "Shards share one warm-up. First run this command with --warm-up-only instead of --shard, and give each shard that directory.",
    );
  }
}

/** The report of `cells` in `state`, with the usage at the time that it was read. */
export function buildReport(
  state: RunState,
  cells: CellPlan[],
  { out, shard, warmUpOnly }: PhaseOptions,
): RunReport {
  const lackingCells = filterCells(state, cells, "insufficient");
  const runnableCells = cells.filter((cell) => !lackingCells.includes(cell));
  const pendingCounts = warmUpOnly
    ? countWarmUpJobs(
        state,
        computeWarmUpLengths(state.trialFactory, filterCells(state, cells, "pending")),
      )
    : countCellJobs(state, runnableCells, shard);
  const { total, remaining } = countCellJobs(state, cells, shard);
  return {
    folder: out,
    ...state.initialUsage,
    trials: total - remaining,
    pending: pendingCounts.remaining,
    lacking: lackingCells.map(getCellKey),
    truncatedReplies: state.replySummary.truncatedCount,
    servedBy: [...state.replySummary.servedBy],
  };
}

/** Runs the warm-up, and then the scored trials of `cells`. */
export async function runPhases(
  context: RunContext,
  cells: CellPlan[],
  options: PhaseOptions,
): Promise<RunReport> {
  const { state, budget, model } = context;
  const { trialFactory } = state;
  const { out: directory, shard } = options;
  const executor = new Executor(context, {
    concurrency: getConcurrency(options, model),
    retries: options.retries ?? DEFAULT_RETRIES,
    signal: options.signal,
  });

  async function runPhase({ name, journalName, jobs, countJobs, onTrial }: Phase): Promise<void> {
    const tracker = new ProgressTracker(name, countJobs);
    if (tracker.counts.remaining === 0) return;
    const journal = new Journal(join(directory, journalName));
    const reportProgress = (): void =>
      options.onProgress?.(tracker.getProgress(budget.getUsage(), executor));
    const timer = setInterval(reportProgress, PROGRESS_INTERVAL_MS);
    try {
      await executor.runJobs(filterRemainingJobs(jobs, state), journal, (trial) =>
        tracker.addTrial(onTrial?.(trial)),
      );
    } finally {
      clearInterval(timer);
      reportProgress();
    }
  }

  checkWarmUpForShard(trialFactory, cells, shard);
  options.onEstimate?.(estimateRun(state, cells, shard));
  const warmUpCells = filterCells(state, cells, "pending");
  const lengths = computeWarmUpLengths(trialFactory, warmUpCells);
  await runPhase({
    name: "warm-up",
    journalName: WARM_UP_JOURNAL,
    jobs: generateWarmUpJobs(lengths),
    countJobs: () => countWarmUpJobs(state, lengths),
    onTrial(trial): boolean {
      trialFactory.addWarmUpTrial(trial);
      if (!scoreTrial(trialFactory.getWarmUp(trial).policy, trial.attempts).success) return false;
      for (const [warmUp, length] of computeWarmUpLengths(trialFactory, warmUpCells))
        lengths.set(warmUp, length);
      return true;
    },
  });

  const insufficientCellKeys = filterCells(state, cells, "insufficient").map(getCellKey);
  if (cells.some(({ examples }) => examples > 0))
    await updateLackingCells(directory, cells, insufficientCellKeys);
  const readyCells = options.warmUpOnly ? [] : filterCells(state, cells, "ready");
  await runPhase({
    name: "trials",
    journalName: getJournalName(shard),
    jobs: generateCellJobs(readyCells, shard),
    countJobs: () => countCellJobs(state, readyCells, shard),
  });

  return {
    ...buildReport(state, cells, options),
    ...budget.getUsage(),
    stopped: executor.stopReason,
    lastFailure: executor.lastFailure,
  };
}
