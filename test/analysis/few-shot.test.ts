import { expect, test } from "vitest";
import { computeStandings } from "../../lib/analysis/leaderboard.js";
import {
  comparisons,
  createRandom,
  difference,
  difficultyRatios,
  readableResults,
  results,
  summarise,
  trialRows,
} from "../../lib/index.js";
import { estimateVariance } from "../../lib/stats/example-variance.js";
import { aimAt, createCopyingMock, runInMemory } from "../support/in-memory-run.js";

/** The share of seeds in which `cot` and `simlm` differ at p < 0.05, at 1 and at 2 examples. */
async function getRejectionRates(seedCount, mock) {
  const counts = [0, 0];
  for (let seed = 0; seed < seedCount; seed++) {
    for (const row of comparisons(await runInMemory({ seed, examples: [1, 2] }, mock))) {
      expect(row.errorP).not.toBeNull();
      counts[row.examples - 1] += row.errorP < 0.05;
    }
  }
  return counts.map((count) => count / seedCount);
}

test("a mock that copies its example and treats both methods alike is rarely significant", async () => {
  for (const rate of await getRejectionRates(40, createCopyingMock()))
    expect(rate).toBeLessThanOrEqual(0.125);
});

test("a real effect of 10 m is detected with the default warm-up", async () => {
  for (const rate of await getRejectionRates(20, createCopyingMock({ effect: 10 })))
    expect(rate).toBeGreaterThanOrEqual(0.7);
});

/**
 * 200 rows whose error (m) is determined by their example, and is uniform in 0–40 over examples.
 * An error under 12 m is a success.
 */
function createClusteredRows(seed, examplePool, task = "flat") {
  const random = createRandom(seed, examplePool, task);
  const poolRandom = createRandom(seed, examplePool);
  const errors = Array.from({ length: 30 }, () => 40 * poolRandom());
  return Array.from({ length: 200 }, (_, trial) => {
    const index = Math.floor(random() * errors.length);
    const error = errors[index];
    const metrics = { error, cappedError: error, bestError: error, success: error < 12 };
    const credit = { hit: null, potted: null, nearest: null };
    return { task, trial, examplePool, shown: `${index}/${index % 10}`, ...metrics, ...credit };
  });
}

test("95% intervals cover the true rate, mean, median and ratio", () => {
  const trueValues = { successRate: 0.3, cappedError: 20, medianError: 20, errorRatio: 1 };
  const seedCount = 150;
  const estimates = Array.from({ length: seedCount }, (_, seed) => {
    const [rows, baseline] = ["a", "b"].map((pool) => createClusteredRows(seed, pool));
    return { ...summarise(rows), ...difference(rows, baseline, { paired: seed % 2 === 0 }) };
  });
  for (const [name, trueValue] of Object.entries(trueValues)) {
    const covering = estimates.filter(
      (row) => row[`${name}Low`] <= trueValue && trueValue <= row[`${name}High`],
    );
    expect(covering.length / seedCount, name).toBeGreaterThan(0.9);
    expect(covering.length / seedCount, name).toBeLessThan(1);
  }
  for (const name of ["errorP", "successP"])
    expect(estimates.filter((row) => row[name] < 0.05).length / seedCount).toBeLessThan(0.1);
});

test("variance from buckets with one example has the degrees of freedom of the buckets", () => {
  // Buckets 0 and 1 hold 15 examples each, and buckets 2 and 3 one each, with opposite effects.
  const examples = Array.from({ length: 120 }, (_, trial) => {
    const bucket = trial % 4;
    const index = bucket < 2 ? Math.floor(trial / 4) % 15 : 0;
    return [{ id: `${bucket}/${index}`, pool: "a", bucket: `${bucket}` }];
  });
  const values = examples.map((_, trial) => [20, 20, 0, 40][trial % 4]);
  expect(estimateVariance({ values, examples }).degreesOfFreedom).toBeCloseTo(3, 9);
});

test("the variance between examples cancels between two sets of trials that share a pool", () => {
  const getDetectableGap = (pool) =>
    difference(createClusteredRows(0, "a"), createClusteredRows(0, pool, "sine"))
      .detectableErrorGap;
  expect(getDetectableGap("a")).toBeLessThan(0.6 * getDetectableGap("b"));
});

test("C's terrains share examples, but methods and runs do not", async () => {
  const options = { tasks: ["difficulty-1", "difficulty-2"], examples: [1], tolerance: 25 };
  const run = await runInMemory({ ...options, warmUp: { examples: 3 } }, ({ problem, examples }) =>
    aimAt(examples.length > 0 ? 10 : problem.target),
  );
  const rows = trialRows(run);
  const filterByMethod = (name) => rows.filter(({ method }) => method === name);
  const countShown = (name) =>
    new Set(run.trials.filter(({ method }) => method === name).flatMap(({ shown }) => shown)).size;
  const total = countShown("cot") + countShown("simlm");
  expect(summarise(filterByMethod("cot")).distinctExamples).toBe(countShown("cot"));
  expect(summarise(rows).distinctExamples).toBe(total);
  expect(summarise(trialRows([run, { ...run, name: "other" }])).distinctExamples).toBe(2 * total);
  expect(difficultyRatios(filterByMethod("simlm"), filterByMethod("cot"))[0]).toMatchObject({
    ratio: 1,
    ratioLow: null,
    noInterval: expect.stringContaining("too few distinct examples"),
  });
});

test("too few distinct examples give no interval, p-value or rank, and the row says why", async () => {
  const tasks = ["flat-varied", "sine-varied"];
  const run = await runInMemory(
    { tasks, examples: [1], trials: 20, warmUp: { examples: 1, minExamples: 2 } },
    createCopyingMock({ successRate: 1 }),
  );
  const [cell] = results(run);
  const bounds = Object.entries(cell).filter(([key]) => /Low$|High$/.test(key));
  expect(new Set(bounds.map(([, value]) => value))).toEqual(new Set([null]));
  expect(readableResults([cell])[0]).toMatchObject({
    "distinct examples": cell.distinctExamples,
    "no interval": `too few distinct examples: ${cell.distinctExamples} of 5 required`,
  });
  expect(comparisons(run)[0]).toMatchObject({ errorP: null, successP: null, trialsNeeded: null });
  const measured = (await computeStandings([run])).filter(({ source }) => source === "measured");
  expect(measured.map(({ rank }) => rank)).toEqual([null, null]);
});
