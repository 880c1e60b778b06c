import { readFileSync, statSync } from "node:fs";
import { InputError, requireOneOf, withErrorSource } from "../core/errors.js";
import { isRecord, parseJson } from "../core/json.js";
import { LIMITS } from "../core/limits.js";
import type { TaskOptions } from "../tasks/families.js";

/** The file argument that selects standard input. */
export const STDIN_ARGUMENT = "-";

/** Returns a file's size in bytes. Rejects a directory, because EISDIR does not name the path. */
export function getFileSize(file: string): number {
  const stats = statSync(file);
  if (stats.isDirectory()) throw new InputError(`"${file}" is a directory, not a file.`);
  return stats.size;
}

function readBytes(file: string): Buffer {
  const size = getFileSize(file);
  if (size > LIMITS.fileSize)
    throw new InputError(`A file may have ${LIMITS.fileSize} bytes; "${file}" has ${size}.`);
  return readFileSync(file);
}

async function readStandardInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > LIMITS.fileSize)
      throw new InputError(`A file may have ${LIMITS.fileSize} bytes; standard input has more.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Reads a file, or standard input for `-`, as UTF-8 or as the UTF-16 that its BOM indicates. */
export async function readInputText(file: string): Promise<string> {
  const bytes = file === STDIN_ARGUMENT ? await readStandardInput() : readBytes(file);
  const { legacyHookDecode } = await import("@exodus/bytes/encoding-lite.js");
  return legacyHookDecode(bytes);
}

/** Returns the name of a file argument for error messages. */
export const formatInputName = (file: string): string =>
  file === STDIN_ARGUMENT ? "standard input" : file;

/** Reads a --goal file without validating the goal: a goal alone, or with `balls` and `request`. */
export function readGoalFile(file: string): { goal: unknown; balls?: unknown; request?: unknown } {
  const value = parseJson(readBytes(file).toString(), file);
  if (!isRecord(value) || !("goal" in value || "balls" in value)) return { goal: value };
  for (const key of Object.keys(value))
    withErrorSource(file, () => requireOneOf("key", key, ["balls", "goal", "request"]));
  return { ...value, goal: value.goal };
}

/** Reads the goal file of a task, which must also place the balls. */
export function readPuzzle(file: string): TaskOptions["puzzle"] {
  const puzzle = readGoalFile(file);
  if (puzzle.balls === undefined)
    throw new InputError(`${file} has no balls. A task requires {"balls": …, "goal": …}.`);
  return puzzle as TaskOptions["puzzle"];
}
