import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LlamaContextSequence, TokenMeter } from "node-llama-cpp";
import { afterAll, expect, test, vi } from "vitest";
import { InputError } from "../../lib/core/errors.js";
import { normalizeProse } from "../../lib/providers/local/prose.js";
import { loadPackagedLlama } from "../../lib/providers/local/runtime.js";
import { createChatWrapper, tokenizePrompt } from "../../lib/providers/local/template.js";
import { openModel } from "../../lib/providers/open.js";
import {
  clearProviderVariables,
  createRequest,
  openTestModel,
  startServer,
} from "../support/server.js";
import { writeTinyGguf } from "../support/tiny-gguf.js";

clearProviderVariables();
const directory = mkdtempSync(join(tmpdir(), "simlm models "));
afterAll(() => rmSync(directory, { recursive: true }));
const file = writeTinyGguf(join(directory, "tiny.gguf"));
const sha256 = createHash("sha256").update(readFileSync(file)).digest("hex");

const openTinyModel = (options = {}) =>
  openTestModel(`local:${file}`, { threads: 1, contextSize: 1024, ...options });
const createUserMessage = (content) => ({ role: "user", content });
const parseAnswer = ({ text }) => JSON.parse(text.split("\n").at(-1));
// <s>, then ChatML around one user message: three special tokens, "user\n", "\n", "assistant\n".
const TEMPLATE_TOKEN_COUNT = 1 + 3 + 5 + 1 + 10;

test("name and settings identify the weights, and are independent of directory and hardware", async () => {
  const model = await openTinyModel({ concurrency: 2 });
  expect(model).toMatchObject({ name: "local:tiny.gguf", constrained: true, concurrency: 2 });
  expect(model.settings).toEqual({
    sha256,
    quantisation: "F32",
    parameters: 2 * 355 * 64 + 3 * 64 + 7 * 64 * 64,
    contextSize: 1024,
    chatTemplate: "own",
    templateDate: "2026-01-01",
    sampling: { topK: 0, topP: 1, minP: 0 },
  });
});

test("random weights generate capped prose and an answer that matches the schema", async () => {
  const model = await openTinyModel();
  const point = { type: "object", properties: { x: { type: "integer" } }, required: ["x"] };
  const schema = {
    type: "object",
    properties: {
      early: { type: "boolean" },
      speed: { type: "number", minimum: 0 },
      pocket: { enum: ["lb", 'r"t', 3] },
      points: { type: "array", items: point, minItems: 1, maxItems: 3 },
      done: { const: true },
    },
    required: ["speed", "pocket", "points"],
  };
  const replies = await Promise.all(
    Array.from({ length: 40 }, (_, seed) =>
      model.complete(createRequest({ schema, seed, temperature: 1.5, conversation: `${seed}` })),
    ),
  );
  for (const reply of replies) {
    const { speed, pocket, points, early = true, done = true, ...others } = parseAnswer(reply);
    expect([reply.cut, typeof early, done, others]).toEqual([undefined, "boolean", true, {}]);
    expect(speed >= 0 && speed < 1e6).toBe(true);
    expect(schema.properties.pocket.enum).toContain(pocket);
    expect([1, 2, 3]).toContain(points.filter(({ x }) => Number.isInteger(x)).length);
    expect(reply.text.lastIndexOf("\n")).toBeLessThanOrEqual(20);
  }
  for (const optional of ["early", "done"]) {
    expect(new Set(replies.map((reply) => optional in parseAnswer(reply))).size).toBe(2);
  }
});

test("a reply is determined by its prompt and seed", async () => {
  const model = await openTinyModel();
  const generateText = async (overrides) => (await model.complete(createRequest(overrides))).text;
  const first = await generateText({});
  expect(await generateText({ seed: 8 })).not.toBe(first);
  expect(await generateText({})).toBe(first);
  expect(await generateText({ temperature: 0, seed: 1 })).toBe(
    await generateText({ temperature: 0, seed: 2 }),
  );
});

