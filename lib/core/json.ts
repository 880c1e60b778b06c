import { getErrorMessage, InputError } from "./errors.js";

/** A value that can be stored in a run, sent to a worker and put in a URL. */
export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json | undefined };

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Parses `text`, which may have a byte-order mark. The error message names `source`. */
export function parseJson(text: string, source: string): unknown {
  try {
    // `trim` counts a byte-order mark as a space.
    return JSON.parse(text.trim());
  } catch (error) {
    throw new InputError(`${source} is not valid JSON: ${getErrorMessage(error)}`);
  }
}
