// The simulator as a function that a model calls: its definition, its budget and its arguments.
import { isRecord, type JsonObject } from "../core/json.js";
import { TOOL_NAME } from "./default-templates.js";
import { findObjectsFromLast } from "./json-scanner.js";
import type { Attempt, Move, Policy, ReplyForm, ToolResult, Trial } from "./method.js";
import type { ModelRequest, Reply, ToolCall } from "./model.js";
import { createFieldsForm, parseReply } from "./reply-parser.js";
import type { Field } from "./task.js";
import { renderTemplate, type Templates } from "./templates.js";
import { splitThinking } from "./thinking.js";

export const usesTools = ({ feedback }: Policy): boolean => feedback === "tool";

/** The simulations that SimLM is shown: one after each answer but the last. */
export const getToolBudget = ({ answers }: Policy): number => answers - 1;

/** With tools, one more call lets a model answer after a tool call that exceeds its budget. */
export const getMaxCalls = (policy: Policy): number => policy.answers + Number(usesTools(policy));

/** Every tool call counts, as an unusable answer uses one of SimLM's rounds. */
const countToolCalls = (attempts: readonly Attempt[]): number =>
  attempts.reduce((count, { toolResults = [] }) => count + toolResults.length, 0);

export const countRemainingToolCalls = (policy: Policy, attempts: readonly Attempt[]): number =>
  Math.max(0, getToolBudget(policy) - countToolCalls(attempts));

/**
 * The attempts of a trial that is limited to `allowed` answers. With tools, that is `allowed − 1`
 * tool calls and the final answer, so the trial ends at the reply that would exceed them.
 */
export function limitAttempts(policy: Policy, attempts: Attempt[], allowed: number): Attempt[] {
  if (!usesTools(policy)) return attempts.slice(0, allowed);
  if (allowed >= policy.answers) return attempts;
  const limited = attempts.slice(0, allowed + 1);
  const index = limited.findIndex(
    (_, round) => countToolCalls(limited.slice(0, round + 1)) >= allowed,
  );
  return index < 0 ? limited : limited.slice(0, index + 1);
}

/** `attempts`, with one entry for each tool call in place of the reply that made the calls. */
export const flattenToolCalls = (attempts: readonly Attempt[]): Attempt[] =>
  // `flatMap` is twenty times slower than `slice`.
  attempts.some(({ toolResults }) => toolResults)
    ? attempts.flatMap((attempt) => attempt.toolResults ?? attempt)
    : attempts.slice();

/** The fields of the request that follows `attempts`. Empty for a method without tools. */
export function getToolOptions(
  { policy, task: { fields }, templates }: Trial,
  attempts: readonly Attempt[],
): Pick<ModelRequest, "tools" | "toolChoice"> {
  if (!usesTools(policy)) return {};
  const { properties } = createFieldsForm(fields);
  const parameters = { type: "object", properties, required: Object.keys(properties) };
  const description = renderTemplate(templates, "toolDescription");
  const tools = [{ name: TOOL_NAME, description, parameters }];
  const mustAnswer =
    countRemainingToolCalls(policy, attempts) === 0 || attempts.length + 1 >= getMaxCalls(policy);
  return mustAnswer ? { tools, toolChoice: "none" } : { tools };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function parseToolCall(call: ToolCall, fields: Field[], templates?: Templates): ToolResult {
  if (call.name !== TOOL_NAME) return { fault: renderTemplate(templates, "toolNameFault") };
  const object = parseJson(call.arguments);
  const move = isRecord(object) ? createFieldsForm(fields).read(object as JsonObject) : undefined;
  const fieldNames = fields.map(({ name }) => name).join(", ");
  return move ?? { fault: renderTemplate(templates, "toolArgumentsFault", { fields: fieldNames }) };
}

/** What precedes the arguments in `simulate({…})`, `<function=simulate>{…}` or `<tool_call>{…}`. */
const TEXT_CALL_PREFIX = new RegExp(`(${TOOL_NAME}[(>]|<tool_call>)\\s*$`);
const MAX_PREFIX_LENGTH = 32;

/** The end offset of the last call that the server left in `text`, or 0. */
function findTextCallEnd(text: string): number {
  if (!text.includes(TOOL_NAME) && !text.includes("<tool_call>")) return 0;
  for (const { object, start, end } of findObjectsFromLast(text)) {
    const prefix = text.slice(Math.max(0, start - MAX_PREFIX_LENGTH), start);
    if (object.name === TOOL_NAME || TEXT_CALL_PREFIX.test(prefix)) return end;
  }
  return 0;
}

/** Parses a reply into a move. With tools, only a reply that makes no call can have an answer. */
export function parseMove(
  { policy, task, templates }: Trial,
  reply: Reply,
  form: ReplyForm,
  earlier: readonly Attempt[],
): Move {
  if (!usesTools(policy)) return parseReply(reply, form, earlier, templates);
  if (reply.toolCalls?.length) {
    // The arguments of a cut reply may be incomplete.
    if (reply.cut) return parseReply({ ...reply, text: "" }, form, earlier, templates);
    const remainingCount = countRemainingToolCalls(policy, earlier);
    const toolResults = reply.toolCalls.map((call, index) =>
      index < remainingCount
        ? parseToolCall(call, task.fields, templates)
        : { fault: renderTemplate(templates, "toolBudgetFault") },
    );
    return { toolResults };
  }
  const { text } = splitThinking(reply);
  const callEnd = findTextCallEnd(text);
  if (callEnd === 0) return parseReply(reply, form, earlier, templates);
  const move = parseReply({ ...reply, text: text.slice(callEnd) }, form, earlier, templates);
  return move.answer || reply.cut
    ? move
    : { fault: renderTemplate(templates, "toolTextCallFault", { format: form.instructions }) };
}
