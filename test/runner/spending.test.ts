import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { dryRun } from "../../lib/index.js";
import { createTemporaryDirectory, runCli } from "../support/cli.js";
import {
  formatThrowReply,
  getRound,
  respondWithSeededHits,
  runWithMockModel,
} from "../support/mock-model.js";
import { clearProviderVariables } from "../support/server.js";

clearProviderVariables();
const PLAN = { tasks: ["flat", "sine"], methods: ["cot", "simlm"], trials: 50 };
const price = { input: 1000, output: 10_000 };

test("a dry run needs no key, writes nothing, and counts Table 1's calls", async () => {
  const cwd = createTemporaryDirectory();
  const { code, stdout } = await runCli(
    ["run", "table1", "--model", "openai:x", "--dry-run", "--price", "1,2", "--json"],
    { cwd },
  );
  const { calls, mostCalls, inputTokens, outputTokens, cost } = JSON.parse(stdout);
  expect([code, readdirSync(cwd)]).toEqual([0, []]);
  expect([calls, mostCalls]).toEqual([2 * 7 * (3000 + 200), 2 * 7 * (3000 + 2000)]);
  expect(cost).toBeCloseTo((inputTokens + 2 * outputTokens) / 1e6, 9);
});

test("the first estimate is within 20% of the usage of full-length replies", async () => {
  const { inputTokens } = await dryRun({ ...PLAN, out: createTemporaryDirectory() });
  const { requests } = await runWithMockModel(
    () => "word".repeat(145) + formatThrowReply(10),
    PLAN,
  );
  const sentTokens = requests
    .flatMap(({ messages }) => messages)
    .reduce((sum, { content }) => sum + content.length / 4, 0);
  expect(Math.abs(inputTokens / sentTokens - 1)).toBeLessThan(0.2);
});

test("later estimates use the run's own counts", async () => {
  const { out } = await runWithMockModel(
    (request) => formatThrowReply(10, { done: getRound(request) === 2 }),
    {
      ...PLAN,
      trials: 5,
    },
  );
  expect(await dryRun({ ...PLAN, out, price })).toMatchObject({
    calls: 360,
    inputTokens: 36_000,
    outputTokens: 3600,
    cost: 72,
    mostCalls: 630,
  });
  expect(await dryRun({ ...PLAN, trials: 5, out })).toMatchObject({ calls: 0, rows: [] });
});

test("--max-calls is exact, counts the whole run, and leaves the cells balanced", async () => {
  const { out, requests, report, cells } = await runWithMockModel(respondWithSeededHits, {
    ...PLAN,
    maxCalls: 200,
  });
  expect([requests.length, report.stopped]).toEqual([200, "--max-calls 200"]);
  const counts = cells.map(({ trials }) => trials);
  expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(4);
  expect(
    (await runWithMockModel(respondWithSeededHits, { ...PLAN, maxCalls: 200, out })).requests,
  ).toEqual([]);
  expect((await runWithMockModel(respondWithSeededHits, { ...PLAN, out })).requests).toEqual([]);
  expect(
    (await runWithMockModel(respondWithSeededHits, { ...PLAN, maxCalls: 210, out })).requests,
  ).toHaveLength(10);
  expect(
    (await runWithMockModel(respondWithSeededHits, { ...PLAN, maxCalls: Infinity, out })).requests,
  ).toHaveLength(490);
});

test.each([[{ maxTokens: 1100 }], [{ maxCost: 2, price }]])("%o stops the run", async (limit) => {
  expect(
    (await runWithMockModel(respondWithSeededHits, { ...PLAN, ...limit, concurrency: 1 })).requests,
  ).toHaveLength(10);
});

test("a limit still holds when the provider reports no usage", async () => {
  const { report, cells } = await runWithMockModel(
    (request) => ({ text: respondWithSeededHits(request) }),
    {
      ...PLAN,
      maxTokens: 5000,
    },
  );
  expect(report.calls).toBeLessThan(40);
  expect(cells[0].inputTokens).toBeNull();
});
