import { mkdirSync, rmSync } from "node:fs";
import { InputError } from "../core/errors.js";
import type { Manifest } from "../experiment/manifest.js";
import { acquireShard, listActiveShards, withManifestLock } from "../store/locks.js";
import { saveManifest } from "../store/manifest.js";
import type { Model } from "../trial/model.js";
import { Budget, type ParentBudget } from "./budget.js";
import { type Estimate, estimateRun } from "./estimate.js";
import type { RunContext } from "./execute.js";
import { describeModel } from "./model-identity.js";
import type { RunOptions, RunReport } from "./options.js";
import { runPhases } from "./phases.js";
import { inspectRun, loadState, type PreparedRun, prepareRun } from "./prepare.js";
import { resolveModel } from "./resolve-model.js";
import { resolveRun } from "./resolve-run.js";
import { openSharedState } from "./shared-state.js";
import { rejectToolCells } from "./tool-support.js";

/** Estimates what `run` would still spend. Requires no key, sends no request and writes nothing. */
export async function dryRun(options: RunOptions): Promise<Estimate> {
  const prepared = await prepareRun(options);
  return estimateRun(await inspectRun(prepared, options), prepared.requested.cells, prepared.shard);
}

/** Closes a model that was opened by name. The caller owns a `Model` object. */
export async function closeModel(model: Model | undefined, options: RunOptions): Promise<void> {
  if (typeof options.model === "string") await model?.close?.();
}

/** Opens the model of `options`, unless `plan` has only reference solvers. */
export async function openRequiredModel(
  plan: Manifest,
  options: RunOptions,
): Promise<Model | undefined> {
  const firstModelCell = plan.cells.find(({ source }) => source === "measured");
  if (!firstModelCell) return undefined;
  const model = await resolveModel(options)?.open();
  if (!model) {
    throw new InputError(
      `The method ${firstModelCell.method} needs a model: --model openai:NAME, anthropic:NAME, gemini:NAME, ollama:NAME or local:FILE.`,
    );
  }
  try {
    if (!model.supportsTools) rejectToolCells(plan, model.name);
    return model;
  } catch (error) {
    await closeModel(model, options);
    throw error;
  }
}

/** What the runs of a study share. */
interface SharedResources extends Pick<RunContext, "model" | "callQueue"> {
  parentBudget?: ParentBudget;
}

/** Acquires the shard, saves the manifest and runs the missing trials. Does not close the model. */
export async function executeRun(
  { requested: plan, directory, shard }: PreparedRun,
  options: RunOptions,
  { model, callQueue, parentBudget }: SharedResources,
): Promise<RunReport> {
  const requested = { ...plan, model: model && describeModel(model) };
  const cleanups: (() => void)[] = [];
  try {
    mkdirSync(directory, { recursive: true });
    const { resolved, initialState, sharedState } = await withManifestLock(directory, async () => {
      const isFirstProcess = listActiveShards(directory).length === 0;
      cleanups.push(acquireShard(directory, shard));
      const resolved = await resolveRun(directory, requested, options, isFirstProcess);
      // The first process reads inside the lock, so that no request is sent while it sums the usage.
      const initialState = isFirstProcess
        ? await loadState(directory, resolved, options)
        : undefined;
      for (const path of resolved.obsoleteFiles) rmSync(path);
      saveManifest(directory, resolved.manifest);
      const sharedState = openSharedState(
        directory,
        shard,
        initialState && {
          usage: initialState.initialUsage,
          servedModel: initialState.replySummary.servedModel,
        },
      );
      cleanups.push(() => sharedState.close());
      return { resolved, initialState, sharedState };
    });
    const state = initialState ?? (await loadState(directory, resolved, options));
    const { limits } = resolved.manifest;
    const budget = new Budget(directory, shard, sharedState, limits, parentBudget);
    cleanups.push(() => budget.close());
    const context = { state, sharedState, budget, model, callQueue };
    return await runPhases(context, requested.cells, { ...options, out: directory, shard });
  } finally {
    for (const cleanUp of cleanups.reverse()) cleanUp();
  }
}

/** Runs the trials missing from the output directory and appends them. A second call resumes. */
export async function run(options: RunOptions): Promise<RunReport> {
  const prepared = await prepareRun(options);
  const model = await openRequiredModel(prepared.requested, options);
  return executeRun(prepared, options, { model }).finally(() => closeModel(model, options));
}
