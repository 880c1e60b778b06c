import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { BIN, createTemporaryDirectory, runCli } from "../support/cli.js";

const HEADER = "terrain,height,velocity,bounce1,bounce2,bounce3\n";
const START_FLAGS = ["--height", "10", "--velocity", "10"];
/** The closed-form x (m) of the third bounce on flat ground, with restitution `e`. */
const computeFlatLanding = (height, velocity, e = 0.9, gravity = 9.81) =>
  velocity * Math.sqrt((2 * height) / gravity) * (1 + 2 * e ** 2 + 2 * e ** 4);

function writeTempFile(name, text) {
  const file = join(createTemporaryDirectory(), name);
  writeFileSync(file, text);
  return file;
}

describe("simlm throw", () => {
  test("prints the bounces", async () => {
    const { stdout } = await runCli(["throw", "--terrain", "sine", ...START_FLAGS]);
    expect(stdout).toBe(`${HEADER}sine,10,10,13.637428,2.456551,19.140656\n`);
  });

  test("reproduces the reference file from itself", async () => {
    const input = join("test", "reference", "throws-smooth.csv");
    const { stdout } = await runCli(["throw", "--input", input]);
    expect(stdout).toBe(readFileSync(input, "utf8").replace(/\.0,/g, ","));
  });

  test("takes a formula, a file of points and planck", async () => {
    const points = writeTempFile("my hill.csv", "X;Y\r\n-100;-0,5\r\n100;-0,5\r\n");
    for (const terrain of ["0*x - 0.5", points]) {
      const { stdout } = await runCli(["throw", "--terrain", terrain, ...START_FLAGS, "--json"]);
      expect(JSON.parse(stdout).landing).toBeCloseTo(computeFlatLanding(10.5, 10), 9);
    }
    const planck = ["--engine", "planck", "--radius", "0.5", "--restitution", "0.81", "--path"];
    const { stdout } = await runCli(["throw", "--terrain", points, ...START_FLAGS, ...planck]);
    expect(JSON.parse(stdout).landing).toBeCloseTo(computeFlatLanding(10, 10), 0);
    expect(JSON.parse(stdout).path.y[0]).toBe(10);
  });

  test("leaves missing bounces empty, and reports the cause", async () => {
    const args = ["throw", "--terrain", "flat", "--height", "10", "--velocity", "-400"];
    const { stdout, stderr } = await runCli(args);
    expect(stdout).toBe(`${HEADER}flat,10,-400,-571.137249,,\n`);
    expect(stderr).toMatch(/left the terrain/);
  });

  test("names the row of an invalid height", async () => {
    const input = writeTempFile("throws.csv", "terrain,height,velocity\nflat,1,1\n\nflat,-1,1\n");
    const { code, stderr } = await runCli(["throw", "--input", input]);
    expect(code).toBe(1);
    expect(stderr).toMatch(/^error: .*Row 4: height must be greater than/);
  });
});

describe("simlm throw --input", () => {
  const COLUMNS = "terrain,height,velocity";
  const throwFromStdin = (input, ...flags) =>
    spawnSync(process.execPath, [BIN, "throw", "--input", "-", ...flags], {
      input,
      encoding: "utf8",
    });

  test("applies each row's options, and a default for an empty cell", () => {
    const csv = `${COLUMNS},Restitution,gravity (m/s²),engine,radius
flat,10,10,0.5,,,
flat,10,10,,1.62,Exact,
flat,10,10,0.81,,planck,0.5
flat,10,10,0.5,,,`;
    const lines = throwFromStdin(csv, "--json").stdout.trim().split("\n");
    const results = lines.map((line) => JSON.parse(line));
    expect(results.map(({ landing }) => landing)).toEqual([
      expect.closeTo(computeFlatLanding(10, 10, 0.5), 9),
      expect.closeTo(computeFlatLanding(10, 10, 0.9, 1.62), 9),
      expect.closeTo(computeFlatLanding(9.5, 10), 0),
      expect.closeTo(computeFlatLanding(10, 10, 0.5), 9),
    ]);
    expect(results[1].options).toEqual({ engine: "exact", gravity: 1.62 });
  });

  test("prints the option columns, so that its output reproduces itself", () => {
    const csv = `${COLUMNS},bounces,restitution\nflat,4.905,1,2,0.5\nflat,4.905,1,1,`;
    const expected = `${COLUMNS},bounce1,bounce2,restitution,bounces
flat,4.905,1,1.000000,1.500000,0.5,2
flat,4.905,1,1.000000,,,1\n`;
    expect(throwFromStdin(csv).stdout).toBe(expected);
    expect(throwFromStdin(expected, "--restitution", "0.5").stdout).toBe(expected);
  });

  test("resolves a terrain file relative to the input file, which may be UTF-16", async () => {
    const csv = `\ufeff${COLUMNS},restitution\nground.csv,9,1,0.5\nground.csv,9,1,1`;
    const input = writeTempFile("throws.csv", Buffer.from(csv, "utf16le"));
    writeFileSync(join(dirname(input), "ground.csv"), "x,y\n-100,-1\n100,-1");
    const { stdout } = await runCli(["throw", "--input", input]);
    const landings = stdout
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => Number(line.split(",")[5]));
    expect(landings).toEqual([0.5, 1].map((e) => expect.closeTo(computeFlatLanding(10, 1, e), 5)));
  });

  test.each([
    [
      "restitution",
      "0.5",
      ["--restitution", "0.8"],
      /Row 2: restitution 0.5 conflicts with --restitution 0.8/,
    ],
    ["restitution", "2", [], /Row 2: restitution must be at most 1/],
    ["engine", "pymonk", [], /Row 2: .*Did you mean "pymunk"/],
    ["restitutoin", "0.5", [], /Rename it to "restitution"/],
    ["gravity (ft/s²)", "32", [], /Rename it to "gravity"/],
  ])("rejects the column %s with the value %s", (column, value, flags, message) => {
    const { status, stderr } = throwFromStdin(`${COLUMNS},${column}\nflat,1,1,${value}`, ...flags);
    expect(status).toBe(1);
    expect(stderr).toMatch(/^error: standard input: /);
    expect(stderr).toMatch(message);
  });
});

