import { groups } from "d3-array";
import { isDeepEqual } from "../core/json-diff.js";
import type { Interval } from "../stats/intervals.js";
import type { MetricSpec } from "../trial/metrics.js";
import { getFieldValue, getTestedColumn, type MetricColumn, parseMetrics } from "./metrics.js";
import { getColumnName, getDigits } from "./readable.js";
import type { CellResult } from "./results.js";

/** A statistic of a cell that has an interval: its success rate, or one column of a metric. */
export interface Measure {
  /** The field of a `CellResult`. */
  field: string;
  /** Such as `capped gravity error`. */
  name: string;
  unit: string;
  isRate: boolean;
  /** The decimals with which a value that is not a rate is printed. */
  digits: number;
  metric?: MetricSpec;
}

export const SUCCESS_MEASURE: Measure = {
  field: "successRate",
  name: "success rate",
  unit: "%",
  isRate: true,
  digits: 1,
};

export function createMeasure(column: MetricColumn): Measure {
  const { metric, summaryField, statistic } = column;
  const isRate = statistic === "rate";
  const name = getColumnName(column).replace(
    /(?<=[a-z])[A-Z](?=[a-z])/g,
    (letter) => ` ${letter.toLowerCase()}`,
  );
  return {
    field: summaryField,
    name: isRate ? `${name} rate` : name,
    unit: isRate ? "%" : metric.unit,
    isRate,
    digits: getDigits(metric),
    metric,
  };
}

/** Whether `cell` has a value of `measure`. One metric name in two units is two measures. */
export const hasMeasure = (cell: CellResult, { field, metric }: Measure): boolean =>
  getFieldValue(cell, field) !== null &&
  (!metric || parseMetrics(cell).some((other) => isDeepEqual(other, metric)));

/** The tested column of each metric for which any of `cells` has a value. */
export function listMetricMeasures(cells: readonly CellResult[]): Measure[] {
  const metrics = groups(cells.flatMap(parseMetrics), ({ name, unit, reduce, cap }) =>
    JSON.stringify([name, unit, reduce, cap]),
  );
  return metrics
    .map(([, [metric]]) => createMeasure(getTestedColumn(metric)))
    .filter((measure) => cells.some((cell) => hasMeasure(cell, measure)));
}

/** The value and 95% interval of `measure`, in its unit. */
export function readMeasure(cell: CellResult, { field, isRate }: Measure): Interval {
  function readField(suffix: string): number | null {
    const value = getFieldValue(cell, field + suffix);
    return value !== null && isRate ? 100 * value : value;
  }
  return { value: readField(""), low: readField("Low"), high: readField("High") };
}
