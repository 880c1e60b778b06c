import { InputError } from "../core/errors.js";
import type { Model } from "../trial/model.js";
import { normalizeModelName, type ProviderName, parseModelName } from "./name.js";
import {
  type ModelOptions,
  rejectOptions,
  UNSUPPORTED_OPTIONS,
  validateOptions,
} from "./options.js";
import type { Adapter } from "./remote/model.js";

export { type ModelOptions, normalizeModelName };

type AdapterFactory = (id: string, options: ModelOptions) => Promise<Adapter>;

/** Each SDK is imported only when its provider is opened. */
const ADAPTER_FACTORIES: Record<Exclude<ProviderName, "local">, AdapterFactory> = {
  openai: async (id, options) => (await import("./remote/openai.js")).createAdapter(id, options),
  "openai-responses": async (id, options) =>
    (await import("./remote/openai.js")).createAdapter(id, options, true),
  anthropic: async (id, options) =>
    (await import("./remote/anthropic.js")).createAdapter(id, options),
  gemini: async (id, options) => (await import("./remote/gemini.js")).createAdapter(id, options),
  ollama: async (id, options) => (await import("./remote/ollama.js")).createAdapter(id, options),
};

/**
 * Opens `openai:NAME`, `openai-responses:NAME`, `anthropic:NAME`, `gemini:NAME`, `ollama:NAME`,
 * `local:FILE` or `local:hf:OWNER/REPO[:QUANT]`. The caller must close the model.
 */
export async function openModel(name: string, rawOptions: ModelOptions = {}): Promise<Model> {
  const { provider, id } = parseModelName(name);
  const options = validateOptions(rawOptions);
  rejectOptions(options, UNSUPPORTED_OPTIONS[provider], `${provider}: models`);
  if (provider === "local") {
    const { openLocalModel } = await import("./local/model.js").catch((error) => {
      if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
      throw new InputError("local: models require node-llama-cpp. Run: npm install node-llama-cpp");
    });
    return { name: normalizeModelName(name), ...(await openLocalModel(id, options)) };
  }
  const { createRemoteModel } = await import("./remote/model.js");
  return {
    name: normalizeModelName(name),
    ...createRemoteModel(await ADAPTER_FACTORIES[provider](id, options), options),
  };
}
