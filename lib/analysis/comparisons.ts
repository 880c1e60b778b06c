import { checkOptionNames, requireOneOf } from "../core/errors.js";
import { isDeepEqual } from "../core/json-diff.js";
import { getExampleSource } from "../experiment/registry.js";
import type { Run } from "../log/reader.js";
import { holm } from "../stats/hypothesis-tests.js";
import type { MetricSpec } from "../trial/metrics.js";
import { computeDifference, type Difference, listTestedMetrics } from "./compare.js";
import { FACTORS, type Factor, findBaselineCells, resolveBaseline, shouldPair } from "./factors.js";
import { type CellLabel, type ScoredCell, scoreCells } from "./rows.js";

/** After Holm's correction over all the rows returned with this one. */
export interface HolmPValues {
  errorHolmP: number | null;
  successHolmP: number | null;
}

export interface Comparison extends CellLabel, Difference, HolmPValues {
  /** The value of `factor` in the cell that this one is tested against. */
  baseline: string;
  factor: Factor;
  baselineRun: string;
}

export interface ComparisonOptions {
  /** The factor in which the compared cells differ. Default `method`. */
  by?: Factor;
}

export function addHolmPValues<Row extends Pick<Difference, "errorP" | "successP">>(
  rows: Row[],
): (Row & HolmPValues)[] {
  const errorHolmPs = holm(rows.map((row) => row.errorP));
  const successHolmPs = holm(rows.map((row) => row.successP));
  return rows.map((row, index) => ({
    ...row,
    errorHolmP: errorHolmPs[index],
    successHolmP: successHolmPs[index],
  }));
}

/** A metric with no values, for tasks that can be compared only on success. */
const NO_METRIC: MetricSpec = { name: "none", unit: "", reduce: "scored" };

/** The error metrics that both cells define identically. */
export function listSharedMetrics(scored: ScoredCell, other: ScoredCell): MetricSpec[] {
  const otherMetrics = listTestedMetrics(other.rows);
  const metrics = listTestedMetrics(scored.rows).filter((metric) =>
    otherMetrics.some((candidate) => isDeepEqual(candidate, metric)),
  );
  return metrics.length > 0 ? metrics : [NO_METRIC];
}

/** Success is tested in a cell's first row only, so that Holm's correction counts it once. */
export const shouldTestSuccess = (cells: ScoredCell[], metricIndex: number): boolean =>
  metricIndex === 0 && cells.every(({ cell }) => getExampleSource(cell.method) === cell.method);

export const listNonEmptyCells = (runs: Run | Run[]): ScoredCell[] =>
  [...scoreCells(runs)].filter(({ rows }) => rows.length > 0);

/**
 * Tests each cell against the one that has the value `baseline` of a factor, and is otherwise equal.
 * It has one row for each error metric.
 * @param baseline Default: the method `cot`, the prompt `default`, 0 examples, or the first value.
 */
export function comparisons(
  runs: Run | Run[],
  baseline?: string | number,
  options: ComparisonOptions = {},
): Comparison[] {
  checkOptionNames("comparisons", options, ["by"]);
  const factor = requireOneOf("factor", options.by ?? "method", FACTORS);
  const cells = listNonEmptyCells(runs);
  const level = resolveBaseline(cells, factor, baseline);
  const compareCells = (scored: ScoredCell, other: ScoredCell) =>
    listSharedMetrics(scored, other).map((metric, index) => ({
      ...scored.label,
      baseline: level,
      ...computeDifference(scored.rows, other.rows, metric, shouldPair(scored, other)),
      ...(!shouldTestSuccess([scored, other], index) && { successGap: null, successP: null }),
      factor,
      baselineRun: other.run.name,
    }));
  return addHolmPValues(
    cells.flatMap((scored) =>
      findBaselineCells(cells, scored, factor, level).flatMap((other) =>
        compareCells(scored, other),
      ),
    ),
  );
}
