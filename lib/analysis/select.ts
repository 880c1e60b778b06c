import { sort } from "d3-array";
import { type CellPlan, getCellKey } from "../experiment/manifest.js";
import type { Run, StoredTrial } from "../log/reader.js";
import { ERROR_METRIC } from "../trial/metrics.js";
import { getFieldValue, getTestedColumn, isErrorMetric, parseMetrics } from "./metrics.js";
import { formatModelLabel, type ReadableRow } from "./readable.js";
import { type CellLabel, scoreCells } from "./rows.js";

/** Filters the cells of each run by `predicate`. Warm-up trials are kept, as they supply examples. */
export const onlyCells = (runs: Run | Run[], predicate: (cell: CellPlan) => boolean): Run[] =>
  [runs].flat().map((run) => {
    const cells = run.manifest.cells.filter(predicate);
    const keys = new Set(cells.map(getCellKey));
    const trials = run.trials.filter((trial) => trial.warmUp || keys.has(getCellKey(trial)));
    return { ...run, manifest: { ...run.manifest, cells }, trials };
  });

/**
 * The trial with the median error, in the first cell that has trials. The error is the task's first
 * error metric, capped. Ties are ordered by trial index, and an even count gives the lower median.
 */
export function medianTrial(runs: Run | Run[]): { run: Run; trial: StoredTrial } | undefined {
  for (const { run, trials, rows, metrics } of scoreCells(runs)) {
    if (rows.length === 0) continue;
    const { trialField } = getTestedColumn(
      parseMetrics({ metrics }).find(isErrorMetric) ?? ERROR_METRIC,
    );
    const order = sort(rows.keys(), (index) => getFieldValue(rows[index], trialField) ?? Infinity);
    return { run, trial: trials[order[(order.length - 1) >> 1]] };
  }
  return undefined;
}

/** The run, model and settings of a row. Rows that differ in any of these are never pooled. */
export type Origin = Omit<CellLabel, "task" | "method" | "examples" | "allowed">;

export function getOrigin(row: Origin): Origin {
  const { run, source, model, constrained, protocol, variant, modelLabel, promptLabel } = row;
  return { run, source, model, constrained, protocol, variant, modelLabel, promptLabel };
}

/** A key for grouping rows by origin. */
export const getOriginKey = (row: Origin): string => JSON.stringify(getOrigin(row));

export function formatOrigin(row: Origin): ReadableRow {
  const { run, source, protocol, variant } = row;
  return { run, source, model: formatModelLabel(row), protocol, variant };
}
