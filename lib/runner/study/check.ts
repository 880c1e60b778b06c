// Validates a study's options, and attributes each error to a key.
import {
  checkArray,
  checkObject,
  getErrorMessage,
  InputError,
  requireOneOf,
} from "../../core/errors.js";
import { checkLabel, getDefaultModelLabel } from "../../experiment/labels.js";
import { checkPlanOptions } from "../../experiment/plan-options.js";
import { getExampleSource, listMethods } from "../../experiment/registry.js";
import { type KeyPath, StudyError, withKeyPath } from "../../experiment/study-error.js";
import { MODEL_OPTION_SHAPE } from "../../experiment/study-schema.js";
import { expandTaskName, resolveTaskSpec } from "../../tasks/names.js";
import { parseProtocolName } from "../../trial/rules.js";
import { checkTemplate } from "../../trial/templates.js";
import { RUNNER_OPTION_SCHEMAS, type RunOptions } from "../options.js";
import { resolveModel } from "../resolve-model.js";
import type { StudyModel, StudyPrompt } from "./options.js";

const MODEL_KEYS = ["label", "model", ...Object.keys(MODEL_OPTION_SHAPE)];
/** The limit on the length of `models`, and of `prompts`. */
const MAX_ENTRIES = 100;

/** Checks the options that every run shares, other than their values' ranges. */
export async function checkSharedOptions(options: RunOptions): Promise<void> {
  const plugins = checkPlanOptions(options, RUNNER_OPTION_SCHEMAS);
  if (options.model !== undefined) throw new StudyError(["model"], "A study takes `models`.");
  const protocol = await withKeyPath(["protocol"], () => parseProtocolName(options.protocol));
  const methodNames = [...new Set(listMethods(plugins).map(({ name }) => name))];
  for (const [index, name] of (options.methods ?? []).entries()) {
    await withKeyPath(["methods", index], () =>
      requireOneOf("method", getExampleSource(name), methodNames),
    );
  }
  for (const [index, name] of (options.tasks ?? []).entries()) {
    // With the other options, an error in one of them would be attributed to the task.
    const { terrain, puzzle } = options;
    const resolveSpecs = (taskOptions: RunOptions): unknown =>
      expandTaskName(name).map((task) => resolveTaskSpec(task, taskOptions, protocol, plugins));
    const message = await findErrorMessage(() => resolveSpecs(options));
    if (message && message === (await findErrorMessage(() => resolveSpecs({ terrain, puzzle }))))
      throw new StudyError(["tasks", index], message);
  }
  await checkTemplates(["templates"], options.templates ?? {});
}

async function checkTemplates(path: KeyPath, templates: object): Promise<void> {
  for (const [name, text] of Object.entries(templates))
    if (text !== undefined) await withKeyPath([...path, name], () => checkTemplate(name, text));
}

/** Checks that `entries` are objects, and returns their labels, which must be valid and distinct. */
async function resolveLabels<Entry>(
  key: string,
  entries: Entry[],
  getLabel: (entry: Entry, index: number) => string | Promise<string>,
): Promise<string[]> {
  await withKeyPath([key], () => checkArray(key, entries));
  if (entries.length > MAX_ENTRIES)
    throw new StudyError([key], `The limit is ${MAX_ENTRIES} entries, not ${entries.length}.`);
  const labels: string[] = [];
  for (const [index, entry] of entries.entries()) {
    await withKeyPath([key, index], () => checkObject("An entry", entry));
    const label = await getLabel(entry, index);
    await withKeyPath([key, index, "label"], () => checkLabel(label));
    // Directory names are case-insensitive on macOS and Windows.
    const otherIndex = labels.findIndex((other) => other.toLowerCase() === label.toLowerCase());
    if (otherIndex >= 0) {
      const reason = `"${label}" is also the label of ${key}[${otherIndex}].`;
      throw new StudyError([key, index, "label"], reason);
    }
    labels.push(label);
  }
  return labels;
}

export const resolveModelLabels = (
  models: StudyModel[],
  { plugins }: RunOptions,
): Promise<string[]> =>
  resolveLabels("models", models, async (entry, index) => {
    for (const key of Object.keys(entry))
      await withKeyPath(["models", index, key], () => requireOneOf("key", key, MODEL_KEYS));
    const { model } = entry;
    const name = await withKeyPath(["models", index, "model"], () => {
      const resolved = resolveModel({ model, plugins });
      if (!resolved) throw new InputError("A model name, such as openai:NAME, is required.");
      return resolved.name;
    });
    return entry.label ?? getDefaultModelLabel(String(name));
  });

export async function checkPrompts(prompts: StudyPrompt[]): Promise<void> {
  await resolveLabels("prompts", prompts, async ({ label, ...templates }, index) => {
    await checkTemplates(["prompts", index], templates);
    return label;
  });
  if (prompts.length === 0) throw new StudyError(["prompts"], "The list must not be empty.");
}

/** The message of the `InputError` that `operation` throws, if any. */
async function findErrorMessage(operation: () => unknown): Promise<string | undefined> {
  try {
    await operation();
    return undefined;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return getErrorMessage(error);
  }
}

/**
 * Runs `validate(options)`. Its errors name no key, so one is attributed to the first key of `options`
 * whose removal resolves it, or else changes it, or else to `path`.
 */
export async function validateWithKeys<Options extends object, Value>(
  path: KeyPath,
  options: Options,
  validate: (options: Options) => Value | Promise<Value>,
  isRemovable: (key: string) => boolean = () => true,
): Promise<Value> {
  try {
    return await validate(options);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    let keys: string[] = [];
    for (const key of Object.keys(options).filter(isRemovable)) {
      const message = await findErrorMessage(() => validate({ ...options, [key]: undefined }));
      if (message === undefined) throw new StudyError([...path, key], error.message);
      if (message !== error.message && keys.length === 0) keys = [key];
    }
    throw new StudyError([...path, ...keys], error.message);
  }
}
