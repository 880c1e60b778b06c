import { expect, test } from "vitest";
import { formatMetres } from "../../lib/core/format.js";
import {
  createExactInterval,
  evaluateCount,
  evaluateEstimate,
} from "../../lib/paper/claims/claim.js";
import {
  decideByCount,
  decideByRange,
  decideByRates,
  decideVerdicts,
} from "../../lib/paper/claims/rules.js";

const createAgreements = (count, total) =>
  Array.from({ length: total }, (_, index) => index < count);
const createInterval = (low, high) => ({ value: (low + high) / 2, low, high });
const createPair = (higher, lower, trials = 1000) => ({
  higher: { successes: higher, trials },
  lower: { successes: lower, trials },
});

test.each([
  ["every", 8, 8, "supported"],
  ["every", 7, 8, "contradicted"],
  ["most", 6, 8, "supported"],
  ["most", 5, 8, "inconclusive"],
  ["most", 3, 8, "inconclusive"],
  ["most", 2, 8, "contradicted"],
  ["some", 1, 8, "supported"],
  ["some", 0, 8, "contradicted"],
  ["every", 0, 0, "not testable"],
])("%s, with %i of %i, is %s", (rule, count, total, verdict) => {
  expect(decideByCount(rule, createAgreements(count, total)).verdict).toBe(verdict);
});

test.each([
  [createInterval(1.1, 1.9), "supported"],
  [createInterval(2.1, 3), "contradicted"],
  [createInterval(0, 0.9), "contradicted"],
  [createInterval(1.5, 2.5), "inconclusive"],
  [createInterval(0, 3), "inconclusive"],
  [createExactInterval(1), "inconclusive"],
  [{ value: 1.5, low: null, high: null }, "inconclusive"],
])("%o in the range 1 to 2 is %s", (interval, verdict) => {
  expect(decideByRange(interval, { min: 1, max: 2 }).verdict).toBe(verdict);
});

test("an inconclusive estimate could have detected 2.8 standard errors", () => {
  expect(decideByRange(createInterval(-1.96, 1.96), { min: 0 }).detectable).toBeCloseTo(2.8, 2);
  expect(evaluateEstimate(createInterval(-1.96, 1.96), { min: 0 }, formatMetres)).toMatchObject({
    interval: "-1.96 m to 1.96 m",
    detectable: "2.80 m",
  });
  expect(evaluateCount("most", createAgreements(3, 5), "models").detectable).toBe(
    "4 of 5 in one direction",
  );
});

test("rates need every pair to be supported, and one to be contradicted", () => {
  const above = createPair(50, 10);
  const below = createPair(10, 50);
  const level = createPair(12, 10);
  const verdicts = [[above, above], [above, level], [above, level, below], []].map(
    (pairs) => decideByRates(pairs).verdict,
  );
  expect(verdicts).toEqual(["supported", "inconclusive", "contradicted", "not testable"]);
});

test("the detectable increase matches the sample-size formula, and is not 0 when nothing succeeded", () => {
  // 50% against 60% requires 385 trials in each group.
  expect(decideByRates([createPair(200, 193, 386)]).detectable).toBeCloseTo(0.1, 3);
  expect(decideByRates([createPair(0, 0, 60)]).detectable).toBeCloseTo(7.85 / 67.85, 3);
});

test("a p-value under 0.05 decides alone, but not after Holm's correction in a family", () => {
  const getVerdicts = (...tests) => decideVerdicts(tests).map(({ verdict }) => verdict);
  const marginal = { effect: 1, p: 0.03 };
  expect(getVerdicts(marginal)).toEqual(["supported"]);
  expect(getVerdicts(marginal, { effect: 1, p: 0.5 })).toEqual(["inconclusive", "inconclusive"]);
  expect(getVerdicts(marginal, { effect: -1, p: 0.001 })).toEqual(["supported", "contradicted"]);
  expect(getVerdicts({ effect: 1, p: null }, { effect: 1, p: 0, isSmallSample: true })).toEqual([
    "inconclusive",
    "inconclusive",
  ]);
  // Fisher's p for 14 against 4 of 1,000 is 0.03.
  expect(decideByRates([createPair(14, 4)]).verdict).toBe("supported");
  expect(decideByRates([createPair(4, 14), createPair(5, 4)]).verdict).toBe("inconclusive");
});
