// Converts tool calls and results between SimLM's messages and the forms that the APIs share.
import { isRecord, type JsonObject } from "../../core/json.js";
import type { Message, ToolCall, ToolDefinition } from "../../trial/model.js";

/** Providers return a tool call's arguments either as JSON text or as an object. */
export const createToolCall = (id: unknown, name: unknown, args: unknown): ToolCall => ({
  id: typeof id === "string" ? id : undefined,
  name: String(name ?? ""),
  arguments: typeof args === "string" ? args : JSON.stringify(args ?? {}),
});

/** The format of Chat Completions and of Ollama. */
export const formatFunctionTool = (tool: ToolDefinition) =>
  ({ type: "function", function: tool }) as const;

/** A tool call in a form that every API accepts in a request. */
export interface NormalizedCall {
  id: string;
  /** Whether the server assigned `id`. */
  hasServerId: boolean;
  name: string;
  input: JsonObject;
}

/** A message, with the results of its tool calls. */
export interface MessageWithResults {
  role: "system" | "user" | "assistant";
  content: string;
  /** The `providerState` items, if they belong to the API that is being called. */
  stateItems?: JsonObject[];
  calls: NormalizedCall[];
  results: { call: NormalizedCall; content: string; isError?: true }[];
}

/** Servers reject a request that repeats malformed arguments, so those become `{}`. */
function parseArguments(text: string): JsonObject {
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? (value as JsonObject) : {};
  } catch {
    return {};
  }
}

/** Attaches each `tool` message to the call that it answers. */
export function groupTurns(messages: Message[], api: string): MessageWithResults[] {
  const turns: MessageWithResults[] = [];
  let callCount = 0;
  for (const { role, content, toolCalls = [], providerState, isError } of messages) {
    if (role === "tool") {
      const { calls, results } = turns[turns.length - 1];
      results.push({ call: calls[results.length], content, isError });
      continue;
    }
    const calls = toolCalls.map((call) => ({
      // Mistral's chat templates require nine alphanumeric characters.
      id: call.id || `call${String(callCount++).padStart(5, "0")}`,
      hasServerId: Boolean(call.id),
      name: call.name.replace(/[^\w-]/g, "_").slice(0, 64) || "_",
      input: parseArguments(call.arguments),
    }));
    const stateItems = providerState?.api === api ? providerState.items : undefined;
    turns.push({ role, content, stateItems, calls, results: [] });
  }
  return turns;
}

/** The system text, for an API that takes it outside the conversation. */
export const joinSystemMessages = (messages: Message[]): string | undefined =>
  messages
    .filter(({ role }) => role === "system")
    .map(({ content }) => content)
    .join("\n\n") || undefined;
