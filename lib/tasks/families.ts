import { z } from "zod";
import { AIM_FAMILY } from "./aim/family.js";
import {
  type BuiltInFamily,
  type PluginFamilySpec,
  pluginFamilySpecSchema,
  type TaskPlugins,
} from "./family.js";
import { IDENTIFY_FAMILY } from "./identify/family.js";
import { createMissingPluginError, PLUGIN_TASK_FAMILY } from "./plugin-tasks.js";
import { POOL_FAMILY } from "./pool/family.js";
import { THROW_FAMILY } from "./throw/family.js";

/** The registry. The spec and option types below are derived from it. */
export const BUILT_IN_FAMILIES = [
  THROW_FAMILY,
  POOL_FAMILY,
  AIM_FAMILY,
  IDENTIFY_FAMILY,
  PLUGIN_TASK_FAMILY,
] as const;

type RegisteredFamily = (typeof BUILT_IN_FAMILIES)[number];
type Intersect<Union> = (Union extends unknown ? (value: Union) => void : never) extends (
  value: infer Intersection,
) => void
  ? Intersection
  : never;

/** A task as the JSON value that a run stores. */
export type TaskSpec = ReturnType<RegisteredFamily["resolveSpec"]> | PluginFamilySpec;
/** The options of all built-in families. */
export type TaskOptions = Intersect<Parameters<RegisteredFamily["resolveSpec"]>[1]["options"]>;

export type Family = Omit<BuiltInFamily<TaskSpec>, "specSchema"> & {
  specSchema?: z.ZodType<TaskSpec>;
};

export const listFamilies = ({ families = [] }: TaskPlugins = {}): Family[] => [
  ...BUILT_IN_FAMILIES,
  ...families,
];

/** The family of `spec`, or `undefined` if it belongs to a plugin that is not in `plugins`. */
export const findFamily = (
  spec: Pick<TaskSpec, "kind">,
  plugins?: TaskPlugins,
): Family | undefined => listFamilies(plugins).find(({ kind }) => kind === spec.kind);

export function getFamily(spec: TaskSpec, plugins?: TaskPlugins): Family {
  const family = findFamily(spec, plugins);
  if (family === undefined) throw createMissingPluginError(spec.name);
  return family;
}

/** Returns a valid spec unchanged, because the fingerprint covers all of its fields. */
export const taskSpecSchema = z.custom<TaskSpec>().superRefine((spec, context) => {
  const schema = (spec && findFamily(spec)?.specSchema) ?? pluginFamilySpecSchema;
  for (const { path, message } of schema.safeParse(spec).error?.issues ?? [])
    context.addIssue({ code: "custom", path, message });
});
