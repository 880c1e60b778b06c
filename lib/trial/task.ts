import { z } from "zod";
import type { Random } from "../core/random.js";
import { nameSchema } from "../core/schema.js";
import type { MetricSpec } from "./metrics.js";

export const answerSchema = z.record(z.string(), z.number());
/** The values that a task simulates, by field name. */
export type Answer = z.infer<typeof answerSchema>;

/** One number of an answer. */
export interface Field {
  name: string;
  /** Alternative keys. Matching ignores case, spaces and punctuation. */
  aliases?: string[];
  /** Spellings of its unit that may follow the number. A value in any other unit is not read. */
  units?: string[];
}

const creditSchema = z.object({
  /** The cue ball hit the object ball. */
  hit: z.boolean(),
  /** The object ball entered any pocket. */
  potted: z.boolean(),
  /** The object ball's nearest approach to the named pocket, in metres. */
  nearest: z.number(),
});
/** Partial credit for a pool shot, since almost every shot misses. */
export type Credit = z.infer<typeof creditSchema>;

export const outcomeSchema = z.object({
  /** A `fatal` answer ends its trial as a failure. */
  verdict: z.enum(["success", "miss", "fatal"]),
  /** The distance from the target, in metres, for a task that has one. */
  error: z.number().optional(),
  /** Why the simulation ended before the scored event. Such an outcome is a miss with no `error`. */
  unfinished: nameSchema.optional(),
  credit: creditSchema.optional(),
  /** The values of the task's metrics, other than those in `error` and `credit`. */
  metrics: z.record(nameSchema, z.union([z.number(), z.boolean()])).optional(),
  /** The simulator's output, as JSON. */
  detail: z.unknown().default(null),
});
/** The result of simulating one answer. */
export type Outcome<Detail = unknown> = z.infer<typeof outcomeSchema> & { detail: Detail };

/** A set of problems, with their prompt text and simulator. `Problem` is the JSON value that varies between trials. */
export interface Task<Problem = unknown, Detail = unknown> {
  name: string;
  /** The system message of every trial: the setup, and the meaning of each field. */
  briefing: string;
  fields: Field[];
  /** What each outcome measures, the primary metric first. Default: `error` in m, capped at 100. */
  metrics?: MetricSpec[];
  /** The problem of trial `index`. A warm-up trial may become an example for the others. */
  draw(random: Random, trial: { index: number; warmUp: boolean }): Problem;
  /** How many distinct problems `draw` can return outside the warm-up, if that is known. */
  problemCount?: number;
  question(problem: Problem): string;
  /** Throws an `InputError`, which the model is shown, for an impossible answer. */
  simulate(problem: Problem, answer: Answer): Outcome<Detail>;
  /** Describes the outcome. It must not restate the answer, which would reveal the `shuffled` control. */
  feedback(problem: Problem, outcome: Outcome<Detail>): string;
  /** A uniform answer, for the `random` solver and the `shuffled` control. */
  randomAnswer(random: Random): Answer;
  /** The target in metres, by which examples are stratified. Without it they are sampled uniformly. */
  target?(problem: Problem): number;
  /** Built-in tasks only: the hidden values that the answer estimates, for the analysis of a run. */
  getTrueValues?(problem: Problem): Answer;
  /** Built-in tasks only: the metric values of a trial in which no answer was simulated. */
  getInitialMetrics?(problem: Problem): Record<string, number>;
}
