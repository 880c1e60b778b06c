import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { countRandomShots } from "../../lib/parallel/shots.js";
import type { Puzzle } from "../../lib/physics/pool/goal-tester.js";
import { judge, simulateShot } from "../../lib/physics/pool/index.js";
import { BIN, createTemporaryDirectory, ROOT, runCli } from "../support/cli.js";

const REFERENCE = join(ROOT, "test", "reference", "pool-shots.jsonl");
const LINES = readFileSync(REFERENCE, "utf8").trim().split("\n");
const BALLS = ["--ball", "cue=0.5,1", "--ball", "red=0.4,0.6"];

function writeTempFile(name: string, text: string) {
  const path = join(createTemporaryDirectory(), name);
  writeFileSync(path, text);
  return path;
}

test("shot prints the reference form, the same on any number of threads", async () => {
  const [oneThreadResult, twoThreadResult] = await Promise.all(
    ["1", "2"].map((threads) =>
      runCli(["shot", "--input", REFERENCE, "--physics", "paper", "--threads", threads]),
    ),
  );
  const printed = oneThreadResult.stdout.trim().split("\n");
  expect(twoThreadResult).toEqual(oneThreadResult);
  expect(printed).toHaveLength(600);
  expect(JSON.parse(printed[1])).toMatchObject({ ...JSON.parse(LINES[1]), physics: "paper" });
});

test.each(["1", "2"])(
  "a bad line is named, after the lines before it: %s threads",
  async (threads) => {
    const file = writeTempFile(
      "shots.jsonl",
      `\uFEFF${LINES.join("\r\n")}\r\n\r\n${LINES[0].replace("0.243", "7")}\r\n${LINES[0]}`,
    );
    const { code, stdout, stderr } = await runCli([
      "shot",
      "--input",
      file,
      "--threads",
      threads,
      "--physics",
      "corrected",
    ]);
    expect([code, stderr]).toEqual([1, "error: Line 602: V must be from 0 to 5, not 7.\n"]);
    expect(stdout.match(/"physics":"corrected"/g)).toHaveLength(600);
  },
);

test("shot streams a result for each line of standard input, and stops at an invalid one", async () => {
  const child = spawn(process.execPath, [BIN, "shot", "--physics", "paper"]);
  for (const line of LINES.slice(0, 2)) {
    child.stdin.write(`${line}\n`);
    const [reply] = await once(child.stdout, "data");
    expect(JSON.parse(reply).final).toEqual(JSON.parse(line).final);
  }
  child.stdin.write("[]\n");
  expect(await once(child, "exit")).toEqual([1, null]);
});

test("shot prints the balls and shot of a line, and no other key, however it is formatted", async () => {
  const balls = '"balls": {"cue": [0.5, 1.0], "red": [5e-1, 0.6]}';
  const parameters = '"theta": 20, "phi": 280, "a": 0, "b": -0.30';
  const lines = [
    `\uFEFF { ${balls}, "shot": {"V": 1, ${parameters}} }\t`,
    `{"shot": {"V": 1, ${parameters}}, ${balls}}`,
    `{${balls}, "shot": {"v": 1, ${parameters}}}`,
    `{${balls}, "shot": {"V": 1, ${parameters}, "comment": 1}}`,
    `{${balls}, "shot": {"V": 1, ${parameters}}, "events": 1}`,
  ];
  const { stdout } = await runCli([
    "shot",
    "--input",
    writeTempFile("s.jsonl", lines.join("\r\n")),
  ]);
  const results = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(results).toEqual(lines.map(() => results[1]));
  expect(results[0]).toMatchObject(JSON.parse(lines[1]));
});

test("solve prints exactly the shot that it simulated", async () => {
  const parts = [
    "--ball",
    "blue=0.8,1.6",
    "--pot",
    "red:lb",
    "--untouched",
    "blue",
    "--hit-first",
    "red",
    "--cushions",
    "1-2",
    "--cue-stops-in",
    "0.5,1,0.4",
  ];
  const solution = JSON.parse((await runCli(["solve", ...BALLS, ...parts, "--json"])).stdout);
  expect(solution.goal).toEqual({
    pot: [{ ball: "red", pocket: "lb" }],
    untouched: ["blue"],
    hitFirst: "red",
    cushions: { ball: "cue", min: 1, max: 2 },
    cueStopsIn: { x: 0.5, y: 1, radius: 0.4 },
  });
  expect(judge(solution.goal, simulateShot(solution)).met).toBe(true);

  const goal = writeTempFile("goal.json", `\uFEFF${JSON.stringify(solution.goal, null, 2)}`);
  const out = join(createTemporaryDirectory(), "shot.svg");
  const { stdout } = await runCli([
    "solve",
    ...BALLS,
    ...parts.slice(0, 2),
    "--goal",
    goal,
    "--out",
    out,
  ]);
  expect(stdout).toContain(
    `V=${solution.shot.V} theta=${solution.shot.theta} phi=${solution.shot.phi} `,
  );
  expect(stdout).toMatch(/It works on \d+ of 400 strokes/);
  expect(readFileSync(out, "utf8")).toContain("Ball red fell into pocket lb.");
});

test.each([
  [["--cushions", "red:99", "--budget", "200"], "Found no shot in 200 tried"],
  [[], "Give a goal"],
  [["--pot", "red:lbb"], 'Did you mean "lb"'],
  [["--ball", "blue=0.2", "--pot", "red"], "--ball must look like"],
  [["--ball", "red=0.2,0.2", "--pot", "red"], "given twice"],
  [["--pot", "red", "--out", "shot.jpg"], "Unknown figure format"],
])("solve %j fails in one line", async (args, message) => {
  const { code, stdout, stderr } = await runCli(["solve", ...BALLS, ...args]);
  expect([code, stdout, stderr.trim().split("\n")]).toEqual([
    1,
    "",
    [expect.stringContaining(message)],
  ]);
});

test("a count of random shots is the same on any number of threads", async () => {
  const puzzle: Puzzle = { balls: { cue: [0.5, 1], red: [0.4, 0.6] }, goal: { hitFirst: "red" } };
  const oneThreadCount = await countRandomShots({ ...puzzle, shots: 150_001, threads: 1 });
  expect(await countRandomShots({ ...puzzle, shots: 150_001, threads: 2 })).toEqual(oneThreadCount);
  expect(oneThreadCount.met).toBeGreaterThan(0);
  // With V = 0, no shot moves the red ball.
  const zeroSpeedCount = await countRandomShots({
    ...puzzle,
    goal: { untouched: ["red"] },
    shots: 4_321,
    maxV: 0,
  });
  expect(zeroSpeedCount).toEqual({ met: 4_321, shots: 4_321, physics: "corrected" });
});
