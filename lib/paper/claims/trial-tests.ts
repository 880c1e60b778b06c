import { binomial, normal, studentt } from "jstat";
import type { Difference } from "../../analysis/compare.js";
import { summarise } from "../../analysis/results.js";
import type { TrialRow } from "../../analysis/rows.js";
import { formatMetres } from "../../core/format.js";
import { DETECTABLE_Z } from "../../stats/hypothesis-tests.js";
import { type Interval, Z } from "../../stats/intervals.js";
import {
  type Evidence,
  type Formatter,
  formatBounds,
  formatDecimal,
  formatPoints,
  formatShare,
  NO_DETECTABLE_EFFECT,
} from "./claim.js";
import { findDetectableIncrease, type HypothesisTest, PUBLISHED_TRIALS } from "./rules.js";

/** With fewer trials in a set, the normal approximation for its mean is unreliable. */
export const MIN_TRIALS = 10;
/** A mean error within this fraction of the published one counts as a replication. */
export const EQUIVALENCE_MARGIN = 0.2;

/** A test on a model's trials, with its formatted estimate. */
export interface TrialTest extends HypothesisTest, Omit<Evidence, "rule" | "verdict"> {
  /** The sets of trials that were compared. */
  samples: TrialRow[][];
}

function createTest(
  samples: TrialRow[][],
  test: HypothesisTest,
  estimate: Interval,
  format: Formatter,
  detectable: string | undefined,
): TrialTest {
  const isSmallSample = samples.some(({ length }) => length < MIN_TRIALS);
  return {
    ...test,
    samples,
    isSmallSample,
    ours: estimate.value === null ? "" : format(estimate.value),
    interval: isSmallSample ? "" : formatBounds(estimate, format),
    detectable: isSmallSample
      ? `none under ${MIN_TRIALS} trials a cell`
      : detectable || NO_DETECTABLE_EFFECT,
  };
}

const getErrorRatio = (result: Difference): Interval => ({
  value: result.errorRatio,
  low: result.errorRatioLow,
  high: result.errorRatioHigh,
});

/** Tests that the first sample has the lower capped error, given their `difference`. */
export function testLowerError(samples: TrialRow[][], result: Difference): TrialTest {
  const { errorGap, errorP, detectableErrorGap } = result;
  const detectable = detectableErrorGap ? `a gap of ${formatMetres(detectableErrorGap)}` : "";
  const test = { effect: errorGap && -errorGap, p: errorP };
  return createTest(samples, test, getErrorRatio(result), formatDecimal, detectable);
}

/** Tests that the first sample has the higher success rate, given their `difference`. */
export function testHigherRate(samples: TrialRow[][], result: Difference): TrialTest {
  const [higher, lower] = samples.map(summarise);
  const increase = findDetectableIncrease({ higher, lower });
  return {
    samples,
    effect: result.successGap,
    p: result.successP,
    ours: `${higher.successes} of ${higher.trials}, against ${lower.successes} of ${lower.trials}`,
    interval: "",
    detectable: increase === undefined ? NO_DETECTABLE_EFFECT : formatPoints(increase),
  };
}

/** Tests that the error ratio of `first` is below the independent one of `second`, on a log scale. */
export function testLowerRatio(
  samples: TrialRow[][],
  first: Difference,
  second: Difference,
): TrialTest {
  const ratios = [first, second].map(getErrorRatio);
  const value = ratios[0].value && ratios[1].value && ratios[0].value / ratios[1].value;
  const logWidths = ratios.map(({ low, high }) =>
    low && high ? Math.log(high / low) : Number.NaN,
  );
  const standardError = Math.hypot(...logWidths) / (2 * Z);
  if (!value || !standardError) {
    const estimate = { value: value || null, low: null, high: null };
    return createTest(samples, { effect: null, p: null }, estimate, formatDecimal, undefined);
  }
  const effect = -Math.log(value);
  const factor = Math.exp(Z * standardError);
  return createTest(
    samples,
    { effect, p: 2 * normal.cdf(-Math.abs(effect) / standardError, 0, 1) },
    { value, low: value / factor, high: value * factor },
    formatDecimal,
    `a ratio of ${formatDecimal(Math.exp(-DETECTABLE_Z * standardError))}`,
  );
}

/** The exact binomial test that the success rate is below `limit`, on the effective trial count. */
export function testRateBelow(rows: TrialRow[], limit: number): TrialTest {
  const { successRate: value, successRateLow: low, successRateHigh: high } = summarise(rows);
  const estimate = { value, low, high };
  if (value === null || low === null || high === null)
    return createTest([rows], { effect: null, p: null }, estimate, formatShare, undefined);
  // Inverts Wilson's interval, whose trial count is already reduced for shared examples.
  const bound = value < 0.5 ? high : low;
  const trialCount = Math.round((Z ** 2 * bound * (1 - bound)) / (value - bound) ** 2);
  const successCount = Math.round(value * trialCount);
  let tail = 0;
  for (let count = 0; count <= trialCount; count++)
    if (value < limit ? count <= successCount : count >= successCount)
      tail += Math.exp(binomial.logpdf(count, trialCount, limit));
  const test = { effect: limit - value, p: Math.min(1, 2 * tail) };
  const detectable = formatPoints((DETECTABLE_Z * (high - low)) / (2 * Z));
  return createTest([rows], test, estimate, formatShare, detectable);
}

/**
 * An equivalence test: the mean error is within `EQUIVALENCE_MARGIN` of `publishedMean` (m). As in
 * Table 1, the mean is uncapped and omits trials with no error. The paper prints no standard
 * deviation, so its mean is assigned the measured one, at `PUBLISHED_TRIALS` trials.
 */
export function testPublishedMean(allRows: TrialRow[], publishedMean: number): TrialTest {
  const rows = allRows.filter(({ error }) => error !== null);
  const { meanError: value, meanErrorLow: low, meanErrorHigh: high } = summarise(rows);
  const estimate = { value, low, high };
  if (value === null || low === null || high === null)
    return createTest([rows], { effect: null, p: null }, estimate, formatMetres, undefined);
  const standardError =
    (Math.max(high - value, value - low) / Z) * Math.sqrt(1 + rows.length / PUBLISHED_TRIALS);
  const effect = EQUIVALENCE_MARGIN * publishedMean - Math.abs(value - publishedMean);
  const p = standardError
    ? 2 * studentt.cdf(-Math.abs(effect) / standardError, rows.length - 1)
    : 0;
  const detectable = formatMetres(DETECTABLE_Z * standardError);
  return createTest([rows], { effect, p }, estimate, formatMetres, detectable);
}
