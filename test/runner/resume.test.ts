import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadRuns, run, verify } from "../../lib/index.js";
import { BIN, createTemporaryDirectory, runCli } from "../support/cli.js";
import {
  buildSeededCompletion,
  createMockModel,
  editLines,
  readLines,
  readScores,
  respondWithSeededHits,
  runWithMockModel,
  startServedRun,
} from "../support/mock-model.js";

const SMALL_RUN_ARGS = ["--trials", "6", "--concurrency", "3"];
const TOTAL_CALLS = 6 * (1 + 6);

/** Starts a run whose server stops responding after `count` calls, until `release` is called. */
async function startBlockedRun(count) {
  let release = () => {};
  const released = new Promise((resolve) => (release = resolve));
  const served = await startServedRun(async (call) => {
    if (served.requests.length > count) await released;
    return buildSeededCompletion(call);
  });
  const child = spawn(process.execPath, [BIN, ...served.args, ...SMALL_RUN_ARGS]);
  onTestFinished(() => child.kill("SIGKILL"));
  await vi.waitUntil(() => served.requests.length === count + 3, { timeout: 60_000 });
  return { ...served, child, release };
}

async function waitUntilStopping(child) {
  for await (const text of child.stderr.iterator({ destroyOnReturn: false }))
    if (String(text).includes("in flight")) return;
}

test("a second process is refused; after kill -9, only the calls in flight are repeated", async () => {
  const { args, out, requests, child, release } = await startBlockedRun(16);
  for (const shard of [[], ["--shard", "1/2"]]) {
    expect(await runCli([...args, ...SMALL_RUN_ARGS, ...shard])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("already running"),
    });
  }
  child.kill("SIGKILL");
  await once(child, "exit");
  release();
  expect((await runCli([...args, ...SMALL_RUN_ARGS])).code).toBe(0);
  expect(requests).toHaveLength(TOTAL_CALLS + 3);
  expect((await runCli([...args, ...SMALL_RUN_ARGS])).code).toBe(0);
  expect(requests).toHaveLength(TOTAL_CALLS + 3);

  const uninterrupted = await startServedRun();
  await runCli([...uninterrupted.args, ...SMALL_RUN_ARGS]);
  expect(await readScores(out)).toEqual(await readScores(uninterrupted.out));
  expect((await verify(out))[0].verified).toBe(true);
});

test.skipIf(process.platform === "win32")("Ctrl-C stores the calls in flight", async () => {
  const { out, requests, child, release } = await startBlockedRun(10);
  child.kill("SIGINT");
  await waitUntilStopping(child);
  // npx forwards the same Ctrl-C a second time.
  child.kill("SIGINT");
  release();
  expect(await once(child, "exit")).toEqual([130, null]);
  expect([requests.length, readLines(out).length]).toEqual([13, 13]);
});

test.skipIf(process.platform === "win32")("a second SIGTERM exits", async () => {
  const { child } = await startBlockedRun(1);
  child.kill("SIGTERM");
  await waitUntilStopping(child);
  child.kill("SIGTERM");
  expect(await once(child, "exit")).toEqual([143, null]);
});

test.skipIf(process.platform === "win32")(
  "a full disk stops the run, and loses only the calls in flight",
  async () => {
    const { args, out, requests } = await startServedRun();
    const limitedRun = promisify(execFile)("sh", [
      "-c",
      'ulimit -f 24; exec "$@"',
      "sh",
      process.execPath,
      BIN,
      ...args,
      ...SMALL_RUN_ARGS,
    ]);
    await expect(limitedRun).rejects.toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Cannot write .*same command/),
    });
    expect(readLines(out).length).toBeGreaterThan(3);
    expect((await runCli([...args, ...SMALL_RUN_ARGS])).code).toBe(0);
    expect(readLines(out).filter(({ outcome }) => outcome)).toHaveLength(TOTAL_CALLS);
    expect(requests.length).toBeLessThanOrEqual(TOTAL_CALLS + 3);
  },
);

test.each([
  ["half a line", (file) => truncateSync(file, readFileSync(file).length - 40), 1],
  ["zeros after a power failure", (file) => appendFileSync(file, Buffer.alloc(100_000)), 0],
  ["no last newline", (file) => truncateSync(file, readFileSync(file).length - 1), 0],
  [
    "a byte-order mark and CRLF",
    (file) =>
      writeFileSync(file, `\ufeff${readFileSync(file, "utf8").replaceAll("\n", "\r\n\r\n")}`),
    0,
  ],
])("a file with %s resumes", async (_, corruptFile, repeatedCalls) => {
  const { out } = await runWithMockModel(respondWithSeededHits, { trials: 2 });
  corruptFile(join(out, "trials.jsonl"));
  expect((await runWithMockModel(respondWithSeededHits, { trials: 3, out })).requests).toHaveLength(
    6 + repeatedCalls,
  );
  expect(await readScores(out)).toEqual(
    await readScores((await runWithMockModel(respondWithSeededHits, { trials: 3 })).out),
  );
});

