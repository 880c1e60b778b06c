import { expect, test } from "vitest";
import {
  fisher,
  holm,
  runMcNemarTest,
  runPairedTTest,
  trialsNeeded,
  welch,
} from "../../lib/stats/hypothesis-tests.js";
import {
  computeMedianInterval,
  meanInterval,
  ratioInterval,
  wilson,
} from "../../lib/stats/intervals.js";
import scipy from "../reference/scipy.json";

const { a, b, c } = scipy;
const expectClose = (value, expected, relativeTolerance = 1e-7) =>
  expect(Math.abs(value - expected)).toBeLessThanOrEqual(relativeTolerance * expected + 1e-300);

test("Welch's and the paired t-test equal SciPy's, far into the tail", () => {
  const pValues = [
    welch(a, b),
    welch(a, c),
    welch(
      a,
      b.map((value) => value + 30),
    ),
  ];
  for (const [index, p] of pValues.entries()) expectClose(p, scipy.welch[index]);
  expectClose(runPairedTTest(a.map((value, index) => value - b[index])), scipy.pairedT);
});

test.each(scipy.wilson)("Wilson's interval for %i of %i", (successes, trials, low, high) => {
  expect(wilson(successes, trials)).toEqual({
    value: successes / trials,
    low: expect.closeTo(low, 12),
    high: expect.closeTo(high, 12),
  });
});

test.each(scipy.fisher)("Fisher's test of %i/%i against %i/%i", (k, n, j, m, p) =>
  expectClose(fisher(k, n, j, m), p, 1e-6),
);
test.each(scipy.mcnemar)("McNemar's test of %i against %i", (k, j, p) =>
  expectClose(runMcNemarTest(k, j), p, 1e-6),
);

test("Holm's correction equals statsmodels', and a missing p-value is not in the family", () => {
  const [raw, adjusted] = scipy.holm;
  expect(holm([null, ...raw])).toEqual([null, ...adjusted.map((p) => expect.closeTo(p, 12))]);
});

test("the trials needed equal statsmodels'", () => {
  for (const [gap, deviation, trials] of scipy.trialsNeeded)
    expect(trialsNeeded(gap, deviation)).toBe(Math.ceil(trials));
});

test("bootstrap intervals lie within 6% of their width of SciPy's", () => {
  for (const [{ low, high }, [from, to]] of [
    [meanInterval(a), scipy.mean],
    [ratioInterval(a, b), scipy.ratio],
  ]) {
    expect(Math.max(Math.abs(low - from), Math.abs(high - to))).toBeLessThan(0.06 * (to - from));
  }
});

test("the median's interval equals SciPy's", () => {
  expect(
    [a, c].map((sample) => computeMedianInterval(sample)).map(({ low, high }) => [low, high]),
  ).toEqual(scipy.median);
});

test("a missing value is excluded, and too few values give no interval", () => {
  expect(meanInterval([10, null, 20]).value).toBe(15);
  expect(meanInterval([4])).toEqual({ value: 4, low: null, high: null });
  expect(meanInterval([null]).value).toBeNull();
  expect(computeMedianInterval([1, 2, 3, 4])).toEqual({ value: 2.5, low: null, high: null });
  expect([welch([1], [1, 2]), runPairedTTest([1]), fisher(0, 0, 1, 2), wilson(0, 0).value]).toEqual(
    [null, null, null, null],
  );
});

test("a large sample's bootstrap interval equals the normal approximation", () => {
  const { low, high } = meanInterval(Array.from({ length: 2500 }, (_, index) => index % 2));
  expect((high - low) / (2 * 1.96 * Math.sqrt(0.25 / 2500))).toBeCloseTo(1, 1);
});
