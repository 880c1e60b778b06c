import { expect, test, vi } from "vitest";
import { findSamplingOverrides } from "../../lib/providers/extra.js";
import { resolveModel } from "../../lib/runner/resolve-model.js";
import { CallError } from "../../lib/trial/model.js";
import { createRequest } from "../support/server.js";

const complete = async () => ({ text: "Hello", usage: { input: Number.NaN, output: 1 } });
const openPlugin = (adapter, options) =>
  resolveModel({ model: "mine:m", plugins: [{ models: { mine: adapter } }], ...options }).open();

test.each([
  [{ baseUrl: "http://localhost" }, "--base-url"],
  [{ extra: { top_k: 1 } }, "--extra"],
  [{ maxReplyTokens: 9 }, "--max-reply-tokens"],
  [{ contextSize: 512 }, "--context-size"],
  [{ timeout: 9 }, "--timeout"],
  [{ threads: 1 }, "--threads"],
])(
  "%j is rejected for a Model object and for an adapter that ignores it",
  async (options, flag) => {
    const close = vi.fn();
    await expect(openPlugin(() => ({ complete, close }), options)).rejects.toThrow(flag);
    expect(close).toHaveBeenCalledOnce();
    expect(() => resolveModel({ model: { name: "m", complete }, ...options })).toThrow(flag);
  },
);

test("options that an adapter reads are recorded, without secrets", async () => {
  const createAdapter = (_, { extra, maxReplyTokens }) => ({
    complete: () => Promise.reject(new CallError(`${extra.note} ${maxReplyTokens}`, "transient")),
  });
  const extra = { top_k: 1, note: "private-1234" };
  const model = await openPlugin(createAdapter, { extra, maxReplyTokens: 9 });
  expect(model.settings).toEqual({
    maxReplyTokens: 9,
    extra: { top_k: 1, note: expect.stringMatching(/^\[sha256:/) },
  });
  expect(model.overrides).toEqual({ top_k: 1 });
  await expect(model.complete(createRequest())).rejects.toMatchObject({
    message: "[key] 9",
    kind: "transient",
  });
});

test("malformed usage is dropped from the reply of a Model object", async () => {
  const model = await resolveModel({ model: { name: "m", complete } }).open();
  expect(await model.complete(createRequest())).toEqual({ text: "Hello" });
});

test("a plugin cannot replace a built-in provider or another plugin's", () => {
  const createPlugin = (provider) => ({ models: { [provider]: () => ({ complete }) } });
  for (const providers of [["openai"], ["mine", "mine"]]) {
    const options = { model: "openai:m", plugins: providers.map(createPlugin) };
    expect(() => resolveModel(options)).toThrow(`"${providers[0]}" already exists`);
  }
});

test.each(["openai", "mine"])(
  "%s: paths with the same base name are distinct models",
  (provider) => {
    const plugins = [{ models: { mine: () => ({ complete }) } }];
    const names = ["/alice/step-100/merged", "/alice/step-200/merged", "/bob/step-100/merged/"].map(
      (path) => resolveModel({ model: `${provider}:${path}`, plugins }).name,
    );
    expect(new Set(names).size).toBe(3);
    for (const name of names) expect(name).toMatch(/^\w+:step-[12]00\/merged@\w{12}$/);
  },
);

test.each([
  [
    { temperature: 1.5, top_p: 0.9, user: "me" },
    { temperature: 1.5, top_p: 0.9 },
  ],
  [{ generationConfig: { topK: 4, presencePenalty: 1 } }, { top_k: 4, presence_penalty: 1 }],
  [{ generation_config: { top_p: 0.5 } }, { top_p: 0.5 }],
  [{ options: { seed: 1, repeat_penalty: 1.1 } }, { seed: 1, repetition_penalty: 1.1 }],
  [{ reasoning_effort: "low" }, undefined],
])("the sampling overrides of %j are %j", (extra, expected) => {
  expect(findSamplingOverrides(extra)).toEqual(expected);
});
