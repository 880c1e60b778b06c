import { expect, test } from "vitest";
import {
  comparisons,
  createRandom,
  gainComparisons,
  loadRuns,
  readableGainComparisons,
  runStudy,
  trialRows,
} from "../../lib/index.js";
import { runPairedTTest } from "../../lib/stats/hypothesis-tests.js";
import { createTemporaryDirectory, runCli } from "../support/cli.js";
import { aimAt, createCopyingMock, runInMemory } from "../support/in-memory-run.js";
import { createMockModel } from "../support/mock-model.js";

/** Set SIMLM_SEEDS for a longer simulation, which prints its rejection rates. */
const SEED_COUNT = Number(process.env.SIMLM_SEEDS ?? 40);
/** The share of `SEED_COUNT` tests that a true rate of 5% exceeds in about 1 of 200 cases. */
const MAX_REJECTION_RATE = 0.05 + 2.6 * Math.sqrt((0.05 * 0.95) / SEED_COUNT);

/** An in-memory run of a study, whose model is `getAnswer`. */
async function createLabelledRun(labels, options, getAnswer) {
  const run = await runInMemory({ tasks: ["flat-varied"], trials: 30, ...options }, getAnswer);
  Object.assign(run.manifest, {
    model: { name: labels.model, constrained: false, settings: {} },
    labels: { prompt: "default", ...labels },
  });
  return { ...run, name: Object.values(labels).join("--") };
}

/**
 * A mock that succeeds at the rate `getRate(id)`, and otherwise overshoots by an amount that grows with
 * the target. Its noise is independent of any mock with another `name`.
 */
const createNoisyMock =
  (name, getRate = () => 0.3) =>
  ({ problem: { target }, random }, id) => {
    const sample = random("mock", name);
    return aimAt(target + (sample() < getRate(id) ? 0 : 2 + (target / 2) * sample()));
  };

/** The shares of seeds in which the rows of `compare(seed)` have `errorP` and `successP` under 0.05. */
async function measureRejectionRates(compare) {
  const rows = [];
  for (let seed = 0; seed < SEED_COUNT; seed++) rows.push(...(await compare(seed)));
  expect(rows.filter(({ errorP }) => errorP !== null)).toHaveLength(SEED_COUNT);
  const rates = ["errorP", "successP"].map(
    (field) => rows.filter((row) => row[field] !== null && row[field] < 0.05).length / SEED_COUNT,
  );
  if (process.env.SIMLM_SEEDS) console.log(rates);
  return rates;
}

const TIMEOUT_MS = 1000 * SEED_COUNT;
const FEW_SHOT = { examples: [1], warmUp: { examples: 15 } };

test.each([
  ["model", [{ model: "a" }, { model: "b" }], {}, true],
  ["model", [{ model: "a" }, { model: "b" }], { tasks: ["flat"] }, false],
  ["prompt", [{ model: "a" }, { model: "a", prompt: "other" }], {}, true],
  ["examples", [{ model: "a" }], { ...FEW_SHOT, examples: [0, 1] }, true],
])(
  "with no effect of the %s, %j and %j, tests are rarely significant",
  { timeout: TIMEOUT_MS },
  async (by, labels, options, paired) => {
    const rates = await measureRejectionRates(async (seed) => {
      const plan = { ...options, methods: ["cot"], seed };
      const runs = await Promise.all(
        labels.map((label, index) => createLabelledRun(label, plan, createNoisyMock(index))),
      );
      const rows = comparisons(runs, undefined, { by });
      expect(rows).toMatchObject([{ paired }]);
      return rows;
    });
    expect(Math.max(...rates)).toBeLessThanOrEqual(MAX_REJECTION_RATE);
  },
);

test("with no effect of the task, unpaired tests are rarely significant", {
  timeout: TIMEOUT_MS,
}, async () => {
  const mock = ({ problem, random }) => aimAt(problem.target + 4 * random("mock")());
  const rates = await measureRejectionRates(async (seed) => {
    const plan = { tasks: ["flat", "flat-varied"], methods: ["cot"], seed };
    const rows = comparisons(await createLabelledRun({ model: "a" }, plan, mock), "flat", {
      by: "task",
    });
    expect(rows).toMatchObject([{ paired: false }]);
    return rows;
  });
  expect(Math.max(...rates)).toBeLessThanOrEqual(MAX_REJECTION_RATE);
});

/** Two models, each with its success rates under `cot` and `simlm`. */
const createModelPair = (ratesByModel, options) =>
  Promise.all(
    Object.entries(ratesByModel).map(([model, rates]) =>
      createLabelledRun(
        { model },
        options,
        createNoisyMock(model, ({ method }) => rates[Number(method === "simlm")]),
      ),
    ),
  );

test.each([
  [{ a: [0.1, 0.4], b: [0.5, 0.8] }, {}],
  [{ a: [0.1, 0.4], b: [0.5, 0.8] }, { tasks: ["flat"] }],
  [{ a: [0.01, 0.06], b: [0.94, 0.99] }, {}],
])(
  "with equal gains in %j and %j, their gap is rarely significant",
  { timeout: TIMEOUT_MS },
  async (rates, options) => {
    const rejectionRates = await measureRejectionRates(async (seed) =>
      gainComparisons(await createModelPair(rates, { ...options, seed })),
    );
    expect(Math.max(...rejectionRates)).toBeLessThanOrEqual(MAX_REJECTION_RATE);
  },
);

