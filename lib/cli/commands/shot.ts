import { createReadStream } from "node:fs";
import { Command } from "commander";
import { InputError } from "../../core/errors.js";
import { simulateShotLines } from "../../parallel/shot-lines.js";
import { type Physics, parsePhysics } from "../../physics/pool/input.js";
import { getFileSize } from "../files.js";
import { parseNumber } from "../options/parsers.js";

/** Below this file size (bytes), one thread finishes before workers would have started. */
const MIN_PARALLEL_FILE_SIZE = 4e6;

interface ShotFlags {
  input?: string;
  physics?: Physics;
  threads?: number;
}

async function runShotCommand({ input, physics, threads }: ShotFlags): Promise<void> {
  if (input === undefined && process.stdin.isTTY)
    throw new InputError("Give --input, or pipe JSON Lines in.");
  const file = input === "-" ? undefined : input;
  const isLarge = file !== undefined && getFileSize(file) > MIN_PARALLEL_FILE_SIZE;
  const stream = file === undefined ? process.stdin : createReadStream(file);
  try {
    await simulateShotLines(stream.setEncoding("utf8"), process.stdout, {
      physics,
      threads: threads ?? (isLarge ? undefined : 1),
    });
  } finally {
    // After a bad line, an open pipe would keep the process alive.
    stream.destroy();
  }
}

export const command = new Command("shot")
  .description("Play pool shots, and print the events and resting places of each as a line of JSON")
  .option("--input <file>", "JSON Lines, each with balls and shot (default: standard input)")
  .option(
    "--physics <name>",
    "paper or corrected (default: the line's physics field, or corrected)",
    (name) => parsePhysics(name),
  )
  .option("--threads <n>", "(default: every core for a large file, else 1)", parseNumber)
  .addHelpText(
    "after",
    `
Example:
  simlm shot --input shots.jsonl
where a line is
  {"balls": {"cue": [0.5, 1], "red": [0.55, 0.6]}, "shot": {"V": 1, "theta": 20, "phi": 280, "a": 0.4, "b": -0.3}}`,
  )
  .action(runShotCommand);
