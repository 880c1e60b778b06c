import { Command } from "commander";
import { toSingleLine } from "../../core/escape.js";
import type { Verification } from "../../store/verify.js";
import { collectValues } from "../options/parsers.js";
import { loadPlugins, PLUGIN_HELP } from "../options/plugins.js";

const MAX_LISTED_FINDINGS = 10;

export function describeVerification({
  run,
  verified,
  trials,
  attempts,
  findings,
}: Verification): string {
  const failures = findings.filter(({ kind }) => kind === "failure");
  const drift = findings.filter(({ kind }) => kind === "drift");
  const lines = [...failures, ...drift]
    .slice(0, MAX_LISTED_FINDINGS)
    .map(({ kind, where, what }) => `  ${kind}: ${where}: ${what}`);
  const counts = `${trials} trials, ${attempts} attempts, ${failures.length} failures, ${drift.length} drifted`;
  return [`${run}: ${verified ? "verified" : "FAILED"} (${counts})`, ...lines]
    .map(toSingleLine)
    .join("\n");
}

export const command = new Command("verify")
  .description("Parse every stored reply and simulate every answer again. Exit 1 on a difference.")
  .argument("<directory...>", "a run, or a directory of runs")
  .option("--plugin <file>", PLUGIN_HELP, collectValues)
  .option("--json", "print every finding as JSON")
  .addHelpText("after", "\nExample:\n  simlm verify data/runs")
  .action(
    async (directories: string[], flags: { plugin?: string[]; json?: boolean }): Promise<void> => {
      const { verify } = await import("../../store/verify.js");
      const reports = await verify(directories, { plugins: await loadPlugins(flags.plugin) });
      console.log(
        flags.json
          ? JSON.stringify(reports, null, 2)
          : reports.map(describeVerification).join("\n"),
      );
      if (reports.some(({ verified }) => !verified)) process.exitCode = 1;
    },
  );
