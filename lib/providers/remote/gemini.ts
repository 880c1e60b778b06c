import {
  type Content,
  FunctionCallingConfigMode,
  type GenerateContentConfig,
  type GenerateContentResponse,
  GoogleGenAI,
  type Part,
} from "@google/genai";
import type { JsonObject } from "../../core/json.js";
import type { Reply } from "../../trial/model.js";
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

export const GEMINI: Provider = {
  defaultUrl: "https://generativelanguage.googleapis.com",
  urlVariable: "GOOGLE_GEMINI_BASE_URL",
  keyVariables: ["GOOGLE_API_KEY", "GEMINI_API_KEY"],
  hosts: /^generativelanguage\.googleapis\.com$/,
};

const API = "gemini";

/** Gemini's default top-p is below 1. */
const SAMPLING = { topP: 1 };

/** Any other reason except `STOP`, such as `OTHER`, is not attributable to the model. */
const CUT_BY_FINISH_REASON: [RegExp, Reply["cut"]][] = [
  [/^(MAX_TOKENS|CONTINUATION)$/, "truncated"],
  [/^((IMAGE_)?(SAFETY|RECITATION|PROHIBITED_CONTENT)|LANGUAGE|BLOCKLIST|SPII)$/, "refused"],
  [/^(MALFORMED_\w+|UNEXPECTED_TOOL_CALL|TOO_MANY_TOOL_CALLS|NO_IMAGE)$/, "degenerate"],
];

export function createAdapter(model: string, options: ModelOptions): Adapter {
  const { baseUrl, maxReplyTokens, extra } = options;
  const endpoint = resolveEndpoint(GEMINI, baseUrl);
  const connection = new Connection(endpoint);
  const { models } = new GoogleGenAI({
    vertexai: false,
    // Without a key, the SDK would load Google Cloud credentials and send those.
    apiKey: endpoint.key ?? "none",
    // The SDK appends the API version, which the URL may already contain.
    apiVersion: /\/v1(alpha|beta)?$/.test(endpoint.baseUrl) ? "" : "v1beta",
    httpOptions: { baseUrl: endpoint.baseUrl, fetch: connection.fetch, extraBody: extra },
  });
  return {
    endpoint,
    connection,
    sanitizer: new Sanitizer(model, endpoint.secrets, options),
    defaultFields: SAMPLING,
    settings: { sampling: SAMPLING },
    async sendRequest({ messages, tools, toolChoice }, fields, abortSignal) {
      const functionDeclarations = tools?.map(({ name, description, parameters }) => ({
        name,
        description,
        parametersJsonSchema: parameters,
      }));
      const config: GenerateContentConfig = {
        ...fields,
        systemInstruction: joinSystemMessages(messages),
        maxOutputTokens: maxReplyTokens,
        tools: functionDeclarations && [{ functionDeclarations }],
        toolConfig: toolChoice && {
          functionCallingConfig: { mode: FunctionCallingConfigMode.NONE },
        },
        abortSignal,
      };
      const contents = groupTurns(messages, API).flatMap(formatTurn);
      return parseResponse(await models.generateContent({ model, contents, config }));
    },
  };
}

function formatTurn({ role, content, stateItems, calls, results }: MessageWithResults): Content[] {
  if (role === "system") return [];
  const parts: Part[] = stateItems ?? [
    // Gemini rejects an empty part, which an earlier blocked reply would produce.
    ...(content || calls.length === 0 ? [{ text: content || " " }] : []),
    ...calls.map(({ id, hasServerId, name, input }) => ({
      functionCall: { id: hasServerId ? id : undefined, name, args: input },
    })),
  ];
  const responseParts = results.map(({ call, content, isError }) => ({
    functionResponse: {
      id: call.hasServerId ? call.id : undefined,
      name: call.name,
      response: isError ? { error: content } : { output: content },
    },
  }));
  return [
    { role: role === "user" ? "user" : "model", parts },
    // The responses to parallel calls must share one `Content`.
    ...(responseParts.length > 0 ? [{ role: "user", parts: responseParts }] : []),
  ];
}

function parseResponse(response: GenerateContentResponse): Reply {
  const { candidates, promptFeedback, usageMetadata: usage, modelVersion } = response;
  const { content, finishReason = "STOP" } = candidates?.[0] ?? {};
  const parts = content?.parts ?? [];
  const cut = promptFeedback?.blockReason
    ? "refused"
    : CUT_BY_FINISH_REASON.find(([pattern]) => pattern.test(finishReason))?.[1];
  if (!cut && (finishReason !== "STOP" || !parts.some((part) => part.text || part.functionCall))) {
    throw createIncompleteFailure(candidates?.[0]?.finishReason);
  }
  return {
    text: parts.map(({ text = "", thought }) => (thought ? "" : text)).join(""),
    reasoning: parts.map(({ text = "", thought }) => (thought ? text : "")).join(""),
    toolCalls: parts.flatMap(({ functionCall: call }) =>
      call ? createToolCall(call.id, call.name, call.args) : [],
    ),
    // A `thoughtSignature` must return in the part that contained it.
    providerState: {
      api: API,
      items: parts.filter((part) => part.text !== "" || part.thoughtSignature) as JsonObject[],
    },
    cut,
    usage: usage && {
      input: usage.promptTokenCount ?? 0,
      output: (usage.candidatesTokenCount ?? 0) + (usage.thoughtsTokenCount ?? 0),
      reasoning: usage.thoughtsTokenCount,
      cached: usage.cachedContentTokenCount,
    },
    servedBy: modelVersion,
    servedModel: modelVersion,
  };
}
