import { createUnknownNameError, InputError } from "../../core/errors.js";
import type { JsonObject } from "../../core/json.js";
import type { Reply } from "../../trial/model.js";
import { findSamplingOverrides } from "../extra.js";
import { DEFAULT_CONTEXT_SIZE, type ModelOptions } from "../options.js";
import { Sanitizer } from "../sanitize.js";
import { createCallError } from "./classify.js";
import { Connection } from "./connection.js";
import { type Provider, resolveEndpoint } from "./endpoint.js";
import { createIncompleteFailure } from "./failure.js";
import type { Adapter } from "./model.js";
import {
  createToolCall,
  formatFunctionTool,
  groupTurns,
  type MessageWithResults,
} from "./tools.js";

const OLLAMA: Provider = {
  defaultUrl: "http://127.0.0.1:11434",
  urlVariable: "OLLAMA_HOST",
  keyVariables: ["OLLAMA_API_KEY"],
  hosts: /^ollama\.com$/,
};

const API = "ollama";

/** The defaults of Ollama and of a Modelfile truncate the distribution and penalise repeated tokens. */
const SAMPLING = {
  top_k: 0,
  top_p: 1,
  min_p: 0,
  repeat_penalty: 1,
  presence_penalty: 0,
  frequency_penalty: 0,
};
const METADATA_TIMEOUT_SECONDS = 30;
/** Older Ollama versions abort after 30 repeats of a token, and return `done: false` without an error. */
const REPEATED_SUFFIX = /(\S{1,32}?)(\s*\1){29}\s*$|\s{30}$/;
const MAX_SUFFIX_LENGTH = 1024;

interface TagsResponse {
  models?: { name: string; digest?: string }[];
}

interface ShowResponse {
  capabilities?: string[];
  details?: { quantization_level?: string };
  model_info?: Record<string, string | number>;
}

