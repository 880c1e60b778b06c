import { InputError, requireFinite, requireInteger } from "../core/errors.js";
import { isRecord, type JsonObject } from "../core/json.js";
import type { AdapterOptions } from "../trial/model.js";
import { findSamplingOverrides } from "./extra.js";
import type { ProviderName } from "./name.js";

export interface ModelOptions extends AdapterOptions {
  /** Maximum number of concurrent calls. `local:` allocates this many sequences and batches them. */
  concurrency?: number;
  /** The temperature that the user set. A model that rejects it fails, and is not called without it. */
  temperature?: number;
}

export const DEFAULT_CONTEXT_SIZE = 8192;

/** The command-line flag of each option that only an adapter can apply. */
const ADAPTER_FLAGS: Record<keyof AdapterOptions, string> = {
  baseUrl: "--base-url",
  threads: "--threads",
  contextSize: "--context-size",
  maxReplyTokens: "--max-reply-tokens",
  timeout: "--timeout",
  extra: "--extra",
};
export const ADAPTER_OPTIONS = Object.keys(ADAPTER_FLAGS) as (keyof AdapterOptions)[];

/** Options that would change replies, but that the provider cannot apply. */
export const UNSUPPORTED_OPTIONS: Record<ProviderName, (keyof AdapterOptions)[]> = {
  openai: ["contextSize"],
  "openai-responses": ["contextSize"],
  anthropic: ["contextSize"],
  gemini: ["contextSize"],
  ollama: [],
  local: ["baseUrl", "maxReplyTokens", "extra"],
};

const RESERVED_FIELDS = ["model", "messages", "contents", "input", "stream"];

/** Returns `options` after validation. An empty `extra` becomes `undefined`. */
export function validateOptions(options: ModelOptions): ModelOptions {
  const { concurrency, threads, contextSize, maxReplyTokens, timeout, extra = {} } = options;
  if (concurrency !== undefined) requireInteger("concurrency", concurrency, 1);
  if (threads !== undefined) requireInteger("threads", threads, 1, 512);
  if (contextSize !== undefined) requireInteger("contextSize", contextSize, 16);
  if (maxReplyTokens !== undefined) requireInteger("maxReplyTokens", maxReplyTokens, 1);
  if (timeout !== undefined) requireFinite("timeout (seconds)", timeout, 0.001, 86_400);
  if (!isRecord(extra)) throw new InputError("extra (--extra) must be a JSON object.");
  const reservedField = RESERVED_FIELDS.find((field) => field in extra);
  if (reservedField) throw new InputError(`extra (--extra) cannot set "${reservedField}".`);
  const { temperature = options.temperature } = findSamplingOverrides(extra as JsonObject) ?? {};
  if (options.temperature !== undefined && temperature !== options.temperature) {
    throw new InputError(
      `--temperature is ${options.temperature}, but --extra sets temperature to ${temperature}. Set only one.`,
    );
  }
  return { ...options, extra: Object.keys(extra).length > 0 ? extra : undefined };
}

/** Throws if `options` sets any of `names`. `target` completes "… does not apply to". */
export function rejectOptions(
  options: ModelOptions,
  names: (keyof AdapterOptions)[],
  target: string,
): void {
  const name = names.find((candidate) => options[candidate] !== undefined);
  if (name) throw new InputError(`${name} (${ADAPTER_FLAGS[name]}) does not apply to ${target}.`);
}
