import { join } from "node:path";
import { checkObject } from "../../core/errors.js";
import { getDefaultPromptLabel, REFERENCE_LABEL } from "../../experiment/labels.js";
import { getExampleSource } from "../../experiment/registry.js";
import { StudyError } from "../../experiment/study-error.js";
import { COPY_EXAMPLE } from "../../methods/solvers.js";
import { resolveTemplates } from "../../trial/templates.js";
import { predictModelIdentity } from "../model-identity.js";
import type { RunOptions } from "../options.js";
import { planRun } from "../prepare.js";
import { checkPrompts, checkSharedOptions, resolveModelLabels, validateWithKeys } from "./check.js";
import type { Labels, StudyOptions } from "./options.js";

export const DEFAULT_STUDY_DIRECTORY = join("runs", "study");
const REFERENCE_RUN_NAME = "reference";

/** One run of a study. */
export interface StudyRun {
  /** The name of its directory. */
  name: string;
  labels: Labels;
  options: RunOptions;
}

export const omitUndefined = <Value extends object>(value: Value): Value =>
  Object.fromEntries(Object.entries(value).filter(([, field]) => field !== undefined)) as Value;

/**
 * Validates a study, and returns a run for each model and prompt. Reference solvers depend on neither,
 * so they have one run of their own. Sends no request, and reads no directory.
 */
export async function expandStudy(study: StudyOptions): Promise<StudyRun[]> {
  checkObject("The study options", study);
  const { models = [], prompts: requestedPrompts, onEstimate, ...runOptions } = study;
  await checkSharedOptions(runOptions);
  const { out = DEFAULT_STUDY_DIRECTORY, maxCalls, maxTokens, maxCost, ...shared } = runOptions;
  // Omitting one of these keys is itself an error, so `validateWithKeys` would always report it.
  const isRemovable = (key: string): boolean => !["tasks", "methods", "plugins"].includes(key);
  const { cells } = await validateWithKeys([], shared, planRun, isRemovable);
  const modelLabels = await resolveModelLabels(models, shared);
  const prompts = requestedPrompts ?? [
    { label: getDefaultPromptLabel(resolveTemplates(shared.templates)) },
  ];
  await checkPrompts(prompts);

  const solvers = new Set<string>();
  const modelMethods = new Set<string>();
  for (const { source, method } of cells) {
    // `copy-example` uses the examples of a model's run.
    if (getExampleSource(method) !== method) modelMethods.add(COPY_EXAMPLE);
    else (source === "measured" ? modelMethods : solvers).add(method);
  }
  if (modelMethods.size > 0 && models.length === 0)
    throw new StudyError(["models"], `The method ${[...modelMethods][0]} needs a model.`);

  const runs: StudyRun[] = [];
  const addRun = (name: string, labels: Labels, options: RunOptions): void =>
    void runs.push({ name, labels, options: { ...options, out: join(out, name) } });
  for (const [index, { label, model, ...entry }] of modelMethods.size > 0 ? models.entries() : []) {
    const baseOptions = { ...shared, model, methods: [...modelMethods] };
    const modelOptions = await validateWithKeys(
      ["models", index],
      entry,
      async (entryModelOptions) => {
        const options = { ...baseOptions, ...omitUndefined(entryModelOptions) };
        await planRun(options);
        await predictModelIdentity(options);
        return options;
      },
    );
    for (const [promptIndex, { label: prompt, ...replacements }] of prompts.entries()) {
      const options = await validateWithKeys(
        ["prompts", promptIndex],
        replacements,
        async (entryOptions) => {
          const templates = { ...shared.templates, ...omitUndefined(entryOptions) };
          await planRun({ ...modelOptions, templates });
          return { ...modelOptions, templates };
        },
      );
      addRun(`${modelLabels[index]}--${prompt}`, { model: modelLabels[index], prompt }, options);
    }
  }
  if (solvers.size > 0) {
    const labels = { model: REFERENCE_LABEL, prompt: REFERENCE_LABEL };
    const { templates, price, ...options } = shared;
    addRun(REFERENCE_RUN_NAME, labels, { ...options, methods: [...solvers] });
  }
  return runs;
}
