import { Command } from "commander";
import { toSingleLine } from "../../core/escape.js";
import { addFormatOptions, type FormatFlags, printRows } from "../options/format.js";
import { collectValues } from "../options/parsers.js";
import { loadPlugins, PLUGIN_HELP } from "../options/plugins.js";
import { describeVerification } from "./verify.js";

async function printLeaderboard(
  directories: string[],
  flags: FormatFlags & { plugin?: string[] },
): Promise<void> {
  const { MIN_RANKED_TRIALS, readableStandings } = await import("../../analysis/leaderboard.js");
  const { leaderboard } = await import("../../store/leaderboard.js");
  const { RECORDED_RUNS } = await import("../../store/package-data.js");
  const { rows, rejected, unranked } = await leaderboard(
    directories.length > 0 ? directories : RECORDED_RUNS,
    { plugins: await loadPlugins(flags.plugin) },
  );
  printRows(rows, flags, readableStandings, {
    heading: ({ track, protocol }) => `${track}, ${protocol} protocol`,
    replaces: ["track", "protocol"],
  });
  const { TRACKS } = await import("../../analysis/tracks.js");
  const taskLists = [...new Set(TRACKS.map(({ tasks }) => tasks.join(", ")))];
  for (const name of unranked) {
    console.error(
      `${toSingleLine(name)} is not ranked: a row needs ${MIN_RANKED_TRIALS} standard trials of each task of a track: ${taskLists.join("; or ")}.`,
    );
  }
  for (const report of rejected) console.error(describeVerification(report));
  if (rejected.length > 0) process.exitCode = 1;
}

export const command = addFormatOptions(
  new Command("leaderboard")
    .description("Verify runs, and rank them on each track.")
    .argument("[directory...]", "runs, or directories of runs (default: the recorded runs)")
    .option("--plugin <file>", PLUGIN_HELP, collectValues),
)
  .addHelpText("after", "\nExample:\n  simlm leaderboard data/runs runs/my-model")
  .action(printLeaderboard);
