import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { BIN, createTemporaryDirectory, ROOT, runCli } from "../support/cli.js";
import { getOutputs, isAlive, readJson, writeDraftNotebook } from "../support/notebook.js";

const WRITE_PID = `import * as fs from "node:fs"; fs.writeFileSync("pid", String(process.pid))`;
const readKernelPid = (path) => Number(readFileSync(join(dirname(path), "pid"), "utf8"));

test("cells share their values, import simlm and its packages, and lose no output", async () => {
  const [, sum, lines] = await getOutputs(
    writeDraftNotebook([
      `import { createRandom } from "simlm"; import * as aq from "arquero"; const two = 2`,
      "aq.from([{ a: createRandom(1)() }]).numRows() + two",
      "for (let line = 0; line < 2000; line++) console.log(line)",
    ]),
  );
  expect(sum).toEqual([{ output_type: "stream", name: "stdout", text: ["3\n"] }]);
  expect(lines[0].text).toEqual(Array.from({ length: 2000 }, (_, line) => `${line}\n`));
});

test("a change to an imported package does not crash the compiler", async () => {
  const outputs = await getOutputs(
    writeDraftNotebook([
      `import * as fs from "node:fs"
       fs.mkdirSync("node_modules/added", { recursive: true })
       fs.writeFileSync("node_modules/added/index.js", "exports.value = 7")
       fs.writeFileSync("node_modules/added/index.d.ts", "export const value: number")
       fs.writeFileSync("node_modules/added/package.json", "{}")`,
      `import { value } from "added"`,
      `fs.writeFileSync("node_modules/added/package.json", '{ "version": "1.0.0" }')
       await new Promise((resolve) => setTimeout(resolve, 700))`,
      "value",
    ]),
  );
  expect(outputs.at(-1)[0].text).toEqual(["7\n"]);
});

test("an earlier cell's values work in shorthand and in destructuring", async () => {
  const [, [printed]] = await getOutputs(
    writeDraftNotebook([
      "const size = 2, performance = 3, point = { x: 4 }",
      "const { x: across } = point; JSON.stringify({ size, performance, across })",
    ]),
  );
  expect(JSON.parse(printed.text[0])).toEqual({ size: 2, performance: 3, across: 4 });
});

test.for([
  ["a throw", `throw new Error("boom")`, "boom"],
  ["a type error", `import { createRandom } from "simlm"; createRandom({})`, "not assignable"],
  ["an unawaited rejection", `void Promise.reject(new Error("boom"))`, "boom"],
  ["a late rejection", `void setTimeout(() => Promise.reject(new Error("boom")), 700)`, "boom"],
  ["a dead kernel", "process.exit(3)", "exit code 3"],
])("%s names its notebook and cell, and leaves the file unchanged", async ([, source, cause]) => {
  const path = writeDraftNotebook([WRITE_PID, source, "1 + 1"]);
  const before = readFileSync(path, "utf8");
  const { code, stderr } = await runCli(["reproduce", path]);
  expect(code).toBe(1);
  expect(stderr).toContain("draft.ipynb, cell 3 (");
  expect(stderr.split("):\n")[1]).toContain(cause);
  expect(readFileSync(path, "utf8")).toBe(before);
  expect(isAlive(readKernelPid(path))).toBe(false);
});

test("a failing notebook does not prevent the others from being saved", async () => {
  const validPath = writeDraftNotebook(["1 + 1"], createTemporaryDirectory(), "good");
  const { code } = await runCli(["reproduce", writeDraftNotebook(["nothing"]), validPath]);
  expect(code).toBe(1);
  expect(readJson(validPath).cells[1].outputs[0].text).toEqual(["2\n"]);
});

test.for([
  ["SIGINT", "while (true) {}"],
  ["SIGKILL", "await new Promise((done) => setTimeout(done, 60_000))"],
] as const)("%s terminates the kernel", async ([signal, source]) => {
  const path = writeDraftNotebook([`${WRITE_PID}; ${source}`]);
  const child = spawn(process.execPath, [BIN, "reproduce", path]);
  await vi.waitUntil(() => existsSync(join(dirname(path), "pid")) && readKernelPid(path), 60_000);
  child.kill(signal);
  await once(child, "exit");
  await vi.waitUntil(() => !isAlive(readKernelPid(path)), 20_000);
  expect(child.exitCode).not.toBe(0);
  expect(readJson(path).cells[1].outputs).toBeUndefined();
});

