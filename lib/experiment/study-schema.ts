import { z } from "zod";
import { createUnknownNameError } from "../core/errors.js";
import { jsonObjectSchema, nameSchema, numberOptionSchema } from "../core/schema.js";
import { listFamilies } from "../tasks/families.js";
import type { TaskPlugins } from "../tasks/family.js";
import { DEFAULT_TEMPLATES, TEMPLATE_NAMES } from "../trial/default-templates.js";
import { DEFAULT_WARM_UP_RULE } from "../trial/examples.js";
import { PROTOCOL_NAMES } from "../trial/rules.js";
import { LABEL_PATTERN } from "./labels.js";

/** A strict schema of `shape`. The error for an unknown key suggests the nearest valid key. */
const createStrictSchema = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? createUnknownNameError("key", issue.keys[0], Object.keys(shape)).message
        : undefined,
  });

const labelSchema = z
  .string()
  .meta({ pattern: LABEL_PATTERN.source, description: "Names its runs and rows." });
const limitSchema = z.union(
  [z.number().nonnegative(), z.literal("none")],
  'Expected a number of at least 0, or "none"',
);

const TEMPLATE_SHAPE = Object.fromEntries(
  TEMPLATE_NAMES.map((name) => [
    name,
    z
      .string('Expected a string. Quote a text that starts with "{{"')
      .meta({ default: DEFAULT_TEMPLATES[name] })
      .optional(),
  ]),
);

/** A model's own options. At the top level, they are the defaults of every model. */
export const MODEL_OPTION_SHAPE = z
  .object({
    baseUrl: z.string().describe("The URL of a compatible server."),
    price: createStrictSchema({
      input: z.number().nonnegative(),
      output: z.number().nonnegative(),
    }).describe("The price of a million tokens."),
    temperature: z.number().describe("Default: the protocol's."),
    extra: jsonObjectSchema,
    maxReplyTokens: z.int().describe("For servers. Hidden reasoning counts."),
    contextSize: z.int().describe("For local: and ollama:, in tokens."),
    threads: z.int().describe("For local:."),
    timeout: z.number().describe("For one reply from a server, in seconds."),
    concurrency: z.int().describe("The maximum of concurrent calls to one model."),
    retries: z.int().describe("Of one call."),
  })
  .partial().shape;

const STUDY_SHAPE = {
  $schema: z.string().describe("The location of this schema, for editors."),
  preset: z.string().describe("A named set of tasks, example counts and trial count."),
  tasks: z.array(nameSchema),
  methods: z.array(nameSchema).describe("Default: cot and simlm."),
  examples: z.array(z.int()).describe("The counts of few-shot examples. Default: 0."),
  trials: z.int().describe("In each cell. Default: 100."),
  protocol: z.string().meta({ enum: [...PROTOCOL_NAMES] }),
  seed: z.int(),
  rounds: z.int().describe("How often SimLM may revise its answer."),
  warmUp: createStrictSchema(
    Object.fromEntries(Object.keys(DEFAULT_WARM_UP_RULE).map((key) => [key, z.int().optional()])),
  ),
  maxCalls: limitSchema.describe("For the whole study."),
  maxTokens: limitSchema.describe("For the whole study."),
  maxCost: limitSchema.describe("For the whole study, with each model at its own price."),
  models: z
    .array(
      createStrictSchema({
        label: labelSchema.optional(),
        model: z.string("Expected a model name, such as openai:NAME"),
        ...MODEL_OPTION_SHAPE,
      }),
    )
    .describe("Each is run with each prompt."),
  prompts: z
    .array(createStrictSchema({ label: labelSchema, ...TEMPLATE_SHAPE }))
    .describe("Each has a label, and the templates that it replaces."),
  templates: createStrictSchema(TEMPLATE_SHAPE).describe("Replaced in every prompt."),
  plugins: z.array(nameSchema).describe("Paths of plugin files, relative to this file."),
  goal: nameSchema.describe("The path of a pool goal file, relative to this file."),
  terrain: nameSchema.describe("A name, a formula, or a CSV path relative to this file."),
  out: nameSchema.describe("The output directory, relative to this file."),
  ...MODEL_OPTION_SHAPE,
};

/** The schema of a study file, including the options of each task family. */
export function createStudySchema(plugins?: TaskPlugins): z.ZodType<Record<string, unknown>> {
  const familyEntries = listFamilies(plugins)
    .flatMap(({ optionSchemas = {} }) => Object.entries(optionSchemas))
    // A file gives `puzzle` as the path in `goal`.
    .filter(([name]) => name !== "puzzle" && !(name in STUDY_SHAPE));
  return createStrictSchema({ ...STUDY_SHAPE, ...Object.fromEntries(familyEntries) }).partial();
}

/** The contents of `data/study.schema.json`. */
export const createStudyJsonSchema = (): object =>
  z.toJSONSchema(createStudySchema().meta({ title: "SimLM study" }), {
    target: "draft-7",
    unrepresentable: "any",
    override({ zodSchema, jsonSchema }): void {
      if (Object.is(zodSchema, numberOptionSchema)) jsonSchema.type = "number";
      if (Object.is(zodSchema, jsonObjectSchema)) jsonSchema.type = "object";
    },
  });
