import fc from "fast-check";
import { expect, test } from "vitest";
import { formatMetres, formatPercent, roundToDecimals } from "../../lib/core/format.js";

test.each([
  [-1.5, "fixed", "-1.50 m"],
  [-1.5, "typeset", "−1.50\u00a0m"],
  [1.504, "compact", "1.5 m"],
  [-0.001, "compact", "0 m"],
  [0.56568542, "precise", "0.565685 m"],
] as const)("formatMetres(%d, %s) is %s", (length, style, expected) => {
  expect(formatMetres(length, style)).toBe(expected);
});

test("roundToDecimals equals toFixed, at ties too", () => {
  const thousandths = fc.integer().map((count) => count / 1000);
  const decimalCounts = fc.integer({ min: 0, max: 5 });
  fc.assert(
    fc.property(fc.oneof(fc.double(), thousandths), decimalCounts, (value, decimals) => {
      expect(roundToDecimals(value, decimals)).toBe(Number(value.toFixed(decimals)));
    }),
    { numRuns: 20_000 },
  );
});

test("formatPercent has two decimals by default", () => {
  expect([formatPercent(0.125), formatPercent(0.126, 0)]).toEqual(["12.50%", "13%"]);
});
