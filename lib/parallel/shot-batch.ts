import { InputError } from "../core/errors.js";
import { isRecord } from "../core/json.js";
import { normalizeKeys, readJsonLines } from "../core/jsonl.js";
import { type Balls, type Physics, parsePhysics, parseShot } from "../physics/pool/input.js";
import { ShotWriter } from "./shot-writer.js";

export interface Batch {
  /** Whole lines of JSON. */
  text: string;
  firstLine: number;
  /** Overrides the `physics` field of each line. */
  physics?: Physics;
}

/** The output of the lines before the first invalid line, and that line's error message. */
export type BatchResult = { bytes: Uint8Array; errorMessage?: string };

const PRINTED_KEYS = ["balls", "shot"];
const LINE_KEYS = [...PRINTED_KEYS, "physics"];
const SHOT_KEYS = ["V", "theta", "phi", "a", "b"];

const writer = new ShotWriter();

/** Whether `value` has `names` as its keys, in that order. */
function hasKeys(value: object, names: string[]): boolean {
  const keys = Object.keys(value);
  return keys.length === names.length && keys.every((key, index) => key === names[index]);
}

function simulateLine(value: unknown, text: string, physics: Physics | undefined): void {
  const line = normalizeKeys(value, LINE_KEYS);
  if (!isRecord(line)) throw new InputError("Each line must be an object with balls and shot.");
  const balls = line.balls as Balls;
  const shot = parseShot(normalizeKeys(line.shot, SHOT_KEYS));
  const physicsName = String(line.physics ?? "")
    .trim()
    .toLowerCase();
  // Formatting the input's numbers again takes a tenth of the command's time.
  const isVerbatim = hasKeys(line, PRINTED_KEYS) && hasKeys(line.shot as object, SHOT_KEYS);
  writer.writeShot(
    { balls, shot, physics: physics ?? parsePhysics(physicsName || undefined) },
    isVerbatim ? text.trim() : JSON.stringify({ balls, shot }),
  );
}

export function simulateBatch({ text, firstLine, physics }: Batch): BatchResult {
  try {
    Array.from(readJsonLines(text, (value, line) => simulateLine(value, line, physics), firstLine));
    return { bytes: writer.takeBytes() };
  } catch (error) {
    const bytes = writer.takeBytes();
    if (!(error instanceof InputError)) throw error;
    return { bytes, errorMessage: error.message };
  }
}
