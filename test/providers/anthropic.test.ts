import { expect, test, vi } from "vitest";
import { ANTHROPIC } from "../../lib/providers/remote/anthropic.js";
import { resolveEndpoint } from "../../lib/providers/remote/endpoint.js";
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
const buildMessage = (stop_reason = "end_turn", fields = {}) => ({
  body: { content: [{ type: "text", text: "Hello" }], stop_reason, ...fields },
});
const completeWithResponse = async (response, options) =>
  (await openMockModel("anthropic:m", response, options)).model.complete(createRequest());

test("a request uses the Messages format, and input tokens include the cache's", async () => {
  vi.stubEnv("ANTHROPIC_API_KEY", KEY);
  const usage = {
    input_tokens: 10,
    cache_read_input_tokens: 60,
    cache_creation_input_tokens: 30,
    output_tokens: 50,
    output_tokens_details: { thinking_tokens: 40 },
  };
  const extra = { thinking: { type: "adaptive" }, cache_control: { type: "ephemeral" } };
  const response = buildMessage("end_turn", { usage, model: "m-1" });
  const { model, requests } = await openMockModel("anthropic:m", response, { extra });
  const messages = ["system", "user", "assistant", "user"].map((role) => ({ role, content: role }));
  expect(await model.complete(createRequest({ messages }))).toEqual({
    text: "Hello",
    usage: { input: 100, cached: 60, output: 50, reasoning: 40 },
    servedBy: "m-1",
    servedModel: "m-1",
    dropped: ["seed"],
  });
  const [{ url, headers, body }] = requests;
  expect([url, headers.authorization]).toEqual(["/v1/messages", `Bearer ${KEY}`]);
  expect(body).toEqual({
    model: "m",
    max_tokens: 32_000,
    system: "system",
    messages: messages.slice(1),
    temperature: 0.7,
    ...extra,
  });
  expect(model.settings).toEqual({ endpoint: "http://localhost", defaultMaxTokens: 32_000, extra });
});

test("the base URL may contain the version, and no other credential of the SDK is sent", async () => {
  const { url, requests } = await startServer(() => buildMessage());
  vi.stubEnv("ANTHROPIC_BASE_URL", `${url}/v1`);
  vi.stubEnv("ANTHROPIC_AUTH_TOKEN", KEY);
  await (await openTestModel("anthropic:m", { maxReplyTokens: 900 })).complete(createRequest());
  expect(requests[0]).toMatchObject({ url: "/v1/messages", body: { max_tokens: 900 } });
  expect(requests[0].headers).not.toHaveProperty("authorization");
  expect(JSON.stringify(requests)).not.toContain(KEY);
});

// resolveEndpoint only parses a URL: none of these hosts is contacted.
test("ANTHROPIC_API_KEY is required for Anthropic's host, and withheld from others", () => {
  expect(() => resolveEndpoint(ANTHROPIC)).toThrow("Set ANTHROPIC_API_KEY");
  vi.stubEnv("ANTHROPIC_API_KEY", KEY);
  expect(resolveEndpoint(ANTHROPIC).key).toBe(KEY);
  expect(resolveEndpoint(ANTHROPIC, "https://host.example/anthropic").key).toBeUndefined();
});

test.each([
  [buildMessage("max_tokens"), "truncated"],
  [buildMessage("model_context_window_exceeded"), "truncated"],
  [buildMessage("refusal", { content: [] }), "refused"],
  [buildMessage("schema_enforcement_failed"), "degenerate"],
  [buildFailure(400, "prompt is too long: 200001 tokens > 200000 maximum"), "overflow"],
  [buildFailure(400, "Output blocked by content filtering policy"), "refused"],
])("%j is an outcome", async (response, cut) => {
  expect((await completeWithResponse(response)).cut).toBe(cut);
});

test.each([
  [buildFailure(401, "invalid x-api-key"), { kind: "fatal" }],
  [buildFailure(400, "Your credit balance is too low"), { kind: "fatal" }],
  [buildFailure(429, "Limited", {}, { "retry-after": "9" }), { kind: "rate-limit", retryAfter: 9 }],
  [buildFailure(529, "Overloaded", { type: "overloaded_error" }), { kind: "transient" }],
  [buildMessage("pause_turn"), { kind: "transient" }],
  [buildMessage("end_turn", { content: [] }), { kind: "transient" }],
  [{ body: {} }, { kind: "transient" }],
])("failure %# is classified, and not retried", async (response, expected) => {
  const { model, requests } = await openMockModel("anthropic:m", response);
  await expect(model.complete(createRequest())).rejects.toMatchObject(expected);
  expect(requests).toHaveLength(1);
});

test.each([
  "`temperature` may only be set to 1 when thinking is enabled.",
  "`temperature` is deprecated for this model.",
  "temperature: Extra inputs are not permitted",
])("after %j, only a default temperature is dropped", async (message) => {
  const respond = ({ body }) =>
    "temperature" in body ? buildFailure(400, message) : buildMessage();
  expect((await completeWithResponse(respond)).dropped).toEqual(["seed", "temperature"]);
  await expect(completeWithResponse(respond, { temperature: 0.7 })).rejects.toThrow(
    "--temperature",
  );
});

test("a call without a response times out", async () => {
  await expect(completeWithResponse(() => undefined, { timeout: 0.05 })).rejects.toThrow(
    "no reply in 0.05 s",
  );
});
