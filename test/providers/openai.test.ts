import { getEventListeners } from "node:events";
import { describe, expect, test } from "vitest";
import {
  buildCompletion,
  buildFailure,
  clearProviderVariables,
  createRequest,
  openMockModel,
} from "../support/server.js";

clearProviderVariables();
const completeWithResponse = async (response, overrides) =>
  (await openMockModel("openai:m", response)).model.complete(createRequest(overrides));

test("a request has neutral sampling, extra fields and no reply limit; the reply names the served model", async () => {
  const usage = {
    prompt_tokens: 100,
    completion_tokens: 50,
    total_tokens: 150,
    prompt_tokens_details: { cached_tokens: 64 },
    completion_tokens_details: { reasoning_tokens: 30 },
  };
  const extra = { reasoning_effort: "low" };
  const response = buildCompletion("Hello", {}, { usage, model: "m-1", provider: "A" });
  const { model, requests } = await openMockModel("openai:m", response, { extra });
  expect(await model.complete(createRequest())).toEqual({
    text: "Hello",
    usage: { input: 100, output: 50, cached: 64, reasoning: 30 },
    servedBy: "m-1, A",
    servedModel: "m-1",
  });
  const sampling = { top_k: -1, top_p: 1, min_p: 0, repetition_penalty: 1 };
  const { messages } = createRequest();
  expect(requests[0].url).toBe("/chat/completions");
  expect(requests[0].body).toEqual({
    model: "m",
    messages,
    temperature: 0.7,
    seed: 7,
    ...sampling,
    ...extra,
  });
  expect(requests[0].headers.authorization).toBeUndefined();
  expect(model.settings).toEqual({ endpoint: "http://localhost", sampling, extra });
});

test.each([
  [
    "an immediate end-of-sequence token",
    buildCompletion("", {}, { usage: { prompt_tokens: 5, completion_tokens: 1 } }),
    { text: "", usage: { input: 5, output: 1 } },
  ],
  ...["reasoning_content", "reasoning", "thinking"].map((field) => [
    `reasoning in ${field}`,
    buildCompletion("", { message: { content: "A", [field]: "Hm" } }),
    { text: "A", reasoning: "Hm" },
  ]),
  [
    "reasoning in content parts",
    buildCompletion([{ type: "thinking", thinking: [{ text: "Hm" }] }, { text: "A" }]),
    { text: "A", reasoning: "Hm" },
  ],
  [
    "a tool call",
    buildCompletion("", {
      finish_reason: "tool_calls",
      message: { tool_calls: [{ id: "1", function: { name: "f", arguments: "{" } }] },
    }),
    { text: "", toolCalls: [{ id: "1", name: "f", arguments: "{" }] },
  ],
  [
    "a repetition loop",
    buildCompletion("AA", { finish_reason: "repetition" }),
    { text: "AA", cut: "degenerate" },
  ],
  ...[
    "Failed to parse input at pos 12: maximum context length",
    "Unexpected token 12606 while expecting start token 200006",
  ].map((message) => [message, buildFailure(500, message), { text: "", cut: "degenerate" }]),
  [
    "a reply limit reported as a 400",
    buildFailure(400, "max_tokens or model output limit was reached."),
    { text: "", cut: "truncated" },
  ],
  ...[
    { prompt_tokens: 0, completion_tokens: 0 },
    { prompt_tokens: 5, completion_tokens: 0 },
    { prompt_tokens: 5.5, completion_tokens: 1 },
    { prompt_tokens: 5, completion_tokens: -1 },
    { prompt_tokens: "5", completion_tokens: 1 },
    "unknown",
  ].map((usage) => [
    `usage ${JSON.stringify(usage)}`,
    buildCompletion("A", {}, { usage }),
    { text: "A" },
  ]),
  [
    "a malformed cached token count",
    buildCompletion(
      "A",
      {},
      {
        usage: {
          prompt_tokens: 5,
          completion_tokens: 1,
          prompt_tokens_details: { cached_tokens: -1 },
        },
      },
    ),
    { text: "A", usage: { input: 5, output: 1 } },
  ],
  ["content in parts", buildCompletion([{ type: "thinking" }, { text: "Hi" }]), { text: "Hi" }],
  [
    "a reply limit",
    buildCompletion(null, { finish_reason: "length" }),
    { text: "", cut: "truncated" },
  ],
  [
    "a content filter",
    buildCompletion("A", { finish_reason: "content_filter" }),
    { text: "A", cut: "refused" },
  ],
  [
    "a refusal",
    buildCompletion("", { message: { content: null, refusal: "No" } }),
    { text: "No", cut: "refused" },
  ],
  [
    "a filtered prompt",
    buildFailure(400, "Filtered", { code: "content_filter" }),
    { text: "", cut: "refused" },
  ],
  [
    "OpenAI's overflow",
    buildFailure(400, "Long", { code: "context_length_exceeded" }),
    { text: "", cut: "overflow" },
  ],
  [
    "llama-server's overflow",
    buildFailure(500, "Long", { type: "exceed_context_size_error" }),
    { text: "", cut: "overflow" },
  ],
  [
    "vLLM's overflow",
    { status: 400, body: { message: "This model's maximum context length is 4096 tokens." } },
    { text: "", cut: "overflow" },
  ],
  [
    "reasoning only in the total",
    buildCompletion(
      "A",
      {},
      { usage: { prompt_tokens: 5, completion_tokens: 1, total_tokens: 26 } },
    ),
    { text: "A", usage: { input: 5, output: 21 } },
  ],
  ["empty usage", buildCompletion("A", {}, { usage: null }), { text: "A" }],
])("%s is an outcome", async (_, response, reply) => {
  expect(await completeWithResponse(response)).toEqual(reply);
});

