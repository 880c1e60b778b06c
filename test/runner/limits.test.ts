import { join } from "node:path";
import { expect, test } from "vitest";
import { CallError, dryRun, run } from "../../lib/index.js";
import { createTemporaryDirectory, runCli } from "../support/cli.js";
import {
  createMockModel,
  respondWithSeededHits,
  runWithMockModel,
  startServedRun,
} from "../support/mock-model.js";
import { clearProviderVariables } from "../support/server.js";

clearProviderVariables();
const PLAN = { tasks: ["flat"], methods: ["cot"], trials: 50 };

test("timeouts count towards --max-calls, also after a resume", async () => {
  const rejectWithTimeout = () => Promise.reject(new CallError("Timeout.", "transient", 0.0001));
  const { out, requests, report } = await runWithMockModel(rejectWithTimeout, {
    ...PLAN,
    maxCalls: 10,
  });
  expect([requests.length, report.stopped]).toEqual([10, "--max-calls 10"]);
  expect(report.inputTokens).toBeGreaterThan(1000);
  expect(
    (await runWithMockModel(respondWithSeededHits, { ...PLAN, out, maxCalls: 13 })).requests,
  ).toHaveLength(3);
});

test("a rate-limit rejection does not count", async () => {
  let requestCount = 0;
  const respond = (request) =>
    requestCount++ % 2 === 0
      ? Promise.reject(new CallError("Busy.", "rate-limit", 0.0001))
      : respondWithSeededHits(request);
  const { cells } = await runWithMockModel(respond, { ...PLAN, maxCalls: 4, concurrency: 1 });
  expect(cells[0].trials).toBe(4);
});

test.each([
  { input: 0, output: 0 },
  { input: "12", output: 3 },
  { input: -1, output: Number.NaN },
  { input: 1.5 },
  "none",
])("a reply with usage %j is scored, and its tokens are estimated", async (usage) => {
  const respond = (request) => ({ text: respondWithSeededHits(request), usage });
  const options = { ...PLAN, maxTokens: 1000, concurrency: 1 };
  const { out, requests, cells, report } = await runWithMockModel(respond, options);
  expect(cells[0]).toMatchObject({ answered: requests.length, inputTokens: null });
  expect(report.stopped).toBe("--max-tokens 1000");
  const resumed = await runWithMockModel(respond, { ...PLAN, out });
  expect([resumed.requests, resumed.report.inputTokens]).toEqual([[], report.inputTokens]);
});

test("best-of-n is charged only for the messages that it sends", async () => {
  const respond = (request) => ({ text: respondWithSeededHits(request) });
  const { out, requests, report } = await runWithMockModel(respond, { methods: ["best-of-n"] });
  const characterCount = requests[0].messages.map(({ content }) => content).join("").length;
  const expected = requests.length * Math.ceil(characterCount / 4);
  const resumed = await runWithMockModel(respond, { methods: ["best-of-n"], out });
  expect([report.inputTokens, resumed.report.inputTokens]).toEqual([expected, expected]);
});

test("shard processes share --max-calls exactly, and `none` removes it", async () => {
  const { args, requests } = await startServedRun();
  const command = [...args, "--method", "cot", "--trials", "200"];
  await Promise.all(
    ["1/2", "2/2"].map((shard) => runCli([...command, "--shard", shard, "--max-calls", "151"])),
  );
  expect(requests).toHaveLength(151);
  await runCli([...command, "--max-calls", "none"]);
  expect(requests).toHaveLength(200);
});

test("a dry run uses the stored price, and refuses another model's directory", async () => {
  const { out } = await runWithMockModel(respondWithSeededHits, {
    ...PLAN,
    trials: 5,
    price: { input: 1e6, output: 0 },
  });
  expect(await dryRun({ ...PLAN, out, model: createMockModel() })).toMatchObject({
    cost: 45 * 100,
  });
  for (const model of ["openai:other", { ...createMockModel(), settings: { sha256: "ab" } }])
    await expect(dryRun({ ...PLAN, out, model })).rejects.toThrow("other settings");
});

test("a dry run refuses other request settings, and sends no request", async () => {
  const { url: baseUrl, out, requests } = await startServedRun();
  const options = { ...PLAN, model: "openai:test", baseUrl, out };
  await run({ ...options, trials: 1 });
  expect(await dryRun(options)).toMatchObject({ calls: 49, rows: [{ basis: "own counts" }] });
  for (const change of [{ extra: { top_p: 0.5 } }, { maxReplyTokens: 9, baseUrl: undefined }])
    await expect(dryRun({ ...options, ...change })).rejects.toThrow("other settings");
  expect(requests).toHaveLength(1);
});

test("a dry run counts 10 million trials per cell arithmetically", async () => {
  const options = {
    tasks: ["C"],
    examples: [0, 1, 2],
    trials: 1e7,
    out: createTemporaryDirectory(),
  };
  const rows = (await dryRun(options)).rows.filter(({ examples }) => examples !== "warm-up");
  expect(rows.map(({ trials }) => trials)).toEqual(Array(60).fill(1e7));
});

test("a shard's estimate equals the calls that it then makes", async () => {
  const out = join(createTemporaryDirectory(), "run");
  await runWithMockModel(respondWithSeededHits, { trials: 7, maxCalls: 15, concurrency: 2, out });
  for (const index of [1, 2, 3]) {
    const model = createMockModel();
    const options = { ...PLAN, methods: ["simlm"], trials: 7, maxCalls: Infinity, model, out };
    const { mostCalls } = await dryRun({ ...options, shard: { index, count: 3 } });
    await run({ ...options, shard: { index, count: 3 } });
    expect(model.requests).toHaveLength(mostCalls);
  }
});
