import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { CallError } from "../../lib/index.js";
import { createTemporaryDirectory, runCli } from "../support/cli.js";
import {
  buildSeededCompletion,
  readScores,
  respondWithSeededHits,
  runWithMockModel,
  startServedRun,
} from "../support/mock-model.js";
import { buildFailure, clearProviderVariables, KEY } from "../support/server.js";

clearProviderVariables();
const SINGLE_CALL_ARGS = ["--method", "cot", "--trials", "1"];

test("Retry-After is obeyed, and the delay is shown", async () => {
  const times = [];
  const { args } = await startServedRun((call) =>
    times.push(Date.now()) === 1
      ? buildFailure(429, "Slow down", {}, { "retry-after": "2" })
      : buildSeededCompletion(call),
  );
  const { code, stderr } = await runCli([...args, ...SINGLE_CALL_ARGS]);
  expect([code, times.length]).toEqual([0, 2]);
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(1990);
  expect(stderr).toMatch(/waiting \d s to retry.*Slow down/);
  expect(stderr.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
});

test("retries are bounded and in one layer; the trial is pending until the next run", async () => {
  let isDown = true;
  const { args, requests, out } = await startServedRun((call) =>
    isDown ? buildFailure(500, "Oops", {}, { "retry-after-ms": "1" }) : buildSeededCompletion(call),
  );
  expect(await runCli([...args, ...SINGLE_CALL_ARGS])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/1 trials are pending.*Oops/),
  });
  expect(requests).toHaveLength(7);
  expect(await readScores(out)).toMatchObject([
    { trials: 0, pending: 1, cappedError: null, unusableCalls: "1 failed" },
  ]);
  isDown = false;
  expect((await runCli([...args, ...SINGLE_CALL_ARGS])).code).toBe(0);
  expect(await readScores(out)).toMatchObject([{ trials: 1, pending: 0 }]);
});

test.each([
  [401, `Incorrect API key provided: ${KEY}`, "invalid_api_key"],
  [404, "The model does not exist", "model_not_found"],
  [429, "You exceeded your current quota", "insufficient_quota"],
])(
  "HTTP %i stops the run immediately, resumable, and no key is written",
  async (status, message, code) => {
    const { args, requests, out } = await startServedRun((call) =>
      requests.length > 5 ? buildFailure(status, message, { code }) : buildSeededCompletion(call),
    );
    const {
      code: exitCode,
      stdout,
      stderr,
    } = await runCli([...args, "--concurrency", "1"], { env: { OPENAI_API_KEY: KEY } });
    expect([exitCode, requests.length]).toEqual([1, 6]);
    expect(stderr).toContain("the same command resumes");
    const files = readdirSync(out)
      .filter((name) => name.includes(".json"))
      .map((name) => readFileSync(join(out, name), "utf8"));
    expect([stdout, stderr, ...files].join()).not.toMatch(/sk-test|\n\s+at /);
  },
);

test("an unavailable server stops the run, and trials that always fail do not block the others", async () => {
  const out = createTemporaryDirectory();
  const respond = (request) => {
    if (Number(request.conversation.split("/").at(-1)) < 10)
      throw new CallError("Down.", "transient", 0.0001);
    return respondWithSeededHits(request);
  };
  const options = { methods: ["cot"], trials: 30, concurrency: 1, out };
  await expect(runWithMockModel(respond, options)).rejects.toThrow("8 consecutive trials failed");
  await expect(runWithMockModel(respond, options)).rejects.toThrow("consecutive");
  expect(await readScores(out)).toMatchObject([{ trials: 20, pending: 10 }]);
});

test("a Retry-After of two hours stops the run", async () => {
  await expect(
    runWithMockModel(() => Promise.reject(new CallError("Later.", "rate-limit", 7200))),
  ).rejects.toThrow("120 minutes");
});

test("concurrency decreases at a rate limit, and recovers up to the option", async () => {
  let active = 0;
  let rejectedCount = 0;
  let calls = 0;
  let maxActive = 0;
  const respond = async (request) => {
    if (calls < 200 && active >= 3) {
      rejectedCount++;
      throw new CallError("Busy.", "rate-limit", 0.005);
    }
    maxActive = Math.max(maxActive, ++active);
    await sleep(1);
    active--;
    calls++;
    return respondWithSeededHits(request);
  };
  const { cells } = await runWithMockModel(respond, {
    methods: ["cot"],
    trials: 1000,
    concurrency: 12,
  });
  expect(cells[0].trials).toBe(1000);
  expect(rejectedCount).toBeLessThan(50);
  expect(maxActive).toBe(12);
});

test.each([
  [["--task", "sien", "--method", "random"], 'Did you mean "sine"'],
  [["--task", "sine", "--method", "simln"], 'Did you mean "simlm"'],
  [["tabel1"], 'Did you mean "table1"'],
  [[], "No task is selected"],
  [["quick"], "needs a model"],
  [["quick", "--model", "openai:x"], "OPENAI_API_KEY"],
  [["--task", "pool", "--method", "secant"], "supports none"],
  [["--task", "flat", "--method", "random", "--restitution", "2"], "restitution must be at most 1"],
  [["--task", "flat", "--method", "random", "--trials", "0.5"], "trials must be at least 1"],
  [["--task", "flat", "--method", "random", "--shard", "3/2"], "shard must be at most 2"],
  [["--task", "flat", "--method", "random", "--max-cost", "3"], "needs --price"],
  [["--task", "pool", "--method", "random", "--gravity", "3"], "gravity applies to none"],
  [["--task", "flat", "--method", "random", "--plugin", "none.mjs"], "no plugin file"],
])("run %j is refused before anything is written", async (args, message) => {
  const cwd = createTemporaryDirectory();
  const { code, stderr } = await runCli(["run", ...args], { cwd });
  expect([code, readdirSync(cwd)]).toEqual([1, []]);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test("one prompt that the server rejects does not block the rest", async () => {
  const out = createTemporaryDirectory();
  const respond = (request) =>
    request.conversation.endsWith("/2")
      ? Promise.reject(new CallError("No.", "fatal"))
      : respondWithSeededHits(request);
  for (const _ of [1, 2])
    await expect(
      runWithMockModel(respond, { methods: ["cot"], trials: 9, concurrency: 1, out }),
    ).rejects.toThrow("No.");
  expect(await readScores(out)).toMatchObject([{ trials: 8, pending: 1 }]);
});

test("a run with a mistyped model is replaced by the corrected command", async () => {
  const out = createTemporaryDirectory();
  const model = {
    name: "typo",
    complete: () => Promise.reject(new CallError("Unknown.", "fatal")),
  };
  await expect(runWithMockModel(undefined, { model, out })).rejects.toThrow("Unknown.");
  expect((await runWithMockModel(respondWithSeededHits, { out })).cells).toMatchObject([
    { model: "scripted", trials: 1, unusableCalls: "" },
  ]);
});

test("a Retry-After of 0 still backs off", async () => {
  const times = [];
  await runWithMockModel((request) =>
    times.push(Date.now()) === 1
      ? Promise.reject(new CallError("Now.", "rate-limit", 0))
      : respondWithSeededHits(request),
  );
  expect(times[1] - times[0]).toBeGreaterThan(700);
});
