import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import {
  CallError,
  dryRunStudy,
  loadRuns,
  results,
  run,
  runStudy,
  trialRows,
  verify,
} from "../../lib/index.js";
import { createTemporaryDirectory } from "../support/cli.js";
import {
  createMockModel,
  readLines,
  readScores,
  respondWithSeededHits,
} from "../support/mock-model.js";

const PROMPTS = [{ label: "default" }, { label: "long", instruction: "Think at length." }];

/** A call has 100 input and 10 output tokens, so it costs 1 on `small` and 10 on `large`. */
function createStudy(options = {}, respond = respondWithSeededHits) {
  const models = [
    { label: "small", price: { input: 5e3, output: 5e4 } },
    { label: "large", price: { input: 5e4, output: 5e5 } },
  ].map((entry) => ({ ...entry, model: { ...createMockModel(respond), name: entry.label } }));
  const out = createTemporaryDirectory();
  const plan = { tasks: ["flat-varied"], methods: ["cot"], trials: 4 };
  return { ...plan, models, prompts: PROMPTS, out, ...options };
}
const countRequests = ({ models }) => models.map(({ model }) => model.requests.length);

test("each model and prompt has an ordinary run on the same problems, and solvers have one", async () => {
  const estimates = [];
  const updates = [];
  const study = createStudy({ methods: ["cot", "secant"] });
  const report = await runStudy({
    ...study,
    onEstimate: (estimate) => estimates.push(estimate),
    onProgress: (progress) => updates.push(progress),
  });
  expect(report).toMatchObject({ trials: 20, pending: 0, calls: 16, cost: 88 });
  expect(estimates).toMatchObject([{ calls: 16, unpricedModels: [] }]);
  expect(updates.at(-1)).toMatchObject({ finished: 20, total: 20, calls: 16 });
  const runs = await loadRuns(study.out);
  expect(results(runs).map((row) => [row.run, row.modelLabel, row.promptLabel, row.cost])).toEqual([
    ["large--default", "large", "default", 40],
    ["large--long", "large", "long", 40],
    ["reference", "none", "none", null],
    ["small--default", "small", "default", 4],
    ["small--long", "small", "long", 4],
  ]);
  expect(new Set(runs.map((stored) => `${trialRows(stored).map((row) => row.target)}`)).size).toBe(
    1,
  );
  expect((await verify(study.out)).map(({ verified }) => verified)).toEqual(Array(5).fill(true));

  const { tasks, trials, models } = study;
  const out = createTemporaryDirectory();
  await run({ tasks, trials, methods: ["cot"], model: models[0].model, out });
  expect(readLines(join(study.out, "small--default"))).toEqual(readLines(out));
});

test("a dry run prices each model, and writes nothing", async () => {
  const study = createStudy({ prompts: undefined });
  const { rows, cost } = await dryRunStudy(study);
  expect(rows).toMatchObject([{ modelLabel: "small" }, { modelLabel: "large" }]);
  expect(rows[1].cost).toBeCloseTo(10 * rows[0].cost, 9);
  expect(cost).toBeCloseTo(11 * rows[0].cost, 9);
  expect(readdirSync(study.out)).toEqual([]);
});

test("maxCost covers all models, resumes and shards, and runs that are no longer listed", async () => {
  const study = createStudy({ trials: 100, concurrency: 1 });
  const computeSpent = () => countRequests(study)[0] + 10 * countRequests(study)[1];
  const report = await runStudy({ ...study, maxCost: 100 });
  expect(report).toMatchObject({ stopped: "--max-cost 100", cost: computeSpent() });
  // Each model has at most one call in flight when the limit is reached.
  expect(report.cost).toBeGreaterThanOrEqual(100);
  expect(report.cost).toBeLessThan(111);
  await runStudy({ ...study, models: study.models.slice(0, 1) });
  expect(computeSpent()).toBe(report.cost);
  await Promise.all(
    [1, 2].map((index) => runStudy({ ...study, maxCost: 300, shard: { index, count: 2 } })),
  );
  expect(computeSpent()).toBeGreaterThanOrEqual(300);
  expect(computeSpent()).toBeLessThan(322);
  expect(await runStudy({ ...study, maxCost: Infinity })).toMatchObject({ pending: 0, cost: 2200 });
  expect(countRequests(study)).toEqual([200, 200]);
});

