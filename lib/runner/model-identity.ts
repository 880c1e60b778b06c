import type { Manifest } from "../experiment/manifest.js";
import { maskExtra } from "../providers/extra.js";
import { validateOptions } from "../providers/options.js";
import { MissingKeyError } from "../providers/remote/endpoint.js";
import type { Model } from "../trial/model.js";
import type { RunOptions } from "./options.js";
import { resolveModel } from "./resolve-model.js";

type ModelIdentity = NonNullable<Manifest["model"]>;

/** The manifest's description of `model`. */
export const describeModel = (model: Model): ModelIdentity => ({
  name: model.name,
  constrained: model.constrained ?? false,
  settings: model.settings ?? {},
  overrides: model.overrides,
  runtimes: model.runtime && [model.runtime],
});

/** Opening these providers' models sends no request, unlike `ollama:`, `local:` and plugins. */
const OFFLINE_PROVIDER_PATTERN = /^(openai|openai-responses|anthropic|gemini):/;

/**
 * The identity that the model of `options` would have, found without a request or a download.
 * If the model cannot be opened that way, settings that only it reports are taken from `stored`.
 */
export async function predictModelIdentity(
  options: RunOptions,
  stored?: ModelIdentity,
): Promise<ModelIdentity | undefined> {
  const resolvedModel = resolveModel(options);
  if (!resolvedModel) return undefined;
  if (typeof options.model !== "string") return describeModel(await resolvedModel.open());
  const settings = { ...stored?.settings };
  if (OFFLINE_PROVIDER_PATTERN.test(options.model)) {
    try {
      const model = await resolvedModel.open();
      await model.close?.();
      return describeModel(model);
    } catch (error) {
      if (!(error instanceof MissingKeyError)) throw error;
    }
  }
  if (/^(openai|openai-responses|anthropic|gemini|ollama):/.test(options.model)) {
    if (options.maxReplyTokens) settings.maxReplyTokens = options.maxReplyTokens;
    else delete settings.maxReplyTokens;
    const { extra } = validateOptions(options);
    if (extra) settings.extra = maskExtra(extra).masked;
    else delete settings.extra;
  }
  return { constrained: false, ...stored, name: resolvedModel.name, settings };
}
