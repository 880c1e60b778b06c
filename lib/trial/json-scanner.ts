import { jsonrepair } from "jsonrepair";
import type { Json, JsonObject } from "../core/json.js";
import { normalizeNotation, normalizePunctuation } from "./notation.js";

/** The offsets of a brace-delimited part of a reply. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
  isClosed: boolean;
}

/** An object in a reply. A nested object has the span of the outermost one that parsed. */
export interface ObjectCandidate extends Span {
  object: JsonObject;
  /** The span could not be parsed: `object` has its keys, and null for every value. */
  isMalformed: boolean;
}

/** These limits keep reading linear in a reply of braces. All are far above any real answer. */
const MAX_CANDIDATES = 500;
const MAX_UNCLOSED_CANDIDATES = 5;
const MAX_REPAIR_LENGTH = 20_000;
const MAX_DEPTH = 20;

/** A string, a comment, or an unquoted value that starts like a number. */
const REPAIR_TOKEN =
  /"(?:[^"\\]|\\.)*"|'[^'\n]*'|\/\/.*|(#.*)|:\s*([-+.\d](?:(?!\/[/*])[^,{}[\]\n#"'])*)/g;
const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]?\d+)?$/i;

/** jsonrepair throws on `10 m/s` and turns a lone `-` into 0, so it gets such values as strings. */
function quoteNonJsonNumbers(text: string): string {
  return text.replace(REPAIR_TOKEN, (token, hashComment?: string, value?: string) => {
    if (hashComment !== undefined) return "";
    if (value === undefined || JSON_NUMBER.test(value.trim())) return token;
    return `: ${JSON.stringify(value.trim())}`;
  });
}

/** Replaces typographic quotation marks, except inside a JSON string. */
const normalizeQuotes = (text: string): string =>
  text.replace(/("(?:[^"\\]|\\.)*")|[“”„«»「」]/g, (_, jsonString?: string) => jsonString ?? '"');

function parseJson(source: string, repair?: (source: string) => string): Json | undefined {
  try {
    return JSON.parse(repair ? repair(source) : source);
  } catch {
    return undefined;
  }
}

const repairJson = (source: string): string =>
  jsonrepair(quoteNonJsonNumbers(normalizeQuotes(normalizeNotation(source))));

/** Yields each object in `value`: outer before inner, and later before earlier. */
function* walkObjects(value: Json | undefined, depth = 0): Generator<JsonObject> {
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return;
  if (!Array.isArray(value)) yield value;
  for (const child of Object.values(value).reverse()) yield* walkObjects(child, depth + 1);
}

/** The top-level keys of a malformed object, each with the value null. */
function extractKeys(source: string): JsonObject {
  const halfLength = MAX_REPAIR_LENGTH / 2;
  const excerpt =
    source.length > 2 * halfLength
      ? source.slice(0, halfLength) + source.slice(-halfLength)
      : source;
  const body = normalizeNotation(excerpt)
    .slice(1)
    .replace(/\{[^{}]*\}/g, "");
  const keys = body.matchAll(/(?:^|[,;\n])([^,;:=\n]{1,60})[:=]/g);
  return Object.fromEntries(Array.from(keys, ([, key]) => [key, null]));
}

/** A brace, or a quotation mark where JSON allows a string to start. */
const SCAN_TOKEN = /[{}]|["'“](?<=[{[,:]\s*.)/g;
/** A string that ends where JSON allows one to end. Quotation marks in prose rarely do. */
const STRING =
  /(?:"[^"\\]*(?:\\[\s\S][^"\\]*)*"|'[^'\n]*'|“[^“”]*”)(?=\s*(?:[,:}\]#"]|\\\}|\/[/*]|$))/y;
const OBJECT_START = /\{\s*(?:["'“]|\/[/*]|(?:[^{}:\n]|\{\w+\}){1,60}:)/y;
/** A code fence, a closing tag, or a paragraph of prose ends an object that has no closing brace. */
const UNCLOSED_END = /```|<\/|\n\r?\n(?=\p{L})/u;

function matchesAt(pattern: RegExp, text: string, offset: number): boolean {
  pattern.lastIndex = offset;
  return pattern.test(text);
}

/** The spans of `text` in the order in which they end. Braces inside strings are ignored. */
function findSpans(text: string): Span[] {
  const stack: { start: number; isObject?: boolean }[] = [];
  const spans: Span[] = [];
  const isObject = (brace: (typeof stack)[number]): boolean => {
    brace.isObject ??= matchesAt(OBJECT_START, text, brace.start);
    return brace.isObject;
  };
  for (let token = SCAN_TOKEN.exec(text); token; token = SCAN_TOKEN.exec(text)) {
    const innermost = stack.at(-1);
    if (token[0] === "{") stack.push({ start: token.index });
    else if (innermost && token[0] === "}") {
      spans.push({ start: innermost.start, end: token.index + 1, isClosed: true });
      stack.pop();
    } else if (innermost && isObject(innermost) && matchesAt(STRING, text, token.index)) {
      SCAN_TOKEN.lastIndex = STRING.lastIndex;
    }
  }
  for (const { start } of stack.slice(-MAX_UNCLOSED_CANDIDATES).filter(isObject)) {
    const length = text.slice(start).search(UNCLOSED_END);
    const end = length < 0 ? text.length : start + length;
    // Unless only its brace is missing, it may be abandoned, so later objects take precedence.
    const sortOffset = parseJson(`${text.slice(start, end)}}`) === undefined ? start : end;
    const index = spans.findLastIndex(
      (span) => (span.isClosed ? span.end : span.start) <= sortOffset,
    );
    spans.splice(index + 1, 0, { start, end, isClosed: false });
  }
  return spans;
}

/** Yields the JSON objects in a model's prose, from the last to the first. */
export function* findObjectsFromLast(text: string): Generator<ObjectCandidate> {
  const normalized = normalizePunctuation(text);
  let characterBudget = 4 * text.length + 5 * MAX_REPAIR_LENGTH;
  let candidateCount = 0;
  let parsedStart = text.length;
  for (const { start, end, isClosed } of findSpans(normalized).reverse()) {
    if (start > parsedStart) continue;
    characterBudget -= end - start;
    if (characterBudget < 0) return;
    if (!/:|["”]\s*=/.test(normalized.slice(start, end))) continue;
    if (++candidateCount > MAX_CANDIDATES) return;
    const source = text.slice(start, end) + (isClosed ? "" : "\n}");
    const value =
      parseJson(source) ??
      (source.length <= MAX_REPAIR_LENGTH ? parseJson(source, repairJson) : undefined);
    if (value === undefined) {
      yield { start, end, isClosed, object: extractKeys(source), isMalformed: true };
      continue;
    }
    parsedStart = start;
    for (const object of walkObjects(value)) {
      yield { start, end, isClosed, object, isMalformed: false };
    }
  }
}
