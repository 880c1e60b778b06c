import {
  type ClusteredSample,
  type ExampleRef,
  estimateVariance,
  getCriticalValue,
  getDesignEffect,
  getRequiredExampleCount,
  getStandardError,
} from "../stats/example-variance.js";
import {
  computeMean,
  computeMeanIntervals,
  computeMedianInterval,
  computePairedRatioInterval,
  dropMissing,
  type Interval,
  ratioInterval,
  type Sample,
  wilson,
} from "../stats/intervals.js";
import { getFieldValue } from "./metrics.js";
import type { TrialRow } from "./rows.js";

/** How a set of trials was sampled, which determines the method of every interval and test. */
export interface Design {
  /** The examples that each trial was shown. */
  examples: ClusteredSample["examples"];
  distinctExamples: number;
  /** Why the trials allow no interval or p-value. Empty if they do. */
  noInterval: string;
}

export function getDesign(rows: readonly TrialRow[]): Design {
  const pools = new Map<string, { refs: Map<string, ExampleRef>; shownCount: number }>();
  const examples = rows.map(({ examplePool: name, shown }) => {
    if (!name || !shown) return [];
    const pool = pools.get(name) ?? { refs: new Map<string, ExampleRef>(), shownCount: 0 };
    pools.set(name, pool);
    const entries = shown.split(" ");
    pool.shownCount = Math.max(pool.shownCount, entries.length);
    return entries.map((entry) => {
      const ref = pool.refs.get(entry) ?? {
        id: `${name}/${entry}`,
        pool: name,
        bucket: `${name}/${entry.split("/")[1]}`,
      };
      pool.refs.set(entry, ref);
      return ref;
    });
  });
  let distinctExamples = 0;
  let noInterval = "";
  for (const { refs, shownCount } of pools.values()) {
    const requiredCount = getRequiredExampleCount(shownCount);
    distinctExamples += refs.size;
    if (refs.size < requiredCount)
      noInterval = `too few distinct examples: ${refs.size} of ${requiredCount} required`;
  }
  if (rows.length > 0 && rows.every(({ deterministic }) => deterministic))
    noInterval = "deterministic on a fixed problem: one observation";
  return { examples, distinctExamples, noInterval };
}

/** The design of pairs: trial `i` of `first` with trial `i` of `second`. */
export const pairDesigns = (first: Design, second: Design): Design => ({
  examples: first.examples.map((examples, index) => [...examples, ...second.examples[index]]),
  distinctExamples: first.distinctExamples + second.distinctExamples,
  noInterval: first.noInterval || second.noInterval,
});

const createPointEstimate = (value: number | null): Interval => ({ value, low: null, high: null });

export const scaleSample = (values: Sample, factor: number): Sample =>
  values.map((value) => (value === null ? null : value * factor));

/** `first[i] - second[i]`, or `null` where either is missing. */
export const subtractSamples = (first: Sample, second: Sample): Sample =>
  first.map((value, index) =>
    value === null || second[index] === null ? null : value - second[index],
  );

/** `null` if `values` allow no interval. */
function estimateDesignEffect(values: Sample, design: Design): number | null {
  if (design.noInterval) return null;
  if (design.distinctExamples === 0) return 1;
  const variance = estimateVariance({ values, examples: design.examples });
  return variance && getDesignEffect(variance);
}

/** The mean of values in [0, 1], with Wilson's interval on the effective trial count. */
export function estimateRate(values: Sample, design: Design): Interval {
  const observed = dropMissing(values);
  const successes = observed.reduce((sum, value) => sum + value, 0);
  const effect = estimateDesignEffect(values, design);
  const value = computeMean(observed);
  if (effect === null) return createPointEstimate(value);
  return { ...wilson(successes / effect, observed.length / effect), value };
}

/** The mean of each of `samples`. The interval of a non-negative sample is clipped at 0. */
export function estimateMeans(samples: Sample[], design: Design): Interval[] {
  if (!design.noInterval && design.distinctExamples === 0) return computeMeanIntervals(samples);
  return samples.map((values) => {
    const value = computeMean(values);
    const variance = !design.noInterval && estimateVariance({ values, examples: design.examples });
    if (value === null || !variance) return createPointEstimate(value);
    const margin = getCriticalValue(variance) * getStandardError(variance);
    const lowerBound = values.some((other) => other !== null && other < 0) ? -Infinity : 0;
    return { value, low: Math.max(lowerBound, value - margin), high: value + margin };
  });
}

/** Woodruff's method: the order statistics are widened by the design effect of `value <= median`. */
export function estimateMedian(values: Sample, design: Design): Interval {
  const independent = computeMedianInterval(values);
  const { value: median } = independent;
  if (median === null) return independent;
  const isBelow = values.map((value) => (value === null ? null : Number(value <= median)));
  const effect = estimateDesignEffect(isBelow, design);
  if (effect === null) return createPointEstimate(median);
  return effect === 1 ? independent : computeMedianInterval(values, effect);
}

/** The mean of the field `measure` in `rows` over that in `baseline`. If `paired`, rows with one index are a pair. */
export function estimateRatio(
  rows: readonly TrialRow[],
  baseline: readonly TrialRow[],
  { measure = "cappedError", paired = false } = {},
): Interval {
  const samples = [rows, baseline].map((side) => side.map((row) => getFieldValue(row, measure)));
  const designs = [getDesign(rows), getDesign(baseline)];
  const design = designs.find(({ noInterval }) => noInterval);
  if (!design && designs.every(({ distinctExamples }) => distinctExamples === 0))
    return (paired ? computePairedRatioInterval : ratioInterval)(samples[0], samples[1]);
  const [numerator, denominator] = samples.map(computeMean);
  if (numerator === null || !denominator) return createPointEstimate(null);
  const value = numerator / denominator;
  if (design || value <= 0) return createPointEstimate(value);
  // The delta method: log(ratio) varies as the difference between the two relative means.
  const relative = scaleSample(samples[0], 1 / numerator);
  const variance = paired
    ? estimateVariance({
        values: subtractSamples(relative, scaleSample(samples[1], 1 / denominator)),
        examples: pairDesigns(designs[0], designs[1]).examples,
      })
    : estimateVariance(
        { values: relative, examples: designs[0].examples },
        { values: scaleSample(samples[1], -1 / denominator), examples: designs[1].examples },
      );
  if (variance === null) return createPointEstimate(value);
  const factor = Math.exp(getCriticalValue(variance) * getStandardError(variance));
  return { value, low: value / factor, high: value * factor };
}
