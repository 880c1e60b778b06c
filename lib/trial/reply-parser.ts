import type { Json, JsonObject } from "../core/json.js";
import { LIMITS } from "../core/limits.js";
import { memoize } from "../core/memoize.js";
import type { TemplateName } from "./default-templates.js";
import { findObjectsFromLast, type ObjectCandidate } from "./json-scanner.js";
import type { Attempt, Move, ReplyForm } from "./method.js";
import type { Reply } from "./model.js";
import { normalizeNotation, normalizeUnit, restoreLatexCommands } from "./notation.js";
import type { Answer, Field } from "./task.js";
import { renderTemplate, type Templates } from "./templates.js";
import { splitThinking } from "./thinking.js";

/** Stored in each run. Increment it when a reply would parse, or a solver answer, differently. */
export const PARSER_VERSION = 2;

const normalizeKey = memoize((key) =>
  restoreLatexCommands(key)
    .replace(/\\(?:text|mathrm|var)/g, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, ""),
);
const QUANTITY = /^([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(.*)$/is;

/** Parses a finite number that has no unit or one of `units`. Any other value is `undefined`. */
function parseQuantity(value: Json | undefined, units: string[]): number | undefined {
  if (typeof value === "number") return Number.isFinite(value) ? value : undefined;
  if (typeof value === "string") {
    const match = QUANTITY.exec(normalizeNotation(restoreLatexCommands(value)).trim());
    const isValid = match && ["", ...units].map(normalizeUnit).includes(normalizeUnit(match[2]));
    return isValid ? parseQuantity(Number(match[1]), units) : undefined;
  }
  if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
  return parseQuantity(`${value.value} ${value.unit ?? value.units ?? ""}`, units);
}

/** The normalized keys of a field in order of precedence, such as `height` and `heightm`. */
const listKeys = ({ name, aliases = [], units = [] }: Field): string[] =>
  [name, ...aliases].flatMap((alias) => ["", ...units].map((unit) => normalizeKey(alias + unit)));

function readField(entries: Map<string, Json | undefined>, field: Field): number | undefined {
  const name = normalizeKey(field.name);
  const key = entries.has(name) ? name : listKeys(field).find((alias) => entries.has(alias));
  return key === undefined ? undefined : parseQuantity(entries.get(key), field.units ?? []);
}

const formsByFields = new WeakMap<Field[], ReplyForm>();

/** Returns the default reply form: one number for each of `fields`. */
export function createFieldsForm(fields: Field[]): ReplyForm {
  const form = formsByFields.get(fields) ?? buildFieldsForm(fields);
  formsByFields.set(fields, form);
  return form;
}

function buildFieldsForm(fields: Field[]): ReplyForm {
  const template = fields.map(({ name }) => `"${name}": <number>`).join(", ");
  let fieldKeys: Set<string> | undefined;
  return {
    instructions: `your answer as a JSON object: {${template}}`,
    properties: Object.fromEntries(fields.map(({ name }) => [name, { type: "number" }])),
    isField(key: string): boolean {
      fieldKeys ??= new Set(fields.flatMap(listKeys));
      return fieldKeys.has(normalizeKey(key));
    },
    read(object: JsonObject): Move | undefined {
      const entries = new Map<string, Json | undefined>();
      for (const key of Object.keys(object)) entries.set(normalizeKey(key), object[key]);
      const answer: Answer = {};
      for (const field of fields) {
        const value = readField(entries, field);
        if (value === undefined) return undefined;
        // Adding 0 converts −0, which JSON.stringify does not preserve.
        answer[field.name] = value + 0;
      }
      return { answer };
    },
  };
}

/** The `done` flag of `object`, or `undefined` if it has none. */
function readDoneFlag(object: JsonObject): boolean | undefined {
  const doneKey = Object.keys(object).find((key) => normalizeKey(key) === "done");
  const value = doneKey && object[doneKey];
  return typeof value === "object" || value === undefined
    ? undefined
    : /^[\s*_`]*true[\s*_`]*$/i.test(String(value));
}

/** Set-builder notation, such as `{v : v > 0}`. */
const SET_BUILDER = /^\{\s*(\p{L})\s*:[^,"]{0,20}\1/u;
const LATEX_TEXT_COMMAND = /\\text\w{0,2}$/;

/** How many keys of `candidate` are fields of `form`. Zero if it is no attempt at an answer. */
function countFieldKeys(
  text: string,
  { object, start, end }: ObjectCandidate,
  form: ReplyForm,
): number {
  const count = Object.keys(object).filter(
    (key) =>
      form.isField?.(key) ??
      Object.keys(form.properties).some((name) => normalizeKey(name) === normalizeKey(key)),
  ).length;
  if (count === 0) return 0;
  const source = text.slice(start, end);
  const isTemplate = /<[a-z ]+>/i.test(source) && !/\p{Nd}/u.test(source);
  const isMath =
    SET_BUILDER.test(source) || LATEX_TEXT_COMMAND.test(text.slice(Math.max(0, start - 8), start));
  return isTemplate || (isMath && count === 1) ? 0 : count;
}

/** Whether only closing delimiters and a `done` object follow `candidate` in `text`. */
function isAtEnd(text: string, { end, isClosed }: ObjectCandidate): boolean {
  const suffix = text.slice(end).replace(/\{\s*"done"\s*:\s*\w+\s*\}|<\/\w+>|\\right/gi, "");
  return isClosed && !/[^\s`*_$\\}\]).。]/.test(suffix);
}

/** An object that the reply opens and never closes, even if it ends before any field's key. */
const UNCLOSED_FINAL_OBJECT = /\{\s*(?:["“][^{}]*)?$/;

/** The last answer in `text`, a bare `done`, or `undefined`. */
function findMove({ text, cut }: Reply, form: ReplyForm): Move | undefined {
  let done: boolean | undefined;
  let isDoneValid = false;
  let partialAnswerStart = -1;
  for (const candidate of findObjectsFromLast(text)) {
    const { object, start, isMalformed } = candidate;
    // Objects before an unreadable answer are drafts.
    if (start < partialAnswerStart) return undefined;
    const move = isMalformed ? undefined : form.read(object);
    if (move) {
      if (cut && !isAtEnd(text, candidate)) return undefined;
      if (done === undefined && UNCLOSED_FINAL_OBJECT.test(text.slice(candidate.end)))
        return undefined;
      return (readDoneFlag(object) ?? done) ? { ...move, done: true } : move;
    }
    const fieldKeyCount = countFieldKeys(text, candidate, form);
    if (fieldKeyCount > 1) return undefined;
    // An object with one field key may still contain the answer, so its span is searched.
    if (fieldKeyCount === 1) partialAnswerStart = start;
    if (done === undefined) {
      done = readDoneFlag(object);
      isDoneValid = done === true && (!cut || isAtEnd(text, candidate));
    }
  }
  return isDoneValid && partialAnswerStart < 0 ? { done: true } : undefined;
}

function selectFaultTemplate({ cut, toolCalls }: Reply): TemplateName {
  if (cut) return `${cut}Fault`;
  return toolCalls?.length ? "unexpectedCallFault" : "missingAnswerFault";
}

/** Parses the final answer outside any thinking block. A `fault` is shown to the model. */
export function parseReply(
  reply: Reply,
  form: ReplyForm,
  earlier: readonly Attempt[],
  templates?: Templates,
): Move {
  if (reply.text.length >= LIMITS.replyLength) {
    return { fault: renderTemplate(templates, "lengthFault", { limit: LIMITS.replyLength }) };
  }
  const move = findMove(splitThinking(reply), form);
  const isBareDone = move?.done && Object.keys(move).length === 1;
  if (move && !isBareDone) return move;
  const confirmed = isBareDone ? earlier.findLast(({ outcome }) => outcome) : undefined;
  if (confirmed) return { answer: confirmed.answer, done: true };
  return {
    fault: renderTemplate(templates, selectFaultTemplate(reply), { format: form.instructions }),
  };
}

/** Returns the text before the last JSON object of `reply`, without thinking blocks. */
export function extractProse(reply: Reply): string {
  const { text } = splitThinking(reply);
  let end = text.length;
  for (const { start, isMalformed } of findObjectsFromLast(text)) {
    if (isMalformed) continue;
    end = start;
    break;
  }
  return text
    .slice(0, end)
    .replace(/```\w*\s*$/, "")
    .trim();
}
