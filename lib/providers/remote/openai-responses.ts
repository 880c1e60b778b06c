// The request and response bodies of OpenAI's Responses API.
import type OpenAI from "openai";
import type { JsonObject } from "../../core/json.js";
import type { Reply } from "../../trial/model.js";
import { anonymizeModelId } from "../name.js";
import { createIncompleteFailure } from "./failure.js";
import type { Prompt } from "./model.js";
import { createToolCall, groupTurns, type MessageWithResults } from "./tools.js";

const API = "openai-responses";

const CUT_BY_INCOMPLETE_REASON = new Map<string | undefined, Reply["cut"]>([
  ["max_output_tokens", "truncated"],
  ["content_filter", "refused"],
]);

function formatTurn({ role, content, stateItems, calls, results }: MessageWithResults): object[] {
  const items = stateItems ?? [
    ...(content || calls.length === 0 ? [{ role, content }] : []),
    ...calls.map(({ id, name, input }) => ({
      type: "function_call",
      call_id: id,
      name,
      arguments: JSON.stringify(input),
    })),
  ];
  const outputs = results.map(({ call, content: output }) => ({
    type: "function_call_output",
    call_id: call.id,
    output,
  }));
  return [...items, ...outputs];
}

/** `fields` may have Chat Completions' names, since the model can be what selects the API. */
export function buildResponsesBody(
  { messages, tools, toolChoice }: Prompt,
  fields: JsonObject,
): Omit<OpenAI.Responses.ResponseCreateParamsNonStreaming, "model"> {
  const { max_tokens, max_completion_tokens, reasoning_effort, verbosity, ...otherFields } = fields;
  const body: JsonObject = {
    max_output_tokens: max_completion_tokens ?? max_tokens,
    // A resumed run must not depend on the server's storage, so reasoning is sent encrypted.
    store: false,
    include: tools && ["reasoning.encrypted_content"],
    ...otherFields,
  };
  if (reasoning_effort) body.reasoning = { effort: reasoning_effort, ...Object(body.reasoning) };
  if (verbosity) body.text = { verbosity, ...Object(body.text) };
  return {
    input: groupTurns(messages, API).flatMap(formatTurn) as OpenAI.Responses.ResponseInput,
    // `strict` is off, as it is by default on the other APIs.
    tools: tools?.map((tool) => ({ type: "function", ...tool, strict: false })),
    tool_choice: toolChoice,
    ...body,
  };
}

export function parseResponse(response: OpenAI.Responses.Response): Reply {
  const { status, incomplete_details, output, usage, model } = response;
  const cut = CUT_BY_INCOMPLETE_REASON.get(incomplete_details?.reason);
  if (!Array.isArray(output) || (!cut && status !== "completed")) {
    throw createIncompleteFailure(status);
  }
  const parts = output.flatMap((item) => (item.type === "message" ? item.content : []));
  const servedModel = model ? anonymizeModelId(String(model)) : undefined;
  // The API rejects a reasoning item that is sent without the item that followed it.
  const items = output.slice(0, output.findLastIndex(({ type }) => type !== "reasoning") + 1);
  return {
    text: parts.map((part) => (part.type === "refusal" ? part.refusal : part.text)).join(""),
    reasoning: output
      .flatMap((item) =>
        item.type === "reasoning" ? [...(item.summary ?? []), ...(item.content ?? [])] : [],
      )
      .map(({ text }) => text)
      .join("\n"),
    toolCalls: output.flatMap((item) =>
      item.type === "function_call" ? createToolCall(item.call_id, item.name, item.arguments) : [],
    ),
    providerState: { api: API, items: items as object[] as JsonObject[] },
    cut: parts.some(({ type }) => type === "refusal") ? "refused" : cut,
    usage: usage && {
      input: usage.input_tokens,
      output: usage.output_tokens,
      reasoning: usage.output_tokens_details?.reasoning_tokens,
      cached: usage.input_tokens_details?.cached_tokens,
    },
    servedBy: [servedModel, "Responses API"].filter(Boolean).join(", "),
    servedModel,
  };
}
