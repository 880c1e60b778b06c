import { DETECTABLE_Z, fisher, holm, trialsNeeded } from "../../stats/hypothesis-tests.js";
import { type Interval, Z } from "../../stats/intervals.js";

/** The decision rules. Every claim names its rule, and every verdict is computed. */
export const CLAIM_RULES = {
  every:
    "For a statement without exceptions: supported if every comparison agrees, and contradicted if one does not.",
  most: "For a tendency: supported if at least three quarters of the comparisons agree, contradicted if at most a quarter do, and otherwise inconclusive.",
  some: "For a statement that something happens: supported by one case, and contradicted if a complete count has none.",
  range:
    "For a single value: supported if our 95% interval lies inside the range that the claim allows, contradicted if it lies wholly outside, and otherwise inconclusive. A printed constant allows whatever rounds to it, and a printed rate its own 95% interval.",
  test: "For sampled trials: a comparison counts if its two-sided p-value is under 0.05 after Holm's correction over the claim's comparisons. The claim is supported if every comparison counts for it, contradicted if one counts against it, and otherwise inconclusive.",
  rates: "For one rate above another: the test rule, with Fisher's exact test.",
  none: "Not testable: it needs a model that was not run, or values that the paper does not print.",
} as const;

export const VERDICTS = ["supported", "contradicted", "inconclusive", "not testable"] as const;
export type ClaimVerdict = (typeof VERDICTS)[number];

/** A verdict and the rule that produced it. */
export interface Decision {
  rule: keyof typeof CLAIM_RULES;
  verdict: ClaimVerdict;
  /**
   * If inconclusive, the smallest detectable effect: at 80% power before correction, in the
   * estimate's unit, or for `most` as a count of comparisons. Omitted if the data give none.
   */
  detectable?: number;
}

export const ALPHA = 0.05;
/** The paper's "about 1,000" trials in each cell of its tables. */
export const PUBLISHED_TRIALS = 1000;
/** The success rate in pool below which we read the paper's "very few" as true. */
export const LOW_SUCCESS_RATE = 0.05;
/** The share of comparisons that the rule `most` requires. */
const MAJORITY_SHARE = 0.75;

export const NOT_TESTABLE: Decision = { rule: "none", verdict: "not testable" };

/** One two-sided test of a directional statement. */
export interface HypothesisTest {
  /** Positive if the estimate agrees with the statement. Only its sign is used. */
  effect: number | null;
  p: number | null;
  /** The sample is too small for `p` to be reliable, so the verdict is inconclusive. */
  isSmallSample?: boolean;
}

/** Decides every hypothesis test in the ledger and its notebooks. `tests` is one Holm family. */
export function decideVerdicts<Test extends HypothesisTest>(
  tests: readonly Test[],
): (Test & { holmP: number | null; verdict: ClaimVerdict })[] {
  const holmPs = holm(tests.map(({ p }) => p));
  return tests.map((test, index) => {
    const holmP = holmPs[index];
    if (holmP === null || holmP >= ALPHA || !test.effect || test.isSmallSample)
      return { ...test, holmP, verdict: "inconclusive" };
    return { ...test, holmP, verdict: test.effect > 0 ? "supported" : "contradicted" };
  });
}

/** The verdict on a claim that asserts all of its comparisons. */
export function combineVerdicts(verdicts: readonly ClaimVerdict[]): ClaimVerdict {
  if (verdicts.length === 0) return "not testable";
  if (verdicts.includes("contradicted")) return "contradicted";
  return verdicts.every((verdict) => verdict === "supported") ? "supported" : "inconclusive";
}

export type CountRule = "every" | "most" | "some";

/** Decides by how many of `agreements` are true. */
export function decideByCount(rule: CountRule, agreements: readonly boolean[]): Decision {
  const total = agreements.length;
  if (total === 0) return NOT_TESTABLE;
  const count = agreements.filter(Boolean).length;
  const requiredCount = { every: total, most: Math.ceil(MAJORITY_SHARE * total), some: 1 }[rule];
  if (count >= requiredCount) return { rule, verdict: "supported" };
  if (rule !== "most" || total - count >= requiredCount) return { rule, verdict: "contradicted" };
  return { rule, verdict: "inconclusive", detectable: requiredCount };
}

/** An open range. An omitted bound is infinite. */
export interface OpenRange {
  min?: number;
  max?: number;
}

/** Decides whether the value that `interval` estimates lies in `range`. */
export function decideByRange(interval: Interval, range: OpenRange): Decision {
  const { low, high } = interval;
  const { min = -Infinity, max = Infinity } = range;
  const rule = "range";
  if (low === null || high === null) return { rule, verdict: "inconclusive" };
  if (low > min && high < max) return { rule, verdict: "supported" };
  if (high < min || low > max) return { rule, verdict: "contradicted" };
  if (high === low) return { rule, verdict: "inconclusive" };
  return { rule, verdict: "inconclusive", detectable: (DETECTABLE_Z * (high - low)) / (2 * Z) };
}

export interface SuccessCount {
  successes: number;
  trials: number;
}

/** The statement that the success rate of `higher` is above that of `lower`. */
export interface RatePair {
  higher: SuccessCount;
  lower: SuccessCount;
}

export const getRate = ({ successes, trials }: SuccessCount): number => successes / trials;

/** Fisher's exact test of each pair, decided as one Holm family. */
export const compareRates = <Pair extends RatePair>(
  pairs: readonly Pair[],
): ReturnType<typeof decideVerdicts<Pair & HypothesisTest>> =>
  decideVerdicts(
    pairs.map((pair) => {
      const { higher, lower } = pair;
      const p = fisher(higher.successes, higher.trials, lower.successes, lower.trials);
      return { ...pair, effect: getRate(higher) - getRate(lower), p };
    }),
  );

/** The smallest increase over the rate of `lower`, in steps of 0.0001, that the trials detect. */
export function findDetectableIncrease({ higher, lower }: RatePair): number | undefined {
  const trialCount = Math.min(higher.trials, lower.trials);
  const rate = getRate(lower);
  const getDeviation = (p: number): number => Math.sqrt(p * (1 - p));
  for (let step = 1; rate + step / 1e4 < 1; step++) {
    const increase = step / 1e4;
    if (trialsNeeded(increase, getDeviation(rate), getDeviation(rate + increase)) <= trialCount)
      return increase;
  }
  return undefined;
}

/** Decides whether `higher` has the higher rate in every pair. */
export function decideByRates(pairs: readonly RatePair[]): Decision {
  if (pairs.length === 0) return NOT_TESTABLE;
  const tests = compareRates(pairs);
  const verdict = combineVerdicts(tests.map((test) => test.verdict));
  const increases = tests
    .filter((test) => verdict === "inconclusive" && test.verdict === verdict)
    .flatMap((test) => findDetectableIncrease(test) ?? []);
  return { rule: "rates", verdict, detectable: increases.sort((a, b) => a - b).at(0) };
}
