import type { Plugin } from "../experiment/plugins.js";
import { CallError, type Model } from "../trial/model.js";
import { findSamplingOverrides, maskExtra } from "./extra.js";
import { ADAPTER_OPTIONS, type ModelOptions, rejectOptions, validateOptions } from "./options.js";
import { Sanitizer } from "./sanitize.js";
import { findUrlSecrets, maskUrl } from "./url.js";

export type PluginAdapter = NonNullable<Plugin["models"]>[string];

/** Opens a user-defined model. An option that `adapter` does not read would be ignored, so it is an error. */
export async function openPluginModel(
  adapter: PluginAdapter,
  id: string,
  name: string,
  rawOptions: ModelOptions,
): Promise<Model> {
  const options = validateOptions(rawOptions);
  const readOptions = new Set<string | symbol>();
  const trackedOptions = new Proxy(options, {
    get(target, key) {
      readOptions.add(key);
      return Reflect.get(target, key);
    },
  });
  const model = await adapter(id, trackedOptions);
  try {
    const unreadOptions = ADAPTER_OPTIONS.filter((option) => !readOptions.has(option));
    rejectOptions(options, unreadOptions, `${name}: its plugin adapter does not read that option`);
  } catch (error) {
    await model.close?.();
    throw error;
  }

  const { baseUrl = "", contextSize, maxReplyTokens, extra } = options;
  const url = URL.parse(baseUrl);
  const sanitizer = new Sanitizer(id, url ? findUrlSecrets(url) : [], options);
  return {
    name,
    settings: {
      ...(url && { endpoint: maskUrl(url) }),
      ...model.settings,
      ...(contextSize && { contextSize }),
      ...(maxReplyTokens && { maxReplyTokens }),
      ...(extra && { extra: maskExtra(extra).masked }),
    },
    overrides: model.overrides ?? findSamplingOverrides(extra),
    runtime: model.runtime,
    constrained: model.constrained,
    supportsTools: model.supportsTools,
    concurrency: model.concurrency,
    async complete(request) {
      try {
        const reply = await model.complete(request);
        // The runner reports a reply that has no text.
        if (typeof reply?.text !== "string") return reply;
        return sanitizer.sanitizeReply(reply, request.messages);
      } catch (error) {
        if (!(error instanceof Error) || request.signal?.aborted) throw error;
        const message = sanitizer.sanitizeErrorMessage(error.message);
        if (!message.includes("[key]")) throw error;
        // A new error, since the stack of the original repeats its message.
        throw error instanceof CallError
          ? new CallError(message, error.kind, error.retryAfter)
          : new Error(message);
      }
    },
    close: async () => model.close?.(),
  };
}
