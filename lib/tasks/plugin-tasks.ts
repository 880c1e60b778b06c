import { z } from "zod";
import { InputError } from "../core/errors.js";
import type { Task } from "../trial/task.js";
import { type BuiltInFamily, baseSpecSchema, type TaskPlugins } from "./family.js";

const pluginSpecSchema = baseSpecSchema.extend({
  kind: z.literal("plugin"),
  /** Stored so that a resumed run detects a change. */
  briefing: z.string(),
});
type PluginSpec = z.infer<typeof pluginSpecSchema>;

export const createMissingPluginError = (taskName: string): InputError =>
  new InputError(`The task "${taskName}" comes from a plugin. Name its file with --plugin.`);

function requireTask(name: string, { tasks = [] }: TaskPlugins): Task {
  const task = tasks.find((candidate) => candidate.name === name);
  if (task === undefined) throw createMissingPluginError(name);
  return task;
}

/** The tasks in `Plugin.tasks`, which have no options and follow the default rules. */
export const PLUGIN_TASK_FAMILY: BuiltInFamily<PluginSpec> = {
  kind: "plugin",
  specSchema: pluginSpecSchema,
  listTaskNames: ({ plugins: { tasks = [] } }) => tasks.map(({ name }) => name),
  resolveSpec: (name, { plugins }) => ({
    kind: "plugin",
    name,
    experiment: name,
    briefing: requireTask(name, plugins).briefing,
  }),
  createTask: ({ name }, plugins) => requireTask(name, plugins),
};
