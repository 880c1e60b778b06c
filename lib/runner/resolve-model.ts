import { InputError } from "../core/errors.js";
import type { Plugin } from "../experiment/plugins.js";
import { anonymizeModelId, PROVIDERS } from "../providers/name.js";
import { normalizeModelName, openModel } from "../providers/open.js";
import { ADAPTER_OPTIONS, rejectOptions, validateOptions } from "../providers/options.js";
import { openPluginModel, type PluginAdapter } from "../providers/plugin.js";
import type { Model } from "../trial/model.js";
import type { RunOptions } from "./options.js";

function collectAdapters(plugins: Plugin[] = []): Map<string, PluginAdapter> {
  const adapters = new Map<string, PluginAdapter>();
  for (const [provider, adapter] of plugins.flatMap(({ models }) => Object.entries(models ?? {}))) {
    if (adapters.has(provider) || PROVIDERS.some((name) => name === provider)) {
      throw new InputError(
        `A model provider named "${provider}" already exists. Rename the plugin's provider.`,
      );
    }
    adapters.set(provider, adapter);
  }
  return adapters;
}

/** Resolves `options.model` without opening it: a `Model` object, a plugin's or a built-in one. */
export function resolveModel(
  options: RunOptions,
): { name: string; open(): Promise<Model> } | undefined {
  const { model, plugins } = options;
  if (!model) return undefined;
  if (typeof model !== "string") {
    const target = "a Model object. Set it when you create the model";
    rejectOptions(validateOptions(options), ADAPTER_OPTIONS, target);
    return { name: model.name, open: () => openPluginModel(() => model, "", model.name, options) };
  }
  const [provider, ...idParts] = model.split(":");
  const adapter = collectAdapters(plugins).get(provider);
  if (!adapter) return { name: normalizeModelName(model), open: () => openModel(model, options) };
  const id = idParts.join(":");
  const name = id ? `${provider}:${anonymizeModelId(id)}` : model;
  return { name, open: () => openPluginModel(adapter, id, name, options) };
}
