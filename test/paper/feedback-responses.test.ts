import { mean } from "d3-array";
import { expect, test } from "vitest";
import { feedbackResponses } from "../../lib/index.js";
import { stripText } from "../../lib/log/reader.js";
import { aimAt } from "../support/in-memory-run.js";
import { getReportedLanding, runAllRounds } from "../support/iterative-run.js";

async function estimateResponse(getFactor, options = {}) {
  const run = await runAllRounds(
    { methods: ["shuffled"], trials: 20, ...options },
    (trial, attempts) => {
      const last = attempts.at(-1);
      if (!last) return aimAt(50);
      const factor = getFactor(trial, getReportedLanding(last), attempts.length);
      return { height: 10, horizontal_velocity: last.answer.horizontal_velocity * factor };
    },
  );
  return (await feedbackResponses({ ...run, trials: run.trials.map(stripText) }))[0];
}

async function simulateResponses(getFactor) {
  const rows = [];
  for (let seed = 0; seed < 150; seed++) rows.push(await estimateResponse(getFactor, { seed }));
  return rows;
}

test("half of the exact correction has direction 1 and gain 0.5", async () => {
  const row = await estimateResponse((_, reportedLanding) => Math.sqrt(50 / reportedLanding));
  expect(row.direction).toBeCloseTo(1, 9);
  expect(row.gain).toBeCloseTo(0.5, 9);
});

test("a trial's persistent drift is not reported as a response", async () => {
  const rows = await simulateResponses(({ random }) => 0.8 + 0.5 * random("drift")());
  expect(mean(rows, ({ directionP }) => Number(directionP < 0.05))).toBeLessThan(0.09);
  expect(mean(rows, ({ gainP }) => Number(gainP < 0.05))).toBeLessThan(0.09);
  expect(mean(rows, ({ direction }) => direction)).toBeCloseTo(0, 1);
});

test("if half of the trials follow the report, 95% of intervals contain 0.5", async () => {
  // The response is constant within a trial, so its revisions are not independent.
  const rows = await simulateResponses(({ random }, reportedLanding) =>
    random("follows")() < 0.5 ? 50 / reportedLanding : 1,
  );
  const coverage = mean(rows, (row) => Number(row.directionLow < 0.5 && row.directionHigh > 0.5));
  expect(coverage).toBeGreaterThan(0.9);
  expect(mean(rows, ({ directionP }) => Number(directionP < 0.05))).toBeGreaterThan(0.9);
});

test("too few trials give no interval, and the row says why", async () => {
  expect(await estimateResponse(() => 1.1, { trials: 3 })).toMatchObject({
    directionLow: null,
    directionP: null,
    noInterval: expect.stringContaining("too few trials told each direction"),
  });
});
