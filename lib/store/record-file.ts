import { closeSync, constants, mkdirSync, openSync, readSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { unlock, waitForLockSync } from "fs-native-extensions";
import { getErrorMessage, InputError } from "../core/errors.js";

/** A value that is replaced atomically. */
export interface Store<Value> {
  /** Replaces the value with the result of `transform`, and returns it. */
  update(transform: (value: Value) => Value): Value;
  close(): void;
}

export function createMemoryStore<Value>(initialValue: Value): Store<Value> {
  let value = initialValue;
  return {
    update(transform): Value {
      value = transform(value);
      return value;
    },
    close(): void {},
  };
}

const MAX_RECORD_BYTES = 2 ** 16;

/** Parses the first line of a record file. It is empty or zero-filled before its first flush. */
export function parseRecord<Value>(bytes: Buffer): Value | undefined {
  return bytes[0] ? JSON.parse(bytes.toString("utf8", 0, bytes.indexOf("\n"))) : undefined;
}

/** A file that holds one small JSON value. It is overwritten in place, since every call updates it. */
export class RecordFile<Value> implements Store<Value> {
  readonly #descriptor: number;
  readonly #buffer = Buffer.alloc(MAX_RECORD_BYTES);

  constructor(
    readonly path: string,
    private readonly defaultValue: Value,
  ) {
    mkdirSync(dirname(path), { recursive: true });
    this.#descriptor = openSync(path, constants.O_RDWR | constants.O_CREAT);
  }

  /** Takes no lock: use it only while this process is the file's sole user. */
  write(value: Value): void {
    try {
      writeSync(this.#descriptor, `${JSON.stringify(value)}\n`, 0);
    } catch (error) {
      throw createWriteError(this.path, error);
    }
  }

  /** Reads and writes under the file's lock, so any number of processes may call it. */
  update(transform: (value: Value) => Value): Value {
    waitForLockSync(this.#descriptor);
    try {
      const byteCount = readSync(this.#descriptor, this.#buffer, 0, MAX_RECORD_BYTES, 0);
      const current = parseRecord<Value>(this.#buffer.subarray(0, byteCount)) ?? this.defaultValue;
      const updated = transform(current);
      if (updated !== current) this.write(updated);
      return updated;
    } finally {
      unlock(this.#descriptor);
    }
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

export const createWriteError = (path: string, cause: unknown): InputError =>
  new InputError(
    `Cannot write "${path}": ${getErrorMessage(cause)}. Fix the cause, then run the same command to resume.`,
  );
