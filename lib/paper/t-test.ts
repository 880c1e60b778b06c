import type { Design } from "../analysis/estimates.js";
import {
  computePValue,
  estimateVariance,
  getCriticalValue,
  getStandardError,
} from "../stats/example-variance.js";
import { computeMean, dropMissing, type Interval, type Sample } from "../stats/intervals.js";

/** One value for each trial of `design`. */
export interface TrialSample {
  values: Sample;
  design: Design;
}

/** An estimate, its 95% interval, and the two-sided p-value of the hypothesis that it is 0. */
export interface TestedInterval extends Interval {
  p: number | null;
}

/** Smaller estimates are rounding error, which a test of constant values would find significant. */
const ZERO_TOLERANCE = 1e-9;

/** The t interval and test of `estimate`, whose variance is that of the sum of the samples' means. */
export function testEstimate(estimate: number, ...samples: TrialSample[]): TestedInterval {
  const value = Math.abs(estimate) < ZERO_TOLERANCE ? 0 : estimate;
  const variance = samples.some(({ design }) => design.noInterval)
    ? null
    : estimateVariance(
        ...samples.map(({ values, design }) => ({ values, examples: design.examples })),
      );
  if (variance === null) return { value, low: null, high: null, p: null };
  const margin = getCriticalValue(variance) * getStandardError(variance);
  return { value, low: value - margin, high: value + margin, p: computePValue(value, variance) };
}

/** The sum of the means of signed samples. Every field is `null` if a sample is empty. */
export function testMeanSum(...samples: TrialSample[]): TestedInterval {
  const means = dropMissing(samples.map(({ values }) => computeMean(values)));
  if (means.length < samples.length) return { value: null, low: null, high: null, p: null };
  return testEstimate(
    means.reduce((sum, mean) => sum + mean),
    ...samples,
  );
}
