import { describe, expect, test, vi } from "vitest";
import {
  buildCompletion,
  buildFailure,
  clearProviderVariables,
  createRequest,
  KEY,
  openMockModel,
} from "../support/server.js";
import { createToolHandler, TOOL_PROVIDERS } from "../support/tool-servers.js";

clearProviderVariables();
const parameters = { type: "object", properties: { height: { type: "number" } } };
const tools = [{ name: "simulate", description: "Simulates a throw.", parameters }];
const createTurn = ({ turnIndex, results }) =>
  turnIndex === 0
    ? { calls: [{ input: { height: 1 } }, { input: { height: 2 } }] }
    : { text: results.join() };

/** The request that answers the calls of `reply`, after a round trip through JSON as in a run. */
function createFollowUp(reply) {
  const { text: content, toolCalls, providerState } = JSON.parse(JSON.stringify(reply));
  const messages = [
    ...createRequest().messages,
    { role: "assistant", content, toolCalls, providerState },
    { role: "tool", content: "first" },
    { role: "tool", content: "second", isError: true },
  ];
  return createRequest({ messages, tools, toolChoice: "none" });
}

describe.each(TOOL_PROVIDERS)("%s", (provider) => {
  test("returns parallel calls, and sends their results with the reasoning state", async () => {
    const spy = vi.fn(createTurn);
    const { model } = await openMockModel(`${provider}:m`, createToolHandler(provider, spy));
    const reply = await model.complete(createRequest({ tools }));
    expect(model.supportsTools).toBe(true);
    expect(reply).toMatchObject({
      text: "",
      reasoning: "Thought 0: standard gravity.",
      toolCalls: [1, 2].map((height) => ({ name: "simulate", arguments: `{"height":${height}}` })),
    });
    expect((await model.complete(createFollowUp(reply))).text).toBe("first,second");
    const [[first], [second]] = spy.mock.calls;
    expect(first.tool).toMatchObject({ name: "simulate", parameters });
    expect(first.isToolDisabled).toBeFalsy();
    if (provider !== "ollama") expect(second.isToolDisabled).toBe(true);

    const withoutState = createFollowUp({ ...reply, providerState: undefined });
    await expect(model.complete(withoutState)).rejects.toThrow("returned 400");
  });

  test("stores no state for a request without tools", async () => {
    const handler = createToolHandler(provider, () => ({ text: "Hello" }));
    const { model } = await openMockModel(`${provider}:m`, handler);
    const { text, providerState } = await model.complete(createRequest());
    expect({ text, providerState }).toEqual({ text: "Hello" });
  });

  test("redacts a key from the state", async () => {
    vi.stubEnv("SIMLM_API_KEY", KEY);
    const handler = createToolHandler(provider, createTurn);
    const { model } = await openMockModel(`${provider}:m`, (call) =>
      JSON.parse(JSON.stringify(handler(call)).replaceAll("gravity", KEY)),
    );
    const state = JSON.stringify((await model.complete(createRequest({ tools }))).providerState);
    expect(state).toContain("[key]");
    expect(state).not.toContain(KEY);
  });
});

test("a word in extra is not redacted from a signed block", async () => {
  const handler = createToolHandler("anthropic", createTurn);
  const { model } = await openMockModel("anthropic:m", handler, { extra: { speed: "standard" } });
  const reply = await model.complete(createRequest({ tools }));
  expect((await model.complete(createFollowUp(reply))).text).toBe("first,second");
});

test("malformed calls are repeated in a form that servers accept", async () => {
  const { model, requests } = await openMockModel("openai:m", buildCompletion());
  const toolCalls = [
    { name: "a.b", arguments: '{"height": ' },
    { name: "", arguments: "[1]" },
  ];
  await model.complete(createFollowUp({ text: "", toolCalls }));
  expect(requests[0].body.messages.slice(1)).toEqual([
    {
      role: "assistant",
      content: "",
      tool_calls: [
        { id: "call00000", type: "function", function: { name: "a_b", arguments: "{}" } },
        { id: "call00001", type: "function", function: { name: "_", arguments: "{}" } },
      ],
    },
    { role: "tool", tool_call_id: "call00000", content: "first" },
    { role: "tool", tool_call_id: "call00001", content: "second" },
  ]);
});

