import { expect, test } from "vitest";
import { estimatesFigure, successFigure } from "../../lib/figures/index.js";
import { parameterEstimates, referenceRun, results } from "../../lib/index.js";
import { expectSnapshot } from "./snapshot.js";

const solverRun = await referenceRun({
  preset: "benchmark",
  methods: ["constant", "secant", "flat-ground"],
  trials: 5,
});
/** Relabels one solver's rows, so that each figure has a measured series. */
const addModel = (rows) =>
  rows.map((row) =>
    row.method === "constant"
      ? { ...row, source: "measured", model: "openai:mock", method: "cot" }
      : row,
  );

test("successFigure plots each cell's rate in per cent", async () => {
  const cells = addModel(results(solverRun));
  const figure = successFigure(cells);
  expect(figure.data.find(({ name }) => name === "secant (reference)").x).toEqual(
    cells.filter(({ method }) => method === "secant").map(({ successRate }) => 100 * successRate),
  );
  await expectSnapshot(figure, "success");
});

test("estimatesFigure has the true value on x and the estimate on y", async () => {
  const estimates = addModel(parameterEstimates(solverRun));
  const figure = estimatesFigure(estimates);
  expect(figure.data.find(({ name }) => name === "mock, cot (measured)")).toMatchObject({
    x: solverRun.trials
      .filter(({ task, method }) => task === "identify-easy" && method === "constant")
      .map(({ problem }) => problem.hidden.gravity),
    y: [12, 12, 12, 12, 12],
  });
  await expectSnapshot(figure, "estimates");
});

test("both figures refuse empty input", () => {
  expect(() => successFigure([])).toThrow("requires a cell with trials");
  expect(() => estimatesFigure([])).toThrow("requires at least one estimate");
});
