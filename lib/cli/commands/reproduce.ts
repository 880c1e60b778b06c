import { constants } from "node:os";
import { basename, join } from "node:path";
import { Command } from "commander";
import { type DirectoryOptions, resolveOutputDirectory } from "../../notebook/directories.js";
import type { ModuleJob } from "../../notebook/interpreter/thread.js";
import { checkSiteDirectory } from "../../site/build/directory.js";

interface ReproduceFlags extends DirectoryOptions {
  site?: boolean;
}

const reportSaved = (path: string, seconds: number): void =>
  console.error(`${basename(path)} ran in ${seconds.toFixed(1)} s`);

async function reproduceNotebooks(
  notebooks: string[],
  { site, ...options }: ReproduceFlags,
  signal: AbortSignal,
): Promise<void> {
  const { planNotebooks } = await import("../../notebook/execute/plan.js");
  const { reproduce } = await import("../../notebook/execute/reproduce.js");
  const { prepareProcess } = await import("../../notebook/execute/prepare-process.js");
  const { runs } = options;
  // The site verifies and ranks every run, which takes longer than any one notebook.
  const hasSite = site || notebooks.length === 0;
  if (hasSite) checkSiteDirectory(join(resolveOutputDirectory(options), "site"));
  const jobs = await planNotebooks(notebooks, options);
  async function executeJobs(moduleJob?: ModuleJob): Promise<void> {
    await Promise.all([
      reproduce(jobs, { runs, signal, moduleJob, onSaved: reportSaved }),
      jobs.some(({ isTypeChecked }) => isTypeChecked) && prepareProcess(),
    ]);
    console.log(jobs.map(({ path }) => path).join("\n"));
  }
  if (!hasSite) return executeJobs();
  const { loadPageWriters, withStagingDirectory, writeSite } = await import(
    "../../site/build/build.js"
  );
  const { RECORDED_RUNS } = await import("../../store/package-data.js");
  await withStagingDirectory(async (stagingDirectory) => {
    const args = [stagingDirectory, runs ?? RECORDED_RUNS];
    await Promise.all([
      executeJobs({ modulePath: "site/build/run-files", args }),
      loadPageWriters(),
    ]);
    console.log(await writeSite(resolveOutputDirectory(options), stagingDirectory));
  });
}

export const command = new Command("reproduce")
  .description(
    "Execute notebooks, and save their outputs and figures. Without names, write site/ too.",
  )
  .argument("[notebooks...]", "names of the package's notebooks, or paths of others (default: all)")
  .option("--runs <dir>", "draw these runs in place of the recorded ones (needs --out)")
  .option("--out <dir>", "write to this directory in place of the checkout")
  .option("--site", "write site/ after named notebooks too")
  .addHelpText("after", "\nExample:\n  simlm reproduce figure-2-heatmaps --out paper")
  .action(async (notebooks: string[], options: ReproduceFlags): Promise<void> => {
    const stopController = new AbortController();
    for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
      process.once(name, () => {
        process.exitCode = 128 + constants.signals[name];
        stopController.abort();
      });
    try {
      await reproduceNotebooks(notebooks, options, stopController.signal);
    } catch (error) {
      if (!stopController.signal.aborted) throw error;
      console.error("Stopped. Notebooks that had not finished are unchanged.");
    }
  });
