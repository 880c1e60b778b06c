import { expect, test } from "vitest";
import { difficultyRatios } from "../../lib/index.js";

const createRows = (difficulty, errors, overrides = {}) =>
  errors.map((error, trial) => ({
    run: "a",
    source: "measured",
    model: "m",
    protocol: "paper",
    variant: "",
    examples: 0,
    task: `difficulty-${difficulty}`,
    trial,
    error,
    cappedError: Math.min(error ?? 100, 100),
    ...overrides,
  }));

test("a sample with twice the trials on every terrain keeps all of them", () => {
  const simlm = [...createRows(1, [10]), ...createRows(2, [20])];
  const cot = [...createRows(1, [10, 30]), ...createRows(2, [30, 50, 99])];
  expect(difficultyRatios(simlm, cot)[0]).toMatchObject({ baselineTrials: 4, ratio: 0.5 });
});

test("a band's ratio is split at the first answers of the same trials", () => {
  const simlm = createRows(1, [10, 30, 99]);
  const cot = createRows(1, [40, 60]);
  const firstAnswers = createRows(1, [20, 30, 1], { allowed: 1 }).reverse();
  expect(difficultyRatios(simlm, cot, { firstAnswers })[0]).toMatchObject({
    ratio: 0.4,
    beforeRatio: 0.5,
    feedbackRatio: 0.8,
  });
  expect(difficultyRatios(simlm, cot)[0]).toMatchObject({ beforeRatio: null, feedbackRatio: null });
  expect(() => difficultyRatios(simlm, cot, { firstAnswers: simlm })).toThrow("firstAnswers lacks");
});

test("each terrain has the same weight in both samples", () => {
  const simlm = [
    ...createRows(1, [10, 20, 90]),
    ...createRows(3, [30]),
    ...createRows(2, [99]),
    ...createRows(4, [5]),
  ];
  const cot = [...createRows(1, [40, 40]), ...createRows(3, [40, 1]), ...createRows(7, [5])];
  expect(difficultyRatios(simlm, cot)).toMatchObject([
    { difficulty: "easy", terrains: 2, trials: 3, error: 20, baselineError: 40, ratio: 0.5 },
    { difficulty: "medium", trials: 0, ratio: null },
    { difficulty: "hard", trials: 0, ratio: null },
  ]);
});

test("the mean omits an unanswered trial, and the capped error does not", () => {
  const samples = [createRows(8, [300, null]), createRows(8, [50, 50])];
  const getRatio = (measure) => difficultyRatios(...samples, { by: "terrain", measure })[7].ratio;
  expect([getRatio("meanError"), getRatio("cappedError")]).toEqual([6, 2]);
});

test.for([{ run: "b" }, { examples: 2 }, { variant: "target=30" }, { protocol: "released" }])(
  "trials that differ in %o are never compared",
  (other) => {
    const ratios = difficultyRatios(createRows(1, [10]), createRows(1, [20], other));
    expect(ratios.map(({ ratio }) => ratio)).toEqual(Array(6).fill(null));
  },
);
