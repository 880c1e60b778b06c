import { z } from "zod";
import { matchErrorsByName } from "../core/errors.js";
import type { JsonObject } from "../core/json.js";
import { countSchema, jsonObjectSchema } from "../core/schema.js";

const toolCallSchema = z.object({
  id: z.string().optional(),
  name: z.string(),
  /** The JSON text that the model wrote, which may be malformed. */
  arguments: z.string(),
});
export type ToolCall = z.infer<typeof toolCallSchema>;

const providerStateSchema = z.object({
  /** The API that defines `items`. Any other ignores them. */
  api: z.string(),
  items: z.array(jsonObjectSchema),
});
/** Parts of a reply that its API requires back unchanged, such as signed or encrypted reasoning. */
export type ProviderState = z.infer<typeof providerStateSchema>;

export const messageSchema = z.object({
  role: z.enum(["system", "user", "assistant", "tool"]),
  content: z.string(),
  /** `assistant` only. Each is followed by one `tool` message, in the same order. */
  toolCalls: z.array(toolCallSchema).optional(),
  /** `assistant` only: the `providerState` of the reply. */
  providerState: providerStateSchema.optional(),
  /** `tool` only: the call was not simulated, and `content` says why. */
  isError: z.literal(true).optional(),
});
export type Message = z.infer<typeof messageSchema>;

export interface ToolDefinition {
  name: string;
  description: string;
  /** JSON Schema of the arguments. */
  parameters: JsonObject;
}

export interface ModelRequest {
  messages: Message[];
  temperature: number;
  /** The length of reasoning that the prompt asks for. Only `local:` enforces it. */
  proseTokens: number;
  /** A replaced template has removed that request, so `proseTokens` must not be enforced. */
  isProseUnlimited?: boolean;
  /** JSON Schema of the object that ends a reply. Only a `constrained` model enforces it. */
  schema: JsonObject;
  /** From 0 to 2³¹ − 1, and the same whenever this call is repeated. */
  seed: number;
  /** The same for every call of one trial, so that a prompt cache can follow the trial. */
  conversation: string;
  /** Set only for a model with `supportsTools`. */
  tools?: ToolDefinition[];
  /** `none` asks for a reply without tool calls. Default: the model decides. */
  toolChoice?: "none";
  signal?: AbortSignal;
}

const usageSchema = z.object({
  input: countSchema,
  output: countSchema,
  reasoning: countSchema.optional(),
  cached: countSchema.optional(),
});
/** Token counts. `reasoning` is part of `output`, and `cached` is part of `input`. */
export type Usage = z.infer<typeof usageSchema>;

export const replySchema = z.object({
  /** The model's output, without its reasoning. */
  text: z.string(),
  /** Reasoning from the provider's separate field, or from thinking markers. */
  reasoning: z.string().optional(),
  toolCalls: z.array(toolCallSchema).optional(),
  /** Only in reply to a request with `tools`. */
  providerState: providerStateSchema.optional(),
  /**
   * Omitted when the reply ended normally. `overflow`: the prompt exceeded the context.
   * `degenerate`: a repetition loop, or output that the server could not parse.
   */
  cut: z.enum(["truncated", "refused", "overflow", "degenerate"]).optional(),
  /** Set by `local:` when the prose reached `proseTokens` and the answer was then forced. */
  proseTruncated: z.literal(true).optional(),
  /** Omitted when the provider reports none. */
  usage: usageSchema.optional(),
  /** The model version or host that answered, as the provider names it. */
  servedBy: z.string().optional(),
  /** The model identifier in the response, without host or fingerprint. It must not change in a run. */
  servedModel: z.string().optional(),
  /** Settings that this model does not accept, and that were omitted. */
  dropped: z.array(z.string()).optional(),
});
export type Reply = z.infer<typeof replySchema>;

/** Options that a model adapter applies. */
export interface AdapterOptions {
  /** The server's URL. Default: the provider's environment variable, then its public endpoint. */
  baseUrl?: string;
  /** `local:` only. CPU threads. Default: one for each core, leaving one processor free. */
  threads?: number;
  /** `local:` and `ollama:` only. Tokens in one conversation. Default 8,192, or the model's limit. */
  contextSize?: number;
  /** Servers only. Maximum reply length in tokens, including hidden reasoning. */
  maxReplyTokens?: number;
  /** Servers only. Timeout of one call, in seconds. Default 1,800. */
  timeout?: number;
  /** Servers only. Fields to add to each request, under the provider's names. */
  extra?: JsonObject;
}

export interface Model {
  /** The value of `--model`, without any directory. */
  name: string;
  /** All other settings that determine its replies. A run stores it, and never resumes under another value. */
  settings?: JsonObject;
  /** Sampling settings that replace the protocol's, such as a temperature in `--extra`. */
  overrides?: JsonObject;
  /** The inference software. A run records it, and it may differ between shards and resumes. */
  runtime?: JsonObject;
  /** Whether a grammar constrains its answers to the request's schema. */
  constrained?: boolean;
  /** Whether it accepts `ModelRequest.tools` and `tool` messages. */
  supportsTools?: boolean;
  /** The default number of concurrent calls. Default 8. */
  concurrency?: number;
  /** Makes one call, with no retry. Throws a `CallError` when the call itself fails. */
  complete(request: ModelRequest): Promise<Reply>;
  close?(): Promise<void>;
}

/** A failed call, which says nothing about the model. Its message never holds a key. */
export class CallError extends Error {
  override name = "CallError";

  /**
   * @param kind `transient` and `rate-limit` calls are retried; a `fatal` one stops the run.
   * @param retryAfter The wait that the server asked for, in seconds.
   */
  constructor(
    message: string,
    readonly kind: "transient" | "rate-limit" | "fatal",
    readonly retryAfter?: number,
  ) {
    super(message);
  }
}
matchErrorsByName(CallError, "CallError");
