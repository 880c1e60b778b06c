import { expect, test } from "vitest";
import { computeStandings } from "../../lib/analysis/leaderboard.js";
import {
  readableResults,
  readableTable1,
  results,
  resultsByAttempt,
  revisions,
  trialRows,
} from "../../lib/index.js";
import { aimAt, runInMemory, SHORT_TERRAIN } from "../support/in-memory-run.js";
import {
  computeFlatVelocity,
  formatThrowReply,
  getRound,
  runWithMockModel,
} from "../support/mock-model.js";

test("an unfinished throw is at the cap, has no raw error, and is counted by cause", async () => {
  const run = await runInMemory(
    { tasks: ["custom"], terrain: SHORT_TERRAIN, methods: ["cot"], trials: 4 },
    (_, { index }) => aimAt(index === 0 ? 60 : 30),
  );
  const [cell] = results(run);
  expect(cell).toMatchObject({
    answered: 4,
    unfinished: "1 left-terrain",
    meanError: expect.closeTo(20, 6),
    cappedError: expect.closeTo(40, 6),
  });
  expect(readableTable1([{ ...cell, task: "flat" }])[0]["CoT 0-shot"]).toMatch(/3 of 4, 1 left-/);
});

test("a revision to an unfinished throw is not closer, and one after it has no direction", async () => {
  const landings = [30, 60, 40];
  const { stored } = await runWithMockModel(
    (request) => formatThrowReply(computeFlatVelocity(landings[getRound(request)])),
    {
      tasks: ["custom"],
      terrain: SHORT_TERRAIN,
      rounds: 2,
    },
  );
  expect(await revisions(stored)).toMatchObject([{ revisions: 1, right: 1, closer: 0 }]);
  expect(resultsByAttempt(stored).map(({ cappedError }) => Math.round(cappedError))).toEqual([
    20, 100, 10,
  ]);
});

test("a pool trial with no shot has the `nearest` of a shot that leaves the ball at rest", async () => {
  const options = { tasks: ["pool"], methods: ["cot"], trials: 6 };
  const slowShotReply = JSON.stringify({ V: 0.001, theta: 0, phi: 0, a: 0, b: 0 });
  const slowShotRows = trialRows((await runWithMockModel(() => slowShotReply, options)).stored);
  const unanswered = trialRows((await runWithMockModel(() => "?", options)).stored);
  expect(slowShotRows.every(({ answered, hit }) => answered && !hit)).toBe(true);
  expect(unanswered.map(({ nearest }) => nearest)).toEqual(
    slowShotRows.map(({ nearest }) => expect.closeTo(nearest, 9)),
  );
});

test.for([
  ["no outcome", ["cot"], {}, 100],
  ["another method's errors", ["cot", "random"], { error: 1 }, 100],
  ["outcomes that have no error", ["cot", "random"], {}, null],
])("an unanswered plugin task with %s", async ([, methods, outcome, cappedError]) => {
  const task = {
    name: "guess",
    briefing: "Guess x.",
    fields: [{ name: "x" }],
    draw: (random) => random(),
    question: () => "What is x?",
    simulate: () => ({ verdict: "miss", detail: null, ...outcome }),
    feedback: () => "Incorrect.",
    randomAnswer: (random) => ({ x: random() }),
  };
  const { cells } = await runWithMockModel(() => "?", {
    tasks: ["guess"],
    methods,
    plugins: [{ tasks: [task] }],
  });
  expect(cells[0]).toMatchObject({ answered: 0, cappedError });
});

test.for([
  ["degenerate", { text: "a a a a", cut: "degenerate" }],
  ["tool-call", { text: "", toolCalls: [{ name: "simulate", arguments: "{}" }] }],
])("a %s reply has its own cause", async ([cause, reply]) => {
  const { cells } = await runWithMockModel(() => reply, { methods: ["cot"] });
  expect(cells[0]).toMatchObject({ unanswered: `1 ${cause}`, unusableCalls: `1 ${cause}` });
});

test("a dropped or overridden sampling setting is a variant, which is not ranked", async () => {
  const options = { tasks: ["flat-varied", "sine-varied"], methods: ["cot"], trials: 20 };
  const base = await runInMemory(options, () => aimAt(30));
  const createRun = (name, dropped, overrides) => ({
    ...base,
    name,
    manifest: { ...base.manifest, model: { name, constrained: false, settings: {}, overrides } },
    trials: base.trials.map((trial) => ({
      ...trial,
      attempts: [{ ...trial.attempts[0], reply: { text: "", dropped } }],
    })),
  });
  const runs = [
    createRun("dropped", ["seed", "temperature"]),
    createRun("overridden", undefined, { temperature: 1.5, top_p: 0.5 }),
    createRun("no-seed", ["seed", "system"]),
    createRun("unchanged", undefined, { temperature: base.manifest.cells[0].sampling.temperature }),
  ];
  const cells = results(runs).filter(({ task }) => task === "flat-varied");
  expect(readableResults(cells).map((row) => [row.variant, row["dropped settings"]])).toEqual([
    ["temperature=dropped", "seed, temperature"],
    ["temperature=1.5 top_p=0.5", ""],
    ["", "seed, system"],
    ["", ""],
  ]);
  const ranked = (await computeStandings(runs)).filter(({ source }) => source === "measured");
  expect(ranked.map(({ run }) => run)).toEqual(["no-seed", "unchanged"]);
});
