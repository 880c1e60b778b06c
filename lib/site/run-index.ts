import { estimateMeans, estimateRate, getDesign } from "../analysis/estimates.js";
import {
  getFieldValue,
  getTestedColumn,
  type MetricColumn,
  resolveMetrics,
} from "../analysis/metrics.js";
import { type CellLabel, scoreCells, type TrialRow } from "../analysis/rows.js";
import { getTrialKey, type Manifest } from "../experiment/manifest.js";
import { type Run, type StoredTrial, stripText, type TrialFilter } from "../log/reader.js";
import type { Interval } from "../stats/intervals.js";
import type { MetricSpec } from "../trial/metrics.js";

export const TRIAL_OUTCOMES = ["success", "miss", "unanswered"] as const;

/** The summary of a scored trial that lists and rankings use. */
export interface TrialEntry {
  trialIndex: number;
  outcome: (typeof TRIAL_OUTCOMES)[number];
  attemptCount: number;
  /** The task's primary metric, capped if it has a cap. */
  distance: number | null;
  /** The chunk that holds the trial's attempts. */
  chunkIndex: number;
}

/** A run with one entry per scored trial. The trials' text is stored in separate chunks. */
export interface RunIndex<Entry = TrialEntry> {
  name: string;
  manifest: Manifest;
  /** In the order of the manifest's cells. */
  cells: { label: CellLabel; metric?: MetricSpec; entries: Entry[]; estimates?: Estimates }[];
}

/** A cell's success rate and mean `TrialEntry.distance`. */
export interface Estimates {
  success: Interval;
  distance: Interval;
}

/** The metric that `TrialEntry.distance` holds: the first that is not a boolean. */
export const getDistanceMetric = (metrics: readonly MetricSpec[]): MetricSpec | undefined =>
  metrics.find(({ reduce }) => reduce !== "any");

/** `undefined` for independent trials, whose intervals can be computed from their entries. */
function estimateDependentTrials(rows: TrialRow[], entries: TrialEntry[]): Estimates | undefined {
  const design = getDesign(rows);
  if (design.distinctExamples === 0 && !design.noInterval) return undefined;
  const successes = rows.map(({ success }) => Number(success));
  const [distance] = estimateMeans([entries.map(({ distance }) => distance)], design);
  return { success: estimateRate(successes, design), distance };
}

const TRIALS_PER_CHUNK = 100;

/** @param column The tested column of the distance metric. */
export function createEntry(row: TrialRow, column?: MetricColumn, chunkIndex = 0): TrialEntry {
  const outcome = row.success ? "success" : row.answered ? "miss" : "unanswered";
  return {
    trialIndex: row.trial,
    outcome,
    attemptCount: row.attempts,
    distance: column ? getFieldValue(row, column.trialField) : null,
    chunkIndex,
  };
}

/** Indexes a run, passing each chunk of trials to `writeChunk` so that memory use stays bounded. */
export async function buildRunIndex(
  read: (filterTrial: TrialFilter) => Promise<Run>,
  writeChunk: (chunkIndex: number, json: string) => void,
): Promise<RunIndex> {
  const chunkIndexByTrial = new Map<string, number>();
  const pendingTrials: StoredTrial[] = [];
  let chunkIndex = 0;
  const flushChunk = (): void => writeChunk(chunkIndex++, JSON.stringify(pendingTrials.splice(0)));
  const run = await read((trial) => {
    // Few-shot intervals need the targets of the warm-up trials.
    if (trial.warmUp) return stripText(trial);
    chunkIndexByTrial.set(getTrialKey(trial), chunkIndex);
    if (pendingTrials.push(trial) === TRIALS_PER_CHUNK) flushChunk();
    return stripText(trial);
  });
  if (pendingTrials.length > 0) flushChunk();
  const cells = Array.from(scoreCells(run), ({ label, rows, trials }) => {
    const metric = getDistanceMetric(resolveMetrics(run, label.task));
    const column = metric && getTestedColumn(metric);
    const entries = rows.map((row, index) =>
      createEntry(row, column, chunkIndexByTrial.get(getTrialKey(trials[index]))),
    );
    return { label, metric, entries, estimates: estimateDependentTrials(rows, entries) };
  });
  return { name: run.name, manifest: run.manifest, cells };
}

/** The serialised form of a `TrialEntry`. Omitting the keys matters, as a page may load 100,000. */
type PackedEntry = [
  trialIndex: number,
  outcome: TrialEntry["outcome"],
  attemptCount: number,
  distance: number | null,
  chunkIndex: number,
];
export type PackedRunIndex = RunIndex<PackedEntry>;

const mapEntries = <From, To>(
  runIndex: RunIndex<From>,
  transform: (entry: From) => To,
): RunIndex<To> => ({
  ...runIndex,
  cells: runIndex.cells.map((cell) => ({ ...cell, entries: cell.entries.map(transform) })),
});

export const packRunIndex = (runIndex: RunIndex): PackedRunIndex =>
  mapEntries(
    runIndex,
    (entry): PackedEntry => [
      entry.trialIndex,
      entry.outcome,
      entry.attemptCount,
      entry.distance,
      entry.chunkIndex,
    ],
  );

export const unpackRunIndex = (packed: PackedRunIndex): RunIndex =>
  mapEntries(packed, ([trialIndex, outcome, attemptCount, distance, chunkIndex]) => ({
    trialIndex,
    outcome,
    attemptCount,
    distance,
    chunkIndex,
  }));