test("tools in extra do not replace a method's", async () => {
  const extra = { tool_choice: "required" };
  const { model, requests } = await openMockModel("openai:m", buildCompletion(), { extra });
  await expect(model.complete(createRequest({ tools }))).rejects.toThrow('set "tool_choice"');
  expect(requests).toEqual([]);
});

test("a server with tool calling disabled stops the run", async () => {
  const { model } = await openMockModel(
    "openai:m",
    buildFailure(500, "tools param requires --jinja flag"),
  );
  await expect(model.complete(createRequest({ tools }))).rejects.toMatchObject({ kind: "fatal" });
});

test("an Ollama model without the tools capability does not support tools", async () => {
  const body = { models: [{ name: "m" }], capabilities: ["completion"] };
  expect((await openMockModel("ollama:m", { body })).model.supportsTools).toBe(false);
});

describe("the Responses API", () => {
  const respond = createToolHandler("openai-responses", createTurn);

  test("is selected for the kind of request that Chat Completions rejects", async () => {
    const message =
      "Function tools with reasoning_effort are not supported for m in /v1/chat/completions. Please use /v1/responses instead.";
    const { model, requests } = await openMockModel(
      "openai:m",
      (call) => {
        if (call.url === "/responses") return respond(call);
        return call.body.tools
          ? buildFailure(400, message, { param: "reasoning_effort" })
          : buildCompletion();
      },
      { maxReplyTokens: 900, extra: { reasoning_effort: "low" } },
    );
    const reply = await model.complete(createRequest({ tools }));
    expect(reply.servedBy).toBe("Responses API");
    expect(reply.dropped).toEqual(["min_p", "repetition_penalty", "seed", "top_k"]);
    expect(requests.at(-1).body).toMatchObject({
      max_output_tokens: 900,
      reasoning: { effort: "low" },
    });
    requests.length = 0;
    await model.complete(createFollowUp(reply));
    await model.complete(createRequest());
    expect(requests.map(({ url }) => url)).toEqual(["/responses", "/chat/completions"]);
  });

  const completeWithResponse = async (body) =>
    (await openMockModel("openai-responses:m", { body })).model.complete(createRequest({ tools }));
  const createOutput = (part) => [{ type: "message", content: [part] }];

  test("counts reasoning in output tokens, and cached tokens in input tokens", async () => {
    const usage = {
      input_tokens: 100,
      input_tokens_details: { cached_tokens: 64 },
      output_tokens: 50,
      output_tokens_details: { reasoning_tokens: 30 },
    };
    const output = createOutput({ type: "output_text", text: "A" });
    expect(
      await completeWithResponse({ status: "completed", output, usage, model: "m-1" }),
    ).toMatchObject({
      usage: { input: 100, cached: 64, output: 50, reasoning: 30 },
      servedModel: "m-1",
    });
  });

  test.each([
    [{ status: "incomplete", incomplete_details: { reason: "max_output_tokens" } }, "truncated"],
    [{ status: "incomplete", incomplete_details: { reason: "content_filter" } }, "refused"],
    [{ status: "completed", output: createOutput({ type: "refusal", refusal: "No" }) }, "refused"],
  ])("%j is %s, and has no state", async (body, cut) => {
    const reply = await completeWithResponse({
      output: [{ type: "reasoning", summary: [] }],
      ...body,
    });
    expect([reply.cut, reply.providerState]).toEqual([cut, undefined]);
  });

  test.each([
    { status: "failed", error: { code: "server_error", message: "Failed" }, output: [] },
    { status: "cancelled", output: createOutput({ type: "output_text", text: "A" }) },
  ])("%j is a transient failure", async (body) => {
    await expect(completeWithResponse(body)).rejects.toMatchObject({ kind: "transient" });
  });
});
