import { z } from "zod";
import {
  checkOptions,
  jsonObjectSchema,
  numberOptionSchema,
  type OptionSchemas,
  parseWithSchema,
} from "../core/schema.js";
import { listFamilies, type TaskOptions } from "../tasks/families.js";
import { DEFAULT_WARM_UP_RULE, type WarmUpRule } from "../trial/examples.js";
import type { ProtocolName } from "../trial/rules.js";
import type { Templates } from "../trial/templates.js";
import type { RuleOptions } from "./cell-config.js";
import { mergePlugins, type Plugin } from "./plugins.js";

/** The plan has a cell for each combination of task, method and example count. */
export interface PlanOptions extends RuleOptions {
  /** `quick`, `table1`, `figure3`, `table2` or `benchmark`. The options below override its values. */
  preset?: string;
  tasks?: string[];
  /** Default `cot` and `simlm`. */
  methods?: string[];
  /** Default 0. */
  examples?: number[];
  /** The trial count of each cell. Default 100. */
  trials?: number;
  /** Default `paper`. */
  protocol?: ProtocolName;
  /** Default 0. */
  seed?: number;
  warmUp?: Partial<WarmUpRule>;
  /** Replacements for parts of the prompt, by template name. */
  templates?: Templates;
  plugins?: Plugin[];
}

const PLAN_OPTION_SCHEMAS = {
  preset: z.string(),
  tasks: z.array(z.string()),
  methods: z.array(z.string()),
  examples: z.array(numberOptionSchema),
  trials: numberOptionSchema,
  protocol: z.string(),
  seed: numberOptionSchema,
  rounds: numberOptionSchema,
  temperature: numberOptionSchema,
  warmUp: jsonObjectSchema,
  templates: jsonObjectSchema,
  plugins: z.array(jsonObjectSchema),
} satisfies Record<Exclude<keyof PlanOptions, keyof TaskOptions>, z.ZodType>;

const WARM_UP_OPTION_SCHEMAS = Object.fromEntries(
  Object.keys(DEFAULT_WARM_UP_RULE).map((name) => [name, numberOptionSchema]),
);

/**
 * Validates the name and type of each option, and returns the merged plugins.
 * @param callerSchemas The options that the caller reads in addition to `PlanOptions`.
 */
export function checkPlanOptions(
  options: PlanOptions,
  callerSchemas: OptionSchemas,
): Required<Plugin> {
  // The plugins come first, because their families declare options.
  const pluginsSchema = z.object({ plugins: PLAN_OPTION_SCHEMAS.plugins.optional() });
  parseWithSchema(pluginsSchema, options, "Invalid run options:");
  const plugins = mergePlugins(options.plugins);
  const familySchemas = listFamilies(plugins).map(({ optionSchemas = {} }) => optionSchemas);
  checkOptions("run", options, PLAN_OPTION_SCHEMAS, callerSchemas, ...familySchemas);
  checkOptions("warmUp", options.warmUp ?? {}, WARM_UP_OPTION_SCHEMAS);
  return plugins;
}
