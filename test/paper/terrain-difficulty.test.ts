import { expect, test } from "vitest";
import { measureTerrain } from "../../lib/index.js";

test("flat ground's measures match the closed form", () => {
  const flat = measureTerrain({ terrain: "flat" }, { throws: 50_000, range: [1, 20] });
  // Landing = kv√h, so at each h a window of 2/(k√h) in v succeeds, once 50/(k√h) is under 20.
  const k = Math.sqrt(2 / 9.81) * (1 + 2 * 0.9 ** 2 + 2 * 0.9 ** 4);
  const share = ((4 / k) * (Math.sqrt(20) - 50 / (20 * k))) / 19 ** 2;
  expect(Math.abs(flat.success - share)).toBeLessThan(flat.successHigh - flat.successLow);
  expect(Math.abs(flat.survival - 0.75)).toBeLessThan(flat.survivalHigh - flat.survivalLow);
  expect(measureTerrain({ terrain: "sine" }, { throws: 500, nudge: 0 }).shift).toBe(0);
});
