import { type CellPlan, getCellKey, getTrialKey, type WarmUpPlan } from "../experiment/manifest.js";
import { getWarmUpTrialId } from "../experiment/trial-factory.js";
import { type Job, type Shard, SINGLE_SHARD } from "../log/jobs.js";
import { getGroupKey, isFinished, type RunState } from "./state.js";

export interface JobCounts {
  total: number;
  remaining: number;
  /** The attempts already stored for the remaining jobs. */
  storedAttempts: number;
}

/** Skips finished jobs, and moves previously failed jobs to the end so that they block no others. */
export function* filterRemainingJobs(jobs: Iterable<Job>, state: RunState): Generator<Job> {
  const failedJobs: Job[] = [];
  for (const job of jobs) {
    if (isFinished(state, job.id)) continue;
    if (state.failedKeys.has(getTrialKey(job.id))) failedJobs.push(job);
    else yield job;
  }
  yield* failedJobs;
}

/** Counts the shard's indices below `length`, in time proportional to the stored trials only. */
function countJobs(state: RunState, groupKeys: string[], length: number, shard: Shard): JobCounts {
  const isScheduled = (index: number): boolean =>
    index < length && index % shard.count === shard.index - 1;
  const total = Math.ceil((length - shard.index + 1) / shard.count) || 0;
  const counts = { total, remaining: total, storedAttempts: 0 };
  for (const groupKey of groupKeys) {
    for (const index of state.finishedIndices.get(groupKey) ?? [])
      if (isScheduled(index)) counts.remaining--;
  }
  for (const trial of state.unfinishedTrials.values()) {
    if (groupKeys.includes(getGroupKey(trial)) && isScheduled(trial.index))
      counts.storedAttempts += trial.attempts.length;
  }
  return counts;
}

const sumCounts = (counts: JobCounts[]): JobCounts => ({
  total: counts.reduce((sum, { total }) => sum + total, 0),
  remaining: counts.reduce((sum, { remaining }) => sum + remaining, 0),
  storedAttempts: counts.reduce((sum, { storedAttempts }) => sum + storedAttempts, 0),
});

export const countCellJobs = (state: RunState, cells: CellPlan[], shard: Shard): JobCounts =>
  sumCounts(cells.map((cell) => countJobs(state, [getCellKey(cell)], cell.trials, shard)));

export const countWarmUpJobs = (
  state: RunState,
  lengths: Iterable<[WarmUpPlan, number]>,
): JobCounts =>
  sumCounts(
    [...lengths].map(([warmUp, length]) => {
      const groupKeys = warmUp.tasks.map((_, index) =>
        getGroupKey(getWarmUpTrialId(warmUp, index)),
      );
      return countJobs(state, groupKeys, length, SINGLE_SHARD);
    }),
  );