test("corruption in the middle of a file is reported, and the file is unchanged", async () => {
  const { out } = await runWithMockModel(respondWithSeededHits);
  editLines(out, (lines) => lines.filter(({ round }) => round !== 2));
  await expect(loadRuns(out)).rejects.toThrow("lacks round 2 of trial flat/simlm/0/0");
  const file = join(out, "trials.jsonl");
  const corrupted = readFileSync(file, "utf8").replace("\n", "\n{oops\n");
  writeFileSync(file, corrupted);
  await expect(runWithMockModel(respondWithSeededHits, { out })).rejects.toThrow(
    "trials.jsonl, line 2 is not valid JSON",
  );
  expect(readFileSync(file, "utf8")).toBe(corrupted);
});

test("more trials or another method extend a run, and fewer trials remove none", async () => {
  const { out } = await runWithMockModel(respondWithSeededHits, { methods: ["cot"], trials: 4 });
  expect(
    (await runWithMockModel(respondWithSeededHits, { methods: ["cot", "simlm"], trials: 5, out }))
      .requests,
  ).toHaveLength(1 + 30);
  const { requests, cells } = await runWithMockModel(respondWithSeededHits, {
    methods: ["cot"],
    trials: 2,
    out,
  });
  expect(requests).toEqual([]);
  expect(cells.map(({ trials }) => trials)).toEqual([5, 5]);
});

test.each([
  [{ seed: 1 }, "seed: manifest.json has 0, but 1 was requested"],
  [{ protocol: "released" }, 'protocol: manifest.json has "paper"'],
  [{ gravity: 3 }, "gravity: manifest.json has no value, but 3"],
  [{ rounds: 2 }, "answers: manifest.json has 6, but 3"],
  [{ temperature: 1 }, "temperature: manifest.json has 0.4"],
  [{ model: { ...createMockModel(), name: "other" } }, 'model.name: manifest.json has "scripted"'],
  [{ model: { ...createMockModel(), settings: { sha256: "ab" } } }, "sha256"],
  [{ model: { ...createMockModel(), settings: { seed: null } } }, "no value, but null"],
])("a run is not resumed with %o", async (change, expectedMessage) => {
  const { out } = await runWithMockModel(respondWithSeededHits);
  const manifestText = readFileSync(join(out, "manifest.json"), "utf8");
  await expect(
    runWithMockModel(respondWithSeededHits, { out, trials: 2, ...change }),
  ).rejects.toThrow(expectedMessage);
  expect(readFileSync(join(out, "manifest.json"), "utf8")).toBe(manifestText);
});

test("the manifest stores overrides and each distinct runtime, and a new runtime resumes", async () => {
  const out = createTemporaryDirectory();
  const overrides = { temperature: 1 };
  for (const [index, build] of ["b1", "b2", "b1"].entries()) {
    const model = { ...createMockModel(), overrides, runtime: { build } };
    await runWithMockModel(respondWithSeededHits, { out, model, trials: index + 1 });
  }
  const [{ manifest, trials }] = await loadRuns(out);
  expect(manifest.model).toMatchObject({ overrides, runtimes: [{ build: "b1" }, { build: "b2" }] });
  expect(trials).toHaveLength(3);
});

test("shards that share a warm-up, copied into one directory, equal one process", async () => {
  const options = {
    tasks: ["flat", "flat-varied"],
    methods: ["cot", "simlm"],
    examples: [0, 2],
    trials: 7,
  };
  const getShardOptions = (index) => ({ shard: { index, count: 3 } });
  await expect(
    runWithMockModel(respondWithSeededHits, { ...options, ...getShardOptions(1) }),
  ).rejects.toThrow("--warm-up-only");
  const { out: merged, cells } = await runWithMockModel(respondWithSeededHits, {
    ...options,
    warmUpOnly: true,
  });
  expect(cells.every(({ trials }) => trials === 0)).toBe(true);
  const shardDirectories = [1, 2, 3].map(() => createTemporaryDirectory());
  for (const [offset, out] of shardDirectories.entries()) {
    cpSync(merged, out, { recursive: true });
    const { requests } = await runWithMockModel(respondWithSeededHits, {
      ...options,
      ...getShardOptions(offset + 1),
      out,
    });
    expect(requests.some(({ conversation }) => conversation.includes("warm-up"))).toBe(false);
  }
  for (const out of shardDirectories) cpSync(out, merged, { recursive: true });
  expect(await readScores(merged)).toEqual(
    await readScores((await runWithMockModel(respondWithSeededHits, options)).out),
  );
  expect(
    (await runWithMockModel(respondWithSeededHits, { ...options, out: merged })).requests,
  ).toEqual([]);
});

test("shards may share a directory, and another shard count may finish their trials", async () => {
  const options = {
    tasks: ["flat"],
    methods: ["simlm"],
    trials: 6,
    out: createTemporaryDirectory(),
  };
  await Promise.all(
    [1, 2].map((index) =>
      run({ ...options, model: createMockModel(), shard: { index, count: 2 }, maxCalls: 8 }),
    ),
  );
  const storedCalls = readLines(options.out).length;
  expect(storedCalls).toBe(8);
  const { requests } = await runWithMockModel(respondWithSeededHits, {
    ...options,
    maxCalls: Infinity,
  });
  expect(requests).toHaveLength(36 - storedCalls);
  expect((await verify(options.out))[0]).toMatchObject({ verified: true, trials: 6 });
});
