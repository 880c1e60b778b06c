import { readdirSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { computeStandings } from "../../lib/analysis/leaderboard.js";
import {
  comparisons,
  difference,
  dryRun,
  leaderboard,
  loadRuns,
  medianTrial,
  readableResults,
  referenceRun,
  results,
  run,
  summarise,
  trialRows,
  verify,
} from "../../lib/index.js";
import { createTemporaryDirectory, runCli } from "../support/cli.js";
import { aimAt, runInMemory } from "../support/in-memory-run.js";
import { getRound, runWithMockModel } from "../support/mock-model.js";

const METRICS = [
  { name: "massError", unit: "kg", reduce: "scored", cap: 5 },
  { name: "periodError", unit: "s", reduce: "scored" },
  { name: "residual", unit: "J", reduce: "min" },
  { name: "stable", unit: "", reduce: "any" },
];

const createPlugins = (metrics = METRICS) => [
  {
    tasks: [
      {
        name: "spring",
        briefing: "Estimate x.",
        fields: [{ name: "x" }],
        metrics,
        draw: (random) => random(),
        question: () => "What is x?",
        simulate: (_, { x }) => ({
          verdict: x === 1 ? "success" : "miss",
          metrics: { massError: x, periodError: 10 * x, residual: -x, stable: x === 2 },
          detail: null,
        }),
        feedback: () => "Incorrect.",
        randomAnswer: (random) => ({ x: random() }),
      },
    ],
  },
];

/** Each trial's answers. `cot` gives only the first, and `null` is an unreadable reply. */
const ANSWERS = [
  [2, 1],
  [3, 9],
  [4, 3],
  [null, null],
];

function respond(request) {
  const x = ANSWERS[request.conversation.split("/").at(-1)][getRound(request)];
  return x === null ? "?" : JSON.stringify({ x });
}

const runSpring = (options = {}) =>
  runWithMockModel(respond, {
    tasks: ["spring"],
    methods: ["cot", "simlm"],
    trials: 4,
    rounds: 1,
    plugins: createPlugins(),
    ...options,
  });

describe("a plugin's metrics, read without the plugin", () => {
  test("are reduced and capped in rows and results", async () => {
    const { stored, cells } = await runSpring();
    expect(trialRows(stored).slice(4)).toMatchObject([
      { massError: 1, cappedMassError: 1, bestMassError: 1, residual: -2, stable: true },
      { massError: 9, cappedMassError: 5, bestMassError: 3, residual: -9, stable: false },
      { periodError: 30, error: null, cappedError: null },
      { massError: null, cappedMassError: 5, periodError: null, residual: null, stable: false },
    ]);
    expect(cells[1]).toMatchObject({
      meanMassError: 13 / 3,
      cappedMassError: 3.5,
      medianPeriodError: 30,
      residual: -5,
      stableRate: 0.25,
      cappedError: null,
    });
    expect(cells[1]).toMatchObject(summarise(trialRows(stored).slice(4)));
    expect(medianTrial(stored).trial.index).toBe(1);
  });

  test("are tested one error metric at a time, and success once", async () => {
    const { stored } = await runSpring();
    expect(comparisons(stored)).toMatchObject([
      { metric: "massError", unit: "kg", errorGap: 0, successGap: 0.25 },
      { metric: "periodError", unit: "s", errorGap: expect.closeTo(40 / 3), successP: null },
    ]);
    const rows = trialRows(stored);
    expect(difference(rows.slice(4), rows.slice(0, 4), { metric: "residual" }).errorGap).toBe(-2);
    expect(() => difference(rows, rows, { metric: "residal" })).toThrow('Did you mean "residual"');
  });

  test("appear with their units in the command's output", async () => {
    const { out } = await runSpring();
    const printResults = async (...flags) => (await runCli(["results", out, ...flags])).stdout;
    const text = await printResults();
    expect(text).toMatch(/spring: measured.*\n.*capped massError \(kg\).*mean periodError \(s\)/);
    expect(text).toContain("massError at 5 kg");
    expect(text).not.toContain("(m)");
    expect(await printResults("--compare", "--latex")).toContain("error gap (kg) & error gap (s)");
    const rows = parse(await printResults("--trials", "--csv"), { columns: true });
    expect(rows.map(({ cappedMassError }) => cappedMassError).join("")).toBe("23451535");
  });

  test("do not mix with another task's", async () => {
    const plugins = createPlugins([{ name: "error", unit: "kg", reduce: "scored", cap: 5 }]);
    const { stored, cells } = await runSpring({
      tasks: ["flat", "spring"],
      methods: ["cot"],
      rounds: undefined,
      trials: 1,
      plugins,
    });
    const rows = trialRows(stored);
    expect(Object.keys(rows[0])).toEqual(Object.keys(rows[1]));
    expect(readableResults(cells)).toMatchObject([
      { "capped (m)": "100.00", "capped (kg)": "–" },
      { "capped (m)": "–", "capped (kg)": "5.000" },
    ]);
    expect(() => summarise(rows)).toThrow("cannot be pooled");
  });
});

test.for(["target", "success", "meanError", "constructor"])(
  "a metric named %s is refused before the run starts",
  async (name) => {
    const out = createTemporaryDirectory();
    const plugins = createPlugins([{ name, unit: "", reduce: "min" }]);
    await expect(runSpring({ plugins, out })).rejects.toThrow(`"${name}"`);
    expect(readdirSync(out)).toEqual([]);
  },
);

test("a new track is one definition, and a run with an edited cap is not ranked on it", async () => {
  const tracks = [
    { name: "flat-v1", tasks: ["flat"], rankedBy: "primaryMetric", solvers: { constant: 20 } },
  ];
  const createRun = async (name, miss) => ({
    ...(await runInMemory({ methods: ["cot"], trials: 20 }, (_, { index }) =>
      aimAt(50 + miss + index / 20),
    )),
    name,
  });
  const edited = await createRun("edited", 30);
  edited.manifest.metrics = { flat: [{ name: "error", unit: "m", reduce: "scored", cap: 0.1 }] };
  const runs = [await createRun("far", 20), await createRun("near", 1), edited];
  expect(await computeStandings(runs, tracks)).toMatchObject([
    { track: "flat-v1", run: "near", rank: 1 },
    { method: "constant", rank: null },
    { run: "far", rank: 2 },
  ]);
});

test.each([
  ["results", (options) => results([], options)],
  ["trialRows", (options) => trialRows([], options)],
  ["difference", (options) => difference([], [], options)],
  ["loadRuns", (options) => loadRuns("data/runs", options)],
  ["verify", (options) => verify("data/runs", options)],
  ["leaderboard", (options) => leaderboard("data/runs", options)],
  ["referenceRun", referenceRun],
  ["run", run],
  ["dryRun", dryRun],
])("%s refuses an unknown option", async (_, callWithOptions) => {
  await expect(async () => callWithOptions({ trails: 3 })).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining('option "trails"'),
  });
});
