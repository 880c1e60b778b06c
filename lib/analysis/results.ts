import { groups, mean, sort } from "d3-array";
import { checkOptionNames } from "../core/errors.js";
import { getCellKey } from "../experiment/manifest.js";
import { getExampleSource } from "../experiment/registry.js";
import type { Run } from "../log/reader.js";
import { type Interval, NO_ESTIMATE, type Sample } from "../stats/intervals.js";
import type { MetricSpec } from "../trial/metrics.js";
import {
  type Design,
  estimateMeans,
  estimateMedian,
  estimateRate,
  getDesign,
} from "./estimates.js";
import {
  alignKeys,
  collectMetrics,
  getFieldValue,
  listColumns,
  type MetricColumn,
  parseMetrics,
  STANDARD_METRICS,
  serializeMetrics,
  type WithMetrics,
} from "./metrics.js";
import {
  type CellLabel,
  ROW_OPTION_NAMES,
  type RowOptions,
  type ScoredCell,
  scoreCells,
  type TrialRow,
} from "./rows.js";
import type { UsedSettings } from "./settings.js";
import { sumOptionalField, sumRequiredField, type UsageFields } from "./usage.js";

/** A number and its 95% interval, as `meanError`, `meanErrorLow` and `meanErrorHigh`. */
export type WithInterval<Name extends string> = Record<
  Name | `${Name}Low` | `${Name}High`,
  number | null
>;

export const flattenInterval = <Name extends string>(
  name: Name,
  { value, low, high }: Interval,
): WithInterval<Name> =>
  ({ [name]: value, [`${name}Low`]: low, [`${name}High`]: high }) as WithInterval<Name>;

type MetricField =
  "meanError" | "cappedError" | "medianError" | "bestError" | "hitRate" | "pottedRate" | "nearest";

/** The statistics of a set of trials. Each metric's fields are in its unit, and rates are from 0 to 1. */
export interface Summary
  extends WithInterval<"successRate" | MetricField>,
    UsageFields,
    WithMetrics {
  trials: number;
  answered: number;
  successes: number;
  /** The causes of the unanswered trials, such as `2 unreadable, 1 refused`. */
  unanswered: string;
  /** The answered trials that have no raw error, and their causes, such as `3 left-terrain`. */
  unfinishedTrials: number;
  unfinished: string;
  distinctExamples: number;
  /** Why the row has no intervals. Empty if it has them. */
  noInterval: string;
}

export interface CellResult extends CellLabel, UsedSettings, Summary {
  /** Planned trials that are not finished. They are in no score. */
  pending: number;
  lacksExamples: boolean;
  calls: number;
  /** The causes of the calls that had no outcome, and the count that failed after every retry. */
  unusableCalls: string;
  /** The settings that the model rejected, such as `seed, temperature`. */
  dropped: string;
  /** The mean of `TrialRow.simulationsUsed`. */
  meanSimulationsUsed: number | null;
}

const formatCounts = (causes: (string | null)[]): string =>
  sort(
    groups(causes.filter(Boolean), (cause) => cause),
    ([cause]) => cause,
  )
    .map(([cause, { length }]) => `${length} ${cause}`)
    .join(", ");

/** The fields of the standard metrics, and of each other metric of `rows`. */
function summariseMetrics(
  rows: readonly TrialRow[],
  metrics: readonly MetricSpec[],
  design: Design,
): WithInterval<MetricField> {
  const columns = metrics.flatMap(listColumns);
  const getSample = ({ trialField }: MetricColumn): Sample =>
    rows.map((row) => getFieldValue(row, trialField));
  // The means share one bootstrap, which dominates the cost.
  const meanColumns = columns.filter(({ statistic }) => statistic === "mean");
  const means = estimateMeans(meanColumns.map(getSample), design);
  function estimateColumn(column: MetricColumn): Interval {
    if (column.statistic === "rate") return estimateRate(getSample(column), design);
    if (column.statistic === "median") return estimateMedian(getSample(column), design);
    const mean = means[meanColumns.indexOf(column)];
    const { reduce, cap = Infinity } = column.metric;
    const isCapped = column.variant === "capped" || reduce === "min";
    return isCapped ? { ...mean, high: mean.high && Math.min(mean.high, cap) } : mean;
  }
  return Object.assign(
    {},
    ...STANDARD_METRICS.flatMap(listColumns).map(({ summaryField }) =>
      flattenInterval(summaryField, NO_ESTIMATE),
    ),
    ...columns.map((column) => flattenInterval(column.summaryField, estimateColumn(column))),
  );
}

