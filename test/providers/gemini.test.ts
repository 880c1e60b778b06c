import { expect, test, vi } from "vitest";
import {
  buildFailure,
  clearProviderVariables,
  createRequest,
  KEY,
  openMockModel,
  openTestModel,
  startServer,
} from "../support/server.js";

clearProviderVariables();
const completeWithResponse = async (response) =>
  (await openMockModel("gemini:g", response)).model.complete(createRequest());
const createCandidate = (finishReason, ...parts) => ({
  body: { candidates: [{ finishReason, ...(parts.length > 0 && { content: { parts } }) }] },
});
const createQuotaFailure = (quotaId) =>
  buildFailure(
    429,
    "You exceeded your current quota, please check your plan and billing details.",
    {
      status: "RESOURCE_EXHAUSTED",
      details: [
        { "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId }] },
        { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "34s" },
      ],
    },
  );

test("messages use Gemini's request format, and thought tokens count as output", async () => {
  vi.stubEnv("GEMINI_API_KEY", KEY);
  const { body } = createCandidate(
    "STOP",
    { text: "Hm", thought: true },
    { text: "He" },
    { text: "llo" },
  );
  const usageMetadata = {
    promptTokenCount: 100,
    cachedContentTokenCount: 60,
    candidatesTokenCount: 20,
    thoughtsTokenCount: 300,
  };
  const thinkingConfig = { thinkingBudget: 0 };
  const { model, requests } = await openMockModel(
    "gemini:g",
    { body: { ...body, usageMetadata, modelVersion: "g-001" } },
    { extra: { generationConfig: { thinkingConfig } } },
  );
  const messages = ["system", "user", "assistant", "user"].map((role) => ({ role, content: role }));
  expect(await model.complete(createRequest({ messages }))).toEqual({
    text: "Hello",
    reasoning: "Hm",
    usage: { input: 100, cached: 60, output: 320, reasoning: 300 },
    servedBy: "g-001",
    servedModel: "g-001",
  });
  const [{ url, headers, body: requestBody }] = requests;
  expect([url, headers["x-goog-api-key"]]).toEqual(["/v1beta/models/g:generateContent", KEY]);
  expect(requestBody.systemInstruction.parts).toEqual([{ text: "system" }]);
  expect(requestBody.contents.map(({ role }) => role)).toEqual(["user", "model", "user"]);
  expect(requestBody.generationConfig).toEqual({
    temperature: 0.7,
    seed: 7,
    topP: 1,
    thinkingConfig,
  });
});

test("the SDK's variable sets the base URL, with or without a version", async () => {
  const { url, requests } = await startServer(() => createCandidate("STOP", { text: "Hello" }));
  vi.stubEnv("GOOGLE_GEMINI_BASE_URL", `${url}/v1/`);
  await (await openTestModel("gemini:g", { maxReplyTokens: 900 })).complete(createRequest());
  expect(requests[0].url).toBe("/v1/models/g:generateContent");
  expect(requests[0].body.generationConfig.maxOutputTokens).toBe(900);
});

test.each([
  [{ body: { promptFeedback: { blockReason: "SAFETY" } } }, "refused"],
  [createCandidate("RECITATION"), "refused"],
  [createCandidate("MAX_TOKENS"), "truncated"],
  [createCandidate("MALFORMED_FUNCTION_CALL"), "degenerate"],
  [createCandidate("UNEXPECTED_TOOL_CALL"), "degenerate"],
  [
    buildFailure(
      400,
      "The input token count (9) exceeds the maximum number of tokens allowed (8).",
    ),
    "overflow",
  ],
])("%j has no text", async (response, cut) => {
  expect(await completeWithResponse(response)).toEqual({ text: "", cut });
});

test.each([
  [
    createQuotaFailure("GenerateRequestsPerMinutePerProjectPerModel"),
    { kind: "rate-limit", retryAfter: 34 },
  ],
  [createQuotaFailure("GenerateRequestsPerDayPerProjectPerModel-FreeTier"), { kind: "fatal" }],
  [buildFailure(429, "Quota exceeded for metric: requests, limit: 0"), { kind: "fatal" }],
  [buildFailure(400, "API key not valid."), { kind: "fatal" }],
  [
    buildFailure(503, "Overloaded", {}, { "retry-after": "9" }),
    { kind: "transient", retryAfter: 9 },
  ],
  [{ body: {} }, { kind: "transient" }],
  [createCandidate("STOP"), { kind: "transient" }],
  [createCandidate("STOP", { text: "" }), { kind: "transient" }],
  [createCandidate("OTHER", { text: "He" }), { kind: "transient" }],
  [createCandidate("FINISH_REASON_UNSPECIFIED", { text: "He" }), { kind: "transient" }],
])("failure %# is classified, and not retried", async (response, expected) => {
  const { model, requests } = await openMockModel("gemini:g", response);
  await expect(model.complete(createRequest())).rejects.toMatchObject(expected);
  expect(requests).toHaveLength(1);
});

test("a model with no system role receives the system text in the first user message", async () => {
  const { model, requests } = await openMockModel("gemini:g", ({ body }) =>
    body.systemInstruction
      ? buildFailure(400, "Developer instruction is not enabled for models/g")
      : createCandidate("STOP", { text: "Hello" }),
  );
  const messages = [{ role: "system", content: "Be brief." }, ...createRequest().messages];
  expect(await model.complete(createRequest({ messages }))).toEqual({
    text: "Hello",
    dropped: ["system"],
  });
  expect(requests[1].body.contents[0].parts).toEqual([{ text: "Be brief.\n\nThrow the ball." }]);
});

test("a function call is returned as a tool call", async () => {
  const functionCall = { name: "simulate", args: { height: 10 } };
  expect(await completeWithResponse(createCandidate("STOP", { functionCall }))).toEqual({
    text: "",
    toolCalls: [{ name: "simulate", arguments: '{"height":10}' }],
  });
});

test("a call without a response times out", async () => {
  const { model } = await openMockModel("gemini:g", () => undefined, { timeout: 0.05 });
  await expect(model.complete(createRequest())).rejects.toThrow("no reply in 0.05 s");
});
