import { z } from "zod";
import type { JsonObject } from "../core/json.js";
import type { Random } from "../core/random.js";
import { jsonObjectSchema } from "../core/schema.js";
import { messageSchema, replySchema } from "./model.js";
import type { Rules } from "./rules.js";
import { type Answer, answerSchema, outcomeSchema, type Task } from "./task.js";
import type { Templates } from "./templates.js";

export const policySchema = z.object({
  /** The maximum number of answers in a trial. Each is one call. */
  answers: z.int().positive(),
  history: z.enum(["kept", "cleared"]),
  /**
   * What follows an answer: nothing, its simulation, or that of a random answer. With `tool`, the
   * model calls the simulator itself, at most `answers − 1` times.
   */
  feedback: z.enum(["none", "simulation", "shuffled", "tool"]),
  /**
   * `done`: when the model confirms the last simulated answer. `success`: at the first success.
   * `any-done`, the rule of run format 1: at `done` with any answer, even one not yet simulated.
   * `answer`: at the first answer that can be simulated.
   */
  stops: z.enum(["done", "success", "any-done", "answer"]),
  scored: z.enum(["final", "best"]),
});
/** The parameters of the trial loop for one method and task. */
export type Policy = z.infer<typeof policySchema>;

const toolResultSchema = z.object({
  /** The parsed arguments. */
  answer: answerSchema.optional(),
  outcome: outcomeSchema.optional(),
  /** In place of `outcome`: the error message that the model is shown. */
  fault: z.string().optional(),
});
export type ToolResult = z.infer<typeof toolResultSchema>;

const moveSchema = z.object({
  /** The messages that this call added to the conversation. */
  sent: z.array(messageSchema).optional(),
  reply: replySchema.optional(),
  answer: answerSchema.optional(),
  /** The parsed reply, if the method requests something other than the answer. */
  plan: jsonObjectSchema.optional(),
  done: z.literal(true).optional(),
  /** In place of `answer`: one for each of `reply.toolCalls`. The loop adds the outcomes. */
  toolResults: z.array(toolResultSchema).optional(),
  /** Why there is no usable answer. The model is shown this text. */
  fault: z.string().optional(),
});
/** The output of a model or solver in one round. */
export type Move = z.infer<typeof moveSchema>;

export const attemptSchema = moveSchema.extend({
  outcome: outcomeSchema.optional(),
  /** The random answer whose simulation `shuffled` shows instead. */
  decoy: z.object({ answer: answerSchema, outcome: outcomeSchema }).optional(),
});
/** A move and its simulated outcome. */
export type Attempt = z.infer<typeof attemptSchema>;

/** A successful warm-up trial. */
export interface Example {
  index: number;
  problem: unknown;
  /** The answer that succeeded. */
  answer: Answer;
  /** The abridged transcript of the trial. */
  text: string;
}

/** The inputs of a trial, which are fixed before its first answer. */
export interface Trial {
  task: Task;
  problem: unknown;
  policy: Policy;
  examples: Example[];
  /** Omitted with the default prompts. */
  templates?: Templates;
  /** A random stream that depends on the run's seed, this trial and `purpose` alone. */
  random(...purpose: (string | number)[]): Random;
}

/** The JSON object that ends a reply, and how it becomes the task's answer. */
export interface ReplyForm {
  /** The format instruction in the prompt. */
  instructions: string;
  /** JSON Schemas of the object's keys, for constrained decoding. */
  properties: JsonObject;
  /** Default: all of them. */
  required?: string[];
  /** Whether a key belongs to an answer, so that a partial answer is not parsed as a bare `done`. */
  isField?(key: string): boolean;
  /** Converts `object` to a move. Returns `undefined` if it is not of this form. */
  read(object: JsonObject): Pick<Move, "answer" | "plan" | "fault"> | undefined;
}

/** A prompting strategy for a language model. */
export interface Method {
  name: string;
  /** The kind of the only task family that it supports. Default: all families. */
  kind?: string;
  policy(rules: Rules): Policy;
  /** Instructions that are appended to the question. */
  advice?: string;
  /** For a method that asks for something other than the task's own fields. */
  form?(trial: Trial): ReplyForm;
}

/** An algorithm that answers without a language model. */
export interface Solver {
  name: string;
  /** The kind of the only task family that it supports. Default: all families. */
  kind?: string;
  /** The solver's answer count. Default: `Rules.simulations`. */
  answers?: number;
  /** Default `best`. Use `final` if the feedback does not reveal which answer is best. */
  scored?: Policy["scored"];
  move(trial: Trial, attempts: readonly Attempt[]): Move;
}

export interface Score {
  success: boolean;
  /** The attempt that is scored. Omitted when the trial is unanswered. */
  scored?: Attempt;
}
