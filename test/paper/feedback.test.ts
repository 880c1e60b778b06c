import { expect, test } from "vitest";
import {
  doneClaims,
  loadRuns,
  medianTrial,
  onlyCells,
  readableTable1,
  results,
  resultsBySimulations,
  revisions,
  wilson,
} from "../../lib/index.js";
import {
  computeFlatVelocity,
  formatThrowReply,
  getRound,
  runWithMockModel,
} from "../support/mock-model.js";

/** A run on flat ground with these replies in each trial. A number is a landing, in metres. */
async function runWithLandings(trials, options = {}) {
  let trial = -1;
  const respond = (request) => {
    const round = getRound(request);
    if (round === 0) trial++;
    const [reply, done = false] = [trials[trial][round]].flat();
    return typeof reply === "number"
      ? formatThrowReply(computeFlatVelocity(reply), { done })
      : reply;
  };
  const { out } = await runWithMockModel(respond, {
    trials: trials.length,
    concurrency: 1,
    ...options,
  });
  return (await loadRuns(out, { text: false }))[0];
}

const TRIALS = [
  // Revisions: correct and closer, correct but further, wrong, unchanged, correct; then a true "done".
  [20, 40, 70, 80, 80, [50, true]],
  // Revisions: wrong; none across the unparsable reply; unchanged, with a false "done".
  [30, 10, "Hmm.", 45, [45, true]],
  // "done" in round 0 is ignored, and a change after a success is not counted as a revision.
  [[50, true], 60, 60, 60, 60, 60],
];

test("revisions are counted by their direction, and each trial counts once in the rate", async () => {
  const [row] = await revisions(await runWithLandings(TRIALS));
  expect(row).toMatchObject({
    revisions: 11,
    right: 3,
    wrong: 2,
    unchanged: 6,
    closer: 2,
    changingTrials: 2,
  });
  expect(row.rightRate).toBe((3 / 4 + 0) / 2);
  expect(row.rightRateHigh).toBe(wilson(0.75, 2).high);
});

test("a higher, slower throw has more reach only if v√h grows", async () => {
  const throws = [
    [10, 4],
    [40, 2.5],
    [90, 1],
    [90, 1],
  ];
  const { stored } = await runWithMockModel((request) => {
    const [height, velocity] = throws[getRound(request)];
    return formatThrowReply(velocity, { height, done: getRound(request) === 3 });
  });
  expect(await revisions(stored)).toMatchObject([{ right: 1, wrong: 1, unchanged: 1 }]);
});

test('"done" is true only of a success', async () => {
  // The first trial's "done" comes with a new answer, so it is not counted as a claim.
  expect(doneClaims(await runWithLandings([...TRIALS, [50, [50, true]]]))).toMatchObject([
    { trials: 4, saidDone: 2, trulyDone: 1, trueRate: 0.5, lostSuccess: 1 },
  ]);
});

test("SimLM's k-th answer is plotted at k − 1 simulations, and a solver's best of k at k", async () => {
  const rows = await resultsBySimulations(await runWithLandings([TRIALS[0]]), {
    tasks: ["flat"],
    trials: 2,
  });
  const getCurve = (name) =>
    rows
      .filter(({ method }) => method === name)
      .map((row) => [row.simulations, Math.round(row.cappedError)]);
  expect(getCurve("simlm")).toEqual([30, 10, 20, 30, 30, 0].map((error, index) => [index, error]));
  expect(getCurve("secant").slice(1)).toEqual([2, 3, 4, 5].map((count) => [count, 0]));
  expect(getCurve("constant")).toEqual([[0, 6]]);
});

test("best-of-n stops at SimLM's budget, and the solvers use the run's own task", async () => {
  const options = { methods: ["cot", "best-of-n"], target: 30, rounds: 2, gravity: 4 };
  const { stored } = await runWithMockModel(() => formatThrowReply(1), options);
  const rows = await resultsBySimulations(stored, { tasks: ["flat", "sine"], trials: 2 });
  const lastRows = rows.filter(({ isLast, task }) => isLast && task === "flat");
  expect(lastRows.map(({ method, simulations }) => `${method} ${simulations}`)).toEqual([
    "cot 0",
    "best-of-n 2",
    "random 2",
    "secant 2",
    "constant 0",
    "drop 0",
  ]);
  const landing = 10 * Math.sqrt(20 / 4) * (1 + 2 * 0.9 ** 2 + 2 * 0.9 ** 4);
  expect(lastRows.at(-2).cappedError).toBeCloseTo(landing - 30, 6);
  expect(lastRows.at(-1).cappedError).toBe(30);
  expect(new Set(lastRows.map(({ variant }) => variant)).size).toBe(1);
  expect(new Set(rows.filter(({ task }) => task === "sine").map(({ source }) => source))).toEqual(
    new Set(["reference"]),
  );
});

test("the median trial counts an unanswered one at the cap, and Table 1 marks cells that were not run", async () => {
  const run = await runWithLandings([["Hmm."], [45], [20], [60]], { methods: ["cot"] });
  expect(medianTrial(run).trial.index).toBe(3);
  expect(medianTrial(onlyCells(run, ({ method }) => method === "simlm"))).toBeUndefined();
  expect(readableTable1(results(run))).toMatchObject([
    {
      experiment: "A, flat",
      "CoT 0-shot": expect.stringMatching(/^15\.00 \(.*\), 3 of 4$/),
      "SimLM 0-shot": "not run",
    },
    { experiment: "B, sine", "CoT 0-shot": "not run" },
  ]);
});

test.for([
  { tasks: ["custom"], terrain: "sine" },
  { tasks: ["mine"], plugins: [{ terrains: { mine: "sine" } }] },
])("the solvers throw on a custom terrain: $tasks", async (options) => {
  const { stored } = await runWithMockModel(() => formatThrowReply(10), {
    ...options,
    methods: ["cot"],
  });
  const rows = await resultsBySimulations(stored, { tasks: options.tasks, trials: 2 });
  for (const row of [rows[0], rows.at(-2)]) expect(row.cappedError).toBeCloseTo(50 - 19.140656, 5);
});
