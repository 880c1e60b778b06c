import { expect, test } from "vitest";
import { difference, feedbackEffects, trialRows } from "../../lib/index.js";
import { aimAt } from "../support/in-memory-run.js";
import { runAllRounds } from "../support/iterative-run.js";

const OPTIONS = { methods: ["simlm", "shuffled"], rounds: 1, trials: 20 };

/** Each revision lands 5 m closer on average, and `effect` metres closer again under `simlm`. */
const createImprovingMock =
  (effect) =>
  ({ random }, { length: round }, { method }) =>
    aimAt(80 + 20 * random("mock", round)() - round * (5 + (method === "simlm" ? effect : 0)));

async function simulateEffects(count, options, getAnswer) {
  const rows = [];
  for (let seed = 0; seed < count; seed++)
    rows.push(feedbackEffects(await runAllRounds({ ...OPTIONS, ...options, seed }, getAnswer))[0]);
  return rows;
}

const computeShare = (rows, predicate) => rows.filter(predicate).length / rows.length;

test("the change is the paired t-test of the last answer against the first", async () => {
  const run = await runAllRounds(OPTIONS, createImprovingMock(0));
  const [simlm, shuffled] = feedbackEffects(run);
  const getRows = (options) => trialRows(run, options).filter(({ method }) => method === "simlm");
  const expected = difference(getRows(), getRows({ allowed: 1 }), { paired: true });
  expect(simlm.change).toBeCloseTo(expected.errorGap, 9);
  expect(simlm.changeP).toBeCloseTo(expected.errorP, 6);
  expect(simlm.effect).toBeCloseTo(simlm.change - shuffled.change, 9);
  expect(shuffled).toMatchObject({ shuffledTrials: 0, effect: null, effectP: null });
});

test("an improvement that shuffled feedback also gives is no effect", async () => {
  const rows = await simulateEffects(200, {}, createImprovingMock(0));
  expect(computeShare(rows, ({ changeP }) => changeP < 0.05)).toBeGreaterThan(0.6);
  expect(computeShare(rows, ({ effectP }) => effectP < 0.05)).toBeLessThan(0.09);
});

test("a known effect is detected, and 95% of intervals contain it", async () => {
  const rows = await simulateEffects(200, {}, createImprovingMock(10));
  expect(computeShare(rows, ({ effectP }) => effectP < 0.05)).toBeGreaterThan(0.9);
  const coverage = computeShare(rows, (row) => row.effectLow < -10 && row.effectHigh > -10);
  expect(coverage).toBeGreaterThan(0.91);
  expect(coverage).toBeLessThan(0.99);
});

test("variance between examples is not reported as an effect", async () => {
  // The change depends only on the example, and has the same distribution under both methods.
  const rows = await simulateEffects(
    60,
    { examples: [1], trials: 60 },
    ({ problem, examples, random }, { length: round }, { warmUp }) => {
      if (warmUp) return aimAt(random("mock")() < 0.2 ? problem.target : 300);
      return aimAt(round === 0 ? 80 : 60 + ((examples[0].problem.target * 17) % 41));
    },
  );
  expect(computeShare(rows, ({ effectP }) => effectP !== null)).toBeGreaterThan(0.9);
  expect(computeShare(rows, ({ effectP }) => effectP !== null && effectP < 0.05)).toBeLessThan(
    0.12,
  );
});
