import {
  appendFileSync,
  closeSync,
  existsSync,
  fdatasync,
  fstatSync,
  ftruncateSync,
  openSync,
  readSync,
} from "node:fs";
import { promisify } from "node:util";
import { InputError } from "../core/errors.js";
import { mergeFields } from "../core/merge.js";
import type { AttemptLine, FailureLine } from "../log/format.js";
import type { Shard } from "../log/jobs.js";
import { isCompleteLine } from "../log/reader.js";
import { formatShardName } from "./locks.js";
import { createWriteError } from "./record-file.js";

const flushFile = promisify(fdatasync);

export const WARM_UP_JOURNAL = "warm-up.jsonl";

export const getJournalName = (shard: Shard): string =>
  shard.count > 1 ? `trials-${formatShardName(shard)}.jsonl` : "trials.jsonl";

export const isJournalName = (name: string): boolean =>
  name === WARM_UP_JOURNAL || /^trials(-\d+-of-\d+)?\.jsonl$/.test(name);

/** Every line that a journal writes starts with this text. */
const LINE_PREFIX = '{"task":"';

/** The bytes after a file's last newline. */
function readTail(descriptor: number, size: number): Buffer {
  for (let length = Math.min(size, 2 ** 16); ; length = Math.min(size, length * 8)) {
    const tail = Buffer.alloc(length);
    readSync(descriptor, tail, 0, length, size - length);
    const newlineIndex = tail.lastIndexOf("\n");
    if (newlineIndex >= 0 || length === size) return tail.subarray(newlineIndex + 1);
  }
}

/** Whether a crash can have left `tail`: a prefix of a line, or zero-filled blocks. */
function isPartialLine(tail: string): boolean {
  const [text] = tail.split("\0", 1);
  return LINE_PREFIX.startsWith(text.trimStart().slice(0, LINE_PREFIX.length));
}

/** An append-only JSON Lines file. `append` writes synchronously, and flushes in the background. */
export class Journal {
  #descriptor?: number;
  #size = 0;
  #flushedSize = 0;
  #pendingFlush?: Promise<void>;
  #flushError?: unknown;

  /** An existing file is checked now, before any call is billed. A new one is created on append. */
  constructor(private readonly path: string) {
    if (existsSync(path)) this.#open();
  }

  append(line: AttemptLine | FailureLine): void {
    const descriptor = this.#descriptor ?? this.#open();
    try {
      if (this.#flushError) throw this.#flushError;
      // `task` goes first, for `LINE_PREFIX`.
      this.#write(descriptor, `${JSON.stringify(mergeFields({ task: line.task }, line))}\n`);
      this.#pendingFlush ??= this.#flush(descriptor);
    } catch (error) {
      throw createWriteError(this.path, error);
    }
  }

  async close(): Promise<void> {
    await this.#pendingFlush;
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
    if (this.#flushError) throw createWriteError(this.path, this.#flushError);
  }

  #open(): number {
    let descriptor: number | undefined;
    try {
      descriptor = openSync(this.path, "a+");
      this.#repairTail(descriptor);
    } catch (error) {
      if (descriptor !== undefined) closeSync(descriptor);
      throw error instanceof InputError ? error : createWriteError(this.path, error);
    }
    this.#descriptor = descriptor;
    return descriptor;
  }

  /** Terminates or removes the last line, if a crash left it without a newline. */
  #repairTail(descriptor: number): void {
    this.#size = fstatSync(descriptor).size;
    const tail = readTail(descriptor, this.#size);
    if (isCompleteLine(tail.toString())) this.#write(descriptor, "\n");
    else if (!isPartialLine(tail.toString())) {
      throw new InputError(
        `"${this.path}" ends with text that simlm did not write. Remove that text, or move the file.`,
      );
    } else if (tail.length > 0) {
      this.#size -= tail.length;
      ftruncateSync(descriptor, this.#size);
    }
  }

  #write(descriptor: number, text: string): void {
    const bytes = Buffer.from(text);
    try {
      appendFileSync(descriptor, bytes);
    } catch (error) {
      // A full disk can accept part of the line, which would corrupt the next one.
      if (fstatSync(descriptor).size > this.#size) ftruncateSync(descriptor, this.#size);
      throw error;
    }
    this.#size += bytes.length;
  }

  /** Repeats `fdatasync` until every appended byte is on disk. */
  async #flush(descriptor: number): Promise<void> {
    try {
      while (this.#flushedSize < this.#size) {
        const size = this.#size;
        await flushFile(descriptor);
        this.#flushedSize = size;
      }
    } catch (error) {
      this.#flushError = error;
    }
    this.#pendingFlush = undefined;
  }
}
