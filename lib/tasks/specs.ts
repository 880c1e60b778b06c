import { ERROR_METRIC, type MetricSpec } from "../trial/metrics.js";
import { DEFAULT_RULES, type ProtocolName, type Rules } from "../trial/rules.js";
import type { Task } from "../trial/task.js";
import { findFamily, getFamily, type TaskSpec } from "./families.js";
import type { EngineVersion, TaskPlugins } from "./family.js";

/** Builds the task of a stored spec. Code comes only from the `plugins` that the user named. */
export const createTask = (spec: TaskSpec, plugins: TaskPlugins = {}): Task =>
  getFamily(spec, plugins).createTask(spec, plugins);

/** The task of `spec`, or `undefined` if it requires a plugin. */
export const findBuiltInTask = (spec: TaskSpec): Task | undefined =>
  spec.kind.startsWith("plugin") ? undefined : createTask(spec);

/** The metrics of a task, the primary one first. */
export const listMetrics = (task?: Task): MetricSpec[] => task?.metrics ?? [ERROR_METRIC];

export const getDefaultRules = (
  spec: TaskSpec,
  protocol: ProtocolName,
  plugins?: TaskPlugins,
): Rules => getFamily(spec, plugins).getDefaults?.(protocol) ?? DEFAULT_RULES[protocol];

/** The tasks whose successes fill the example pool of `spec`. */
export const listWarmUpTasks = (spec: TaskSpec, plugins?: TaskPlugins): string[] =>
  getFamily(spec, plugins).listWarmUpTasks?.(spec) ?? [spec.experiment];

/** The key of `spec` in `manifest.versions.engines`. Requires no plugin. */
export const getEngineName = (spec: TaskSpec): string =>
  findFamily(spec)?.getEngine?.(spec).name ?? spec.kind;

/** The current simulator of `spec`, or `undefined` if its family has no version or is not loaded. */
export function findEngine(spec: TaskSpec, plugins?: TaskPlugins): EngineVersion | undefined {
  const family = findFamily(spec, plugins);
  if (family?.getEngine) return family.getEngine(spec);
  return family?.version === undefined ? undefined : { name: spec.kind, version: family.version };
}
