import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import {
  comparisons,
  fisher,
  formatTable,
  holm,
  loadPublished,
  trialRows,
  welch,
} from "../../lib/index.js";
import { createTemporaryDirectory, runCli } from "../support/cli.js";
import {
  createMockModel,
  formatThrowReply,
  respondWithSeededHits,
  runWithMockModel,
} from "../support/mock-model.js";

const NAME = "=a|b_<i>&$x$%\\\u001b[2J";

test("every format holds the same cells, and a model's name stays text in each", async () => {
  const { out } = await runWithMockModel(undefined, {
    model: { ...createMockModel(() => formatThrowReply(10)), name: NAME },
    methods: ["cot"],
    trials: 3,
  });
  const printResults = async (...flags) => (await runCli(["results", out, ...flags])).stdout;
  const [cell] = JSON.parse(await printResults("--json"));
  expect(cell).toMatchObject({
    task: "flat",
    method: "cot",
    model: NAME,
    examples: 0,
    trials: 3,
    answered: 3,
    successes: 0,
    source: "measured",
  });
  expect([cell.meanError, cell.cappedError]).toEqual(Array(2).fill(expect.closeTo(6.145647, 6)));
  expect(parse(await printResults("--csv"), { columns: true })[0]).toMatchObject({
    model: `'${NAME}`,
    meanError: String(cell.meanError),
  });
  const text = await printResults();
  const markdown = await printResults("--markdown");
  const latex = await printResults("--latex");
  expect(text).toContain("6.15 (6.15–6.15)");
  expect(text).not.toContain("\u001b");
  expect(
    new Set(
      markdown
        .trim()
        .split("\n")
        .map((line) => line.split("|").length),
    ).size,
  ).toBe(1);
  expect(markdown).not.toMatch(/<i>|\$/);
  expect(latex).toContain(
    "=a\\textbar{}b\\_\\textless{}i\\textgreater{}\\&\\$x\\$\\%\\textbackslash{}",
  );
  expect(latex).toContain("0.0\\% (0.0--56.1)");
});

test("methods are tested against cot: paired where problems vary, and corrected together", async () => {
  const { stored } = await runWithMockModel(respondWithSeededHits, {
    tasks: ["flat", "flat-varied"],
    methods: ["cot", "best-of-n"],
    trials: 40,
  });
  const comparisonRows = comparisons(stored);
  const [cot, best] = ["cot", "best-of-n"].map((name) =>
    trialRows(stored).filter(({ task, method }) => task === "flat" && method === name),
  );
  const countSuccesses = (rows) => rows.filter(({ success }) => success).length;
  expect(comparisonRows.map(({ task, paired }) => [task, paired])).toEqual([
    ["flat", false],
    ["flat-varied", true],
  ]);
  expect(comparisonRows[0].errorP).toBe(
    welch(...[best, cot].map((rows) => rows.map(({ cappedError }) => cappedError))),
  );
  expect(comparisonRows[0].successP).toBe(
    fisher(countSuccesses(best), 40, countSuccesses(cot), 40),
  );
  expect(comparisonRows.map(({ errorHolmP }) => errorHolmP)).toEqual(
    holm(comparisonRows.map(({ errorP }) => errorP)),
  );
  for (const row of comparisonRows)
    expect([row.errorGap < 0, row.errorRatioHigh < 1, row.successP < 0.01]).toEqual([
      true,
      true,
      true,
    ]);
});

test("trial rows have one order of keys, and no undefined value", async () => {
  const { stored } = await runWithMockModel(() => "?", {
    tasks: ["flat", "pool"],
    methods: ["cot", "random"],
  });
  const rows = trialRows(stored);
  expect(new Set(rows.map((row) => Object.keys(row).join())).size).toBe(1);
  expect(JSON.parse(formatTable(rows, "json"))).toStrictEqual(rows);
});

test("the published tables hold the paper's 60 means and 9 rates", () => {
  const { table1, table2 } = loadPublished();
  expect([table1.length, table2.length]).toEqual([60, 9]);
  expect(table1).toContainEqual({
    source: "published",
    model: "PaLM-2",
    task: "sine",
    method: "simlm",
    examples: 2,
    meanError: 27.05,
  });
  expect(table2).toContainEqual({
    source: "published",
    model: "GPT-3.5-turbo",
    method: "simlm",
    successRate: 0.011,
  });
});

test("a directory that holds no run is refused", async () => {
  expect(await runCli(["results", createTemporaryDirectory()])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("holds no run"),
  });
});

test("a paired comparison takes every number from the pairs", async () => {
  const { out } = await runWithMockModel(() => formatThrowReply(10), {
    tasks: ["flat-varied"],
    methods: ["cot"],
    trials: 6,
  });
  const { stored } = await runWithMockModel(undefined, {
    tasks: ["flat-varied"],
    methods: ["constant"],
    trials: 200,
    out,
  });
  expect(comparisons(stored)).toMatchObject([
    { trials: 6, errorGap: 0, errorRatio: 1, errorP: 1, trialsNeeded: null },
  ]);
  expect(() => comparisons(stored, "cto")).toThrow('Did you mean "cot"');
});
