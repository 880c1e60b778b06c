import { checkOptionNames, requireOneOf } from "../core/errors.js";
import {
  computePValue,
  estimateVariance,
  getDetectableT,
  getStandardError,
  type Variance,
} from "../stats/example-variance.js";
import {
  DETECTABLE_Z,
  fisher,
  runMcNemarTest,
  runPairedTTest,
  welch,
} from "../stats/hypothesis-tests.js";
import { computeMean, dropMissing, type Sample } from "../stats/intervals.js";
import { ERROR_METRIC, type MetricSpec } from "../trial/metrics.js";
import {
  estimateRatio,
  getDesign,
  pairDesigns,
  scaleSample,
  subtractSamples,
} from "./estimates.js";
import { collectMetrics, getFieldValue, getTestedColumn, isErrorMetric } from "./metrics.js";
import { pairTrials } from "./pairs.js";
import { flattenInterval, type WithInterval } from "./results.js";
import type { TrialRow } from "./rows.js";

/** One set of trials against another. The `error` fields refer to `metric`, capped if it has a cap. */
export interface Difference extends WithInterval<"errorRatio"> {
  /** The trials compared. If paired, a trial with no partner is omitted. */
  trials: number;
  baselineTrials: number;
  /** The first set's mean error minus the second's, in `unit`. */
  errorGap: number | null;
  /** Welch's test or the paired t-test, with the variance between examples if there are any. */
  errorP: number | null;
  successGap: number | null;
  /** Fisher's or McNemar's test. With examples, the larger of that and the t-test's p-value. */
  successP: number | null;
  paired: boolean;
  /** The smallest gap that this many trials detect with 80% power, in `unit`. */
  detectableErrorGap: number | null;
  /**
   * The trials in each set that would detect the observed gap: in error, or else in success rate.
   * `null` if no number would, because the variance between examples is too large.
   */
  trialsNeeded: number | null;
  distinctExamples: number;
  baselineDistinctExamples: number;
  /** Why the row has no interval or p-values. Empty if it has them. */
  noInterval: string;
  /** The name and unit of the tested metric. */
  metric: string;
  unit: string;
}

const getSuccesses = (rows: readonly TrialRow[]): Sample => rows.map((row) => Number(row.success));
const countSuccesses = (rows: readonly TrialRow[]): number =>
  rows.filter(({ success }) => success).length;

/** Removes rounding error, which a test of constant values would report as significant. */
export const snapToZero = (gap: number | null): number | null =>
  gap && Math.abs(gap) < 1e-9 ? 0 : gap;

/** The gap in one measure between two sets of trials. */
interface Contrast {
  gap: number | null;
  /** The paired differences. Empty unless the trials are paired. */
  differences: Sample;
  variance: Variance | null;
  /** The variance of the gap from one trial in each set. */
  unitVariance: number;
}

function countTrialsNeeded({ gap, variance, unitVariance }: Contrast, t: number): number | null {
  if (!gap || variance === null) return null;
  const allowedVariance = (gap / t) ** 2 - variance.pool;
  return allowedVariance > 0 ? Math.max(2, Math.ceil(unitVariance / allowedVariance)) : null;
}

export interface DifferenceOptions {
  /** Compares only trials that have the same problem, one to one. */
  paired?: boolean;
  /** The name of a numeric metric. Default: the task's first error metric. */
  metric?: string;
}

/** The metrics that a comparison tests. With no error metric, its error fields are `null`. */
export function listTestedMetrics(rows: readonly TrialRow[]): MetricSpec[] {
  const metrics = collectMetrics(rows).filter(isErrorMetric);
  return metrics.length > 0 ? metrics : [ERROR_METRIC];
}

function selectMetric(rows: readonly TrialRow[], name?: string): MetricSpec {
  if (name === undefined || rows.length === 0) return listTestedMetrics(rows)[0];
  const metrics = collectMetrics(rows).filter(({ reduce }) => reduce !== "any");
  const names = metrics.map((metric) => metric.name);
  return metrics[names.indexOf(requireOneOf("numeric metric", name, names))];
}

