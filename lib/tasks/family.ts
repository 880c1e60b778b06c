import { z } from "zod";
import { nameSchema, type OptionSchemas } from "../core/schema.js";
import type { Terrain } from "../physics/terrain/terrain.js";
import type { MapSettings, MapSystem } from "../sweep/system.js";
import type { Method, Solver } from "../trial/method.js";
import type { ProtocolName, Rules } from "../trial/rules.js";
import type { Task } from "../trial/task.js";
import type { MapDeclaration } from "./map-system.js";

export const baseSpecSchema = z.object({
  kind: nameSchema,
  name: nameSchema,
  /** Tasks with the same `experiment` share a warm-up and an example pool. */
  experiment: nameSchema,
});
export type BaseSpec = z.infer<typeof baseSpecSchema>;

/** The prefix keeps a plugin's kind distinct from every present and future built-in kind. */
export const pluginKindSchema = z.templateLiteral(["plugin:", z.string().regex(/^[\w-]+$/)], {
  error: 'expected "plugin:" followed by letters, digits or hyphens',
});
export const pluginFamilySpecSchema = baseSpecSchema.extend({ kind: pluginKindSchema });
export type PluginFamilySpec = z.infer<typeof pluginFamilySpecSchema>;

/** The parts of a plugin that define tasks. */
export interface TaskPlugins {
  terrains?: Record<string, Terrain>;
  tasks?: Task[];
  families?: TaskFamily[];
}

/** The inputs from which a family resolves a task name. */
export interface TaskContext<Options = object> {
  options: Partial<Options>;
  protocol: ProtocolName;
  plugins: TaskPlugins;
}

/** Tasks that share a simulator. `Spec` is the JSON value that a run stores for each of them. */
export interface TaskFamily<Spec extends BaseSpec = PluginFamilySpec, Options = object> {
  kind: Spec["kind"];
  /** Increment it when a simulation would give another result. Stored in the runs that use the family. */
  version?: number;
  /** Validates a stored spec. */
  specSchema?: z.ZodType<Spec>;
  /** The run options that the family reads. */
  optionSchemas?: OptionSchemas;
  /** Methods and solvers for these tasks alone. A solver replaces a general one of the same name. */
  methods?: (Method | Solver)[];
  listTaskNames(context: TaskContext<Options>): string[];
  /** `name` is one of `listTaskNames(context)`. */
  resolveSpec(name: string, context: TaskContext<Options>): Spec;
  /** Must be cheap, and must not require `load`: reading a run calls it for the task's metrics. */
  createTask(spec: Spec, plugins: TaskPlugins): Task;
  /** Default: the rules of Algorithm 1. */
  getDefaults?(protocol: ProtocolName): Rules;
  /** The default of each option that applies to `spec`. Any other value labels the cell as a variant. */
  getOptionDefaults?(spec: Spec, protocol: ProtocolName): Partial<Options>;
  /** The tasks whose successes fill the example pool of `spec`. Default: `[spec.experiment]`. */
  listWarmUpTasks?(spec: Spec): string[];
  /** Loads what `Task.simulate` requires. */
  load?(spec: Spec): Promise<void>;
  /** Throws an `InputError` before a run starts, if no answer could be simulated for `spec`. */
  validate?(spec: Spec): void;
  /** Labels, ranges, noise and colour scales for `simlm sweep --task`. Default: derived from the task. */
  declareMap?(spec: Spec): MapDeclaration;
}

/** A simulator, as `manifest.versions.engines` records it. */
export interface EngineVersion {
  name: string;
  version: number;
}

/** A run must open without its plugins, so only a built-in family can affect how one is read. */
export interface BuiltInFamily<Spec extends BaseSpec, Options = object>
  extends TaskFamily<Spec, Options> {
  specSchema: z.ZodType<Spec>;
  /** Names that expand to several tasks. */
  taskGroups?: Record<string, string[]>;
  /** The task that each option defines, such as `custom` for `terrain`. */
  optionTasks?: Record<string, string>;
  /** For a family with several simulators. Default: `kind` and `version`. */
  getEngine?(spec: Spec): EngineVersion;
  /** The part of `spec` that determines its problems. Default: all of it. */
  getProblemDefinition?(spec: Spec): unknown;
  /** A dedicated system for maps of `problem`, with more axes and metrics than `declareMap` can give. */
  getMapSystem?(spec: Spec, problem: unknown): { system: MapSystem; settings: MapSettings };
  /** Makes the implicit settings of run format 1 explicit, and gives their variant labels. */
  migrateFormat1?(spec: Spec): { spec: Spec; labels: string[] };
}
