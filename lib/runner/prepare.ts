// The steps of a run that open no model and write nothing.
import { join } from "node:path";
import { checkMetricNames } from "../analysis/metric-names.js";
import { checkOptionNames, requireInteger } from "../core/errors.js";
import type { Manifest } from "../experiment/manifest.js";
import { buildPlan } from "../experiment/plan.js";
import { TrialFactory } from "../experiment/trial-factory.js";
import { type Shard, SINGLE_SHARD } from "../log/jobs.js";
import { isRunDirectory, readManifest } from "../store/run-directory.js";
import { predictModelIdentity } from "./model-identity.js";
import { RUNNER_OPTION_SCHEMAS, type RunOptions } from "./options.js";
import { checkWarmUpForShard } from "./phases.js";
import { resolveModel } from "./resolve-model.js";
import { checkOutputDirectory, type ResolvedRun, resolveRun } from "./resolve-run.js";
import { mergeLimits } from "./spending.js";
import { createEmptyState, type RunState, readState } from "./state.js";
import { rejectToolCells } from "./tool-support.js";

export interface PreparedRun {
  requested: Manifest;
  directory: string;
  shard: Shard;
  stored?: Manifest;
}

/** Validates `options`, and returns the manifest that they request, without its model. */
export async function planRun(options: RunOptions): Promise<Manifest> {
  const plan = buildPlan(options, RUNNER_OPTION_SCHEMAS);
  if (options.shard !== undefined) checkOptionNames("shard", options.shard, ["index", "count"]);
  if (options.price !== undefined) checkOptionNames("price", options.price, ["input", "output"]);
  mergeLimits(undefined, { price: options.price });
  checkMetricNames(plan);
  (await TrialFactory.open(plan, options.plugins)).validateTasks();
  const { index, count } = options.shard ?? SINGLE_SHARD;
  requireInteger("The shard", index, 1, requireInteger("The number of shards", count, 1));
  if (options.concurrency !== undefined)
    requireInteger("The concurrency", options.concurrency, 1, 10_000);
  if (options.retries !== undefined) requireInteger("Retries", options.retries, 0, 20);
  const modelName = resolveModel(options)?.name;
  // Checked by name, since opening the model can start a download.
  if (typeof options.model === "string" && modelName?.startsWith("local:"))
    rejectToolCells(plan, modelName);
  return plan;
}

/** Validates the options and the output directory. */
export async function prepareRun(
  options: RunOptions,
  labels?: Manifest["labels"],
): Promise<PreparedRun> {
  const requested = { ...(await planRun(options)), labels };
  const suffix = requested.protocol === "paper" ? "" : `-${requested.protocol}`;
  const name = `${resolveModel(options)?.name ?? "reference"}${suffix}`;
  const directory = options.out ?? join("runs", name.replace(/[^\w.-]+/g, "-"));
  checkOutputDirectory(directory);
  const stored = isRunDirectory(directory) ? readManifest(directory) : undefined;
  mergeLimits(stored?.limits, options);
  return { requested, directory, shard: options.shard ?? SINGLE_SHARD, stored };
}

export const loadState = (
  directory: string,
  run: ResolvedRun,
  options: RunOptions,
): Promise<RunState> =>
  run.isResumed
    ? readState(directory, run.manifest, options.plugins)
    : createEmptyState(run.manifest, options.plugins);

/** The state from which `run` would start. Throws if the directory's run conflicts with `options`. */
export async function inspectRun(
  { requested, directory, shard, stored }: PreparedRun,
  options: RunOptions,
): Promise<RunState> {
  const needsModel = requested.cells.some(({ source }) => source === "measured");
  const model = needsModel ? await predictModelIdentity(options, stored?.model) : undefined;
  const resolved = await resolveRun(directory, { ...requested, model }, options, true);
  const state = await loadState(directory, resolved, options);
  checkWarmUpForShard(state.trialFactory, requested.cells, shard);
  return state;
}
