import { mean } from "d3-array";
import { expect, test } from "vitest";
import {
  controlComparisons,
  droppedBallRun,
  ratioSplits,
  results,
  resultsBySimulations,
  revisionKinds,
} from "../../lib/index.js";
import { aimAt } from "../support/in-memory-run.js";
import { getReportedLanding, runAllRounds } from "../support/iterative-run.js";

test.for([
  { beforeRatio: 0.5, feedbackRatio: 1 },
  { beforeRatio: 1, feedbackRatio: 0.5 },
])("the split recovers the factors $beforeRatio and $feedbackRatio", async (expected) => {
  const rows = [];
  for (let seed = 0; seed < 40; seed++) {
    const options = { methods: ["cot", "simlm"], rounds: 1, trials: 30, seed };
    const run = await runAllRounds(options, ({ random }, { length: round }, { method }) => {
      const scale = method === "cot" ? 1 : expected.beforeRatio * expected.feedbackRatio ** round;
      return aimAt(50 + scale * (10 + 40 * random("mock", round)()));
    });
    rows.push(...ratioSplits(run));
  }
  expect(rows[0].beforeRatio * rows[0].feedbackRatio).toBeCloseTo(rows[0].ratio, 12);
  for (const [name, value] of Object.entries(expected)) {
    const isCovered = (row) => Number(row[`${name}Low`] < value && row[`${name}High`] > value);
    expect(mean(rows, isCovered)).toBeGreaterThan(0.84);
    expect(mean(rows, (row) => row[name])).toBeCloseTo(value, 1);
  }
});

test("methods that give the same answers have no gap, whatever their scoring rules", async () => {
  const run = await runAllRounds(
    { methods: ["cot", "simlm", "shuffled", "best-of-n"], trials: 3 },
    (_, { length: round }) => aimAt([90, 80, 60, 70, 75, 55][round]),
  );
  const options = { tasks: ["flat"], trials: 5 };
  const rows = await controlComparisons(run, options);
  expect(rows).toMatchObject([
    { method: "shuffled", scored: "final", allowed: 6, errorGap: 0 },
    { method: "best-of-n", scored: "best", allowed: 6, errorGap: 0 },
    { method: "random", scored: "best", allowed: 5 },
    // The secant method is exact on flat ground. SimLM's best of 5 is 10 m, and its sixth is 5 m.
    { method: "secant", scored: "best", allowed: 5, errorGap: expect.closeTo(-10, 6) },
  ]);
  const curves = await resultsBySimulations(run, { ...options, scoring: "both" });
  const best = curves.filter(({ method, scored }) => method === "simlm" && scored === "best");
  expect(best.map(({ cappedError }) => Math.round(cappedError))).toEqual([40, 30, 10, 10, 10]);
});

test("a dropped ball misses by the target's distance, also on raised ground", async () => {
  const terrain = { kind: "points", x: [-10, 100], y: [20, 20] };
  for (const options of [{ tasks: ["flat"] }, { tasks: ["custom"], terrain }]) {
    const [row] = results(await droppedBallRun({ ...options, trials: 2 }));
    expect(row).toMatchObject({ source: "reference", method: "drop", cappedError: 50 });
  }
});

test.for(["simlm", "shuffled"])("each revision under %s has one kind", async (method) => {
  const run = await runAllRounds(
    { methods: [method], examples: [1], trials: 1, rounds: 6 },
    ({ problem, examples }, attempts, { warmUp }) => {
      if (warmUp) return aimAt(problem.target);
      const last = attempts.at(-1);
      return [
        () => aimAt(20),
        () => last.answer,
        () => examples[0].answer,
        () => ({ height: 10, horizontal_velocity: Number(getReportedLanding(last).toFixed(2)) }),
        () => ({ height: -1, horizontal_velocity: 1 }),
        // The target is in the question too, so it is not a number from the feedback.
        () => ({ height: 50, horizontal_velocity: 1 }),
        () => last.answer,
      ][attempts.length]();
    },
  );
  const { attempts } = run.trials.at(-1);
  attempts[0].reply = { text: "", proseTruncated: true };
  attempts[1].reply = { text: "", proseTruncated: true };
  attempts[4].reply = { text: "", cut: "truncated" };
  attempts[6].done = true;
  expect(await revisionKinds(run)).toMatchObject([
    {
      replies: 6,
      repeated: 1,
      copiedExample: 1,
      copiedFeedback: 1,
      unusable: 1,
      other: 1,
      confirmed: 1,
      cutOff: 2,
    },
  ]);
});

test("a dropped ball finishes under the released protocol", async () => {
  const [row] = results(await droppedBallRun({ tasks: ["flat"], protocol: "released", trials: 1 }));
  expect(row.unfinishedTrials).toBe(0);
  expect(row.cappedError).toBeCloseTo(50, 0);
});
