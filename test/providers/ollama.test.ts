import { expect, test, vi } from "vitest";
import {
  clearProviderVariables,
  createRequest,
  openMockModel,
  openTestModel,
  startServer,
} from "../support/server.js";

clearProviderVariables();
const SHOW_RESPONSE = {
  details: { quantization_level: "Q4_0" },
  model_info: {
    "general.architecture": "llama",
    "general.parameter_count": 7e9,
    "llama.context_length": 4096,
  },
};
const createHandler =
  (chat) =>
  ({ url }) =>
    ({
      "/api/tags": { body: { models: [{ name: "llama2:latest", digest: "abc" }] } },
      "/api/show": { body: SHOW_RESPONSE },
      "/api/chat": chat,
    })[url];
const createChatResponse = (content, fields) => ({
  body: { message: { content }, done: true, ...fields },
});

test("a request sets num_ctx and disables truncation, and the model digest is recorded", async () => {
  const chat = createChatResponse("Hello", {
    model: "llama2",
    prompt_eval_count: 30,
    eval_count: 4,
  });
  const extra = { think: false, options: { top_k: 40 } };
  const { model, requests } = await openMockModel("ollama:llama2", createHandler(chat), { extra });
  expect(await model.complete(createRequest())).toEqual({
    text: "Hello",
    usage: { input: 30, output: 4 },
    servedBy: "llama2",
    servedModel: "llama2",
  });
  expect(requests.at(-1).body).toMatchObject({
    stream: false,
    truncate: false,
    shift: false,
    think: false,
    options: {
      num_ctx: 4096,
      num_predict: 4096,
      temperature: 0.7,
      seed: 7,
      top_k: 40,
      repeat_penalty: 1,
      presence_penalty: 0,
      frequency_penalty: 0,
    },
  });
  expect(model.settings).toMatchObject({
    digest: "abc",
    quantisation: "Q4_0",
    parameters: 7e9,
    contextSize: 4096,
  });
});

test.each([
  [createChatResponse("Hel", { done_reason: "length" }), { text: "Hel", cut: "truncated" }],
  [
    { status: 400, body: { error: "the input length exceeds the context length" } },
    { text: "", cut: "overflow" },
  ],
  [
    { status: 500, body: { error: "prediction aborted, token repeat limit reached" } },
    { text: "", cut: "degenerate" },
  ],
  [
    createChatResponse(`So ${"no ".repeat(31)}`, { done: false }),
    { text: `So ${"no ".repeat(31)}`, cut: "degenerate" },
  ],
  [
    createChatResponse("", {
      message: { thinking: "Hm", tool_calls: [{ function: { name: "f", arguments: { x: 1 } } }] },
    }),
    { text: "", reasoning: "Hm", toolCalls: [{ name: "f", arguments: '{"x":1}' }] },
  ],
])("%j is an outcome", async (chat, reply) => {
  const { model } = await openMockModel("ollama:llama2", createHandler(chat));
  expect(await model.complete(createRequest())).toEqual(reply);
});

test.each([
  createChatResponse("He", { done: false }),
  createChatResponse("He", { done_reason: "" }),
  createChatResponse("", { done_reason: "load" }),
  createChatResponse("", { done_reason: "stop" }),
])("the incomplete response %j is a transient failure", async (chat) => {
  const { model } = await openMockModel("ollama:llama2", createHandler(chat));
  await expect(model.complete(createRequest())).rejects.toMatchObject({ kind: "transient" });
});

test("an unknown model, an invalid option and a stopped server have specific errors", async () => {
  const { url, stop } = await startServer(createHandler());
  vi.stubEnv("OLLAMA_HOST", url.replace("http://", ""));
  await expect(openTestModel("ollama:lama2")).rejects.toThrow(
    /Did you mean "llama2".*ollama pull lama2/,
  );
  await expect(openTestModel("ollama:llama2", { contextSize: 5000 })).rejects.toThrow(
    "at most 4096",
  );
  await expect(openTestModel("ollama:llama2", { maxReplyTokens: 5000 })).rejects.toThrow(
    "--max-reply-tokens",
  );
  await expect(openTestModel("ollama:llama2", { extra: { top_k: 4 } })).rejects.toThrow(
    "ignores top_k",
  );
  stop();
  await expect(openTestModel("ollama:llama2")).rejects.toThrow(/Is Ollama running.*ECONNREFUSED/);
});