test("with models that copy their examples, the gap in gain is rarely significant", {
  timeout: TIMEOUT_MS,
}, async () => {
  const copyExample = createCopyingMock({ successRate: 0.5 });
  const rates = await measureRejectionRates(async (seed) => {
    const runs = ["a", "b"].map((model) =>
      createLabelledRun(
        { model },
        { ...FEW_SHOT, tasks: ["flat"], trials: 60, seed },
        (trial, id) => copyExample({ ...trial, random: () => trial.random(model) }, id),
      ),
    );
    return gainComparisons(await Promise.all(runs));
  });
  expect(Math.max(...rates)).toBeLessThanOrEqual(MAX_REJECTION_RATE);
});

test("a gap in gain equals the paired t-test of the per-problem differences, on shared trials", async () => {
  const runs = await createModelPair({ a: [0.2, 0.2], b: [0.1, 0.9] }, { trials: 60 });
  runs[0].trials = runs[0].trials.filter(({ method, index }) => method !== "cot" || index >= 10);
  const [cotA, simlmA, cotB, simlmB] = runs.flatMap((run) =>
    ["cot", "simlm"].map((method) =>
      trialRows(run)
        .filter((row) => row.method === method && row.trial >= 10)
        .map(({ cappedError }) => cappedError),
    ),
  );
  const differences = cotA.map(
    (_, index) => simlmB[index] - cotB[index] - (simlmA[index] - cotA[index]),
  );
  const [row] = gainComparisons(runs, "a");
  expect(row).toMatchObject({ modelLabel: "b", method: "simlm", trials: 50, paired: true });
  expect(row.errorGainGap).toBeCloseTo(differences.reduce((sum, value) => sum + value) / 50, 9);
  expect(row.errorP / runPairedTTest(differences)).toBeCloseTo(1, 6);
  expect(row.successGainGapLow).toBeGreaterThan(0.4);
  expect(readableGainComparisons([row])).toMatchObject([
    { against: "model a", "success p": "<0.001" },
  ]);
});

test("models on different seeds are not paired, and on different targets are not compared", async () => {
  const createRun = (model, options) =>
    createLabelledRun({ model }, options, createNoisyMock(model));
  const reseeded = [await createRun("a", {}), await createRun("b", { seed: 1 })];
  expect(comparisons(reseeded, "a", { by: "model" })).toMatchObject([
    { paired: false, trials: 30 },
    { paired: false, trials: 30 },
  ]);
  expect(gainComparisons(reseeded)).toMatchObject([{ paired: false, errorP: expect.any(Number) }]);
  const retargeted = [
    await createRun("a", { tasks: ["flat"] }),
    await createRun("b", { tasks: ["flat"], target: 30 }),
  ];
  expect(comparisons(retargeted, "a", { by: "model" })).toEqual([]);
  expect(() => comparisons(reseeded, "c", { by: "model" })).toThrow("Choose from: a, b.");
  expect(() => comparisons(reseeded, "a", { by: "prompt" })).toThrow('only "default"');
});

test("tasks with different metrics are compared on success alone", async () => {
  const plan = { tasks: ["flat", "identify-easy"], methods: ["cot"] };
  const run = await createLabelledRun({ model: "a" }, plan, ({ task }, { index }) =>
    task.randomAnswer(createRandom(index)),
  );
  expect(comparisons(run, "flat", { by: "task" })).toMatchObject([
    { errorGap: null, errorP: null, successP: expect.any(Number) },
  ]);
});

test("a stored study is compared by model within each prompt, and against its solvers", async () => {
  const out = createTemporaryDirectory();
  await runStudy({
    tasks: ["flat-varied"],
    methods: ["cot", "best-of-n", "secant"],
    trials: 5,
    models: ["small", "large"].map((label) => ({ label, model: createMockModel() })),
    prompts: [{ label: "default" }, { label: "long", instruction: "Think." }],
    out,
  });
  const options = ["--compare-by", "model", "--compare", "small", "--json"];
  const rows = JSON.parse((await runCli(["results", out, ...options])).stdout);
  expect(rows.map(({ run, baselineRun, errorGap }) => [run, baselineRun, errorGap])).toEqual(
    ["default", "default", "long", "long"].map((name) => [`large--${name}`, `small--${name}`, 0]),
  );
  const { stdout } = await runCli(["results", out, "--gain-over", "cot", "--compare", "small"]);
  expect(stdout.match(/best-of-n .* model small +5 paired/g)).toHaveLength(2);
  const runs = await loadRuns(out);
  expect(comparisons(runs, "secant").map(({ baselineRun }) => baselineRun)).toEqual(
    Array(8).fill("reference"),
  );
  expect(comparisons(runs, undefined, { by: "prompt" })).toHaveLength(4);
});