interface ChatResponse {
  model?: string;
  message?: {
    content?: string;
    thinking?: string;
    tool_calls?: { id?: string; function?: { name?: string; arguments?: unknown } }[];
  };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

/** Uses Ollama's native API, which can set the context size and disable prompt truncation. */
export async function createAdapter(model: string, options: ModelOptions): Promise<Adapter> {
  const { maxReplyTokens, extra } = options;
  const [ignoredField] = Object.keys(findSamplingOverrides({ ...extra, options: null }) ?? {});
  if (ignoredField) {
    throw new InputError(`Ollama ignores ${ignoredField} in --extra unless it is in "options".`);
  }
  const endpoint = resolveEndpoint(OLLAMA, normalizeUrl(options.baseUrl));
  const connection = new Connection(endpoint);
  const sanitizer = new Sanitizer(model, endpoint.secrets, options);
  const headers = new Headers({ "content-type": "application/json" });
  if (endpoint.key) headers.set("authorization", `Bearer ${endpoint.key}`);
  const callApi = <Body>(path: string, signal: AbortSignal, body?: object): Promise<Body> =>
    connection.requestJson(`${endpoint.baseUrl.replace(/\/(v1|api)$/, "")}/api/${path}`, {
      method: body ? "POST" : "GET",
      body: JSON.stringify(body),
      headers,
      signal,
    });
  const fetchMetadata = <Body>(path: string, body?: object): Promise<Body> =>
    callApi<Body>(path, AbortSignal.timeout(METADATA_TIMEOUT_SECONDS * 1000), body).catch(
      (error) => {
        const { message } = createCallError(error, endpoint, sanitizer);
        throw new InputError(`Is Ollama running? ${message}`);
      },
    );

  const { digest } = findModelTag(model, await fetchMetadata<TagsResponse>("tags"));
  const {
    capabilities,
    details,
    model_info: info = {},
  } = await fetchMetadata<ShowResponse>("show", { model });
  const maxContext = Number(info[`${info["general.architecture"]}.context_length`] ?? Infinity);
  const { contextSize = Math.min(DEFAULT_CONTEXT_SIZE, maxContext) } = options;
  if (contextSize > maxContext) {
    throw new InputError(
      `--context-size is ${contextSize}, but ${model} has at most ${maxContext}.`,
    );
  }
  if (maxReplyTokens !== undefined && maxReplyTokens > contextSize) {
    throw new InputError(
      `--max-reply-tokens is ${maxReplyTokens}, which exceeds --context-size (${contextSize}).`,
    );
  }

  return {
    endpoint,
    connection,
    sanitizer,
    supportsTools: capabilities?.includes("tools"),
    settings: {
      digest,
      quantisation: details?.quantization_level,
      parameters: info["general.parameter_count"],
      contextSize,
      sampling: SAMPLING,
    },
    async sendRequest({ messages, tools }, fields, signal) {
      const limits = { num_ctx: contextSize, num_predict: maxReplyTokens ?? contextSize };
      const response = await callApi<ChatResponse>("chat", signal, {
        model,
        messages: groupTurns(messages, API).flatMap(formatTurn),
        // The API has no `tool_choice`.
        tools: tools?.map(formatFunctionTool),
        stream: false,
        truncate: false,
        shift: false,
        ...extra,
        options: { ...SAMPLING, ...limits, ...fields, ...(extra?.options as JsonObject) },
      });
      return parseResponse(response);
    },
  };
}

function formatTurn({ role, content, stateItems, calls, results }: MessageWithResults): object[] {
  const toolCalls = calls.map(({ id, name, input }) => ({
    id,
    function: { name, arguments: input },
  }));
  return [
    { role, content, ...stateItems?.[0], tool_calls: calls.length > 0 ? toolCalls : undefined },
    ...results.map(({ call, content }) => ({
      role: "tool",
      content,
      tool_name: call.name,
      tool_call_id: call.id,
    })),
  ];
}

function findModelTag(model: string, { models = [] }: TagsResponse): { digest?: string } {
  const acceptedNames = [model, `${model}:latest`].map((name) => name.toLowerCase());
  const tag = models.find(({ name }) => acceptedNames.includes(name.toLowerCase()));
  if (tag) return tag;
  const names = models.map(({ name }) => name.replace(/:latest$/, ""));
  const reason = names.length
    ? createUnknownNameError("model", model, names).message
    : "Ollama has no models.";
  throw new InputError(`${reason} To download it, run: ollama pull ${model}`);
}

function parseResponse(response: ChatResponse): Reply {
  const { message, done, prompt_eval_count: input = 0, eval_count: output = 0 } = response;
  const text = message?.content ?? "";
  const isLoop =
    !done && REPEATED_SUFFIX.test((text || message?.thinking || "").slice(-MAX_SUFFIX_LENGTH));
  const doneReason = response.done_reason ?? (done ? "stop" : undefined);
  // The other reasons are `load`, `unload` and, after a closed connection, the empty string.
  const isComplete = done && (doneReason === "stop" || doneReason === "length");
  if (!isComplete && !isLoop) throw createIncompleteFailure(doneReason);
  return {
    text,
    reasoning: message?.thinking,
    toolCalls: message?.tool_calls?.map((call) =>
      createToolCall(call.id, call.function?.name, call.function?.arguments),
    ),
    providerState: message?.thinking
      ? { api: API, items: [{ thinking: message.thinking }] }
      : undefined,
    cut: isLoop ? "degenerate" : doneReason === "length" ? "truncated" : undefined,
    usage: { input, output },
    servedBy: response.model,
    servedModel: response.model,
  };
}

/** `OLLAMA_HOST` may be a bare `host`, `host:port` or `:port`. */
function normalizeUrl(url = process.env.OLLAMA_HOST?.trim()): string | undefined {
  if (!url || url.includes("://")) return url || undefined;
  return `http://${url.replace(/^:/, "127.0.0.1:")}${/:\d+/.test(url) ? "" : ":11434"}`;
}
