import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LIMITS } from "../../lib/core/limits.js";
import { createTemporaryDirectory, runCli } from "../support/cli.js";

const BALLS = { cue: [0.5, 1], red: [0.4, 0.6] };
const GOAL = { pot: [{ ball: "red", pocket: "lb" }] };
const SHOT = { V: 2, theta: 0, phi: 250, a: 0, b: 0 };

/** Runs a command in a temporary directory that contains `files`. */
function runWithFiles(files: Record<string, string>, command: string) {
  const cwd = createTemporaryDirectory();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  return runCli(command.split(" "), { cwd });
}

test.each([
  ["throw --input none.csv", {}, '"none.csv": no such file or directory.'],
  ["throw --input .", {}, '"." is a directory, not a file.'],
  ["shot --input .", {}, '"." is a directory, not a file.'],
  ["results a.txt", { "a.txt": "" }, '"a.txt" is a file.'],
  ["run --task flat --method random --out a.txt", { "a.txt": "" }, "--out must be a directory"],
  ["throw --input a.csv", { "a.csv": "terrain,hieght,velocity" }, '"hieght" in place of "height"'],
  ["throw --input a.csv", { "a.csv": "terrain,height\nsine,1" }, 'lacks "velocity"'],
  ["throw --input a.csv", { "a.csv": "terrain,height,velocity\nb.csv,1,1" }, 'Row 2: "b.csv"'],
  ["sweep --terrain 2x", {}, "Write * between the factors of a product"],
  ["sweep --terrain 1<x<5", {}, "Write a range as two comparisons"],
  ["solve --goal g.json", { "g.json": JSON.stringify(GOAL) }, "Give the balls"],
  ["solve --goal g.json", { "g.json": "{goal" }, "g.json is not valid JSON"],
  ["run --method search --goal g.json", { "g.json": JSON.stringify(GOAL) }, "has no balls"],
  [
    "shot --input s.jsonl",
    { "s.jsonl": JSON.stringify({ balls: BALLS, shot: SHOT, phyiscs: "corrected" }) },
    'Line 1: Unknown key "phyiscs". Did you mean "physics"?',
  ],
])("`%s` names its cause on one line", async (command, files, cause) => {
  const { code, stderr } = await runWithFiles(files, command);
  expect(code).toBe(1);
  expect(stderr).toMatch(/^error: .*\n$/);
  expect(stderr).toContain(cause);
});

test("a file over the size limit is rejected before it is read", async () => {
  const file = join(createTemporaryDirectory(), "huge.csv");
  writeFileSync(file, "");
  truncateSync(file, LIMITS.fileSize + 1);
  expect((await runCli(["sweep", "--terrain", file])).stderr).toContain("A file may have");
});

test("a file's control codes do not reach the terminal", async () => {
  const csv = "terrain,height,velocity\nsine,\u001b[2Jten,1";
  expect((await runWithFiles({ "a.csv": csv }, "throw --input a.csv")).stderr).toContain(
    'height "ten"',
  );
});

test("JSON Lines with comments, other letter case and extra keys reads like a clean file", async () => {
  const canonicalLine = JSON.stringify({ balls: BALLS, shot: SHOT, physics: "corrected" });
  const shot = { v: 2, Theta: 0, " PHI ": 250, A: 0, b: 0 };
  const irregular = JSON.stringify({ id: 7, Shot: shot, BALLS, Physics: " Corrected" });
  const [expected, actual] = await Promise.all(
    [canonicalLine, `# my shots\r\n\`\`\`json\r\n${irregular}\r\n\`\`\`\r\n`].map((text) =>
      runWithFiles({ "s.jsonl": text }, "shot --input s.jsonl"),
    ),
  );
  expect(expected.stdout).toContain('"physics":"corrected"');
  expect(actual).toEqual(expected);
});

test("solve and run read the same goal file", async () => {
  const files = { "g.json": `\uFEFF${JSON.stringify({ balls: BALLS, goal: GOAL })}` };
  const [fromFile, fromFlags, run] = await Promise.all([
    runWithFiles(files, "solve --goal g.json --json"),
    runWithFiles({}, "solve --ball cue=0.5,1 --ball red=0.4,0.6 --pot red:lb --json"),
    runWithFiles(files, "run --task goal --method search --trials 1 --goal g.json --json"),
  ]);
  expect(JSON.parse(fromFile.stdout).shot).toEqual(JSON.parse(fromFlags.stdout).shot);
  expect(JSON.parse(run.stdout)).toMatchObject({ trials: 1, pending: 0 });
});

test("a long file of throws keeps its order across blocks and terrains", async () => {
  const throwInputs = Array.from({ length: 10_010 }, (_, i) => [
    i % 3 ? "flat" : "sine",
    5,
    i / 1000,
  ]);
  const csv = ["terrain,height,velocity", ...throwInputs].join("\n");
  const { stdout } = await runWithFiles({ "a.csv": csv }, "throw --input a.csv");
  const rows = stdout.trim().split("\n").slice(1);
  expect(rows.map((row) => row.split(",", 3).join())).toEqual(throwInputs.map(String));
  expect(Number(rows[10_009].split(",")[3])).toBeCloseTo(10.009 * Math.sqrt(10 / 9.81), 5);
});
