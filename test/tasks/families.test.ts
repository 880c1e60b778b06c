import { spawnSync } from "node:child_process";
import { copyFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import plugin from "../../examples/family.js";
import { buildPlan } from "../../lib/experiment/plan.js";
import { getTaskMetrics, referenceRun, trialRows, verify } from "../../lib/index.js";
import { createTemporaryDirectory, ROOT, runCli } from "../support/cli.js";
import { runWithMockModel } from "../support/mock-model.js";

const [pendulum] = plugin.families;
const OPTIONS = { tasks: ["pendulum"], trials: 5, plugins: [plugin] };
const replaceFields = (fields) => [{ families: [{ ...pendulum, ...fields }] }];

test("examples/family.ts compiles in strict mode against the published types, and runs", async () => {
  const cwd = createTemporaryDirectory();
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"), "junction");
  copyFileSync(join(ROOT, "examples/family.ts"), join(cwd, "family.mts"));
  writeFileSync(
    join(cwd, "adapter.mts"),
    `import type { AdapterOptions, ModelRequest } from "simlm";
     export const getTimeout = ({ timeout }: AdapterOptions): number => timeout ?? 1;
     // @ts-expect-error The seed is a number.
     export const getSeed = ({ seed }: ModelRequest): string => seed;`,
  );
  const compiler = join(ROOT, "node_modules/typescript/bin/tsc");
  const flags = "--strict --skipLibCheck --module nodenext --target es2022".split(" ");
  expect(
    spawnSync(process.execPath, [compiler, ...flags, "family.mts", "adapter.mts"], {
      cwd,
      encoding: "utf8",
    }),
  ).toMatchObject({ stdout: "", status: 0 });
  const command = "run --plugin family.mjs --task pendulum --method rescale --trials 3 --out out";
  expect(await runCli(command.split(" "), { cwd })).toMatchObject({ code: 0 });
  const { stdout } = await runCli(["results", "out", "--json"], { cwd });
  expect(JSON.parse(stdout)).toMatchObject([
    { successes: 3, cappedPeriodError: expect.closeTo(0, 9) },
  ]);
});

test("the best attempt is selected by the primary metric, which has its own cap", async () => {
  const run = await referenceRun({ ...OPTIONS, methods: ["random"], trials: 20, precision: 1e-9 });
  const minErrors = run.trials.map(({ attempts }) =>
    Math.min(...attempts.map(({ outcome }) => outcome.metrics.periodError)),
  );
  expect(trialRows(run).map(({ periodError }) => periodError)).toEqual(minErrors);
  const { stored } = await runWithMockModel(() => '{"length": 500}', { ...OPTIONS, trials: 1 });
  expect(trialRows(stored)).toMatchObject([{ cappedPeriodError: 2, withinTenPercent: false }]);
});

test("a run stores the family's option, version and metrics, and only verify needs the plugin", async () => {
  const { out, stored, cells } = await runWithMockModel(() => '{"gravity": 10}', {
    ...OPTIONS,
    methods: ["estimate-gravity"],
    examples: [1],
    warmUp: { examples: 2, minExamples: 0 },
    precision: 0.1,
  });
  expect(cells).toMatchObject([{ variant: "precision=0.1", trials: 5, examples: 1 }]);
  expect(stored.manifest.versions.engines).toEqual({ "plugin:pendulum": 1 });
  expect(getTaskMetrics(stored.manifest, "pendulum")[0]).toMatchObject({ unit: "s", cap: 2 });
  expect(await verify(out, { plugins: [plugin] })).toMatchObject([
    { verified: true, findings: [] },
  ]);
  expect((await verify(out))[0].findings[0].what).toContain("--plugin");
  const extension = { ...OPTIONS, out, precision: 0.1, plugins: replaceFields({ version: 2 }) };
  await expect(runWithMockModel(() => "", extension)).rejects.toThrow("plugin:pendulum");
});

test("a family's methods and options apply only to its tasks", () => {
  const options = { ...OPTIONS, tasks: ["flat", "pendulum"], methods: ["secant", "rescale"] };
  expect(buildPlan(options).cells).toMatchObject([
    { task: "flat", method: "secant" },
    { task: "pendulum", method: "rescale" },
  ]);
  expect(() => buildPlan({ ...OPTIONS, gravity: 3 })).toThrow("gravity applies to none");
  expect(() => buildPlan({ ...OPTIONS, tasks: ["flat"], precision: 1 })).toThrow(
    "precision applies to none",
  );
  expect(() => buildPlan({ ...OPTIONS, precision: -1 })).toThrow('option "precision"');
});

test.each([
  [{ kind: "throw" }, 'kind: expected "plugin:"'],
  [{ listTaskNames: () => ["pool"] }, 'already a task named "pool"'],
  [{ methods: [{ name: "simlm", move: () => ({}) }] }, 'already a method named "simlm"'],
  [{ createTask: undefined }, "createTask: expected a function"],
  [{ createTask: () => ({ name: "pendulum" }) }, 'Invalid task "pendulum": briefing'],
  [{ getDefault: () => ({}) }, "getDefault"],
])("a family with %o is refused", (fields, message) => {
  expect(() => buildPlan({ ...OPTIONS, plugins: replaceFields(fields) })).toThrow(message);
});

test("a manifest without metrics has those of its families", () => {
  const { tasks } = buildPlan({ tasks: ["flat", "pool"] });
  expect(getTaskMetrics({ tasks }, "flat")).toEqual([
    { name: "error", unit: "m", reduce: "scored", cap: 100 },
  ]);
  expect(getTaskMetrics({ tasks }, "pool").map(({ name }) => name)).toEqual([
    "nearest",
    "hit",
    "potted",
  ]);
});