/** Summarises any trial rows, such as those of one cell or of several terrains. */
export const summarise = (rows: readonly TrialRow[]): Summary =>
  createSummary(rows, collectMetrics(rows));

function createSummary(rows: readonly TrialRow[], metrics: readonly MetricSpec[]): Summary {
  const design = getDesign(rows);
  const getColumn = <Key extends keyof TrialRow>(key: Key): TrialRow[Key][] =>
    rows.map((row) => row[key]);
  const countTruthy = (key: keyof TrialRow): number => getColumn(key).filter(Boolean).length;
  const serializedMetrics = serializeMetrics(metrics);
  return {
    trials: rows.length,
    answered: countTruthy("answered"),
    successes: countTruthy("success"),
    ...flattenInterval("successRate", estimateRate(getColumn("success").map(Number), design)),
    ...summariseMetrics(rows, metrics, design),
    unanswered: formatCounts(getColumn("cause")),
    inputTokens: sumRequiredField(rows, "inputTokens"),
    outputTokens: sumRequiredField(rows, "outputTokens"),
    unfinishedTrials: countTruthy("unfinished"),
    unfinished: formatCounts(getColumn("unfinished")),
    distinctExamples: design.distinctExamples,
    noInterval: design.noInterval,
    reasoningTokens: sumOptionalField(rows, "reasoningTokens"),
    cachedTokens: sumOptionalField(rows, "cachedTokens"),
    cost: sumRequiredField(rows, "cost"),
    ...(serializedMetrics && { metrics: serializedMetrics }),
  };
}

export function createResult({
  run,
  cell,
  label,
  metrics,
  dropped,
  usedSettings,
  rows,
  callCount,
  unusableCauses,
}: Omit<ScoredCell, "trials">): CellResult {
  const failures = run.failures.filter(
    (id) => !id.warmUp && !id.held && getCellKey(id) === getCellKey(cell),
  );
  // An example that would succeed is never shown, so `copy-example` has an error but no success rate.
  const isCopyExample = getExampleSource(cell.method) !== cell.method;
  const { modelLabel, promptLabel, ...leadingFields } = label;
  return {
    ...leadingFields,
    ...createSummary(rows, parseMetrics({ metrics })),
    ...(isCopyExample && flattenInterval("successRate", NO_ESTIMATE)),
    pending: cell.trials - rows.length,
    lacksExamples: cell.lacksExamples ?? false,
    calls: callCount,
    unusableCalls: formatCounts([...unusableCauses, ...failures.map(() => "failed")]),
    dropped: dropped.join(", "),
    meanSimulationsUsed: mean(rows, (row) => row.simulationsUsed) ?? null,
    modelLabel,
    promptLabel,
    ...usedSettings,
  };
}

/** One row for each cell. Cells of different runs are never pooled. */
export function results(runs: Run | Run[], options: RowOptions = {}): CellResult[] {
  checkOptionNames("results", options, ROW_OPTION_NAMES);
  return alignKeys(Array.from(scoreCells(runs, options), createResult));
}

/** One row for each cell and each value of `allowed`, from 1 to the limit of the cell. */
export function resultsByAttempt(runs: Run | Run[]): CellResult[] {
  const maxAnswers = Math.max(
    0,
    ...[runs].flat().flatMap(({ manifest }) => manifest.cells.map(({ policy }) => policy.answers)),
  );
  const resultsByLimit = Array.from({ length: maxAnswers }, (_, index) =>
    Array.from(scoreCells(runs, { allowed: index + 1 }), (scored) =>
      scored.label.allowed > index ? [createResult(scored)] : [],
    ),
  );
  return alignKeys(
    (resultsByLimit[0] ?? []).flatMap((_, cellIndex) =>
      resultsByLimit.flatMap((cells) => cells[cellIndex]),
    ),
  );
}