test.each([
  ["an invalid key", buildFailure(401, "Wrong"), "fatal", /401: Wrong \(set SIMLM_API_KEY\)/],
  ["an unknown model", buildFailure(404, "No such model"), "fatal", /No such model/],
  ["no credit", buildFailure(402, "Pay"), "fatal", /Pay/],
  [
    "an exhausted quota",
    buildFailure(429, "Empty", { code: "insufficient_quota" }),
    "fatal",
    /Empty/,
  ],
  ["a daily limit", buildFailure(429, "Limit on requests per day (RPD)"), "fatal", /per day/],
  [
    "a prompt over the limit per minute",
    buildFailure(429, "Request too large for m"),
    "fatal",
    /large/,
  ],
  ["a rate limit", buildFailure(429, "Slow down"), "rate-limit", /Slow down/],
  [
    "a temperature out of range",
    buildFailure(400, "temperature must be at most 0.5"),
    "fatal",
    /0.5/,
  ],
  [
    "a reply limit beyond the context",
    buildFailure(400, "'max_tokens' is too large. The maximum context length is 9"),
    "fatal",
    /large/,
  ],
  ["a redirect", { status: 307, headers: { location: "/elsewhere" }, body: "" }, "fatal", /307/],
  [
    "an HTML page",
    { headers: { "content-type": "text/html" }, body: "<p>" },
    "fatal",
    /returns HTML/,
  ],
  [
    "a gateway's timeout",
    { status: 504, body: "<p>\nTimed out" },
    "transient",
    /504: <p> Timed out/,
  ],
  ["a 408", buildFailure(408, "Late"), "transient", /Late/],
  ["a rate limit inside a 200", buildFailure(200, "Busy", { code: 429 }), "rate-limit", /Busy/],
  ["no credit inside a 200", buildFailure(200, "Pay", { code: 402 }), "fatal", /Pay/],
  [
    "a failure inside a choice",
    buildCompletion("Ha", { error: { message: "Died" } }),
    "transient",
    /Died/,
  ],
  ["no choices", { body: { choices: [] } }, "transient", /no complete reply/],
  ["null content without usage", buildCompletion(null), "transient", /is empty/],
  [
    "no content and no finish reason",
    buildCompletion(
      null,
      { finish_reason: null },
      { usage: { prompt_tokens: 5, completion_tokens: 9 } },
    ),
    "transient",
    /no complete reply/,
  ],
  ...["error", "abort", "aborted", "insufficient_system_resource", "network_error"].map(
    (reason) => [
      `finish reason ${reason}`,
      buildCompletion("Ha", { finish_reason: reason }),
      "transient",
      new RegExp(reason),
    ],
  ),
  [
    "a full shared cache",
    buildFailure(500, "Context size has been exceeded."),
    "rate-limit",
    /--concurrency/,
  ],
  ["a truncated body", { body: '{"choi' }, "transient", /not JSON/],
  ["a dropped connection", (_, response) => void response.destroy(), "transient", /failed: \w/],
])("%s fails once", async (_, response, kind, message) => {
  const { model, requests } = await openMockModel("openai:m", response);
  const error = await model.complete(createRequest()).catch((error) => error);
  expect(error).toMatchObject({ name: "CallError", kind, message: expect.stringMatching(message) });
  expect(requests).toHaveLength(1);
});

