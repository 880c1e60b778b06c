import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  CHECKSUMS_FILE,
  computeCodeChecksum,
  hasPackagedCode,
} from "../../lib/notebook/execute/checksums.js";
import { readNotebook } from "../../lib/notebook/execute/notebook-file.js";
import { listNotebookNames, planNotebooks } from "../../lib/notebook/execute/plan.js";
import { reproduce } from "../../lib/notebook/execute/reproduce.js";
import { groupJobs, MODULE_JOB } from "../../lib/notebook/execute/schedule.js";
import { createTemporaryDirectory, ROOT, runCli } from "../support/cli.js";
import { readJson, writeDraftNotebook } from "../support/notebook.js";

const { signal } = new AbortController();
const getPackagedPath = (name: string) => join(ROOT, "notebooks", `${name}.ipynb`);

/** Executes the notebooks at `paths` as if they were the package's. */
async function interpretDrafts(paths: string[], options = {}) {
  const jobs = await planNotebooks(paths, {});
  await reproduce(
    jobs.map((job) => ({ ...job, isTypeChecked: true })),
    { signal, ...options },
  );
}

test("the checksums match the notebooks' code (update them with `vitest run -u`)", async () => {
  const checksums = {};
  for (const name of listNotebookNames())
    checksums[name] = computeCodeChecksum(await readNotebook(getPackagedPath(name)));
  await expect(`${JSON.stringify(checksums, null, 2)}\n`).toMatchFileSnapshot(CHECKSUMS_FILE);
});

test("an edit to a code cell requires a type check, but an edit to Markdown does not", async () => {
  const notebook = await readNotebook(getPackagedPath("findings"));
  const findCell = (type: string) => notebook.cells.find(({ cell_type }) => cell_type === type);
  findCell("markdown").source += "!";
  expect(hasPackagedCode(notebook, "findings")).toBe(true);
  findCell("code").source += ";";
  expect(hasPackagedCode(notebook, "findings")).toBe(false);
});

test("a notebook that shares results on a thread saves the same bytes as alone in a kernel", async () => {
  const name = "figure-3-difficulty";
  const [threadOut, kernelOut] = [createTemporaryDirectory(), createTemporaryDirectory()];
  const names = ["figure-1-examples", name, "figure-4-methods"];
  const jobs = await planNotebooks(names, { out: threadOut });
  expect(jobs.map(({ isTypeChecked }) => isTypeChecked)).toEqual([true, true, true]);
  await reproduce(jobs, { signal });
  const notebookPath = join("notebooks", `${name}.ipynb`);
  cpSync(getPackagedPath(name), join(kernelOut, notebookPath));
  expect(await runCli(["reproduce", join(kernelOut, notebookPath)])).toMatchObject({ code: 0 });

  const figurePaths = readdirSync(join(kernelOut, "figures")).map((file) => join("figures", file));
  expect(figurePaths).toHaveLength(6);
  const isEqual = (path: string) =>
    readFileSync(join(threadOut, path)).equals(readFileSync(join(kernelOut, path)));
  expect([notebookPath, ...figurePaths].filter((path) => !isEqual(path))).toEqual([]);
});

const IMPORTS = `import { loadRuns } from "simlm"; import { runsFolder, showFigure } from "simlm/notebook"`;

test("on a thread, an error names its notebook and cell, and does not stop the others", async () => {
  const failures = [
    [`throw new Error("boom")`, "boom"],
    [`void Promise.reject(new Error("unawaited"))`, "unawaited"],
    ["(await loadRuns(runsFolder(), { text: false }))[0].trials.pop()", "TypeError"],
    [
      `await showFigure({ data: [], layout: {}, width: 99, height: 99, alt: "", rows: [] }, "mine")`,
      "simlm did not write it",
    ],
  ];
  const directory = createTemporaryDirectory();
  cpSync(CHECKSUMS_FILE, join(directory, "figures", "mine.csv"));
  const paths = failures.map(([source], index) =>
    writeDraftNotebook([IMPORTS, source, "1"], directory, `invalid-${index}`),
  );
  const validPath = writeDraftNotebook(["console.error('a'); 1 + 1"], directory, "valid");
  const { message } = await interpretDrafts([...paths, validPath]).catch((error) => error);
  for (const [index, [, cause]] of failures.entries()) {
    expect(message).toMatch(new RegExp(`invalid-${index}.ipynb, cell 3 .*\n.*${cause}`));
    expect(readJson(paths[index]).cells[1].outputs).toBeUndefined();
  }
  expect(readJson(validPath).cells[1].outputs).toEqual([
    { output_type: "stream", name: "stderr", text: ["a\n"] },
    { output_type: "stream", name: "stdout", text: ["2\n"] },
  ]);
});

test("a thread that exits fails its notebook", async () => {
  await expect(interpretDrafts([writeDraftNotebook(["process.exit(3)"])])).rejects.toThrow(
    "draft.ipynb: the worker thread stopped",
  );
});

test("an abort terminates a thread that never yields", async () => {
  const path = writeDraftNotebook(["while (true) {}"]);
  await expect(interpretDrafts([path], { signal: AbortSignal.timeout(1500) })).rejects.toThrow(
    "aborted",
  );
  expect(readJson(path).cells[1].outputs).toBeUndefined();
});

test("every job is scheduled once, and jobs that share results are in one group", () => {
  const names = [...listNotebookNames(), MODULE_JOB, "draft"];
  const groups = groupJobs(names).map((indices) => indices.map((index) => names[index]));
  expect(groups.flat().sort()).toEqual(names.toSorted());
  expect(groups).toContainEqual(["benchmark", "your-model", MODULE_JOB]);
});
