import { InputError } from "../core/errors.js";
import { isDeepEqual } from "../core/json-diff.js";
import { getTaskMetrics } from "../experiment/metrics.js";
import type { Run } from "../log/reader.js";
import type { Attempt } from "../trial/method.js";
import { ERROR_METRIC, getMetricValue, type MetricSpec } from "../trial/metrics.js";

/** Every trial row and summary has the fields of these metrics, which are `null` if not measured. */
export const STANDARD_METRICS: readonly MetricSpec[] = [
  ERROR_METRIC,
  { name: "hit", unit: "", reduce: "any" },
  { name: "potted", unit: "", reduce: "any" },
  { name: "nearest", unit: "m", reduce: "min" },
];

/** A row that names its task's metrics, so that it can be summarised without its run. */
export interface WithMetrics {
  /** The `MetricSpec` list as JSON. Absent or `null` if it has only standard metrics. */
  metrics?: string | null;
}

export type Statistic = "mean" | "median" | "rate";

/** One statistic of a metric in a summary. */
export interface MetricColumn {
  metric: MetricSpec;
  /** `capped` and `best` are derived from a `scored` metric. */
  variant: "raw" | "capped" | "best";
  statistic: Statistic;
  /** The field of a trial row from which the statistic is computed. */
  trialField: string;
  /** The field of a summary. Its interval has the suffixes `Low` and `High`. */
  summaryField: string;
}

const addPrefix = (prefix: string, name: string): string =>
  prefix + name[0].toUpperCase() + name.slice(1);

/** The columns of `metric`, in the order of a summary's fields. */
export function listColumns(metric: MetricSpec): MetricColumn[] {
  const { name, reduce, cap } = metric;
  const rawColumn = { metric, variant: "raw", statistic: "mean", trialField: name } as const;
  if (reduce === "any") return [{ ...rawColumn, statistic: "rate", summaryField: `${name}Rate` }];
  if (reduce === "min") return [{ ...rawColumn, summaryField: name }];
  const createDerivedColumn = (variant: "capped" | "best"): MetricColumn => {
    const field = addPrefix(variant, name);
    return { ...rawColumn, variant, trialField: field, summaryField: field };
  };
  return [
    { ...rawColumn, summaryField: addPrefix("mean", name) },
    ...(cap === undefined ? [] : [createDerivedColumn("capped")]),
    { ...rawColumn, statistic: "median", summaryField: addPrefix("median", name) },
    createDerivedColumn("best"),
  ];
}

/** The column that tests and rankings use: the capped mean, if `metric` has one. */
export function getTestedColumn(metric: MetricSpec): MetricColumn {
  const columns = listColumns(metric);
  return columns.find(({ variant }) => variant === "capped") ?? columns[0];
}

/** Whether a comparison tests `metric`. Other metrics are partial credit, and are only summarised. */
export const isErrorMetric = ({ reduce, cap }: MetricSpec): boolean =>
  reduce === "scored" || (reduce === "min" && cap !== undefined);

/** Reads a field whose name is derived from a metric. A boolean becomes 0 or 1. */
export function getFieldValue(row: object, field: string): number | null {
  const value = (row as Record<string, unknown>)[field] ?? null;
  return value === null ? null : Number(value);
}

/** The value of one column in a trial, given the attempt that is scored. */
export function reduceMetric(
  { metric: { name, reduce, cap = Infinity }, variant }: MetricColumn,
  attempts: readonly Attempt[],
  scored: Attempt | undefined,
  getInitialValue: (name: string) => number | undefined,
): number | boolean | null {
  let value: number | undefined;
  for (const { outcome } of reduce === "scored" && variant !== "best" ? [scored ?? {}] : attempts) {
    const attemptValue = outcome && getMetricValue(outcome, name);
    if (attemptValue === undefined) continue;
    if (reduce === "any" && attemptValue) return true;
    value = Math.min(Number(attemptValue), value ?? Infinity);
  }
  if (reduce === "any") return false;
  if (reduce === "scored" && variant !== "capped") return value ?? null;
  const cappedValue = Math.min(value ?? getInitialValue(name) ?? cap, cap);
  return cappedValue === Infinity ? null : cappedValue;
}

export const hasDefaultMetrics = (metrics: readonly MetricSpec[]): boolean =>
  isDeepEqual(metrics, [ERROR_METRIC]);

/** The metrics of `task`. A plugin's task that declares none has the standard ones that it reports. */
export function resolveMetrics({ manifest, trials }: Run, task: string): MetricSpec[] {
  const metrics = getTaskMetrics(manifest, task);
  const spec = manifest.tasks.find(({ name }) => name === task);
  if (spec?.kind !== "plugin" || !hasDefaultMetrics(metrics)) return metrics;
  const outcomes = trials
    .filter((trial) => trial.task === task)
    .flatMap(({ attempts }) => attempts.flatMap(({ outcome }) => outcome ?? []));
  if (outcomes.length === 0) return metrics;
  return STANDARD_METRICS.filter((metric) =>
    outcomes.some(
      (outcome) =>
        getMetricValue(outcome, metric.name) !== undefined ||
        (metric === ERROR_METRIC && outcome.unfinished),
    ),
  );
}

/** The value of `WithMetrics.metrics`. */
export function serializeMetrics(metrics: readonly MetricSpec[]): string | null {
  const isStandard = (metric: MetricSpec): boolean =>
    STANDARD_METRICS.some((standard) => isDeepEqual(standard, metric));
  return metrics.every(isStandard) ? null : JSON.stringify(metrics);
}

export const parseMetrics = ({ metrics }: WithMetrics): readonly MetricSpec[] =>
  metrics ? JSON.parse(metrics) : STANDARD_METRICS;

/** The distinct metrics of `rows`. Throws if one name has two definitions, such as two units. */
export function collectMetrics(rows: readonly WithMetrics[]): MetricSpec[] {
  const metricsByName = new Map<string, MetricSpec>();
  for (const metrics of new Set(rows.map((row) => row.metrics))) {
    for (const metric of parseMetrics({ metrics })) {
      const other = metricsByName.get(metric.name) ?? metric;
      if (!isDeepEqual(metric, other)) {
        throw new InputError(
          `These rows cannot be pooled. They define a metric as both ${JSON.stringify(other)} and ${JSON.stringify(metric)}.`,
        );
      }
      metricsByName.set(metric.name, metric);
    }
  }
  return [...metricsByName.values()];
}

/** Adds each key that only some of `rows` have to the others as `null`, in one order. */
export function alignKeys<Row extends WithMetrics>(rows: Row[]): Row[] {
  const samples = new Map(rows.map((row) => [row.metrics, row]));
  if (samples.size < 2) return rows;
  const keys = [...samples.values()].flatMap(Object.keys);
  const nullRow = Object.fromEntries(keys.map((key) => [key, null]));
  return rows.map((row) => ({ ...nullRow, ...row }));
}