test.each([
  [{ "retry-after": "120" }, "", 120],
  [{ "retry-after": "0" }, "", 0],
  [{ "retry-after": "2", "retry-after-ms": "1500" }, "", 1.5],
  [
    { "retry-after": "Wed, 21 Oct 2015 07:29:30 GMT", date: "Wed, 21 Oct 2015 07:28:00 GMT" },
    "",
    90,
  ],
  [{}, "Please try again in 1m2.5s.", 62.5],
  [{}, "Please try again in 250ms.", 0.25],
  [{ "retry-after": "soon" }, "", undefined],
])("the retry delay in %j %s", async (headers, message, retryAfter) => {
  await expect(completeWithResponse(buildFailure(429, message, {}, headers))).rejects.toMatchObject(
    {
      retryAfter,
    },
  );
});

describe("a model that rejects settings", () => {
  const rejectSettings = ({ body }) => {
    const unknown = ["top_k", "min_p", "repetition_penalty"].find((name) => name in body);
    if (unknown) return buildFailure(400, `Unknown parameter: '${unknown}'.`, { param: unknown });
    if (body.max_tokens)
      return buildFailure(400, "Unsupported parameter: 'max_tokens'.", { param: "max_tokens" });
    if ("temperature" in body)
      return buildFailure(400, "Unsupported value: 'temperature' does not support 0.7.");
    if (body.messages[0].role === "system")
      return buildFailure(400, "Unsupported value: 'messages[0].role' does not support 'system'.");
    return buildCompletion();
  };

  test("is called without them afterwards, and each reply lists them in dropped", async () => {
    const { model, requests } = await openMockModel("openai:m", rejectSettings, {
      maxReplyTokens: 9000,
    });
    const messages = [{ role: "system", content: "Be brief." }, ...createRequest().messages];
    const replies = await Promise.all(
      [1, 2, 3].map(() => model.complete(createRequest({ messages }))),
    );
    requests.length = 0;
    replies.push(await model.complete(createRequest({ messages })));
    const dropped = ["min_p", "repetition_penalty", "system", "temperature", "top_k"];
    expect(replies).toEqual(Array(4).fill({ text: "Hello", dropped }));
    expect(requests.map(({ body }) => body)).toEqual([
      {
        model: "m",
        messages: [{ role: "user", content: "Be brief.\n\nThrow the ball." }],
        max_completion_tokens: 9000,
        top_p: 1,
        seed: 7,
      },
    ]);
  });

  test.each([
    [{ temperature: 0.7 }, "Unsupported value: 'temperature'."],
    [{ extra: { temperature: 0.2 } }, "Unsupported value: 'temperature'."],
    [{ extra: { reasoning_effort: "low" } }, "Unsupported parameter: 'reasoning_effort'."],
    [{ maxReplyTokens: 5 }, "Unsupported: max_tokens, max_completion_tokens."],
  ])("is never called without a setting that the user chose: %j", async (options, message) => {
    const isSet = (body) => Object.keys(body).some((name) => message.includes(name));
    const respond = ({ body }) => (isSet(body) ? buildFailure(400, message) : buildCompletion());
    const { model } = await openMockModel("openai:m", respond, options);
    await expect(model.complete(createRequest())).rejects.toMatchObject({ kind: "fatal" });
  });
});

