import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { buildStudyFigures } from "../../lib/figures/index.js";
import { computeStudyCurves, loadRuns, referenceRun, results } from "../../lib/index.js";
import { createMockModel, formatThrowReply, runWithMockModel } from "../support/mock-model.js";
import { runMockStudy } from "../support/study.js";
import { expectSnapshot } from "./snapshot.js";

const directory = mkdtempSync(join(tmpdir(), "simlm-study-"));
let runs = [];
let curves = [];
beforeAll(async () => {
  await runMockStudy(directory);
  runs = await loadRuns(directory);
  curves = await computeStudyCurves(runs);
}, 60_000);
afterAll(() => rmSync(directory, { recursive: true }));

test.each(["success", "error", "simulations", "tokens", "cost"])(
  "the %s figure matches its snapshot",
  async (kind) => {
    const figures = buildStudyFigures(curves)[kind];
    expect(figures).toHaveLength(1);
    await expectSnapshot(figures[0], `study-${kind}`);
  },
  60_000,
);

test("each metric has a panel in its own unit, with the values of results", () => {
  const [{ rows }] = buildStudyFigures(curves).error;
  expect([...new Set(rows.map(({ task, unit }) => `${task} ${unit}`))]).toEqual([
    "flat-varied m",
    "identify-easy m/s²",
    "identify-easy ",
  ]);
  const measuredRows = rows.filter(({ source }) => source === "measured");
  expect(measuredRows).toHaveLength(12);
  const cells = results(runs);
  for (const { run, task, method, measure, value, high } of measuredRows) {
    const cell = cells.find((c) => c.run === run && c.task === task && c.method === method);
    expect({ value, high }).toEqual({ value: cell[measure], high: cell[`${measure}High`] });
  }
});

test("tokens and cost are means for one trial, and a run with no price has no cost", () => {
  const { tokens, cost } = buildStudyFigures(curves);
  const selectSimlmRows = ([{ rows }]) =>
    rows.filter((row) => row.task === "flat-varied" && row.method === "simlm");
  // The mock uses 100 input and 10 output tokens in each call, and never stops early.
  expect(selectSimlmRows(tokens).map((row) => row.tokens / row.allowed)).toEqual(
    Array(12).fill(110),
  );
  expect(selectSimlmRows(cost)).toHaveLength(6);
  for (const row of selectSimlmRows(cost)) expect(row.cost / row.allowed).toBeCloseTo(3e-4, 12);
  expect(buildStudyFigures(curves.filter(({ run }) => run !== "small")).cost).toEqual([]);
});

test("baseline solvers equal a stored solver run, and are omitted if a solver is stored", async () => {
  const selectReferenceRows = (rows) =>
    rows.filter(({ source, task }) => source === "reference" && task === "flat-varied");
  const options = { tasks: ["flat-varied"], methods: ["constant", "random"], trials: 200 };
  expect(selectReferenceRows(curves).map(({ cappedError }) => cappedError)).toEqual(
    results(await referenceRun(options)).map(({ cappedError }) => cappedError),
  );
  const secantRun = await referenceRun({ ...options, methods: ["secant"], trials: 3 });
  const rows = selectReferenceRows(await computeStudyCurves([...runs, secantRun]));
  expect(new Set(rows.map(({ method }) => method))).toEqual(new Set(["secant"]));
});

test("a large study is split into pages that hold each cell once, under distinct labels", () => {
  const [cell] = curves;
  const cells = Array.from({ length: 10 * 8 * 7 }, (_, index) => ({
    ...cell,
    run: `run-${index % 10}`,
    method: `method-${Math.floor(index / 10) % 8}`,
    task: `task-${Math.floor(index / 80)}`,
  }));
  const { error, tokens } = buildStudyFigures(cells);
  for (const figures of [error, tokens]) {
    const keys = figures.flatMap(({ rows }) => rows.map((r) => `${r.run} ${r.method} ${r.task}`));
    expect(keys).toHaveLength(cells.length);
    expect(new Set(keys).size).toBe(cells.length);
    expect(new Set(figures.flatMap(({ data }) => data.map(({ name }) => name))).size).toBe(80);
    // 9 in, at 100 px per inch.
    for (const { height } of figures) expect(height).toBeLessThan(900);
  }
  for (const { data } of tokens) {
    const styles = new Set(data.map(({ marker }) => `${marker.color} ${marker.symbol}`));
    expect(styles.size).toBe(new Set(data.map(({ name }) => name)).size);
  }
});

test("tool-use has one row, because a trial has no answer before its last reply", async () => {
  const { stored } = await runWithMockModel(undefined, {
    model: { ...createMockModel(() => formatThrowReply(10)), supportsTools: true },
    methods: ["simlm", "tool-use"],
  });
  const rows = await computeStudyCurves(stored);
  const listLimits = (method) =>
    rows.filter((row) => row.method === method).map((row) => row.allowed);
  expect(listLimits("simlm")).toEqual([1, 2, 3, 4, 5, 6]);
  expect(listLimits("tool-use")).toEqual([6]);
});

test("costs that differ by orders of magnitude get a logarithmic axis", () => {
  const pricedCurves = curves.map((row) => (row.run === "large" ? { ...row, cost: 100 } : row));
  expect(buildStudyFigures(pricedCurves).cost[0].layout.xaxis.type).toBe("log");
  expect(buildStudyFigures(curves).cost[0].layout.xaxis.type).toBeUndefined();
});

test("no curves give no figure", () => {
  expect(Object.values(buildStudyFigures([])).flat()).toEqual([]);
});
