import { beforeEach, expect, test } from "vitest";
import { loadRuns, run, verify } from "../../lib/index.js";
import { createTemporaryDirectory } from "../support/cli.js";
import { clearProviderVariables, createRequest, openTestModel } from "../support/server.js";

// docs/providers.md gives the command that starts the server.
const baseUrl = process.env.LLAMA_SERVER_URL;

clearProviderVariables();
beforeEach(({ skip }) => {
  if (baseUrl) return;
  if (process.env.CI === "true") throw new Error("Set LLAMA_SERVER_URL to a running llama-server.");
  skip("LLAMA_SERVER_URL is not set");
});

test("llama-server accepts every setting, is deterministic for a seed and caches the prompt", async () => {
  const model = await openTestModel("openai:tiny", { baseUrl, maxReplyTokens: 30 });
  const first = await model.complete(createRequest());
  const second = await model.complete(createRequest());
  expect(first.dropped).toBeUndefined();
  expect(first.servedBy).toMatch(/^[^/\\]+$/);
  expect(first.usage.output).toBeGreaterThan(0);
  expect(second.text).toBe(first.text);
  expect(second.usage.cached).toBeGreaterThan(second.usage.input / 2);
  expect((await model.complete(createRequest({ seed: 8 }))).text).not.toBe(first.text);
});

test("llama-server truncates at the reply limit", async () => {
  const model = await openTestModel("openai:tiny", {
    baseUrl,
    maxReplyTokens: 2,
    extra: { ignore_eos: true },
  });
  expect(await model.complete(createRequest())).toMatchObject({
    cut: "truncated",
    usage: { output: 2 },
  });
});

test("a prompt that exceeds llama-server's context is an overflow", async () => {
  const model = await openTestModel("openai:tiny", { baseUrl });
  const messages = [{ role: "user", content: "bounce ".repeat(10_000) }];
  expect(await model.complete(createRequest({ messages }))).toEqual({ text: "", cut: "overflow" });
});

test("concurrent calls that fill llama-server's shared cache are rate limits", async () => {
  const model = await openTestModel("openai:tiny", {
    baseUrl,
    maxReplyTokens: 50,
    extra: { ignore_eos: true },
  });
  // One token for each character: each prompt fits the 2,048-token context, but no two do.
  const outcomes = await Promise.allSettled(
    ["a", "b", "c", "d"].map((letter) =>
      model.complete(createRequest({ messages: [{ role: "user", content: letter.repeat(1500) }] })),
    ),
  );
  const kinds = outcomes.map(({ value, reason }) => reason?.kind ?? value.cut);
  expect(kinds).toContain("rate-limit");
  expect(kinds).not.toContain("overflow");
});

test("llama-server gives the same overflows at concurrency 8 and 1", async () => {
  async function listCuts(concurrency) {
    const out = createTemporaryDirectory();
    const { pending } = await run({
      model: "openai:tiny",
      baseUrl,
      maxReplyTokens: 20,
      extra: { ignore_eos: true },
      tasks: ["flat"],
      methods: ["cot"],
      trials: 16,
      concurrency,
      out,
    });
    expect(pending).toBe(0);
    const [{ trials }] = await loadRuns(out);
    return trials.flatMap(({ attempts }) => attempts.map(({ reply }) => reply.cut));
  }
  const sequentialCuts = await listCuts(1);
  expect(sequentialCuts).not.toContain("overflow");
  expect(await listCuts(8)).toEqual(sequentialCuts);
}, 60_000);

test("llama-server accepts the tools, calls and results of tool-use", async () => {
  const tools = [
    { name: "simulate", description: "Simulates.", parameters: createRequest().schema },
  ];
  const messages = [
    ...createRequest().messages,
    { role: "assistant", content: "", toolCalls: [{ name: "simulate", arguments: '{"height": ' }] },
    { role: "tool", content: "Invalid.", isError: true },
  ];
  const options = { baseUrl, maxReplyTokens: 2, extra: { ignore_eos: true } };
  const model = await openTestModel("openai:tiny", options);
  for (const toolChoice of [undefined, "none"]) {
    const reply = await model.complete(createRequest({ messages, tools, toolChoice }));
    expect(reply).toMatchObject({ cut: "truncated", usage: { output: 2 } });
  }
  const out = createTemporaryDirectory();
  const plan = { tasks: ["flat"], methods: ["tool-use"], trials: 1, rounds: 1 };
  await run({ model: "openai:tiny", ...options, ...plan, out });
  expect(await verify(out)).toMatchObject([{ verified: true, attempts: 3 }]);
});