test("a prompt that the server silently truncated is an overflow", async () => {
  const createResponse = (tokens) =>
    buildCompletion("A", {}, { usage: { prompt_tokens: tokens, completion_tokens: 1 } });
  const content = "The ball bounced at 12 m. ".repeat(700);
  const messages = [{ role: "user", content }];
  expect(await completeWithResponse(createResponse(4096), { messages })).toMatchObject({
    text: "",
    cut: "overflow",
  });
  expect((await completeWithResponse(createResponse(4900), { messages })).cut).toBeUndefined();
  const history = [{ role: "assistant", content: `<think>${content}</think>Yes` }];
  expect(
    (await completeWithResponse(createResponse(2050), { messages: history })).cut,
  ).toBeUndefined();
});

describe("a reply limit that does not fit the context", () => {
  const WORDINGS = [
    (prompt, limit) =>
      `you requested ${prompt + limit} tokens (${prompt} in the messages, ${limit} in the completion).`,
    (prompt, limit) =>
      `you requested ${limit} output tokens and your prompt contains at least ${prompt} input tokens.`,
    (prompt, limit) =>
      `you requested about ${prompt + limit} tokens (${prompt} of text input, ${limit} in the output).`,
  ];
  describe.each(WORDINGS)("in wording %#", (formatMessage) => {
    async function completePrompt(promptTokens, maxReplyTokens) {
      const respond = ({ body: { max_tokens: limit = 0 } }) =>
        promptTokens + limit > 4096
          ? buildFailure(
              400,
              `This model's maximum context length is 4096 tokens. However, ${formatMessage(promptTokens, limit)}`,
            )
          : buildCompletion();
      const { model } = await openMockModel("openai:m", respond, { maxReplyTokens });
      return model.complete(createRequest());
    }

    test.each([4000, 4096])("is fatal at %i tokens, and names the option", async (limit) => {
      await expect(completePrompt(200, limit)).rejects.toMatchObject({
        kind: "fatal",
        message: expect.stringContaining("--max-reply-tokens"),
      });
    });

    test("is omitted for a long prompt that fits", async () => {
      expect(await completePrompt(4000, 256)).toEqual({ text: "Hello" });
    });

    test("is an overflow if the prompt alone exceeds the context", async () => {
      expect(await completePrompt(5000, 256)).toEqual({ text: "", cut: "overflow" });
    });
  });
});

test("the timeout covers a body that never ends", async () => {
  const { model } = await openMockModel("openai:m", (_, response) => void response.write(" "), {
    timeout: 0.05,
  });
  await expect(model.complete(createRequest())).rejects.toMatchObject({
    kind: "transient",
    message: expect.stringContaining("no reply in 0.05 s"),
  });
});

test("an abort rejects with its reason, and completed calls remove their listeners", async () => {
  const controller = new AbortController();
  const { model } = await openMockModel("openai:m", ({ body }) =>
    body.seed === 1 ? buildCompletion() : controller.abort(new Error("Stopped")),
  );
  await model.complete(createRequest({ seed: 1, signal: controller.signal }));
  expect(getEventListeners(controller.signal, "abort")).toEqual([]);
  await expect(model.complete(createRequest({ signal: controller.signal }))).rejects.toThrow(
    /^Stopped$/,
  );
});
