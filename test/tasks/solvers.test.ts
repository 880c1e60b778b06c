import { expect, test } from "vitest";
import {
  comparisons,
  referenceRun,
  results,
  resultsByAttempt,
  trialRows,
} from "../../lib/index.js";
import { SHORT_TERRAIN } from "../support/in-memory-run.js";
import { runWithMockModel } from "../support/mock-model.js";

test("constant misses flat ground's target by the closed form's 6.145647 m", async () => {
  expect(results(await referenceRun({ tasks: ["A"], methods: ["constant"] }))[0]).toMatchObject({
    source: "reference",
    model: "none",
    allowed: 1,
    meanError: expect.closeTo(6.145647, 6),
  });
});

test("secant solves flat ground on its second throw, whatever the target", async () => {
  const cells = resultsByAttempt(
    await referenceRun({ tasks: ["flat-varied"], methods: ["secant"] }),
  );
  expect(cells.map(({ allowed }) => allowed)).toEqual([1, 2, 3, 4, 5]);
  expect(cells[0].meanError).toBeGreaterThan(10);
  for (const cell of cells.slice(1)) expect(cell.bestError).toBeLessThan(1e-9);
});

test.each([
  ["paper", 5],
  ["released", 6],
])("under %s, random has %i throws in its range and 4 shots", async (protocol, throws) => {
  const { trials } = await referenceRun({
    tasks: ["sine", "pool"],
    methods: ["random"],
    protocol,
    range: [3, 7],
  });
  const filterByTask = (name) => trials.filter(({ task }) => task === name);
  const values = filterByTask("sine").flatMap(({ attempts }) =>
    attempts.flatMap(({ answer }) => Object.values(answer)),
  );
  expect(values).toHaveLength(100 * throws * 2);
  expect([Math.min(...values), Math.max(...values)].map(Math.round)).toEqual([3, 7]);
  expect(Math.max(...filterByTask("pool").map(({ attempts }) => attempts.length))).toBe(4);
  const speeds = filterByTask("pool").flatMap(({ attempts }) =>
    attempts.map(({ answer }) => answer.V),
  );
  expect(Math.max(...speeds)).toBeCloseTo(protocol === "paper" ? 5 : 2.5, 1);
});

test("pool layouts follow the protocol, and trials cycle through the pockets", async () => {
  const getDistances = async (protocol, [x, y]) => {
    const { trials } = await referenceRun({
      tasks: ["pool"],
      methods: ["ghost-ball"],
      protocol,
      trials: 600,
    });
    expect(trials.slice(0, 7).map(({ problem }) => problem.goal.pot[0].pocket)).toEqual([
      "lb",
      "lc",
      "lt",
      "rb",
      "rc",
      "rt",
      "lb",
    ]);
    return trials.map(({ problem: { balls } }) => Math.hypot(balls.red[0] - x, balls.red[1] - y));
  };
  const disc = await getDistances("paper", [0.4953, 0.9906]);
  expect(Math.max(...disc)).toBeLessThanOrEqual(0.1);
  // Uniform in a disc, the mean distance is two thirds of the radius.
  expect(disc.reduce((sum, value) => sum + value) / 600).toBeCloseTo(0.2 / 3, 2);
  for (const radius of await getDistances("released", [0.5, 0.5]))
    expect(radius).toBeCloseTo(0.2, 12);
});

test("search succeeds on every kind of task", async () => {
  const cells = results(
    await referenceRun({
      tasks: ["sine", "difficulty-10", "pool", "seven-ball"],
      methods: ["search"],
      trials: 12,
    }),
  );
  expect(cells.map(({ successRate }) => successRate)).toEqual([1, 1, 1, 1]);
});

test("the runner stores the trials that a notebook computes", async () => {
  const options = {
    tasks: ["sine-varied", "pool"],
    methods: ["random", "secant", "ghost-ball"],
    trials: 20,
  };
  const { stored, requests } = await runWithMockModel(undefined, options);
  expect(requests).toEqual([]);
  expect(trialRows({ ...stored, name: "reference" })).toEqual(
    trialRows(await referenceRun(options)),
  );
});

test("secant starts at a random answer, so it rarely solves the sine", async () => {
  const run = await referenceRun({ tasks: ["sine"], methods: ["secant"], trials: 500 });
  expect(new Set(run.trials.map(({ attempts }) => attempts[0].answer.height)).size).toBe(500);
  const [cell] = results(run);
  expect(cell.successRateLow).toBeGreaterThan(0.01);
  expect(cell.successRateHigh).toBeLessThan(0.15);
});

test("secant does not repeat an unfinished throw", async () => {
  const { trials } = await referenceRun({
    terrain: SHORT_TERRAIN,
    methods: ["secant"],
    trials: 20,
  });
  const successors = trials.flatMap(({ attempts }) =>
    attempts
      .slice(1)
      .flatMap((next, round) =>
        attempts[round].outcome.unfinished ? [[attempts[round], next]] : [],
      ),
  );
  expect(successors.length).toBeGreaterThan(5);
  for (const [previous, next] of successors) expect(next.answer).not.toEqual(previous.answer);
});

test("a deterministic solver on a fixed problem is one observation", async () => {
  const fixed = { name: "fixed", move: () => ({ answer: { height: 5, horizontal_velocity: 5 } }) };
  const run = await referenceRun({
    tasks: ["flat", "flat-varied"],
    methods: ["constant", "fixed", "random"],
    plugins: [{ methods: [fixed] }],
    trials: 20,
  });
  const hasBounds = (cell) =>
    Object.entries(cell).some(([key, value]) => /Low$|High$/.test(key) && value !== null);
  expect(results(run).map(hasBounds)).toEqual([false, false, true, true, true, true]);
  expect(results(run)[1].noInterval).toContain("one observation");
  expect(comparisons(run, "random")[0]).toMatchObject({
    errorP: null,
    successP: null,
    errorRatioLow: null,
    noInterval: expect.stringContaining("one observation"),
  });
});
