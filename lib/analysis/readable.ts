import { formatPercent } from "../core/format.js";
import { isDeepEqual } from "../core/json-diff.js";
import { ERROR_METRIC, type MetricSpec } from "../trial/metrics.js";
import type { Comparison } from "./comparisons.js";
import {
  getFieldValue,
  listColumns,
  type MetricColumn,
  parseMetrics,
  type WithMetrics,
} from "./metrics.js";
import type { CellResult, Summary, WithInterval } from "./results.js";
import type { CellLabel } from "./rows.js";

/** A row for display: each number is rounded and followed by its interval. */
export type ReadableRow = Record<string, string | number>;

/** `12.34 (10.01–14.80)`. With `percent`, a rate as `3.0% (1.0–8.5)`. */
export function formatInterval<Name extends string>(
  row: Partial<WithInterval<Name>>,
  name: Name,
  { percent = false, digits = 2 } = {},
): string {
  const [value, low, high] = ["", "Low", "High"].map((suffix) => getFieldValue(row, name + suffix));
  // A rate below 2% is shown with two decimals.
  const percentDigits = (high ?? 1) >= 0.02 ? 1 : 2;
  const formatNumber = (number: number): string =>
    percent ? (number * 100).toFixed(percentDigits) : number.toFixed(digits);
  if (value === null) return "–";
  return `${formatNumber(value)}${percent ? "%" : ""}${low === null || high === null ? "" : ` (${formatNumber(low)}–${formatNumber(high)})`}`;
}

export const formatPValue = (p: number | null): string =>
  p === null ? "–" : p < 0.001 ? "<0.001" : p.toFixed(3);

export const formatModelLabel = ({
  model,
  constrained,
}: Pick<CellLabel, "model" | "constrained">): string =>
  constrained ? `${model} (constrained)` : model;

/** Omits the columns that are empty in every row. */
export function dropEmptyColumns(rows: ReadableRow[]): ReadableRow[] {
  const nonEmptyKeys = Object.keys(rows[0] ?? {}).filter((key) =>
    rows.some((row) => row[key] !== "" && row[key] !== "–"),
  );
  return rows.map((row) => Object.fromEntries(nonEmptyKeys.map((key) => [key, row[key]])));
}

export const addUnit = (heading: string, unit: string): string =>
  unit ? `${heading} (${unit})` : heading;

/** Two decimals, or more for a metric whose cap is under 10. */
export const getDigits = ({ cap = 100 }: MetricSpec): number =>
  Math.min(12, Math.max(2, 3 - Math.floor(Math.log10(cap))));

const SHORT_HEADINGS = new Map([
  ["cappedError", "capped"],
  ["medianError", "median"],
  ["bestError", "best seen"],
  ["hitRate", "hit the ball"],
  ["pottedRate", "any pocket"],
]);

/** Such as `capped error`, without the unit. */
export function getColumnName({ metric, variant, statistic }: MetricColumn): string {
  if (metric.reduce !== "scored") return metric.name;
  return `${variant === "raw" ? statistic : variant} ${metric.name}`;
}

/** The distinct columns of the metrics of `rows`. One name in two units has two sets of columns. */
export const listTableColumns = (rows: readonly WithMetrics[]): MetricColumn[] =>
  [...new Set(rows.map(({ metrics }) => metrics))].flatMap((metrics) =>
    parseMetrics({ metrics }).flatMap(listColumns),
  );

/** The cells of `row` under each of `columns`. A column of another task's metric has a dash. */
export function formatMetricCells(
  row: Summary,
  columns: readonly MetricColumn[],
  getName: (column: MetricColumn) => string,
): ReadableRow {
  const rowMetrics = parseMetrics(row);
  const cells = new Map<string, string>();
  for (const column of columns) {
    const { metric, statistic, summaryField } = column;
    const heading = addUnit(getName(column), metric.unit);
    const options = { percent: statistic === "rate", digits: getDigits(metric) };
    if (rowMetrics.some((other) => isDeepEqual(other, metric)))
      cells.set(heading, formatInterval<string>(row as object, summaryField, options));
    else if (!cells.has(heading)) cells.set(heading, "–");
  }
  return Object.fromEntries(cells);
}

