import { stripVTControlCharacters } from "node:util";
import { Command } from "commander";
import { PACKAGE_VERSION } from "../store/package-version.js";
import { rejectRepeatedOptions } from "./options/repeated.js";
import { formatUserError } from "./user-error.js";

/** Commands are imported lazily, to minimize startup time. */
const COMMANDS = new Map<string, () => Promise<{ command: Command }>>([
  ["reproduce", () => import("./commands/reproduce.js")],
  ["lab", () => import("./commands/lab.js")],
  ["throw", () => import("./commands/throw.js")],
  ["sweep", () => import("./commands/sweep.js")],
  ["shot", () => import("./commands/shot.js")],
  ["solve", () => import("./commands/solve.js")],
  ["run", () => import("./commands/run.js")],
  ["results", () => import("./commands/results.js")],
  ["export", () => import("./commands/export.js")],
  ["verify", () => import("./commands/verify.js")],
  ["leaderboard", () => import("./commands/leaderboard.js")],
]);

async function main(): Promise<void> {
  const program = new Command("simlm")
    .description("Can language models infer the parameters of physical systems?")
    .version(PACKAGE_VERSION);
  const loadNamedCommand = COMMANDS.get(process.argv[2]);
  for (const loadCommand of loadNamedCommand ? [loadNamedCommand] : COMMANDS.values())
    program.addCommand(rejectRepeatedOptions((await loadCommand()).command));
  await program.parseAsync();
}

// EPIPE, as in `simlm … | head`, is not a failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") console.error(`error: ${error.message}`);
  process.exit(error.code === "EPIPE" ? 0 : 1);
});
// A closed stderr loses only progress output, so its errors are ignored.
process.stderr.on("error", () => {});

main().catch((error: unknown) => {
  const text = formatUserError(error);
  // The message may quote an input file, so strip terminal control sequences.
  console.error(text === undefined ? error : `error: ${stripVTControlCharacters(text)}`);
  process.exitCode = 1;
});
