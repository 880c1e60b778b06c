import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import methodPlugin from "../../examples/method.mjs";
import taskPlugin from "../../examples/task.mjs";
import { loadRuns, verify } from "../../lib/index.js";
import { createTemporaryDirectory, runCli } from "../support/cli.js";
import {
  formatThrowReply,
  readScores,
  respondWithSeededHits,
  runWithMockModel,
  startServedRun,
} from "../support/mock-model.js";
import { startServer } from "../support/server.js";

test("examples/terrain.mjs: the run stores the terrain, and verifies without the plugin", async () => {
  const out = createTemporaryDirectory();
  await runCli([
    "run",
    "--plugin",
    "examples/terrain.mjs",
    "--task",
    "stairs",
    "--method",
    "constant",
    "--trials",
    "2",
    "--out",
    out,
  ]);
  const [{ trials }] = await loadRuns(out);
  // The first bounce is on the step half a metre down.
  expect(trials[0].attempts[0].outcome.detail.bounces[0].x).toBeCloseTo(
    10 * Math.sqrt((2 * 10.5) / 9.81),
    9,
  );
  expect((await runCli(["verify", out])).code).toBe(0);
});

test("examples/task.mjs: its scores open without the plugin, which only verify needs", async () => {
  const reply = {
    body: {
      choices: [{ message: { content: '{"speed": 20 m/s, "angle": 45°}' }, finish_reason: "stop" }],
    },
  };
  const { url, out, requests } = await startServedRun(() => reply);
  const plugin = ["--plugin", "examples/task.mjs"];
  const args = [
    "run",
    ...plugin,
    "--task",
    "cannon",
    "--method",
    "simlm,search",
    "--trials",
    "3",
    "--model",
    "openai:x",
    "--base-url",
    url,
    "--out",
    out,
  ];
  for (const _ of [1, 2]) expect((await runCli(args)).code).toBe(0);
  expect(requests).toHaveLength(18);
  const [{ trials }] = await loadRuns(out);
  expect(trials[0].attempts[0].outcome.detail.range).toBeCloseTo(400 / 9.81, 9);
  expect(await readScores(out)).toMatchObject([
    { trials: 3, cappedError: expect.any(Number) },
    { successes: 3 },
  ]);
  expect(await runCli(["verify", out])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("--plugin"),
  });
  expect((await runCli(["verify", out, ...plugin])).code).toBe(0);
});

test("examples/method.mjs", async () => {
  const { args, out, requests } = await startServedRun();
  await runCli([
    ...args,
    "--plugin",
    "examples/method.mjs",
    "--method",
    "one-at-a-time",
    "--trials",
    "30",
  ]);
  expect(requests[0].body.messages[1].content).toContain("change only one");
  expect((await readScores(out))[0].successRate).toBeGreaterThan(0.75);
});

test("examples/model.mjs", async () => {
  const { url, requests } = await startServer(() => ({
    body: {
      choices: [{ text: formatThrowReply(10) }],
      usage: { prompt_tokens: 7, completion_tokens: 2 },
    },
  }));
  const out = createTemporaryDirectory();
  await runCli([
    "run",
    "--plugin",
    "examples/model.mjs",
    "--model",
    "base:m",
    "--base-url",
    url,
    "--task",
    "flat",
    "--method",
    "cot",
    "--trials",
    "2",
    "--out",
    out,
  ]);
  expect(requests[0]).toMatchObject({
    url: "/completions",
    body: { model: "m", temperature: 0.4 },
  });
  expect(await readScores(out)).toMatchObject([
    { model: "base:m", meanError: expect.closeTo(6.145647, 6), inputTokens: 14 },
  ]);
});

test("a run stores the points of --terrain, not its path", async () => {
  const out = createTemporaryDirectory();
  const file = join(createTemporaryDirectory(), "my ground.csv");
  writeFileSync(file, "x;y\r\n-10;0\r\n500,5;0\r\n");
  await runCli(["run", "--terrain", file, "--method", "constant", "--trials", "1", "--out", out]);
  rmSync(file);
  expect(await readScores(out)).toMatchObject([
    { task: "custom", meanError: expect.closeTo(6.145647, 6) },
  ]);
  expect((await runCli(["verify", out])).code).toBe(0);
});

test("the planck engine runs and verifies", async () => {
  const out = createTemporaryDirectory();
  await runCli([
    "run",
    "--task",
    "flat",
    "--engine",
    "planck",
    "--friction",
    "0.3",
    "--method",
    "constant",
    "--trials",
    "1",
    "--out",
    out,
  ]);
  expect(await readScores(out)).toMatchObject([
    { variant: "engine=planck friction=0.3", answered: 1 },
  ]);
  expect((await runCli(["verify", out])).code).toBe(0);
});

const [cannon] = taskPlugin.tasks;
const [method] = methodPlugin.methods;

test.each([
  [{ methods: [{ ...method, name: "simlm" }] }, 'already a method named "simlm"'],
  [{ terrains: { flat: "sine" } }, 'already a task named "flat"'],
  [{ terrains: { hill: (x) => x } }, "cannot store"],
  [{ tasks: { cannon } }, "expected array"],
  [{ tasks: [{ ...cannon, randomAnswer: undefined }] }, "randomAnswer: expected a function"],
  [{ methods: [{ name: method.name }] }, "expected the function policy"],
  [
    { methods: [{ ...method, policy: (rules) => ({ ...method.policy(rules), history: "keep" }) }] },
    "policy.history",
  ],
  [{ methods: [{ ...method, advice: "Other words." }] }, "advice"],
])("the plugin %o is refused, and the run is unchanged", async (plugin, message) => {
  const { out } = await runWithMockModel(respondWithSeededHits, {
    methods: [method.name],
    plugins: [methodPlugin],
  });
  await expect(
    runWithMockModel(respondWithSeededHits, { out, methods: [method.name], plugins: [plugin] }),
  ).rejects.toThrow(message);
  expect((await verify(out, { plugins: [methodPlugin] }))[0].verified).toBe(true);
});

test.each([
  [
    "throws",
    () => {
      throw new RangeError("simulator defect");
    },
    "simulator defect",
  ],
  ["returns NaN", () => ({ verdict: "miss", error: Number.NaN, detail: null }), "outcome.error"],
])("a task that %s loses no billed reply", async (_, simulate, message) => {
  const options = {
    tasks: ["cannon"],
    methods: ["cot"],
    trials: 4,
    out: createTemporaryDirectory(),
  };
  const respond = () => ({ text: '{"speed": 20, "angle": 45}', usage: null });
  const faultyTask = {
    ...cannon,
    simulate: (problem, answer) =>
      answer.speed === 20 ? simulate() : cannon.simulate(problem, answer),
  };
  await expect(
    runWithMockModel(respond, { ...options, plugins: [{ tasks: [faultyTask] }] }),
  ).rejects.toThrow(message);
  const { requests, cells } = await runWithMockModel(respond, {
    ...options,
    plugins: [taskPlugin],
  });
  expect([requests, cells]).toMatchObject([[], [{ answered: 4, unusableCalls: "" }]]);
});