test("maxCalls is exact over concurrent shards", async () => {
  const study = createStudy({ trials: 30, maxCalls: 37 });
  await Promise.all([1, 2, 3].map((index) => runStudy({ ...study, shard: { index, count: 3 } })));
  const [smallCount, largeCount] = countRequests(study);
  expect(smallCount + largeCount).toBe(37);
});

test("maxCost charges a model with no price at the highest price, and needs at least one", async () => {
  const study = createStudy({ maxCost: 1000 });
  delete study.models[0].price;
  expect(await dryRunStudy(study)).toMatchObject({ unpricedModels: ["small"] });
  delete study.models[1].price;
  await expect(dryRunStudy(study)).rejects.toThrow("maxCost needs a price");
  study.models[1].price = { input: 5e4, output: 5e5 };
  expect(await runStudy(study)).toMatchObject({ cost: 160 });
  expect(results(await loadRuns(study.out)).map(({ cost }) => cost)).toEqual([40, 40, null, null]);
});

test("a model added later extends the study, and a changed prompt is refused before any call", async () => {
  const study = createStudy();
  await runStudy({ ...study, models: study.models.slice(0, 1) });
  const prompts = [PROMPTS[0], { label: "long", instruction: "Other." }];
  await expect(runStudy({ ...study, prompts })).rejects.toThrow(/small--long: .*other settings/);
  expect(countRequests(study)).toEqual([8, 0]);
  expect(await runStudy(study)).toMatchObject({ trials: 16, calls: 16 });
  expect(countRequests(study)).toEqual([8, 8]);
});

test("a warm-up and two shards give the results of one process", async () => {
  const options = { examples: [1], warmUp: { examples: 3 }, methods: ["cot", "copy-example"] };
  const unsharded = createStudy(options);
  const sharded = createStudy(options);
  await runStudy(unsharded);
  const runShard = (index) => runStudy({ ...sharded, shard: { index, count: 2 } });
  await expect(runShard(1)).rejects.toThrow("--warm-up-only");
  expect(await runStudy({ ...sharded, warmUpOnly: true })).toMatchObject({ trials: 0, pending: 0 });
  await Promise.all([1, 2].map(runShard));
  const scores = await readScores(sharded.out);
  expect(scores.map(({ trials }) => trials)).toEqual(Array(8).fill(4));
  expect(scores).toEqual(await readScores(unsharded.out));
});

test("the prompts of a model share its concurrency limit", async () => {
  let activeCount = 0;
  let maxCount = 0;
  const study = createStudy({ concurrency: 3, trials: 50 }, async (request) => {
    maxCount = Math.max(maxCount, ++activeCount);
    await setImmediate();
    activeCount--;
    return respondWithSeededHits(request);
  });
  await runStudy({ ...study, models: study.models.slice(0, 1) });
  expect(maxCount).toBe(3);
});

test("an interruption or a fatal call stops every run, and a resume repeats no stored call", async () => {
  const controller = new AbortController();
  let callCount = 0;
  const study = createStudy({ trials: 20 }, async (request) => {
    if (++callCount === 5) controller.abort();
    if (callCount === 40) throw new CallError("The key is invalid.", "fatal");
    return respondWithSeededHits(request);
  });
  const report = await runStudy({ ...study, signal: controller.signal });
  expect(report).toMatchObject({ stopped: "interrupted", pending: 80 - callCount });
  await expect(runStudy(study)).rejects.toThrow(/^\w+--\w+: The key is invalid/);
  expect(await runStudy(study)).toMatchObject({ trials: 80, calls: 81 });
});

test("a model that cannot run stops the study before another is called", async () => {
  const study = createStudy({ methods: ["tool-use"] });
  study.models[0].model.supportsTools = true;
  await expect(runStudy(study)).rejects.toThrow(/large--default: .*requires tool calling/);
  expect(countRequests(study)).toEqual([0, 0]);
});

test("a run and a study never share a directory", async () => {
  const study = createStudy({ methods: ["random"] });
  const { tasks, methods, out } = study;
  await runStudy(study);
  await expect(run({ tasks, methods, out })).rejects.toThrow("holds a study");
  expect(existsSync(join(out, "manifest.json"))).toBe(false);
  await expect(runStudy({ ...study, out: join(out, "reference") })).rejects.toThrow("single run");
});
