import type { Manifest, TrialId } from "../experiment/manifest.js";
import { memoizeByGroup } from "../log/group-cache.js";
import { indexPlan } from "../log/plan-index.js";
import type { Run, StoredTrial, TrialFilter } from "../log/reader.js";
import { type PartitionJob, type PartitionResult, readPartition } from "../store/partitions.js";
import { ReplySummary } from "./replies.js";
import { addUsage, computeTrialUsage, type UsageTotals, ZERO_USAGE } from "./spending.js";

/** The finished trials of one cell, or the finished warm-up trials of one task and method. */
interface GroupProgress {
  id: Omit<TrialId, "index">;
  indices: number[];
  usage: UsageTotals;
}

/** What resuming requires of some or all of a run's lines, as data that a worker can send. */
export interface StoredProgress extends PartitionResult, Pick<Run, "unfinished" | "failures"> {
  groups: GroupProgress[];
  /** The usage of every stored call. */
  usage: UsageTotals;
  replies: Pick<ReplySummary, "servedModel" | "servedBy" | "truncatedCount">;
}

/** Summarises the trials that `read` passes to its filter, and retains none of them. */
export async function summariseProgress(
  manifest: Manifest,
  read: (filter: TrialFilter) => Promise<PartitionResult & { run: Run }>,
  onWarmUpTrial?: (trial: StoredTrial) => void,
): Promise<StoredProgress> {
  const findPlan = indexPlan(manifest);
  const replies = new ReplySummary();
  const groups: GroupProgress[] = [];
  const getGroup = memoizeByGroup(({ task, method, examples, warmUp }): GroupProgress => {
    groups.push({ id: { task, method, examples, warmUp }, indices: [], usage: ZERO_USAGE });
    return groups[groups.length - 1];
  });
  function countReplies(trial: StoredTrial): UsageTotals {
    for (const { reply } of trial.attempts) if (reply) replies.add(reply);
    return computeTrialUsage(trial.attempts, findPlan(trial)?.policy.history ?? "kept");
  }
  const { run, servedModel } = await read((trial): undefined => {
    const group = getGroup(trial);
    group.indices.push(trial.index);
    group.usage = addUsage(group.usage, countReplies(trial));
    if (trial.warmUp) onWarmUpTrial?.(trial);
  });
  const { unfinished, failures, superseded = [] } = run;
  const usage = [...groups.map((group) => group.usage), ...unfinished.map(countReplies)].reduce(
    (total, part) => addUsage(total, part),
    computeTrialUsage(superseded, "cleared"),
  );
  return { groups, unfinished, failures, usage, replies, servedModel };
}

/** Partition 0 has the whole warm-up, since the calling thread builds the example pools. */
export default function summarisePartition(
  job: PartitionJob,
  onWarmUpTrial?: (trial: StoredTrial) => void,
): Promise<StoredProgress> {
  const getPartition = ({ warmUp, index }: TrialId): number => (warmUp ? 0 : index % job.count);
  const read = (filter: TrialFilter) => readPartition(job, getPartition, filter);
  return summariseProgress(job.manifest, read, onWarmUpTrial);
}