describe("simlm sweep", () => {
  const grid = ["sweep", "--terrain", "flat", "--heights", "0,10", "--velocities", "2,10"];

  test("writes landings as .npy, a row per height", async () => {
    const out = join(createTemporaryDirectory(), "new directory", "map.npy");
    await runCli([...grid, "--size", "3", "--threads", "2", "--out", out]);
    const file = readFileSync(out);
    const start = 10 + file.readUInt16LE(8);
    expect(start % 64).toBe(0);
    expect(file.toString("latin1", 0, 8)).toBe("\x93NUMPY\x01\x00");
    expect(file.toString("latin1", 10, start)).toMatch(/'<f8'.*False.*\(3, 3\), } *\n$/);
    expect(file.length).toBe(start + 9 * 8);
    expect(file.readDoubleLE(start)).toBeNaN();
    expect(file.readDoubleLE(start + 5 * 8)).toBeCloseTo(computeFlatLanding(5, 10), 9);
  });

  test("writes CSV, and prints the success rate", async () => {
    const out = join(createTemporaryDirectory(), "map.csv");
    const targetFlags = ["--target", "54", "--tolerance", "3"];
    const { stdout } = await runCli([...grid, "--size", "2", ...targetFlags, "--out", out]);
    expect(stdout).toMatch(/25\.00% of 2 × 2 throws succeed.*\n1 of the heights/);
    expect(readFileSync(out, "utf8")).toBe(
      "height,velocity,landing,error\n0,2,,\n0,10,,\n10,2,11.229129,42.770871\n10,10,56.145647,2.145647\n",
    );
  });

  test("renders the error map", async () => {
    const out = join(createTemporaryDirectory(), "map.svg");
    await runCli(["sweep", "--difficulty", "5.5", "--size", "20", "--out", out]);
    expect(readFileSync(out, "utf8")).toMatch(/^<svg.*<image/s);
  });

  test("Ctrl-C terminates the process and its workers immediately, and writes nothing", async () => {
    const out = join(createTemporaryDirectory(), "map.npy");
    const slowFlags = [
      "--terrain",
      "sine",
      "--engine",
      "planck",
      "--size",
      "5000",
      "--threads",
      "2",
    ];
    const child = spawn(process.execPath, [BIN, "sweep", ...slowFlags, "--out", out]);
    await sleep(700);
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
    expect(existsSync(out)).toBe(false);
  });
});

test.each([
  [["throw", "--terrain", "sien", ...START_FLAGS], /Did you mean "sine"/],
  [["throw", "--terrain", "sine", ...START_FLAGS, "--engine", "pymonk"], /Did you mean "pymunk"/],
  [["throw", "--terrain", "missing.csv", ...START_FLAGS], /"missing\.csv": no such file/],
  [["throw", "--terrain", "sine", "--height", "NaN", "--velocity", "1"], /finite number/],
  [["throw", "--terrain", "sine"], /--height/],
  [["sweep", "--terrain", "sine", "--size", "5000", "--out", "map.pgn"], /Did you mean ".png"/],
  [["sweep", "--formula", "1/x"], /height at x = 0 is Infinity/],
  [["sweep", "--difficulty", "11"], /at most 10/],
])("%j fails with one line that names the cause", async (args, message) => {
  const { code, stderr } = await runCli(args);
  expect(code).toBe(1);
  expect(stderr).toMatch(message);
  expect(stderr.trim().split("\n")).toHaveLength(1);
});
