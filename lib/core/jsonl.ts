import { findNearestName, InputError } from "./errors.js";
import { isRecord, parseJson } from "./json.js";

/** Matches a blank line, a comment or a Markdown code fence. */
const IGNORED_LINE = /^\s*($|#|\/\/|```)/;

export const splitLines = (text: string): string[] =>
  text.split(text.includes("\r") ? /\r\n?|\n/ : "\n");

/**
 * Yields `parseValue` of each line of JSON Lines. A byte-order mark, any line ending, blank lines
 * and comments are accepted. An `InputError` names its line number, counted from `firstLine`.
 */
export function* readJsonLines<Value>(
  text: string,
  parseValue: (value: unknown, line: string) => Value,
  firstLine = 1,
): Generator<Value> {
  for (const [index, line] of splitLines(text).entries()) {
    try {
      if (!IGNORED_LINE.test(line))
        yield parseValue(parseJson(line, "Each line must be one whole JSON value. This"), line);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(`Line ${firstLine + index}: ${error.message}`);
    }
  }
}

/**
 * Returns `value` with keys matched to `names`, ignoring letter case and surrounding spaces. Other
 * keys are kept, but a likely misspelling of a missing name is an error.
 */
export function normalizeKeys(value: unknown, names: string[]): unknown {
  if (!isRecord(value)) return value;
  const otherKeys = Object.keys(value).filter((key) => !names.includes(key));
  if (otherKeys.length === 0) return value;
  const normalized = { ...value };
  for (const key of otherKeys) {
    const name = names.find((candidate) => candidate.toLowerCase() === key.trim().toLowerCase());
    if (name !== undefined && name in normalized) throw new InputError(`"${name}" is given twice.`);
    if (name !== undefined) normalized[name] = value[key];
  }
  const missingNames = names.filter((name) => !(name in normalized));
  for (const key of otherKeys) {
    const nearestName = findNearestName(key, missingNames, key.length / 3);
    if (nearestName) throw new InputError(`Unknown key "${key}". Did you mean "${nearestName}"?`);
  }
  return normalized;
}