/** Tests `allRows` against `allBaseline`, on success and on one metric. */
export function difference(
  allRows: readonly TrialRow[],
  allBaseline: readonly TrialRow[],
  options: DifferenceOptions = {},
): Difference {
  checkOptionNames("difference", options, ["paired", "metric"]);
  const metric = selectMetric(allRows.concat(allBaseline), options.metric);
  return computeDifference(allRows, allBaseline, metric, options.paired ?? false);
}

export function computeDifference(
  allRows: readonly TrialRow[],
  allBaseline: readonly TrialRow[],
  metric: MetricSpec,
  paired: boolean,
): Difference {
  const { rows, baseline } = paired
    ? pairTrials(allRows, allBaseline)
    : { rows: allRows, baseline: allBaseline };
  const measure = getTestedColumn(metric).trialField;
  const getErrors = (side: readonly TrialRow[]): Sample =>
    side.map((row) => getFieldValue(row, measure));
  const designs = [getDesign(rows), getDesign(baseline)];
  const isFewShot = designs.some(({ distinctExamples }) => distinctExamples > 0);
  const noInterval =
    paired && rows.length === 0
      ? "no two trials have the same problem"
      : designs[0].noInterval || designs[1].noInterval;

  function computeContrast(getValues: (side: readonly TrialRow[]) => Sample): Contrast {
    const first = getValues(rows);
    const second = getValues(baseline);
    const differences = paired ? subtractSamples(first, second).map(snapToZero) : [];
    const samples = paired
      ? [{ values: differences, examples: pairDesigns(designs[0], designs[1]).examples }]
      : [
          { values: first, examples: designs[0].examples },
          { values: scaleSample(second, -1), examples: designs[1].examples },
        ];
    const means = samples.map(({ values }) => computeMean(values));
    let unitVariance = 0;
    for (const sample of samples)
      unitVariance += (estimateVariance(sample)?.trial ?? 0) * dropMissing(sample.values).length;
    return {
      gap: means.includes(null) ? null : snapToZero(Number(means[0]) + (means[1] ?? 0)),
      differences,
      variance: noInterval ? null : estimateVariance(...samples),
      unitVariance,
    };
  }
  const error = computeContrast(getErrors);
  const success = computeContrast(getSuccesses);
  const testWithExamples = ({ gap, variance }: Contrast): number | null =>
    gap === null || variance === null ? null : computePValue(gap, variance);
  const getThreshold = ({ variance }: Contrast): number =>
    isFewShot && variance ? getDetectableT(variance) : DETECTABLE_Z;

  function testErrors(): number | null {
    if (isFewShot) return testWithExamples(error);
    if (paired) return runPairedTTest(error.differences);
    return error.gap === 0 ? 1 : welch(getErrors(rows), getErrors(baseline));
  }
  function testSuccesses(): number | null {
    const countPairs = (sign: number): number =>
      success.differences.filter((value) => value === sign).length;
    const exactP = paired
      ? runMcNemarTest(countPairs(1), countPairs(-1))
      : fisher(countSuccesses(rows), rows.length, countSuccesses(baseline), baseline.length);
    if (!isFewShot || exactP === null) return exactP;
    // The t-test is too liberal for rare successes, and the exact test ignores shared examples.
    const clusteredP = testWithExamples(success);
    return clusteredP === null ? null : Math.max(exactP, clusteredP);
  }

  const primary = error.gap === null ? success : error;
  return {
    trials: rows.length,
    baselineTrials: baseline.length,
    errorGap: error.gap,
    ...flattenInterval("errorRatio", estimateRatio(rows, baseline, { measure, paired })),
    errorP: noInterval ? null : testErrors(),
    successGap: success.gap,
    successP: noInterval ? null : testSuccesses(),
    paired,
    detectableErrorGap: error.variance && getThreshold(error) * getStandardError(error.variance),
    trialsNeeded: countTrialsNeeded(primary, getThreshold(primary)),
    distinctExamples: designs[0].distinctExamples,
    baselineDistinctExamples: designs[1].distinctExamples,
    noInterval,
    metric: metric.name,
    unit: metric.unit,
  };
}
