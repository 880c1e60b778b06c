import { sum } from "d3-array";
import { checkOptionNames, InputError } from "../core/errors.js";
import { mergePlugins, type Plugin } from "../experiment/plugins.js";
import { TrialFactory } from "../experiment/trial-factory.js";
import { checkVersions } from "../experiment/versions.js";
import { auditCell, auditTrial, type Finding } from "../log/audit.js";
import { indexPlan } from "../log/plan-index.js";
import type { StoredTrial } from "../log/reader.js";
import { choosePartitionCount, processPartitions } from "./partitions.js";
import { findRuns, readManifest, readRun, readWarmUp } from "./run-directory.js";
import verifyPartition from "./verify-partition.js";

export interface Verification {
  run: string;
  /** The run's directory. */
  folder: string;
  /** Whether `findings` has no failure. Drift is not a failure. */
  verified: boolean;
  trials: number;
  attempts: number;
  findings: Finding[];
}

async function auditRun(report: Verification, plugins?: Plugin[]): Promise<void> {
  const manifest = readManifest(report.folder);
  checkVersions(manifest, mergePlugins(plugins));
  const trialFactory = await TrialFactory.open(manifest, plugins);
  const findPlan = indexPlan(manifest);
  report.findings.push(...manifest.cells.flatMap((cell) => auditCell(trialFactory, cell)));
  // A plugin's functions cannot be sent to a worker.
  const count = plugins?.length ? 1 : choosePartitionCount(report.folder);
  const partitions = await processPartitions(
    { directory: report.folder, name: report.run, manifest, count },
    "store/verify-partition",
    verifyPartition,
  );
  if (partitions) {
    report.trials = sum(partitions, ({ trials }) => trials);
    report.attempts = sum(partitions, ({ attempts }) => attempts);
    return;
  }
  // A trial's examples come from the whole warm-up, so that is read first.
  if (manifest.warmUps.length > 0)
    await readWarmUp(report.folder, (trial) => trialFactory.addWarmUpTrial(trial));
  const addTrialFindings = (trial: StoredTrial): undefined => {
    report.trials++;
    report.attempts += trial.attempts.length;
    report.findings.push(
      ...auditTrial(trialFactory, trial, findPlan(trial)?.cell ?? trialFactory.getWarmUp(trial)),
    );
  };
  const { unfinished, surplus } = await readRun(report.folder, addTrialFindings);
  unfinished.forEach(addTrialFindings);
  const what = "repeats an attempt, or follows its trial's end";
  for (const where of surplus) report.findings.push({ kind: "failure", where, what });
}

/** Parses each stored reply and simulates each answer again, in a run or a directory of runs. */
export async function verify(
  paths: string | string[],
  options: { plugins?: Plugin[] } = {},
): Promise<Verification[]> {
  checkOptionNames("verify", options, ["plugins"]);
  const reports: Verification[] = [];
  for (const { directory, name } of findRuns(paths)) {
    const report: Verification = {
      run: name,
      folder: directory,
      verified: false,
      trials: 0,
      attempts: 0,
      findings: [],
    };
    await auditRun(report, options.plugins).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      report.findings.unshift({ kind: "failure", where: name, what: error.message });
    });
    reports.push({ ...report, verified: report.findings.every(({ kind }) => kind === "drift") });
  }
  return reports;
}
