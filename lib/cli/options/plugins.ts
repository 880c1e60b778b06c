import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { getErrorMessage, InputError, requireOneOf } from "../../core/errors.js";
import type { Plugin } from "../../experiment/plugins.js";

export const PLUGIN_HELP = "a file of your own terrains, tasks, methods or models; may be repeated";

async function loadPlugin(file: string): Promise<Plugin> {
  if (!existsSync(file)) throw new InputError(`There is no plugin file "${file}".`);
  const { default: plugin } = await import(pathToFileURL(file).href).catch((error: unknown) => {
    throw new InputError(`Cannot load the plugin "${file}": ${getErrorMessage(error)}`);
  });
  const allowedKeys = ["terrains", "tasks", "families", "methods", "models"];
  if (typeof plugin !== "object" || plugin === null) {
    throw new InputError(
      `The default export of "${file}" must be an object with some of: ${allowedKeys.join(", ")}.`,
    );
  }
  for (const key of Object.keys(plugin)) requireOneOf(`export of ${file}`, key, allowedKeys);
  return plugin;
}

/** Imports the --plugin `files`. A plugin path is never read from a run directory. */
export const loadPlugins = (files: string[] = []): Promise<Plugin[]> =>
  Promise.all(files.map(loadPlugin));
