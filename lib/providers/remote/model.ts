import { getEventListeners, setMaxListeners } from "node:events";
import type { JsonObject } from "../../core/json.js";
import { mergeFields } from "../../core/merge.js";
import { CallError, type Model, type ModelRequest, type Reply } from "../../trial/model.js";
import { findSamplingOverrides, maskExtra } from "../extra.js";
import type { ModelOptions } from "../options.js";
import { hasOutput, type Sanitizer } from "../sanitize.js";
import { createCallError } from "./classify.js";
import type { Connection } from "./connection.js";
import type { Endpoint } from "./endpoint.js";
import { createBodyFailure } from "./failure.js";
import { Negotiator } from "./negotiate.js";
import { isPromptTruncated } from "./truncation.js";

const DEFAULT_TIMEOUT_SECONDS = 1800;

/** Request fields that would replace or constrain the tools of a method. */
const TOOL_FIELDS = ["tools", "tool_choice", "toolConfig", "tool_config"];

export type Prompt = Pick<ModelRequest, "messages" | "tools" | "toolChoice">;

/** The provider-specific part of a remote model. */
export interface Adapter {
  endpoint: Endpoint;
  connection: Connection;
  sanitizer: Sanitizer;
  /** Sent in each request with the temperature and seed, unless the model rejects them. */
  defaultFields?: Record<string, number>;
  /** Maps a field to the name under which it is sent if the model rejects it. */
  fallbackNames?: Record<string, string>;
  settings?: JsonObject;
  /** Default: true. */
  supportsTools?: boolean;
  /** `Reply.dropped` lists the `fields` that the API does not have. */
  sendRequest(prompt: Prompt, fields: Record<string, number>, signal: AbortSignal): Promise<Reply>;
}

/** Adds a timeout, outcome classification and redaction to `adapter`. */
export function createRemoteModel(adapter: Adapter, options: ModelOptions): Omit<Model, "name"> {
  const { endpoint, sanitizer } = adapter;
  const { concurrency, maxReplyTokens, extra, timeout = DEFAULT_TIMEOUT_SECONDS } = options;
  const toolField = TOOL_FIELDS.find((name) => extra && name in extra);
  const negotiator = new Negotiator(adapter, options);
  /** Reused, since an `AbortSignal` is slow to construct. */
  const idleControllers: AbortController[] = [];

  function validateReply(rawReply: Reply, { messages, tools }: Prompt): Reply {
    // APIs reject the state of an incomplete or empty reply, and require none without tools.
    const keepsState =
      tools && !rawReply.cut && (rawReply.toolCalls?.length || rawReply.text.trim());
    const providerState = keepsState ? rawReply.providerState : undefined;
    const reply = sanitizer.sanitizeReply(mergeFields(rawReply, { providerState }), messages);
    if (endpoint.host !== "provider" && isPromptTruncated(messages, reply.usage?.input ?? 0)) {
      return {
        ...reply,
        text: "",
        toolCalls: undefined,
        providerState: undefined,
        cut: "overflow",
      };
    }
    // A model that ends its turn immediately still generates an end-of-sequence token.
    if (!reply.cut && !hasOutput(reply) && !reply.usage?.output) {
      throw createBodyFailure("The response is empty and reports no output tokens.");
    }
    return reply;
  }

  return {
    concurrency,
    supportsTools: adapter.supportsTools ?? true,
    settings: {
      endpoint: endpoint.recordedUrl,
      ...adapter.settings,
      ...(maxReplyTokens && { maxReplyTokens }),
      ...(extra && { extra: maskExtra(extra).masked }),
    },
    overrides: findSamplingOverrides(extra),
    async complete(request) {
      const { signal } = request;
      signal?.throwIfAborted();
      if (request.tools && toolField) {
        throw new CallError(
          `extra (--extra) cannot set "${toolField}" for a method that defines tools.`,
          "fatal",
        );
      }
      const controller = idleControllers.pop() ?? new AbortController();
      const abortCall = (): void => controller.abort();
      const timer = setTimeout(abortCall, timeout * 1000);
      if (signal) setMaxListeners(0, signal);
      signal?.addEventListener("abort", abortCall);
      try {
        const reply = await negotiator.sendRequest(request, controller.signal);
        // Some SDKs never remove their abort listeners.
        if (
          !controller.signal.aborted &&
          getEventListeners(controller.signal, "abort").length === 0
        )
          idleControllers.push(controller);
        return validateReply(reply, request);
      } catch (error) {
        signal?.throwIfAborted();
        const cause = controller.signal.aborted ? `no reply in ${timeout} s (--timeout)` : error;
        throw createCallError(cause, endpoint, sanitizer);
      } finally {
        clearTimeout(timer);
        signal?.removeEventListener("abort", abortCall);
      }
    },
    close: () => adapter.connection.close(),
  };
}
