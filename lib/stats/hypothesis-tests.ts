import { binomial, hypgeom, mean, normal, stdev, studentt, welchttest } from "jstat";
import { dropMissing, type Sample, Z } from "./intervals.js";

// Every test is two-sided, and returns its p-value, or `null` if the sample is too small.

/** Welch's form of the paper's two-sample t-test. */
export function welch(first: Sample, second: Sample): number | null {
  const a = dropMissing(first);
  const b = dropMissing(second);
  return a.length < 2 || b.length < 2 ? null : welchttest(a, b);
}

/** The paired t-test, on each pair's difference. */
export function runPairedTTest(differences: Sample): number | null {
  const values = dropMissing(differences);
  if (values.length < 2) return null;
  const t = mean(values) / (stdev(values, true) / Math.sqrt(values.length));
  if (!Number.isFinite(t)) return Number.isNaN(t) ? 1 : 0;
  return 2 * studentt.cdf(-Math.abs(t), values.length - 1);
}

/** Fisher's exact test of two rates. */
export function fisher(
  successes: number,
  trials: number,
  otherSuccesses: number,
  otherTrials: number,
): number | null {
  if (trials === 0 || otherTrials === 0) return null;
  const total = successes + otherSuccesses;
  const getProbability = (count: number): number =>
    Math.exp(hypgeom.logpdf(count, trials + otherTrials, total, trials));
  // The relative tolerance includes tables whose probability equals the observed one but for rounding.
  const limit = getProbability(successes) * (1 + 1e-7);
  let p = 0;
  for (let count = Math.max(0, total - otherTrials); count <= Math.min(total, trials); count++) {
    if (getProbability(count) <= limit) p += getProbability(count);
  }
  return Math.min(1, p);
}

/** McNemar's exact test, on the pairs in which only the first or only the second succeeded. */
export function runMcNemarTest(onlyFirst: number, onlySecond: number): number {
  if (onlyFirst === onlySecond) return 1;
  // jstat's `cdf` rounds a far tail to 0, and its `sf` does not.
  const tail = binomial.sf(Math.max(onlyFirst, onlySecond) - 1, onlyFirst + onlySecond, 0.5);
  return Math.min(1, 2 * tail);
}

/** Holm's correction of a family of p-values, in their order. */
export function holm(pValues: Sample): (number | null)[] {
  const adjusted = [...pValues];
  const ranked = pValues
    .flatMap((p, index) => (p === null ? [] : [{ p, index }]))
    .sort((a, b) => a.p - b.p);
  let runningMax = 0;
  for (const [rank, { p, index }] of ranked.entries()) {
    runningMax = Math.max(runningMax, Math.min(1, p * (ranked.length - rank)));
    adjusted[index] = runningMax;
  }
  return adjusted;
}

/** The gap, in standard errors, that a z-test detects with 80% power at p < 0.05. */
export const DETECTABLE_Z = Z + normal.inv(0.8, 0, 1);

/**
 * The trials in each of two groups that detect `gap` with 80% power at p < 0.05, by the normal
 * approximation. For a rate p, the standard deviation is √(p(1 − p)).
 */
export const trialsNeeded = (gap: number, deviation: number, otherDeviation = deviation): number =>
  Math.ceil(((deviation ** 2 + otherDeviation ** 2) * DETECTABLE_Z ** 2) / gap ** 2);
