import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { printReport } from "../../lib/cli/run-report.js";
import { CallError, loadRuns, verify } from "../../lib/index.js";
import { createTemporaryDirectory } from "../support/cli.js";
import {
  formatThrowReply,
  readScores,
  respondWithSeededHits,
  runWithMockModel,
} from "../support/mock-model.js";

const respondAs = (fields) => (request) => ({ text: respondWithSeededHits(request), ...fields });
const FIRST_SHARD = { shard: { index: 1, count: 2 } };
const SECOND_SHARD = { shard: { index: 2, count: 2 } };

test("a changed served model stops the run unscored, also after a resume", async () => {
  const options = { methods: ["cot"], trials: 9, concurrency: 1, out: createTemporaryDirectory() };
  let callCount = 0;
  const respond = (request) => respondAs({ servedModel: callCount++ < 4 ? "a" : "b" })(request);
  for (const _ of [1, 2])
    await expect(runWithMockModel(respond, options)).rejects.toThrow('changed from "a" to "b"');
  expect([callCount, await readScores(options.out)]).toMatchObject([6, [{ trials: 4 }]]);
  const { report } = await runWithMockModel(respondAs({ servedModel: "a" }), options);
  expect(report).toMatchObject({ trials: 9, calls: 11 });
});

test("shards that start together cannot use different served models", async () => {
  const options = { trials: 4, out: createTemporaryDirectory() };
  const outcomes = await Promise.allSettled([
    runWithMockModel(respondAs({ servedModel: "a" }), { ...options, ...FIRST_SHARD }),
    runWithMockModel(respondAs({ servedModel: "b" }), { ...options, ...SECOND_SHARD }),
  ]);
  expect(outcomes.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  expect(await readScores(options.out)).toMatchObject([{ trials: 2 }]);
});

test("merged shards of different served models are refused", async () => {
  const first = await runWithMockModel(respondAs({ servedModel: "a" }), {
    trials: 2,
    ...FIRST_SHARD,
  });
  const second = await runWithMockModel(respondAs({ servedModel: "b" }), {
    trials: 2,
    ...SECOND_SHARD,
  });
  cpSync(second.out, first.out, { recursive: true });
  await expect(loadRuns(first.out)).rejects.toThrow("different served models");
  expect((await verify(first.out))[0].verified).toBe(false);
});

test("the closing message reports new hosts and truncated replies, across resumes", async () => {
  const createResponder = (servedBy) => respondAs({ servedModel: "a", servedBy, cut: "truncated" });
  const { out } = await runWithMockModel(createResponder("host-1"), { methods: ["cot"] });
  const { report } = await runWithMockModel(createResponder("host-2"), {
    methods: ["cot"],
    trials: 3,
    out,
  });
  const printError = vi.spyOn(console, "error").mockImplementation(() => {});
  printReport(report);
  const output = printError.mock.calls.join("\n");
  printError.mockRestore();
  expect(output).toMatch(/3 replies were truncated.*--max-reply-tokens/);
  expect(output).toMatch(/host-1; host-2\nFinished/);
});

test.each([
  ["notes.jsonl", '{"note": 1}\n', "notes.jsonl"],
  ["notes.jsonl", "no newline", undefined],
  ["notes.jsonl", "", undefined],
  ["warm-up.jsonl", "no newline", undefined],
])("replacing a run without replies keeps %s with %j", async (name, content, error) => {
  const out = createTemporaryDirectory();
  const rejectAsFatal = () => Promise.reject(new CallError("Unknown model.", "fatal"));
  await expect(runWithMockModel(rejectAsFatal, { out })).rejects.toThrow("Unknown model.");
  writeFileSync(join(out, name), content);
  const result = runWithMockModel(respondWithSeededHits, { out, seed: 1 });
  if (error) await expect(result).rejects.toThrow(error);
  else expect((await result).report).toMatchObject({ trials: 1, calls: 6 });
  expect(readFileSync(join(out, name), "utf8")).toBe(content);
});

test.each(["manifest.json", "data.jsonl"])(
  "a directory with a user's %s is unchanged",
  async (name) => {
    const out = createTemporaryDirectory();
    writeFileSync(join(out, name), '{"name": "mine"}');
    await expect(runWithMockModel(respondWithSeededHits, { out })).rejects.toThrow(out);
    expect(readdirSync(out)).toEqual([name]);
    expect(readFileSync(join(out, name), "utf8")).toBe('{"name": "mine"}');
  },
);

// Each execution throws at its own velocity, so a trial that mixes two fails `verify`.
test.each([
  [{}, FIRST_SHARD],
  [FIRST_SHARD, {}],
])(
  "an interrupted execution %j is superseded by a finished one %j",
  async (interrupted, finished) => {
    const { out } = await runWithMockModel(() => formatThrowReply(5), {
      ...interrupted,
      maxCalls: 3,
    });
    cpSync((await runWithMockModel(() => formatThrowReply(7), finished)).out, out, {
      recursive: true,
    });
    const { requests, stored, report } = await runWithMockModel(respondWithSeededHits, {
      ...FIRST_SHARD,
      out,
    });
    expect([requests, report.calls]).toEqual([[], 9]);
    expect(stored.trials[0].attempts.map(({ reply }) => reply.text)).toEqual(
      Array(6).fill(formatThrowReply(7)),
    );
    expect((await verify(out))[0].verified).toBe(true);
  },
);

test.each([
  [2, 2, {}],
  [2, 2, FIRST_SHARD],
  [2, 4, {}],
  [4, 2, FIRST_SHARD],
])(
  "executions of %i and %i rounds resume from the longer, with %j",
  async (first, second, shard) => {
    const { out } = await runWithMockModel(() => formatThrowReply(5), { maxCalls: first });
    const other = await runWithMockModel(() => formatThrowReply(7), {
      ...FIRST_SHARD,
      maxCalls: second,
    });
    cpSync(other.out, out, { recursive: true });
    const { requests, stored } = await runWithMockModel(respondWithSeededHits, {
      ...shard,
      out,
      maxCalls: Infinity,
    });
    expect(requests).toHaveLength(6 - Math.max(first, second));
    expect(requests[0].messages[2].content).toBe(stored.trials[0].attempts[0].reply.text);
    expect((await verify(out))[0]).toMatchObject({ verified: true, trials: 1 });
  },
);

test("a plugin model's baseUrl is recorded without secrets, and cannot change", async () => {
  const createModel = (_, { baseUrl }) => ({
    complete: async () => ({ text: `${formatThrowReply(5)} ${typeof baseUrl}` }),
  });
  const options = {
    model: "own:m",
    plugins: [{ models: { own: createModel } }],
    out: createTemporaryDirectory(),
  };
  const runAt = (baseUrl) => runWithMockModel(undefined, { ...options, baseUrl });
  const { stored } = await runAt("http://user:password@127.0.0.1:1/token-1/v1?key=secret");
  expect(stored.manifest.model.settings.endpoint).toMatch(
    /^http:\/\/localhost\/\[sha256:\w{12}\]\/v1$/,
  );
  await runAt("http://127.0.0.1:2/token-1/v1");
  await expect(runAt("http://127.0.0.1:1/v2")).rejects.toThrow("endpoint");
});
