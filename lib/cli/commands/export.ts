import { Command } from "commander";

export const command = new Command("export")
  .description("Write LaTeX tables, PDF figures, number macros and CSV rows for a paper.")
  .argument("<directory>", "a run, or a directory of runs such as a study")
  .requiredOption("--out <directory>", "the output directory")
  .option("--compare <method>", "test each method against this one (default: cot, if it was run)")
  .addHelpText("after", "\nExample:\n  simlm export data/runs --out paper")
  .action(async (directory: string, flags: { out: string; compare?: string }): Promise<void> => {
    const { exportResults } = await import("../../render/export/index.js");
    console.log((await exportResults(directory, flags)).join("\n"));
  });
