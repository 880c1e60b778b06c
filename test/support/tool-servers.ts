// Mock APIs that reject what the real ones reject in a conversation with tool calls.
import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { buildFailure } from "./server.js";

/** Stateless, so a signature stays valid for another server process. */
const computeSignature = (text) => createHash("sha256").update(text).digest("base64");
const formatThought = (turnIndex) => `Thought ${turnIndex}: standard gravity.`;
const formatCallId = (turnIndex, callIndex) => `id_${turnIndex}_${callIndex}`;
const listIds = (items, key) => items.map((item) => item[key]);

function requireValid(condition, message) {
  if (!condition) throw new Error(message);
}

function requireKnownFields(body, names) {
  const unknownName = Object.keys(body).find((name) => !names.split(" ").includes(name));
  requireValid(!unknownName, `Unknown parameter: '${unknownName}'.`);
}

/** For Chat Completions and Ollama: the `tool` messages that directly follow `index`. */
function listToolMessages(messages, index) {
  const end = messages.findIndex(({ role }, position) => position > index && role !== "tool");
  return messages.slice(index + 1, end < 0 ? undefined : end);
}

/**
 * `parseRequest` validates a body, and returns the tool, the count of the model's turns and the
 * tool results. `formatResponse` builds the body of a turn `{ text, calls: [{ name, input }] }`.
 */
