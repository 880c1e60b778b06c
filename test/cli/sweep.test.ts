import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { generateMapCsv } from "../../lib/sweep/map-csv.js";
import { MapEvaluator } from "../../lib/sweep/map-evaluator.js";
import { planMap } from "../../lib/sweep/map-plan.js";
import { createParameterMap } from "../../lib/sweep/map-result.js";
import { formatMapCommand } from "../../lib/sweep/map-text.js";
import { BIN, createTemporaryDirectory, runCli } from "../support/cli.js";

const BALLS = { cue: [0.5, 1], "dark red": [0.4, 0.6] };
const POT = [{ ball: "dark red", pocket: "lb" }];

test("the CSV has the columns x, y and the metric, and .npy has a row for each y", async () => {
  const cwd = createTemporaryDirectory();
  const command =
    "sweep --terrain flat --x restitution=0,1 --y height=-2,2 --set gravity=4 --set velocity=6 --metric signed-error --size 2,3 --out";
  const { stdout } = await runCli([...command.split(" "), "map.csv"], { cwd });
  expect(stdout).toContain("4 of the cells have no value: start-in-ground");
  const lines = readFileSync(join(cwd, "map.csv"), "utf8").trimEnd().split("\n");
  expect([...lines.slice(0, 2), ...lines.slice(-2)]).toEqual([
    "restitution,height,signed-error,status",
    "0,-2,,start-in-ground",
    "0,2,-44,ok",
    "1,2,-20,ok",
  ]);
  await runCli([...command.split(" "), "map.npy"], { cwd });
  const npy = readFileSync(join(cwd, "map.npy"));
  expect(npy.toString("latin1")).toContain("'shape': (3, 2)");
  expect([0, 4, 5].map((index) => npy.readDoubleLE(128 + 8 * index))).toEqual([
    Number.NaN,
    -44,
    -20,
  ]);
});

test.skipIf(process.platform === "win32").each([
  {
    settings: { difficulty: 3.3, gravity: 5, tolerance: 20 },
    metric: "probability",
    noise: { height: 2 },
    samples: 7,
    seed: 3,
  },
  {
    settings: { terrain: { kind: "formula", formula: "-sin(x) / 2" }, height: 3 },
    y: "gravity",
    versus: { name: "terrain", value: { kind: "blend", d: 0.1 } },
  },
  { settings: { amplitude: -0.5, engine: "pymunk" }, x: "frequency", metric: "flight-time" },
  { settings: { terrain: { kind: "points", x: [-5, 90], y: [0, 1] } }, metric: "sensitivity" },
  {
    system: "pool",
    settings: { balls: BALLS, goal: { pot: POT }, phi: 258.9 },
    x: "dark red.x",
    metric: "nearest",
  },
  {
    system: "pool",
    settings: { balls: BALLS, goal: { hitFirst: "dark red" }, physics: "paper" },
    versus: { name: "b", value: 1 },
  },
])("a shell runs the command of %j to the same cells", async (spec) => {
  const cwd = createTemporaryDirectory();
  const plan = planMap({ size: [9, 5], ...spec });
  const script = `simlm() { "$NODE" "$BIN" "$@"; }; ${formatMapCommand(plan, { out: "map.csv" })}`;
  await promisify(execFile)("/bin/sh", ["-c", script], {
    cwd,
    env: { NODE: process.execPath, BIN },
  });
  const map = createParameterMap(plan, new MapEvaluator(plan).evaluateRows());
  expect(readFileSync(join(cwd, "map.csv"), "utf8")).toBe([...generateMapCsv(map)].join(""));
});

test("a plugin's task with one field is mapped against its problem", async () => {
  const cwd = createTemporaryDirectory();
  const task = `{ name: "guess", briefing: "", fields: [{ name: "=n" }], draw: () => ({ secret: 4 }), question: () => "", feedback: () => "",
    simulate: ({ secret }, answer) => ({ verdict: "miss", error: Math.abs(answer["=n"] - secret) }), randomAnswer: (random) => ({ "=n": 10 * random() }) }`;
  writeFileSync(join(cwd, "plugin.mjs"), `export default { tasks: [${task}] };`);
  await runCli("sweep --task guess --plugin plugin.mjs --size 2 --out map.csv".split(" "), { cwd });
  expect(readFileSync(join(cwd, "map.csv"), "utf8")).toMatch(
    /^"?'=n"?,problem.secret,error,status\n0,2,2,ok\n10,2,8,ok\n0,6,6,ok\n10,6,4,ok\n$/,
  );
});

test.each([
  ["--x gravity=2", "--x must look like gravity=2,20"],
  ["--x gravity --x target", "--x is given twice"],
  ["--x gravity --gravity 3", "gravity is given both as an axis and as a fixed setting"],
  ["--gravity 3 --set gravity=4", "gravity is given twice"],
  ["--x gravity --heights 1,2", "as axes"],
  ["--ball cue=0.5,1 --ball red=0.4,0.6", "Give a goal"],
  ["--ball cue=0.5,1 --ball red=0.4,0.6 --pot red --terrain sine", 'Unknown setting "terrain"'],
])("refuses %s", async (flags, message) => {
  const { code, stderr } = await runCli(["sweep", ...flags.split(" ")]);
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining(message) });
});