test("a skip-execution cell is not executed, and duplicate cell ids are repaired", async () => {
  const path = writeDraftNotebook(['throw new Error("skipped")', "1 + 1"]);
  const notebook = readJson(path);
  for (const cell of notebook.cells) cell.id = "same";
  notebook.cells[1].metadata = { tags: ["skip-execution"] };
  writeFileSync(path, JSON.stringify(notebook));
  expect(await getOutputs(path)).toMatchObject([[], [{ text: ["2\n"] }]]);
  const { cells } = readJson(path);
  expect(cells.map(({ id }) => id)).toEqual(["same", "cell-2", "cell-3"]);
  expect(cells[1]).toMatchObject({ execution_count: null, metadata: { tags: ["skip-execution"] } });
});

test("--runs reaches the cells, and --out gets the notebook", async () => {
  const runs = createTemporaryDirectory();
  const out = createTemporaryDirectory();
  const path = writeDraftNotebook([
    `import { runsFolder } from "simlm/notebook"; console.log(runsFolder())`,
  ]);
  await runCli(["reproduce", path, "--runs", runs, "--out", out]);
  const saved = readJson(join(out, "notebooks", "draft.ipynb"));
  expect(saved.cells[1].outputs[0].text).toEqual([`${runs}\n`]);
  expect(readJson(path).cells[1].outputs).toBeUndefined();
});

test.for([
  [["figure-2-heatmap"], `Did you mean "figure-2-heatmaps"?`],
  [["--runs", "lib"], "--runs needs --out"],
  [["--runs", "lib", "--out", "."], "--runs needs --out"],
  [["--runs", "nowhere", "--out", "elsewhere"], `"nowhere" is not a directory`],
] as const)("reproduce %j is refused", async ([args, cause]) => {
  const { code, stderr } = await runCli(["reproduce", ...args]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
});

test("an edited copy in --out is not overwritten", async () => {
  const out = createTemporaryDirectory();
  const copy = join(out, "notebooks", "figure-2-heatmaps.ipynb");
  cpSync(writeDraftNotebook(["// mine"]), copy);
  const { stderr } = await runCli(["reproduce", "figure-2-heatmaps", "--out", out]);
  expect(stderr).toContain("would be overwritten");
  expect(readJson(copy).cells[1].source).toBe("// mine");
});

test("installed under node_modules, it writes only to --out", async () => {
  const project = createTemporaryDirectory();
  const out = createTemporaryDirectory();
  const installed = join(project, "node_modules", "simlm");
  const packedPaths = readJson(join(ROOT, "package.json")).files.filter(
    (path) => path !== "notebooks",
  );
  for (const part of ["package.json", "README.md", "LICENSE", ...packedPaths])
    cpSync(join(ROOT, part), join(installed, part), { recursive: true });
  for (const name of readdirSync(join(ROOT, "node_modules")).filter((name) => name !== "simlm"))
    symlinkSync(join(ROOT, "node_modules", name), join(project, "node_modules", name), "junction");
  const cells = [
    `import { runsFolder } from "simlm/notebook"; console.log(runsFolder())`,
    // These inferred types, which later cells need, are all declared under node_modules.
    `import { throwsFigure } from "simlm/figures"; import { throwBall } from "simlm";
     const figure = throwsFigure({ terrain: "flat" }, []), { layout } = figure;
     const [bounce] = throwBall({ terrain: "flat", height: 1, velocity: 1 }).bounces`,
    "// @ts-expect-error\nbounce.z",
    "// @ts-expect-error\nlayout.nonsense",
  ];
  cpSync(writeDraftNotebook(cells), join(installed, "notebooks", "draft.ipynb"));
  const runReproduce = async (...args) => {
    const bin = join(installed, "bin", "simlm.js");
    return (await once(spawn(process.execPath, [bin, "reproduce", ...args]), "exit"))[0];
  };

  expect([await runReproduce(), await runReproduce("--out", out)]).toEqual([1, 0]);
  const [printed] = readJson(join(out, "notebooks", "draft.ipynb")).cells[1].outputs[0].text;
  expect(printed).toContain(join("node_modules", "simlm", "data", "runs"));
  expect(readJson(join(installed, "notebooks", "draft.ipynb")).cells[1].outputs).toBeUndefined();
});