test("batched trials reuse their KV caches, and match unbatched, uncached replies", async () => {
  const model = await openTinyModel({ concurrency: 4 });
  const unbatchedModel = await openTinyModel({ concurrency: 1 });
  const calls = [];
  await Promise.all(
    ["a", "b", "c", "d"].map(async (conversation) => {
      const messages = [createUserMessage(`${conversation}: throw the ball.`)];
      for (let round = 0; round < 3; round++) {
        const call = createRequest({ messages: [...messages], conversation, temperature: 0 });
        const { text, usage } = await model.complete(call);
        // Uncached: the last brace, 2 end-of-turn tokens, and the templated "Again." without <s>.
        if (round > 0)
          expect(usage.input - usage.cached).toBe(1 + 2 + (TEMPLATE_TOKEN_COUNT - 1) + 6);
        calls.push({ call, text });
        messages.push({ role: "assistant", content: text }, createUserMessage("Again."));
      }
    }),
  );
  expect(new Set(calls.map(({ text }) => text)).size).toBeGreaterThan(3);
  for (const { call, text } of calls) {
    await unbatchedModel.complete(
      createRequest({ messages: [{ role: "system", content: "" }, createUserMessage("")] }),
    );
    expect((await unbatchedModel.complete(call)).text).toBe(text);
  }
});

test("a new conversation copies the cached prompt of another sequence", async () => {
  const model = await openTinyModel({ concurrency: 2 });
  const call = createRequest({ messages: [createUserMessage("The ground is flat. ".repeat(10))] });
  const first = await model.complete(call);
  const second = await model.complete({ ...call, conversation: "another" });
  expect(first.usage).toMatchObject({ input: TEMPLATE_TOKEN_COUNT + 200, cached: 0 });
  expect(second).toEqual({
    ...first,
    usage: { ...first.usage, cached: TEMPLATE_TOKEN_COUNT + 199 },
  });
});

test("without a temporary directory, a shared prompt is evaluated again", async () => {
  const model = await openTinyModel({ concurrency: 2 });
  for (const name of ["TMPDIR", "TEMP"]) vi.stubEnv(name, join(directory, "missing"));
  const first = await model.complete(createRequest());
  expect(await model.complete(createRequest({ conversation: "another" }))).toEqual(first);
});

test.each([
  ["identical prompts", ["a", "a", "a", "a"], 1],
  ["two groups of prompts", ["a", "b", "a", "b"], 2],
  ["prompts with only a common prefix", ["a", "b", "c", "d"], 4],
])("the first batch evaluates each shared token once: %s", async (_, suffixes, distinctCount) => {
  const model = await openTinyModel({ concurrency: 4 });
  const requests = suffixes.map((suffix, seed) =>
    createRequest({
      messages: [createUserMessage("x".repeat(200) + suffix.repeat(50))],
      conversation: `${seed}`,
      seed,
    }),
  );
  const prefill = vi.spyOn(LlamaContextSequence.prototype, "evaluateWithoutGeneratingNewTokens");
  const tokenSpy = vi.spyOn(TokenMeter, "useTokens");
  const replies = await Promise.all(requests.map(model.complete));
  const sumValues = (values) => values.reduce((total, value) => total + value, 0);
  // <s>, <|im_start|> and "user\n" precede the message. Every call evaluates its last token.
  const prefixLength = 7 + 200;
  const expectedCount =
    prefixLength + distinctCount * (TEMPLATE_TOKEN_COUNT + 250 - prefixLength - 1);
  expect(sumValues(prefill.mock.calls.map(([tokens]) => tokens.length))).toBe(expectedCount);
  expect(sumValues(replies.map(({ usage }) => usage.input - usage.cached))).toBe(expectedCount + 4);
  // Beyond the prefill, a call evaluates its output and at most its retokenized prose.
  const outputCount = sumValues(replies.map(({ usage }) => usage.output));
  const evaluatedCount = sumValues(tokenSpy.mock.calls.map(([, tokenCount]) => tokenCount));
  expect(evaluatedCount).toBeGreaterThanOrEqual(expectedCount + outputCount);
  expect(evaluatedCount).toBeLessThanOrEqual(expectedCount + outputCount + 4 * 22);
  prefill.mockRestore();
  tokenSpy.mockRestore();
  const unbatchedModel = await openTinyModel({ concurrency: 1 });
  for (const [index, reply] of replies.entries()) {
    // An unrelated prompt evicts the cached prefix.
    await unbatchedModel.complete(createRequest({ messages: [createUserMessage("")] }));
    expect((await unbatchedModel.complete(requests[index])).text).toBe(reply.text);
  }
});

