import { checkOptionNames, InputError } from "../core/errors.js";
import type { Plugin } from "../experiment/plugins.js";
import { MAP_SPEC_NAMES, type MapSpec, planMap } from "../sweep/map-plan.js";
import { createParameterMap, type ParameterMap } from "../sweep/map-result.js";
import type { MapSystem } from "../sweep/system.js";
import {
  createSweepResult,
  planSweep,
  SWEEP_OPTION_NAMES,
  type SweepOptions,
  type SweepResult,
} from "../sweep/throw-sweep.js";
import { type ExecutionOptions, evaluateCells } from "./sweep-cells.js";

/** Simulates every height and velocity of a grid. The result is bit-identical for any `threads`. */
export async function sweep(options: SweepOptions & ExecutionOptions): Promise<SweepResult> {
  checkOptionNames("sweep", options, SWEEP_OPTION_NAMES);
  const { mapPlan, plan } = planSweep(options);
  return createSweepResult(plan, await evaluateCells(mapPlan, options));
}

export interface MapOptions extends MapSpec, ExecutionOptions {
  /** Instead of `system`: any task of `run`. `problem` is the index of its trial (default 0). */
  task?: string;
  problem?: number;
  plugins?: Plugin[];
}

const MAP_OPTION_NAMES = [
  ...MAP_SPEC_NAMES,
  "task",
  "problem",
  "plugins",
  "threads",
  "onProgress",
  "signal",
];

async function resolveSystem({
  task,
  problem,
  plugins,
  threads,
  onProgress,
  signal,
  ...spec
}: MapOptions): Promise<{ spec: MapSpec; system?: MapSystem }> {
  if (task === undefined) {
    if (problem !== undefined || plugins?.length)
      throw new InputError("problem and plugins require a task.");
    return { spec };
  }
  if (spec.system !== undefined) throw new InputError("Give either task or system, not both.");
  // The task registry is slow to load, and other maps do not need it.
  const { resolveTaskMap } = await import("../experiment/task-map.js");
  const { system, settings } = await resolveTaskMap(task, problem, plugins);
  return { system, spec: { ...spec, settings: { ...settings, ...spec.settings } } };
}

/** Evaluates a metric over any two axes. The result is bit-identical for any `threads`. */
export async function sweepMap(options: MapOptions): Promise<ParameterMap> {
  checkOptionNames("sweepMap", options, MAP_OPTION_NAMES);
  const { spec, system } = await resolveSystem(options);
  const plan = planMap(spec, system);
  const map = createParameterMap(plan, await evaluateCells(plan, options, system), system);
  const hasFunction = [spec.settings?.terrain, spec.versus?.value].some(
    (value) => typeof value === "function",
  );
  return system || hasFunction ? map : { ...map, spec };
}
