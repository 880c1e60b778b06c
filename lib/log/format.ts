import { z } from "zod";
import { compileLazily, countSchema, parseWithSchema } from "../core/schema.js";
import { trialIdSchema } from "../experiment/manifest.js";
import { attemptSchema } from "../trial/method.js";
import { type Reply, replySchema } from "../trial/model.js";

const lineSchema = trialIdSchema.extend({
  /** The digest of the manifest's settings for this trial. Absent in format 1. */
  fingerprint: z.string().optional(),
});

const attemptLineSchema = lineSchema
  .extend({
    round: countSchema,
    /** In the first line after a resume: the digest of the attempts that it continues. */
    resumedFrom: z.string().optional(),
    /** In round 0. */
    problem: z.unknown().optional(),
    /** In round 0: the indices of the warm-up trials that were shown as examples. */
    shown: z.array(countSchema).optional(),
    ...attemptSchema.shape,
  })
  .refine((line) => line.round > 0 || line.problem != null, {
    path: ["problem"],
    error: "required in round 0",
  });
/** An attempt, which for a model is one call. */
export type AttemptLine = z.infer<typeof attemptLineSchema>;

const failureLineSchema = lineSchema.extend({
  failure: z.string(),
  /** A reply that an error in a plugin prevented from being scored. A resumed run uses it. */
  held: z.object({ round: countSchema, reply: replySchema }).optional(),
});
/** A call that failed after all retries, or that stopped the run. */
export type FailureLine = z.infer<typeof failureLineSchema>;

const getAttemptLineSchema = compileLazily(attemptLineSchema);
const getReplySchema = compileLazily(replySchema);

/** Parses a part of a run. `location` identifies it in the error message. */
export const parseStored = <Value>(
  schema: z.ZodType<Value>,
  value: unknown,
  location: string,
): Value => parseWithSchema(schema, value, `${location} is not in the run format.`);

/** Validates an adapter's reply. Servers write `null` for an absent field, so it is removed. */
export function checkReply(value: Reply): Reply {
  const fields: Record<string, unknown> = {};
  for (const [key, field] of Object.entries(value ?? {})) if (field !== null) fields[key] = field;
  return parseStored(getReplySchema(), fields, "The model's reply");
}

export function checkLine(value: unknown, location: string): AttemptLine | FailureLine {
  const isFailure = typeof value === "object" && value !== null && "failure" in value;
  return isFailure
    ? parseStored(failureLineSchema, value, location)
    : parseStored(getAttemptLineSchema(), value, location);
}