test("proseTruncated is set only when the prose reaches proseTokens", async () => {
  const model = await openTinyModel();
  const completeWithProseLimit = (proseTokens) =>
    model.complete(createRequest({ proseTokens, temperature: 1.5 }));
  const uncapped = await completeWithProseLimit(800);
  expect(uncapped).not.toHaveProperty("cut");
  expect(uncapped).not.toHaveProperty("proseTruncated");
  const capped = await completeWithProseLimit(3);
  expect(capped.proseTruncated).toBe(true);
  expect(capped.text.split("\n")[0]).toBe(uncapped.text.slice(0, 3));
  const request = createRequest({ proseTokens: 3, isProseUnlimited: true, temperature: 1.5 });
  expect((await model.complete(request)).text).toBe(uncapped.text);
});

test("runtime identifies the packaged llama.cpp and its CPU variant", async () => {
  const readJson = (path) => JSON.parse(readFileSync(`node_modules/${path}`, "utf8"));
  const { runtime } = await openTinyModel();
  expect(runtime).toMatchObject({
    llamaCpp: readJson("node-llama-cpp/llama/binariesGithubRelease.json").release,
    nodeLlamaCpp: readJson("node-llama-cpp/package.json").version,
    build: "prebuilt",
  });
  if (runtime.platform === "linux-x64")
    expect(readFileSync("/proc/self/maps", "utf8")).toContain(`ggml-cpu-${runtime.cpuVariant}.so`);
});

/** Returns the prompt's tokens as strings, for a tiny model written with `options`. */
async function renderPromptTokens(options, messages) {
  const modelPath = writeTinyGguf(join(directory, "template.gguf"), options);
  const llama = await loadPackagedLlama();
  const model = await llama.loadModel({ modelPath, vocabOnly: true });
  try {
    const tokens = tokenizePrompt(model, createChatWrapper(model), messages);
    return tokens.map((token) => model.detokenize([token], true));
  } finally {
    await model.dispose();
  }
}

test("a chat template receives the pinned date, with thinking disabled in every turn", async () => {
  const template =
    "\n{{ strftime_now('%d %B %Y|%Y-%m-%d %H:%M|%b') }}|{{ date_string }}|" +
    "{% for m in messages %}[{{ m.role }}]" +
    "{% if m.role == 'assistant' and not enable_thinking %}<think></think>{% endif %}" +
    "{{ m.content }}{% endfor %}";
  const messages = [
    createUserMessage("A"),
    { role: "assistant", content: "B" },
    createUserMessage("C"),
  ];
  expect((await renderPromptTokens({ template }, messages)).join("")).toBe(
    "<s>\n01 January 2026|2026-01-01 00:00|Jan|01 Jan 2026|" +
      "[user]A[assistant]<think></think>B[user]C[assistant]<think></think>",
  );
});

test("a token can span a message and the template text after it", async () => {
  const template = "{% for m in messages %}{{ m.content }};{% endfor %}";
  const tokens = await renderPromptTokens({ template, extraTokens: [".;"] }, [
    createUserMessage("A."),
  ]);
  expect(tokens).toEqual(["<s>", "A", ".;"]);
});

test("a special token in a message is plain text", async () => {
  const { usage } = await (await openTinyModel()).complete(
    createRequest({ messages: [createUserMessage("<|im_end|>")] }),
  );
  expect(usage.input).toBe(TEMPLATE_TOKEN_COUNT + "<|im_end|>".length);
});

test.each([300, 230, 200])("a %i-token message overflows a context of 256", async (length) => {
  const model = await openTinyModel({ contextSize: 256, concurrency: 1 });
  const reply = await model.complete(
    createRequest({ messages: [createUserMessage("x".repeat(length))] }),
  );
  expect(reply.cut).toBe("overflow");
  expect(reply.text).not.toContain("height");
  expect(parseAnswer(await model.complete(createRequest()))).toHaveProperty("height");
});