const APIS = {
  openai: {
    path: "/chat/completions",
    parseRequest({ messages, tools, tool_choice }) {
      const turns = messages.filter(({ role }) => role === "assistant");
      for (const [turnIndex, message] of turns.entries()) {
        const calls = message.tool_calls ?? [];
        const results = listToolMessages(messages, messages.indexOf(message));
        requireValid(message.tool_calls?.length !== 0, "tool_calls: empty array");
        requireValid(
          isDeepStrictEqual(listIds(calls, "id"), listIds(results, "tool_call_id")),
          "tool_calls must be followed by tool messages responding to each tool_call_id",
        );
        if (calls.length === 0) continue;
        for (const call of calls) JSON.parse(call.function.arguments);
        requireValid(
          message.reasoning_content === formatThought(turnIndex) &&
            calls[0].extra_content?.signature === computeSignature(message.reasoning_content),
          "reasoning_content and extra_content must be passed back",
        );
      }
      return {
        tool: tools?.[0].function,
        isToolDisabled: tool_choice === "none",
        turnIndex: turns.length,
        results: listIds(
          messages.filter(({ role }) => role === "tool"),
          "content",
        ),
      };
    },
    formatResponse({ text, calls }, thought) {
      const tool_calls = calls.map(({ id, name, input }, index) => ({
        id,
        type: "function",
        function: { name, arguments: typeof input === "string" ? input : JSON.stringify(input) },
        extra_content: index === 0 ? { signature: computeSignature(thought) } : undefined,
      }));
      const message = { content: text || null, reasoning_content: thought, tool_calls };
      return { choices: [{ message, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }] };
    },
  },

  "openai-responses": {
    path: "/responses",
    parseRequest(body) {
      requireKnownFields(
        body,
        "model input tools tool_choice store include temperature top_p reasoning max_output_tokens",
      );
      const { input, tools, tool_choice, store, include } = body;
      requireValid(store === false, "The mock stores nothing");
      requireValid(!tools || include.includes("reasoning.encrypted_content"), "include is missing");
      const filterType = (type) => input.filter((item) => item.type === type);
      for (const item of filterType("reasoning")) {
        requireValid(
          item.encrypted_content === computeSignature(item.summary[0].text),
          "The encrypted content could not be verified",
        );
      }
      for (const [index, { type, id }] of input.entries()) {
        requireValid(
          type !== "function_call" || (id && /^(rs|msg|fc)_/.test(input[index - 1].id)),
          "function_call was provided without its required reasoning item",
        );
      }
      const outputs = filterType("function_call_output");
      requireValid(
        isDeepStrictEqual(
          listIds(filterType("function_call"), "call_id"),
          listIds(outputs, "call_id"),
        ),
        "No tool output found for function call",
      );
      return {
        tool: tools?.[0],
        isToolDisabled: tool_choice === "none",
        turnIndex: input.filter(({ type, role }) =>
          type ? type === "reasoning" : role === "assistant",
        ).length,
        results: listIds(outputs, "output"),
      };
    },
    formatResponse: ({ text, calls }, thought) => ({
      object: "response",
      status: "completed",
      output: [
        {
          type: "reasoning",
          id: "rs_1",
          summary: [{ type: "summary_text", text: thought }],
          encrypted_content: computeSignature(thought),
        },
        ...(text
          ? [
              {
                type: "message",
                id: "msg_1",
                role: "assistant",
                content: [{ type: "output_text", text }],
              },
            ]
          : []),
        ...calls.map(({ id, name, input }) => ({
          type: "function_call",
          id: `fc_${id}`,
          call_id: id,
          name,
          arguments: JSON.stringify(input),
        })),
      ],
    }),
  },

  anthropic: {
    path: "/v1/messages",
    parseRequest(body) {
      requireKnownFields(
        body,
        "model max_tokens system messages tools tool_choice temperature thinking speed",
      );
      const { messages, tools, tool_choice, max_tokens } = body;
      requireValid(max_tokens > 0, "max_tokens: Field required");
      const filterBlocks = (message, type) =>
        Array.isArray(message?.content)
          ? message.content.filter((block) => block.type === type)
          : [];
      for (const [index, message] of messages.entries()) {
        requireValid(message.role === (index % 2 ? "assistant" : "user"), "roles must alternate");
        requireValid(
          message.content.length > 0 &&
            filterBlocks(message, "text").every(({ text }) => text.trim()),
          "text content blocks must contain non-whitespace text",
        );
        const calls = filterBlocks(message, "tool_use");
        const results = filterBlocks(messages[index + 1], "tool_result");
        requireValid(
          isDeepStrictEqual(listIds(calls, "id"), listIds(results, "tool_use_id")),
          "tool_use ids were found without tool_result blocks immediately after",
        );
        if (calls.length === 0) continue;
        const [{ thinking = "", signature }, { data }] = message.content;
        requireValid(
          signature === computeSignature(thinking) && data === computeSignature(signature),
          "thinking or redacted_thinking blocks cannot be modified",
        );
      }
      return {
        tool: tools && { name: tools[0].name, parameters: tools[0].input_schema },
        isToolDisabled: tool_choice?.type === "none",
        turnIndex: (messages.length - 1) / 2,
        results: listIds(
          messages.flatMap((message) => filterBlocks(message, "tool_result")),
          "content",
        ),
      };
    },
    formatResponse: ({ text, calls }, thinking) => ({
      content: [
        { type: "thinking", thinking, signature: computeSignature(thinking) },
        { type: "redacted_thinking", data: computeSignature(computeSignature(thinking)) },
        { type: "text", text },
        ...calls.map((call) => ({ type: "tool_use", ...call })),
      ],
      stop_reason: calls.length > 0 ? "tool_use" : "end_turn",
    }),
  },

  gemini: {
    path: "/v1beta/models/m:generateContent",
    parseRequest({ contents, tools, toolConfig }) {
      const listParts = (content, key) => listIds(content?.parts ?? [], key).filter(Boolean);
      for (const [index, content] of contents.entries()) {
        const calls = listParts(content, "functionCall");
        const responses = listParts(contents[index + 1], "functionResponse");
        requireValid(
          ["name", "id"].every((key) =>
            isDeepStrictEqual(listIds(calls, key), listIds(responses, key)),
          ),
          "The number of function response parts must equal the number of function call parts",
        );
        requireValid(
          calls.length === 0 ||
            content.parts.find((part) => part.functionCall).thoughtSignature ===
              computeSignature(formatThought((index - 1) / 2)),
          "Function call is missing a thought_signature",
        );
      }
      const declaration = tools?.[0].functionDeclarations[0];
      return {
        tool: tools && { name: declaration.name, parameters: declaration.parametersJsonSchema },
        isToolDisabled: toolConfig?.functionCallingConfig.mode === "NONE",
        turnIndex: (contents.length - 1) / 2,
        results: contents
          .flatMap((content) => listParts(content, "functionResponse"))
          .map(({ response }) => response.output ?? response.error),
      };
    },
    formatResponse({ text, calls }, thought) {
      const parts = [
        { text: thought, thought: true },
        { text },
        ...calls.map(({ name, input }, index) => ({
          functionCall: { name, args: input },
          thoughtSignature: index === 0 ? computeSignature(thought) : undefined,
        })),
      ];
      return { candidates: [{ finishReason: "STOP", content: { role: "model", parts } }] };
    },
  },

  ollama: {
    path: "/api/chat",
    parseRequest({ messages, tools }) {
      const turns = messages.filter(({ role }) => role === "assistant");
      for (const [turnIndex, message] of turns.entries()) {
        const functions = listIds(message.tool_calls ?? [], "function");
        const results = listToolMessages(messages, messages.indexOf(message));
        requireValid(
          functions.every((call) => typeof call.arguments === "object"),
          "cannot unmarshal string into tool_calls.function.arguments",
        );
        requireValid(
          isDeepStrictEqual(listIds(functions, "name"), listIds(results, "tool_name")) &&
            (functions.length === 0 || message.thinking === formatThought(turnIndex)),
          "tool_name or thinking is missing",
        );
      }
      return {
        tool: tools?.[0].function,
        turnIndex: turns.length,
        results: listIds(
          messages.filter(({ role }) => role === "tool"),
          "content",
        ),
      };
    },
    formatResponse: ({ text, calls }, thinking) => ({
      message: {
        content: text,
        thinking,
        tool_calls: calls.map(({ name, input }) => ({ function: { name, arguments: input } })),
      },
      done: true,
    }),
  },
};

export const TOOL_PROVIDERS = Object.keys(APIS);

const OLLAMA_METADATA = {
  "/api/tags": { body: { models: [{ name: "m" }] } },
  "/api/show": { body: { capabilities: ["completion", "tools"] } },
};

/** A `startServer` handler for the model `provider:m`. `createTurn` receives `parseRequest`'s result. */
export const createToolHandler =
  (provider, createTurn) =>
  ({ url, body }) => {
    const { path, parseRequest, formatResponse } = APIS[provider];
    if (url !== path) return OLLAMA_METADATA[url] ?? buildFailure(404, `No route ${url}`);
    try {
      const parsed = parseRequest(body);
      const { text = "", calls = [] } = createTurn(parsed);
      const namedCalls = calls.map((call, index) => ({
        id: formatCallId(parsed.turnIndex, index),
        name: "simulate",
        ...call,
      }));
      return { body: formatResponse({ text, calls: namedCalls }, formatThought(parsed.turnIndex)) };
    } catch (error) {
      return buildFailure(400, error.message);
    }
  };
