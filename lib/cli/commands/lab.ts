import { Command } from "commander";
import type { DirectoryOptions } from "../../notebook/directories.js";

export const command = new Command("lab")
  .description("Open the notebooks in JupyterLab, with the TypeScript kernel ready.")
  .argument("[jupyter...]", "arguments for JupyterLab, after --")
  .option("--runs <dir>", "read these runs in place of the recorded ones (needs --out)")
  .option("--out <dir>", "work on copies of the notebooks in this directory")
  .addHelpText("after", "\nExample:\n  simlm lab --out my-lab -- --port 9000")
  .action(async (jupyterArguments: string[], options: DirectoryOptions): Promise<void> => {
    const { runJupyterLab } = await import("../../notebook/execute/lab.js");
    process.exitCode = await runJupyterLab(options, jupyterArguments);
  });