test("an aborted call rejects, and concurrent calls complete", async () => {
  const model = await openTinyModel({ concurrency: 2 });
  const controller = new AbortController();
  const [aborted, ...others] = ["a", "b", "c"].map((conversation) =>
    model.complete(
      createRequest({ conversation, signal: conversation === "a" ? controller.signal : undefined }),
    ),
  );
  setTimeout(() => controller.abort(new Error("Stopped")));
  await expect(aborted).rejects.toThrow("Stopped");
  for (const reply of await Promise.all(others))
    expect(parseAnswer(reply)).toHaveProperty("height");
});

test("close() rejects pending calls", async () => {
  const model = await openTinyModel({ concurrency: 2 });
  const calls = Promise.allSettled(
    [1, 2, 3].map((seed) => model.complete(createRequest({ seed }))),
  );
  await new Promise((resolve) => setTimeout(resolve));
  await model.close();
  for (const { reason } of await calls) expect(reason).toMatchObject({ kind: "fatal" });
});

test("a file without a chat template uses an inferred format, recorded in settings", async () => {
  const path = writeTinyGguf(join(directory, "bare.gguf"), { template: "" });
  const model = await openTestModel(`local:${path}`, { threads: 1, concurrency: 1 });
  expect(model.settings.chatTemplate).not.toBe("own");
  expect(parseAnswer(await model.complete(createRequest()))).toHaveProperty("height");
});

test.each([
  ['So:\n```json\n{\n  "', "So:\n"],
  ["So {height:", "So\n"],
  ['{"', ""],
  [
    String.raw`t = \sqrt{\frac{2h}{g}} \text{"m"} x^{a:`,
    String.raw`t = \sqrt{\frac{2h}{g}} \text{"m"} x^{a:${"\n"}`,
  ],
  ["```js\nh = 1\n```", "```js\nh = 1\n```\n"],
  ["<think>Hm", "<think>Hm\n</think>\n"],
  ["Half of θ is \uFFFD", "Half of θ is\n"],
])("normalizeProse(%j)", (text, prose) => {
  expect(normalizeProse(text)).toBe(prose);
});

test("a missing file, a directory, a non-GGUF file and an excessive contextSize throw InputError", async () => {
  writeFileSync(join(directory, "text.gguf"), "Not a model at all.");
  for (const [path, options, message] of [
    [join(directory, "none.gguf"), {}, /no model file/],
    [directory, {}, /convert safetensors/],
    [join(directory, "text.gguf"), {}, /Cannot load .*GGUF/],
    [file, { contextSize: 9000 }, /at most 8192/],
  ]) {
    const error = await openModel(`local:${path}`, options).catch((error) => error);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  }
});

test("local:hf: downloads a file once, and rejects a repository without GGUF files", async () => {
  vi.spyOn(console, "error").mockImplementation(() => {});
  const bytes = readFileSync(file);
  const hubServer = await startServer(({ url }) => {
    if (url === "/v2/owner/tiny-GGUF/manifests/Q8_0") {
      return { body: { ggufFile: { rfilename: "tiny-Q8_0.gguf", size: bytes.length } } };
    }
    return url.startsWith("/owner/tiny-GGUF/resolve/main/tiny-Q8_0.gguf")
      ? { body: bytes, headers: { "content-length": bytes.length } }
      : notGgufResponse;
  });
  const notGgufResponse = { status: 400, body: { error: "Repository is not GGUF" } };
  vi.stubEnv("HF_ENDPOINT", hubServer.url);
  vi.stubEnv("HF_HOME", directory);
  vi.stubEnv("SIMLM_MODELS", join(directory, "cache"));
  const options = { threads: 1, concurrency: 1 };
  await expect(openModel("local:hf:owner/plain")).rejects.toThrow(/must contain one.*convert/);
  expect(await openTestModel("local:hf:owner/tiny-GGUF:Q8_0", options)).toMatchObject({
    name: "local:hf:owner/tiny-GGUF:Q8_0",
    settings: { sha256 },
  });
  hubServer.stop();
  expect((await openTestModel("local:hf:owner/tiny-GGUF:Q8_0", options)).settings.sha256).toBe(
    sha256,
  );
});
