import { createUnknownNameError } from "../core/errors.js";
import type { ProtocolName } from "../trial/rules.js";
import { listFamilies, type TaskOptions, type TaskSpec } from "./families.js";
import type { TaskPlugins } from "./family.js";

const TASK_GROUPS = new Map(
  listFamilies().flatMap(({ taskGroups = {} }) => Object.entries(taskGroups)),
);

/** The tasks of a group such as `C`, or `[name]` for any other name. */
export const expandTaskName = (name: string): string[] => TASK_GROUPS.get(name) ?? [name];

/** The names of the groups, and of the tasks that require no option. */
export const listTaskNames = (plugins: TaskPlugins = {}): string[] => [
  ...TASK_GROUPS.keys(),
  ...listFamilies(plugins).flatMap((family) =>
    family.listTaskNames({ options: {}, protocol: "paper", plugins }),
  ),
];

export const isBuiltInTask = (name: string): boolean => listTaskNames().includes(name);

/** The tasks that `options` define, such as `custom` for `terrain`. */
export const listOptionTasks = (options: TaskOptions): string[] =>
  listFamilies()
    .flatMap(({ optionTasks = {} }) => Object.entries(optionTasks))
    .filter(([option]) => Reflect.get(options, option) !== undefined)
    .map(([, task]) => task);

export function resolveTaskSpec(
  name: string,
  options: TaskOptions,
  protocol: ProtocolName,
  plugins: TaskPlugins = {},
): TaskSpec {
  const context = { options, protocol, plugins };
  const family = listFamilies(plugins).findLast((candidate) =>
    candidate.listTaskNames(context).includes(name),
  );
  if (family) return family.resolveSpec(name, context);
  throw createUnknownNameError("task", name, [
    ...listTaskNames(plugins),
    ...listOptionTasks(options),
  ]);
}
