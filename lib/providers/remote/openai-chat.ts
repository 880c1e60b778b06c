// The request and response bodies of OpenAI's Chat Completions API.
import type OpenAI from "openai";
import type { Json } from "../../core/json.js";
import type { ProviderState, Reply, Usage } from "../../trial/model.js";
import { anonymizeModelId } from "../name.js";
import { createBodyFailure, createIncompleteFailure } from "./failure.js";
import type { Prompt } from "./model.js";
import {
  createToolCall,
  formatFunctionTool,
  groupTurns,
  type MessageWithResults,
} from "./tools.js";

const API = "openai-chat";

type Content = string | null | { type?: string; text?: string; thinking?: Content }[];

interface FunctionCall {
  name?: string;
  arguments?: unknown;
}

interface CompletionMessage {
  content?: Content;
  refusal?: string | null;
  reasoning_content?: Content;
  reasoning?: Content;
  thinking?: Content;
  reasoning_details?: Json;
  tool_calls?: { id?: string; function?: FunctionCall; extra_content?: Json }[] | null;
  function_call?: FunctionCall | null;
}

/** A chat completion, with the extensions and omissions of compatible servers. */
interface Completion {
  model?: string;
  provider?: string;
  system_fingerprint?: string;
  usage?: Partial<OpenAI.CompletionUsage> | null;
  choices?: {
    finish_reason?: string | null;
    /** OpenRouter's upstream finish reason. */
    native_finish_reason?: string | null;
    error?: unknown;
    message?: CompletionMessage;
  }[];
}

const CUT_BY_FINISH_REASON = new Map<string, Reply["cut"]>([
  ["length", "truncated"],
  ["max_tokens", "truncated"],
  ["model_length", "truncated"],
  ["model_context_window_exceeded", "truncated"],
  ["content_filter", "refused"],
  ["refusal", "refused"],
  ["sensitive", "refused"],
  ["repetition", "degenerate"],
  ["malformed_function_call", "degenerate"],
]);
/** Such as vLLM's `abort` and `error`, and DeepSeek's `insufficient_system_resource`. */
const SERVER_FAULT = /error|abort|cancel|fail|timeout|insufficient|overload|unavailable/;

function formatTurns(turns: MessageWithResults[]): object[] {
  const messages: object[] = [];
  for (const { role, content, stateItems = [], calls, results } of turns) {
    const toolCalls = calls.map(({ id, name, input }, index) => ({
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
      ...stateItems[index + 1],
    }));
    const tool_calls = calls.length > 0 ? toolCalls : undefined;
    messages.push(
      stateItems[0]
        ? { role, content, ...stateItems[0], tool_calls }
        : { role, content, tool_calls },
    );
    for (const { call, content } of results)
      messages.push({ role: "tool", tool_call_id: call.id, content });
  }
  return messages;
}

export const buildChatBody = ({
  messages,
  tools,
  toolChoice,
}: Prompt): Omit<OpenAI.ChatCompletionCreateParamsNonStreaming, "model"> => ({
  messages: formatTurns(groupTurns(messages, API)) as OpenAI.ChatCompletionMessageParam[],
  tools: tools?.map(formatFunctionTool),
  tool_choice: toolChoice,
});

/**
 * The fields to send back: first the message's (DeepSeek's `reasoning_content`, vLLM's `reasoning`,
 * OpenRouter's `reasoning_details`), then each call's (Gemini's signature in `extra_content`).
 */
function extractState(message: CompletionMessage = {}): ProviderState | undefined {
  const { reasoning_content, reasoning, reasoning_details, tool_calls } = message;
  const items = [
    { reasoning_content, reasoning, reasoning_details },
    ...(tool_calls ?? []).map(({ extra_content }) => ({ extra_content })),
  ].map((fields) => Object.entries(fields).filter(([, value]) => value != null));
  if (items.every((entries) => entries.length === 0)) return undefined;
  return { api: API, items: items.map((entries) => Object.fromEntries(entries)) };
}

export function parseCompletion(completion: Completion): Reply {
  const { choices, usage, model, provider, system_fingerprint } = completion;
  const { message, error, finish_reason, native_finish_reason } = choices?.[0] ?? {};
  const finishReason = String(finish_reason ?? "").toLowerCase();
  const cut =
    CUT_BY_FINISH_REASON.get(finishReason) ??
    CUT_BY_FINISH_REASON.get(String(native_finish_reason).toLowerCase());
  if (error && cut !== "degenerate") throw createBodyFailure(error);

  const { content, refusal, tool_calls, function_call } = message ?? {};
  const text = extractText(content) || extractText(refusal);
  const toolCalls = (tool_calls ?? (function_call ? [{ function: function_call }] : [])).map(
    (call) => createToolCall(call.id, call.function?.name, call.function?.arguments),
  );
  const isComplete = message && (finishReason || text || toolCalls.length > 0);
  if (!cut && (!isComplete || SERVER_FAULT.test(finishReason))) {
    throw createIncompleteFailure(finishReason);
  }
  const servedModel = model ? anonymizeModelId(String(model)) : undefined;
  return {
    text,
    reasoning: extractReasoning(message),
    toolCalls,
    providerState: extractState(message),
    cut: refusal ? "refused" : cut,
    usage: parseUsage(usage ?? {}),
    servedBy: [servedModel, provider, system_fingerprint].filter(Boolean).join(", "),
    servedModel,
  };
}

function extractText(content?: Content): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content.map(({ type, text }) => (type === "reasoning" ? "" : (text ?? ""))).join("");
}

function extractReasoning(message: CompletionMessage = {}): string {
  const { content, reasoning_content, reasoning, thinking } = message;
  // Mistral returns reasoning as content parts.
  const parts = (Array.isArray(content) ? content : []).map((part) =>
    extractText(part.type === "reasoning" ? part.text : part.thinking),
  );
  // vLLM returns the same text under two names, so only the first is used.
  return [reasoning_content, reasoning, thinking].map(extractText).find(Boolean) ?? parts.join("");
}

function parseUsage(usage: Partial<OpenAI.CompletionUsage>): Usage | undefined {
  const { prompt_tokens: input, completion_tokens: output, total_tokens: total } = usage;
  if (typeof input !== "number" || typeof output !== "number") return undefined;
  return {
    input,
    // Some servers count hidden reasoning in `total_tokens` only.
    output: typeof total === "number" ? Math.max(output, total - input) : output,
    reasoning: usage.completion_tokens_details?.reasoning_tokens,
    cached: usage.prompt_tokens_details?.cached_tokens,
  };
}
