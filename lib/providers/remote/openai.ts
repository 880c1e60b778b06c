import type { ModelOptions } from "../options.js";
import { Sanitizer } from "../sanitize.js";
import { Connection } from "./connection.js";
import { type Provider, resolveEndpoint } from "./endpoint.js";
import { Failure, getRootCause } from "./failure.js";
import type { Adapter } from "./model.js";
import { NEUTRAL_SAMPLING } from "./negotiate.js";
import { buildChatBody, parseCompletion } from "./openai-chat.js";
import { OpenAiClient } from "./openai-client.js";
import { buildResponsesBody, parseResponse } from "./openai-responses.js";

export const OPENAI: Provider = {
  defaultUrl: "https://api.openai.com/v1",
  urlVariable: "OPENAI_BASE_URL",
  keyVariables: ["OPENAI_API_KEY"],
  hosts: /(^|\.)api\.openai\.com$/,
};

/** No API lists a model's endpoints, so Chat Completions' own error selects Responses. */
function isResponsesRequired(error: unknown): boolean {
  const failure = getRootCause(error);
  return (
    failure instanceof Failure &&
    [400, 404].includes(failure.status) &&
    /v1\/responses|responses api|not a chat model/i.test(failure.reason)
  );
}

/** Calls Chat Completions, unless `alwaysUsesResponses` is set or the model requires Responses. */
export function createAdapter(
  model: string,
  options: ModelOptions,
  alwaysUsesResponses = false,
): Adapter {
  const { baseUrl, maxReplyTokens, extra } = options;
  const endpoint = resolveEndpoint(OPENAI, baseUrl);
  const connection = new Connection(endpoint);
  const isOpenAi = endpoint.host === "provider";
  const client = new OpenAiClient(
    {
      baseURL: endpoint.baseUrl,
      apiKey: endpoint.key ?? "none",
      adminAPIKey: null,
      ...(!endpoint.key && { defaultHeaders: { authorization: null } }),
      ...(!isOpenAi && { organization: null, project: null }),
      maxRetries: 0,
      // `createRemoteModel` enforces the timeout. The SDK's debug log would print an echoed key.
      timeout: 2 ** 31 - 1,
      logLevel: "off",
    },
    connection,
  );
  // llama-server and vLLM truncate the distribution by default.
  const sampling = isOpenAi || endpoint.host === "openrouter" ? undefined : NEUTRAL_SAMPLING;
  // Ollama ignores `max_completion_tokens`, and OpenAI's reasoning models reject `max_tokens`.
  const replyLimitField = isOpenAi ? "max_completion_tokens" : "max_tokens";
  // Tracked for each kind of request, so that a method's API does not depend on the order of calls.
  const usesResponses = { tools: alwaysUsesResponses, text: alwaysUsesResponses };
  return {
    endpoint,
    connection,
    sanitizer: new Sanitizer(model, endpoint.secrets, options),
    defaultFields: { ...sampling, ...(maxReplyTokens && { [replyLimitField]: maxReplyTokens }) },
    fallbackNames: { max_tokens: "max_completion_tokens" },
    settings: sampling && { sampling },
    async sendRequest(prompt, fields, signal) {
      const kind = prompt.tools ? "tools" : "text";
      if (!usesResponses[kind]) {
        try {
          const body = { model, ...buildChatBody(prompt), ...fields, ...extra };
          return parseCompletion(await client.chat.completions.create(body, { signal }));
        } catch (error) {
          if (!isResponsesRequired(error)) throw error;
          usesResponses[kind] = true;
        }
      }
      const { seed: _seed, ...supportedFields } = fields;
      const body = { model, ...buildResponsesBody(prompt, { ...supportedFields, ...extra }) };
      const reply = parseResponse(await client.responses.create(body, { signal }));
      return { ...reply, dropped: ["seed"] };
    },
  };
}
