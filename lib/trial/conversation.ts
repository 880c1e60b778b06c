import { z } from "zod";
import type { JsonObject } from "../core/json.js";
import { LIMITS } from "../core/limits.js";
import { mergeFields } from "../core/merge.js";
import { sampleInteger } from "../core/random.js";
import { countSchema } from "../core/schema.js";
import type { Player } from "./loop.js";
import type { Attempt, Method, Move, ReplyForm, Trial } from "./method.js";
import type { Message, ModelRequest, Reply } from "./model.js";
import { buildFollowUpMessage, buildOpeningMessages, buildToolMessages } from "./prompts.js";
import { createFieldsForm } from "./reply-parser.js";
import { hasWordLimit, renderTemplate, type Templates } from "./templates.js";
import { splitThinking } from "./thinking.js";
import { getToolOptions, parseMove, usesTools } from "./tool-calls.js";

export type Call = (request: Omit<ModelRequest, "conversation">) => Promise<Reply>;
export const samplingSchema = z.object({ temperature: z.number(), proseTokens: countSchema });
export type Sampling = z.infer<typeof samplingSchema>;

export function getReplyForm(method: Method, trial: Trial): ReplyForm {
  const { task, templates } = trial;
  const form = method.form?.(trial) ?? createFieldsForm(task.fields);
  if (templates?.format === undefined) return form;
  const values = { format: form.instructions, fields: Object.keys(form.properties).join(", ") };
  return { ...form, instructions: renderTemplate(templates, "format", values) };
}

/** The messages that the call after `attempts` adds to the conversation. */
export function buildNextMessages(
  trial: Trial,
  method: Method,
  { proseTokens }: Sampling,
  attempts: readonly Attempt[],
  form: ReplyForm = getReplyForm(method, trial),
): Message[] {
  const lastAttempt = attempts.at(-1);
  if (lastAttempt === undefined) return buildOpeningMessages(trial, method, form, proseTokens);
  if (lastAttempt.toolResults) return buildToolMessages(trial, form, attempts);
  return trial.policy.history === "kept" ? [buildFollowUpMessage(trial, lastAttempt)] : [];
}

/** The messages of `attempts` in order. Reasoning occurs only in `providerState`. */
export function transcript(attempts: readonly Attempt[], templates?: Templates): Message[] {
  // Some providers reject an empty message, so a placeholder replaces an empty reply.
  return attempts.flatMap(({ sent = [], reply, toolResults }): Message[] => {
    if (!reply) return sent;
    // Replies stored in format 1 still contain thinking markers.
    const { text } = splitThinking(reply);
    const message: Message = {
      role: "assistant",
      content: text.trim() || toolResults ? text : renderTemplate(templates, "emptyReply"),
    };
    if (toolResults) message.toolCalls = reply.toolCalls;
    if (reply.providerState && !reply.cut) message.providerState = reply.providerState;
    return [...sent, message];
  });
}

/** Truncates `text` and `reasoning` to `LIMITS.replyLength` characters each. */
function limitLength(reply: Reply): Reply {
  const limited = { ...reply };
  if (reply.reasoning) limited.reasoning = reply.reasoning.slice(0, LIMITS.replyLength);
  if (reply.text.length > LIMITS.replyLength) {
    limited.text = reply.text.slice(0, LIMITS.replyLength);
    limited.cut = "truncated";
  }
  return limited;
}

/** Creates a `Player` that makes one model call per attempt, including its critique. */
export function createModelPlayer(
  trial: Trial,
  method: Method,
  sampling: Sampling,
  call: Call,
): Player {
  const form = getReplyForm(method, trial);
  const instructionName = usesTools(trial.policy) ? "toolInstruction" : "instruction";
  const isProseUnlimited = !hasWordLimit(trial.templates, instructionName);
  // Attempts are only appended, so each is converted to messages once.
  const keptMessages: Message[] = [];
  let convertedCount = 0;
  function getHistory(attempts: readonly Attempt[]): Message[] {
    if (trial.policy.history === "cleared") return attempts[0]?.sent ?? [];
    keptMessages.push(...transcript(attempts.slice(convertedCount), trial.templates));
    convertedCount = attempts.length;
    return keptMessages;
  }
  return async (attempts: readonly Attempt[]): Promise<Move> => {
    const sent = buildNextMessages(trial, method, sampling, attempts, form);
    const allowsDone = trial.policy.stops === "done" && attempts.length > 0;
    const doneSchema: JsonObject = allowsDone ? { done: { type: "boolean" } } : {};
    const required = [
      ...(form.required ?? Object.keys(form.properties)),
      ...Object.keys(doneSchema),
    ];
    const rawReply = await call({
      messages: [...getHistory(attempts), ...sent],
      temperature: sampling.temperature,
      proseTokens: sampling.proseTokens,
      ...(isProseUnlimited && { isProseUnlimited }),
      schema: { type: "object", properties: mergeFields(form.properties, doneSchema), required },
      seed: sampleInteger(trial.random("call", attempts.length), 2 ** 31),
      ...getToolOptions(trial, attempts),
    });
    const reply = limitLength(splitThinking(rawReply));
    return { sent, reply, ...parseMove(trial, reply, form, attempts) };
  };
}
