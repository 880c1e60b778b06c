import { z } from "zod";
import { functionSchema, jsonObjectSchema, numberOptionSchema } from "../core/schema.js";
import type { PlanOptions } from "../experiment/plan-options.js";
import type { Shard } from "../log/jobs.js";
import type { ModelOptions } from "../providers/open.js";
import type { Model } from "../trial/model.js";
import type { Estimate } from "./estimate.js";
import type { Progress } from "./progress.js";
import type { Limits, UsageTotals } from "./spending.js";

export interface RunOptions extends PlanOptions, ModelOptions, Limits {
  /** A name such as `openai:NAME`, or a `Model` object. Reference solvers require none. */
  model?: string | Model;
  /** The output directory. Default: under `runs/`, named after the model and protocol. */
  out?: string;
  shard?: Shard;
  /** Runs only the warm-up, so that shards can share its examples. */
  warmUpOnly?: boolean;
  /** Retries per call. Default 6. */
  retries?: number;
  /** Stops the run after the calls in flight are stored. */
  signal?: AbortSignal;
  /** Called once, before the first call. */
  onEstimate?(estimate: Estimate): void;
  onProgress?(progress: Progress): void;
}

export const RUNNER_OPTION_SCHEMAS = {
  model: z.union(
    [z.string(), z.object({ name: z.string(), complete: functionSchema })],
    "expected a model name, or an object with name and complete()",
  ),
  out: z.string(),
  shard: jsonObjectSchema,
  warmUpOnly: z.boolean(),
  concurrency: numberOptionSchema,
  retries: numberOptionSchema,
  maxCalls: numberOptionSchema,
  maxTokens: numberOptionSchema,
  maxCost: numberOptionSchema,
  price: jsonObjectSchema,
  signal: z.instanceof(AbortSignal),
  onEstimate: functionSchema,
  onProgress: functionSchema,
  baseUrl: z.string(),
  threads: numberOptionSchema,
  contextSize: numberOptionSchema,
  maxReplyTokens: numberOptionSchema,
  timeout: numberOptionSchema,
  extra: jsonObjectSchema,
} satisfies Record<Exclude<keyof RunOptions, keyof PlanOptions>, z.ZodType>;

/** `calls` and the token counts cover every request of the run that may have been billed. */
export interface RunReport extends UsageTotals {
  /** The output directory. */
  folder: string;
  /** `interrupted`, or the limit that was reached. */
  stopped?: string;
  /** Finished trials of the requested cells, in this shard. */
  trials: number;
  /** Trials that the same command would still run. */
  pending: number;
  /** Cells whose warm-up produced too few examples. */
  lacking: string[];
  /** The number of stored replies that were truncated. */
  truncatedReplies: number;
  /** Each distinct `Reply.servedBy` of the stored replies. */
  servedBy: string[];
  lastFailure?: string;
}
