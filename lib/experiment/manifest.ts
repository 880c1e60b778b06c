import { z } from "zod";
import { countSchema, jsonObjectSchema, nameSchema } from "../core/schema.js";
import { taskSpecSchema } from "../tasks/families.js";
import { samplingSchema } from "../trial/conversation.js";
import { warmUpRuleSchema } from "../trial/examples.js";
import { policySchema } from "../trial/method.js";
import { metricSpecSchema } from "../trial/metrics.js";
import { PROTOCOL_NAMES } from "../trial/rules.js";
import { templatesSchema } from "../trial/templates.js";

/** The version of the format in docs/runs.md. Every released version must remain readable. */
export const RUN_FORMAT = 2;
export const MANIFEST_FILE = "manifest.json";

const amountSchema = z.number().nonnegative();
const versionSchema = z.int().positive();

const cellPlanSchema = z.object({
  task: nameSchema,
  method: nameSchema,
  examples: countSchema,
  trials: countSchema,
  source: z.enum(["measured", "reference"]),
  /** The options that differ from the protocol, such as `target=30`. Empty if none does. */
  variant: z.string(),
  policy: policySchema,
  sampling: samplingSchema.optional(),
  /** The advice of a plugin's method, which no version number covers. */
  advice: z.string().optional(),
  /** Set if the warm-up reached its trial limit with too few examples, so the cell cannot run. */
  lacksExamples: z.literal(true).optional(),
});
/** The trials of one task, method and example count. */
export type CellPlan = z.infer<typeof cellPlanSchema>;

const warmUpPlanSchema = z.object({
  experiment: nameSchema,
  method: nameSchema,
  tasks: z.array(nameSchema),
  policy: policySchema,
  sampling: samplingSchema,
});
/** The zero-shot trials that fill one example pool. They cycle through `tasks`. */
export type WarmUpPlan = z.infer<typeof warmUpPlanSchema>;

export const priceSchema = z.object({ input: amountSchema, output: amountSchema });

export const limitsSchema = z.object({
  maxCalls: amountSchema.optional(),
  maxTokens: amountSchema.optional(),
  maxCost: amountSchema.optional(),
  /** Required by `maxCost`. */
  price: priceSchema.optional(),
});

export const manifestSchema = z.object({
  /** The stored format version. An earlier format is migrated when it is read, and is never extended. */
  format: z.literal([1, RUN_FORMAT]),
  protocol: z.enum(PROTOCOL_NAMES),
  seed: countSchema,
  /** Omitted from a run that has only reference solvers. */
  model: z
    .object({
      name: nameSchema,
      constrained: z.boolean(),
      settings: jsonObjectSchema,
      overrides: jsonObjectSchema.optional(),
      /** Each distinct `Model.runtime` that has contributed replies. */
      runtimes: z.array(jsonObjectSchema).optional(),
    })
    .optional(),
  /** The names of the model and the prompt in a study. Excluded from the fingerprint. */
  labels: z.object({ model: nameSchema, prompt: nameSchema }).optional(),
  /** The prompt templates that differ from the defaults. */
  templates: templatesSchema.optional(),
  /** The spending limits and the price per million tokens, which apply to every resume and shard. */
  limits: limitsSchema.optional(),
  versions: z.object({
    package: nameSchema.optional(),
    prompts: versionSchema,
    parser: versionSchema,
    engines: z.record(nameSchema, versionSchema),
  }),
  warmUpRule: warmUpRuleSchema,
  tasks: z.array(taskSpecSchema),
  /** By task name. Excluded from the fingerprint. Read it with `getTaskMetrics`. */
  metrics: z.record(nameSchema, z.array(metricSpecSchema)).optional(),
  cells: z.array(cellPlanSchema),
  warmUps: z.array(warmUpPlanSchema),
});
export type Manifest = z.infer<typeof manifestSchema>;

export const trialIdSchema = z.object({
  task: nameSchema,
  method: nameSchema,
  examples: countSchema,
  index: countSchema,
  warmUp: z.literal(true).optional(),
});
/** Identifies a trial within a run. */
export type TrialId = z.infer<typeof trialIdSchema>;

export const getCellKey = ({ task, method, examples }: Omit<TrialId, "index">): string =>
  `${task}/${method}/${examples}`;
export const getTrialKey = (id: TrialId): string =>
  `${getCellKey(id)}/${id.warmUp ? "warm-up-" : ""}${id.index}`;