export function formatLabels(row: CellLabel, tableRows: readonly CellLabel[]): ReadableRow {
  const { source, protocol, variant, task, method, examples, allowed } = row;
  const run = tableRows.some((other) => other.run !== row.run) ? row.run : "";
  return {
    run,
    source,
    model: formatModelLabel(row),
    protocol,
    variant,
    task,
    method,
    examples,
    allowed,
  };
}

export function readableResults(cells: readonly CellResult[]): ReadableRow[] {
  const columns = listTableColumns(cells);
  const getName = (column: MetricColumn): string =>
    SHORT_HEADINGS.get(column.summaryField) ?? getColumnName(column);
  const meanErrorColumns = columns.filter(({ summaryField }) => summaryField === "meanError");
  const otherColumns = columns.filter((column) => !meanErrorColumns.includes(column));
  return dropEmptyColumns(
    cells.map((cell) => ({
      ...formatLabels(cell, cells),
      trials: cell.trials,
      "distinct examples": cell.distinctExamples || "",
      answered: cell.answered,
      success: formatInterval(cell, "successRate", { percent: true }),
      ...formatMetricCells(cell, meanErrorColumns, getName),
      unfinished: cell.unfinished,
      ...formatMetricCells(cell, otherColumns, getName),
      unanswered: cell.unanswered,
      "unusable calls": cell.unusableCalls,
      "dropped settings": cell.dropped,
      "no interval": cell.noInterval,
      cost: cell.cost?.toFixed(4) ?? "",
      "not run":
        cell.pending === 0
          ? ""
          : `${cell.pending} ${cell.lacksExamples ? "lack examples" : "pending"}`,
    })),
  );
}

function formatTestNames(row: Comparison): string {
  if (row.noInterval) return "";
  const names = row.paired ? "paired t, McNemar" : "Welch, Fisher";
  return row.distinctExamples + row.baselineDistinctExamples > 0 ? `${names}, jackknife` : names;
}

/** Two decimals, or two significant digits for a gap under 0.1 in a task's own metric. */
export function formatGap(gap: number | null, { metric }: { metric: string }): string {
  if (gap === null) return "–";
  return metric !== ERROR_METRIC.name && gap !== 0 && Math.abs(gap) < 0.1
    ? gap.toPrecision(2)
    : gap.toFixed(2);
}

export function readableComparisons(rows: readonly Comparison[]): ReadableRow[] {
  const units = [...new Set(rows.map(({ unit }) => unit))];
  const hasOtherMetric = rows.some(({ metric }) => metric !== ERROR_METRIC.name);
  const formatGapCells = (heading: string, gap: number | null, row: Comparison): ReadableRow =>
    Object.fromEntries(
      units.map((unit) => [addUnit(heading, unit), formatGap(unit === row.unit ? gap : null, row)]),
    );
  return dropEmptyColumns(
    rows.map((row) => ({
      ...formatLabels(row, rows),
      against: row.factor === "method" ? row.baseline : `${row.factor} ${row.baseline}`,
      trials: row.paired ? `${row.trials} pairs` : `${row.trials}, ${row.baselineTrials}`,
      "distinct examples":
        row.distinctExamples + row.baselineDistinctExamples > 0
          ? `${row.distinctExamples}, ${row.baselineDistinctExamples}`
          : "",
      metric: hasOtherMetric ? row.metric : "",
      ...formatGapCells("error gap", row.errorGap, row),
      "error ratio": formatInterval(row, "errorRatio"),
      "error p": formatPValue(row.errorP),
      "error p, Holm": formatPValue(row.errorHolmP),
      "success gap": row.successGap === null ? "–" : formatPercent(row.successGap, 1),
      "success p": formatPValue(row.successP),
      "success p, Holm": formatPValue(row.successHolmP),
      tests: formatTestNames(row),
      ...formatGapCells("detectable gap", row.detectableErrorGap, row),
      "trials needed": row.trialsNeeded ?? "–",
      "no p-value": row.noInterval,
    })),
  );
}
