import { z } from "zod";
import { InputError } from "../core/errors.js";
import { isRecord } from "../core/json.js";
import {
  checkOptions,
  countSchema,
  functionSchema,
  nameSchema,
  parseWithSchema,
} from "../core/schema.js";
import { METHODS } from "../methods/methods.js";
import { pluginKindSchema, type TaskFamily, type TaskPlugins } from "../tasks/family.js";
import { listTaskNames } from "../tasks/names.js";
import type { Method, Solver } from "../trial/method.js";
import { metricSpecSchema } from "../trial/metrics.js";
import type { AdapterOptions, Model } from "../trial/model.js";
import type { Task } from "../trial/task.js";
import { listMethods } from "./registry.js";

/** The default export of a `--plugin` file. */
export interface Plugin extends TaskPlugins {
  methods?: (Method | Solver)[];
  /** Adapters by provider: `mine` opens `--model mine:NAME`. */
  models?: Record<
    string,
    (name: string, options: AdapterOptions) => Omit<Model, "name"> | Promise<Omit<Model, "name">>
  >;
}

/** These characters separate names in trial keys and command-line lists. */
const identifierSchema = z
  .string()
  .regex(/^[^\s,/:]+$/, "expected no space, comma, slash or colon");
const optionalFunction = functionSchema.optional();
const optionalStrings = z.array(z.string()).optional();

const taskSchema = z.object({
  name: identifierSchema,
  briefing: z.string(),
  fields: z.array(z.object({ name: nameSchema, aliases: optionalStrings, units: optionalStrings })),
  metrics: z
    .array(metricSpecSchema.strict())
    .refine(
      (metrics) => new Set(metrics.map(({ name }) => name)).size === metrics.length,
      "expected distinct names",
    )
    .optional(),
  problemCount: countSchema.optional(),
  draw: functionSchema,
  question: functionSchema,
  simulate: functionSchema,
  feedback: functionSchema,
  randomAnswer: functionSchema,
  target: optionalFunction,
  getTrueValues: optionalFunction,
  getInitialMetrics: optionalFunction,
} satisfies Record<keyof Task, z.ZodType>);

const methodSchema = z
  .object({
    name: identifierSchema,
    kind: z.string().optional(),
    advice: z.string().optional(),
    answers: z.int().positive().optional(),
    policy: optionalFunction,
    form: optionalFunction,
    move: optionalFunction,
  })
  .refine(
    ({ policy, move }) => policy ?? move,
    "expected the function policy (a method) or move (a solver)",
  );

const familySchema = z.strictObject({
  kind: pluginKindSchema,
  version: z.int().positive().optional(),
  specSchema: z.instanceof(z.ZodType).optional(),
  optionSchemas: z.record(z.string(), z.instanceof(z.ZodType)).optional(),
  methods: z.array(methodSchema).optional(),
  listTaskNames: functionSchema,
  resolveSpec: functionSchema,
  createTask: functionSchema,
  getDefaults: optionalFunction,
  getOptionDefaults: optionalFunction,
  listWarmUpTasks: optionalFunction,
  load: optionalFunction,
  validate: optionalFunction,
  declareMap: optionalFunction,
} satisfies Record<keyof TaskFamily, z.ZodType>);

const terrainSchema = z.custom(
  (value) => typeof value === "string" || isRecord(value),
  "expected a formula or points, since a run cannot store a function",
);

export const PLUGIN_SCHEMAS = {
  terrains: z.record(z.string(), terrainSchema),
  tasks: z.array(taskSchema),
  families: z.array(familySchema),
  methods: z.array(methodSchema),
  models: z.record(z.string(), functionSchema),
} satisfies Record<keyof Plugin, z.ZodType>;

/** Validates a task that a family has created. */
export function checkTask(task: Task, name: string): Task {
  parseWithSchema(taskSchema, task, `Invalid task "${name}":`);
  return task;
}

const getNames = (items: { name: string }[]): string[] => items.map(({ name }) => name);

/** Throws if `names` has a duplicate, or one of `reservedNames`. */
function checkUnique(kind: string, names: string[], reservedNames: string[] = []): void {
  const duplicate = names.find(
    (name, index) => reservedNames.includes(name) || names.indexOf(name) < index,
  );
  if (duplicate !== undefined)
    throw new InputError(`There is already a ${kind} named "${duplicate}". Rename the plugin's.`);
}

/** Validates each plugin, and combines them. No plugin can replace a built-in task or method. */
export function mergePlugins(plugins: Plugin[] = []): Required<Plugin> {
  for (const plugin of plugins) checkOptions("plugin", plugin, PLUGIN_SCHEMAS);
  const terrains = plugins.flatMap((plugin) => Object.entries(plugin.terrains ?? {}));
  const merged = {
    terrains: Object.fromEntries(terrains),
    tasks: plugins.flatMap(({ tasks = [] }) => tasks),
    families: plugins.flatMap(({ families = [] }) => families),
    methods: plugins.flatMap(({ methods = [] }) => methods),
    models: Object.assign({}, ...plugins.map(({ models }) => models)),
  };
  const { families, methods } = merged;
  checkUnique(
    "task family",
    families.map(({ kind }) => kind),
  );
  checkUnique(
    "task",
    terrains.map(([name]) => name),
    listTaskNames(),
  );
  const taskNames = listTaskNames(merged);
  checkUnique("task", taskNames);
  for (const name of taskNames)
    parseWithSchema(identifierSchema, name, `Invalid task name "${name}":`);
  checkUnique("method", getNames(methods), getNames(listMethods({ families })));
  for (const family of families)
    checkUnique("method", getNames(family.methods ?? []), getNames(METHODS));
  return merged;
}
