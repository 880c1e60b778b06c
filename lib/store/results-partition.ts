import { minIndex, sort } from "d3-array";
import { CellScorer, createTaskContext } from "../analysis/cell-scorer.js";
import { checkMetricNames } from "../analysis/metric-names.js";
import { type CellResult, createResult } from "../analysis/results.js";
import { addDroppedSettings } from "../analysis/variant.js";
import { mergeFields } from "../core/merge.js";
import type { CellPlan, TrialId } from "../experiment/manifest.js";
import { createInMemoryRun } from "../log/jobs.js";
import { indexPlan } from "../log/plan-index.js";
import type { StoredTrial } from "../log/reader.js";
import {
  type PartitionJob,
  type PartitionResult,
  readPartition,
  requireWarmUpFirst,
} from "./partitions.js";

interface CellResults extends PartitionResult {
  /** By index in `manifest.cells`. */
  rows: Map<number, CellResult>;
  /** The settings that the model rejected in any trial of the partition. */
  dropped: string[];
}

/** The partition of each cell. The largest cell goes first, to the partition with the fewest calls. */
function assignCells(cells: CellPlan[], partitionCount: number): number[] {
  const maxCallCounts = cells.map(({ trials, policy }) => trials * policy.answers);
  const loads = new Array<number>(partitionCount).fill(0);
  const partitions = cells.map(() => 0);
  for (const cellIndex of sort(cells.keys(), (index) => -maxCallCounts[index])) {
    partitions[cellIndex] = minIndex(loads);
    loads[partitions[cellIndex]] += maxCallCounts[cellIndex];
  }
  return partitions;
}

/** Scores whole cells, since sending their trials to another thread would cost as much as parsing. */
export default async function scorePartition(job: PartitionJob): Promise<CellResults> {
  const { name, manifest } = job;
  checkMetricNames(manifest);
  const partitions = assignCells(manifest.cells, job.count);
  const findPlan = indexPlan(manifest);
  const getCellIndex = (id: TrialId): number => findPlan(id)?.order ?? 0;
  const warmUpRun = createInMemoryRun(name, manifest, []);
  const scorers: CellScorer[] = [];
  const droppedNames = new Set<string>();
  function getScorer(cellIndex: number): CellScorer {
    const cell = manifest.cells[cellIndex];
    scorers[cellIndex] ??= new CellScorer(warmUpRun, cell, createTaskContext(warmUpRun, cell.task));
    return scorers[cellIndex];
  }
  function addTrial(trial: StoredTrial): undefined {
    addDroppedSettings(droppedNames, trial);
    if (!trial.warmUp) getScorer(getCellIndex(trial)).addTrial(trial);
    // Scoring reads only the problems of the warm-up.
    else warmUpRun.trials.push(mergeFields(trial, { attempts: [] }));
  }
  const { run, servedModel } = await readPartition(
    job,
    (id) => (id.warmUp ? undefined : partitions[getCellIndex(id)]),
    requireWarmUpFirst(addTrial),
  );
  const dropped = [...droppedNames].sort();
  const rows = new Map<number, CellResult>();
  for (const [cellIndex, partition] of partitions.entries()) {
    if (partition !== job.index) continue;
    const scored = getScorer(cellIndex).finish(() => dropped);
    // The bootstrap depends on the order of the rows.
    scored.rows.sort((a, b) => a.trial - b.trial);
    rows.set(cellIndex, createResult({ ...scored, run }));
  }
  return { rows, dropped, servedModel };
}
