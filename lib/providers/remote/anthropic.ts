import Anthropic from "@anthropic-ai/sdk";
import type { JsonObject } from "../../core/json.js";
import type { Reply } from "../../trial/model.js";
import { anonymizeModelId } from "../name.js";
import type { ModelOptions } from "../options.js";
import { Sanitizer } from "../sanitize.js";
import { Connection } from "./connection.js";
import { type Provider, resolveEndpoint } from "./endpoint.js";
import { createIncompleteFailure } from "./failure.js";
import type { Adapter } from "./model.js";
import {
  createToolCall,
  groupTurns,
  joinSystemMessages,
  type MessageWithResults,
} from "./tools.js";

export const ANTHROPIC: Provider = {
  defaultUrl: "https://api.anthropic.com",
  urlVariable: "ANTHROPIC_BASE_URL",
  keyVariables: ["ANTHROPIC_API_KEY"],
  hosts: /^api\.anthropic\.com$/,
};

const API = "anthropic-messages";

/** The API requires `max_tokens`, which includes thinking. */
const DEFAULT_MAX_TOKENS = 32_000;

const COMPLETE_STOP_REASONS = ["end_turn", "stop_sequence", "tool_use"];
const CUT_BY_STOP_REASON = new Map<Anthropic.StopReason | null, Reply["cut"]>([
  ["max_tokens", "truncated"],
  ["model_context_window_exceeded", "truncated"],
  ["refusal", "refused"],
  ["schema_enforcement_failed", "degenerate"],
]);

export function createAdapter(model: string, options: ModelOptions): Adapter {
  const { baseUrl, maxReplyTokens = DEFAULT_MAX_TOKENS, extra } = options;
  const endpoint = resolveEndpoint(ANTHROPIC, baseUrl);
  const connection = new Connection(endpoint);
  const client = new Anthropic({
    // The SDK appends the API version, which the URL may already contain.
    baseURL: endpoint.baseUrl.replace(/\/v1$/, ""),
    // Without a key, the SDK would load ANTHROPIC_AUTH_TOKEN or a stored profile and send that.
    apiKey: endpoint.key ?? "none",
    ...(!endpoint.key && { defaultHeaders: { authorization: null } }),
    fetch: connection.fetch,
    maxRetries: 0,
    // `createRemoteModel` enforces the timeout. Without one, the SDK rejects a large `max_tokens`.
    timeout: 2 ** 31 - 1,
    logLevel: "off",
    openTelemetry: false,
  });
  return {
    endpoint,
    connection,
    sanitizer: new Sanitizer(model, endpoint.secrets, options),
    settings: { defaultMaxTokens: DEFAULT_MAX_TOKENS },
    async sendRequest({ messages, tools, toolChoice }, { seed: _seed, ...fields }, signal) {
      const body: Anthropic.MessageCreateParamsNonStreaming = {
        model,
        max_tokens: maxReplyTokens,
        system: joinSystemMessages(messages),
        messages: groupTurns(messages, API).flatMap(formatTurn),
        tools: tools?.map(({ name, description, parameters }) => ({
          name,
          description,
          input_schema: { ...parameters, type: "object" },
        })),
        tool_choice: toolChoice && { type: toolChoice },
        ...fields,
        ...extra,
      };
      return { ...parseMessage(await client.messages.create(body, { signal })), dropped: ["seed"] };
    },
  };
}

function formatTurn({
  role,
  content,
  stateItems,
  calls,
  results,
}: MessageWithResults): Anthropic.MessageParam[] {
  if (role === "system") return [];
  if (!stateItems && calls.length === 0) return [{ role, content }];
  const blocks = (stateItems as Anthropic.ContentBlockParam[] | undefined) ?? [
    { type: "text", text: content },
    ...calls.map(({ id, name, input }) => ({ type: "tool_use" as const, id, name, input })),
  ];
  const resultBlocks = results.map(
    ({ call, content, isError }): Anthropic.ToolResultBlockParam => ({
      type: "tool_result",
      tool_use_id: call.id,
      content,
      is_error: isError,
    }),
  );
  return [
    // The API returns blank text blocks, but rejects them in a request.
    { role, content: blocks.filter((block) => block.type !== "text" || block.text.trim()) },
    ...(resultBlocks.length > 0 ? [{ role: "user" as const, content: resultBlocks }] : []),
  ];
}

function parseMessage({ content, stop_reason, usage, model }: Anthropic.Message): Reply {
  const cut = CUT_BY_STOP_REASON.get(stop_reason);
  if (!Array.isArray(content) || (!cut && !COMPLETE_STOP_REASONS.includes(stop_reason ?? ""))) {
    throw createIncompleteFailure(stop_reason);
  }
  const servedModel = model ? anonymizeModelId(String(model)) : undefined;
  return {
    text: content.map((block) => (block.type === "text" ? block.text : "")).join(""),
    reasoning: content
      .flatMap((block) => (block.type === "thinking" && block.thinking) || [])
      .join("\n"),
    toolCalls: content.flatMap((block) =>
      block.type === "tool_use" ? createToolCall(block.id, block.name, block.input) : [],
    ),
    providerState: { api: API, items: content as object[] as JsonObject[] },
    cut,
    usage: usage && {
      // `input_tokens` excludes the tokens that were read from or written to the cache.
      input:
        usage.input_tokens +
        (usage.cache_read_input_tokens ?? 0) +
        (usage.cache_creation_input_tokens ?? 0),
      output: usage.output_tokens,
      reasoning: usage.output_tokens_details?.thinking_tokens,
      cached: usage.cache_read_input_tokens ?? undefined,
    },
    servedBy: servedModel,
    servedModel,
  };
}
