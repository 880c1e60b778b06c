import { getCellKey, getTrialKey, type Manifest, type TrialId } from "../experiment/manifest.js";
import type { Plugin } from "../experiment/plugins.js";
import { TrialFactory } from "../experiment/trial-factory.js";
import type { GroupId } from "../log/group-cache.js";
import type { StoredTrial, TrialFilter } from "../log/reader.js";
import { choosePartitionCount, processPartitions } from "../store/partitions.js";
import { readManifest, readRun } from "../store/run-directory.js";
import type { Reply } from "../trial/model.js";
import { readUnstoredUsage } from "./budget.js";
import { ReplySummary } from "./replies.js";
import { addUsage, type UsageTotals, ZERO_USAGE } from "./spending.js";
import summarisePartition, { type StoredProgress, summariseProgress } from "./stored-progress.js";

/** The part of a stored run that resuming requires. Finished trials are not retained. */
export interface RunState {
  trialFactory: TrialFactory;
  /** By `getGroupKey`. */
  finishedIndices: Map<string, Set<number>>;
  /** By `getTrialKey`. */
  unfinishedTrials: Map<string, StoredTrial>;
  /** The `getTrialKey` of each trial that has a failure line. */
  failedKeys: Set<string>;
  /** Replies that were billed but not scored, by `getTrialKey` and round. */
  heldReplies: Map<string, Reply>;
  replySummary: ReplySummary;
  /** The usage of all requests, at the time of reading. */
  initialUsage: UsageTotals;
  /** The usage of finished trials, by `getCellKey`. A warm-up trial counts as zero-shot. */
  usageByCell: Map<string, { usage: UsageTotals; trialCount: number }>;
}

/** Identifies a cell, or the warm-up trials of one task and method. */
export const getGroupKey = (id: GroupId): string =>
  `${getCellKey(id)}${id.warmUp ? "/warm-up" : ""}`;

export const isFinished = (state: RunState, id: TrialId): boolean =>
  state.finishedIndices.get(getGroupKey(id))?.has(id.index) ?? false;

export function markFinished(state: RunState, id: TrialId): void {
  const groupKey = getGroupKey(id);
  const indices = state.finishedIndices.get(groupKey) ?? new Set();
  state.finishedIndices.set(groupKey, indices.add(id.index));
}

export async function createEmptyState(manifest: Manifest, plugins?: Plugin[]): Promise<RunState> {
  return {
    trialFactory: await TrialFactory.open(manifest, plugins),
    finishedIndices: new Map(),
    unfinishedTrials: new Map(),
    failedKeys: new Set(),
    heldReplies: new Map(),
    replySummary: new ReplySummary(),
    initialUsage: ZERO_USAGE,
    usageByCell: new Map(),
  };
}

function addProgress(state: RunState, progress: StoredProgress): RunState {
  for (const { id, indices, usage } of progress.groups) {
    const previous = state.usageByCell.get(getCellKey(id));
    state.usageByCell.set(getCellKey(id), {
      usage: addUsage(previous?.usage ?? ZERO_USAGE, usage),
      trialCount: (previous?.trialCount ?? 0) + indices.length,
    });
    const finishedIndices = state.finishedIndices.get(getGroupKey(id)) ?? [];
    state.finishedIndices.set(getGroupKey(id), new Set([...finishedIndices, ...indices]));
  }
  for (const trial of progress.unfinished) state.unfinishedTrials.set(getTrialKey(trial), trial);
  for (const { held, ...id } of progress.failures) {
    state.failedKeys.add(getTrialKey(id));
    if (held) state.heldReplies.set(`${getTrialKey(id)}/${held.round}`, held.reply);
  }
  state.replySummary.merge(progress.replies);
  state.initialUsage = addUsage(state.initialUsage, progress.usage);
  return state;
}

/** Reads the run in `directory`. `manifest` is its stored manifest, or an extension of it. */
export async function readState(
  directory: string,
  manifest: Manifest,
  plugins?: Plugin[],
): Promise<RunState> {
  let state = await createEmptyState(manifest, plugins);
  const addWarmUpTrial = (trial: StoredTrial): void => state.trialFactory.addWarmUpTrial(trial);
  const count = choosePartitionCount(directory);
  let partitions = await processPartitions(
    { directory, name: directory, manifest: readManifest(directory), count },
    "runner/stored-progress",
    (job) => summarisePartition(job, addWarmUpTrial),
  );
  if (!partitions) {
    // A failed partition may have added warm-up trials.
    if (count > 1) state = await createEmptyState(manifest, plugins);
    const read = async (filter: TrialFilter) => ({ run: await readRun(directory, filter) });
    partitions = [await summariseProgress(manifest, read, addWarmUpTrial)];
  }
  state.initialUsage = readUnstoredUsage(directory);
  return partitions.reduce(addProgress, state);
}
