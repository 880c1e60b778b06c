import { TrialFactory } from "../experiment/trial-factory.js";
import { auditTrial } from "../log/audit.js";
import { indexPlan } from "../log/plan-index.js";
import type { StoredTrial } from "../log/reader.js";
import {
  type PartitionJob,
  type PartitionResult,
  readPartition,
  requireWarmUpFirst,
} from "./partitions.js";

interface VerifiedCounts extends PartitionResult {
  trials: number;
  attempts: number;
}

/** Verifies every `job.count`th trial in one pass. Throws at the first finding. */
export default async function verifyPartition(job: PartitionJob): Promise<VerifiedCounts> {
  const trialFactory = await TrialFactory.open(job.manifest);
  const findPlan = indexPlan(job.manifest);
  const counts = { trials: 0, attempts: 0 };
  function verifyTrial(trial: StoredTrial): void {
    if (trial.index % job.count !== job.index) return;
    counts.trials++;
    counts.attempts += trial.attempts.length;
    const config = findPlan(trial)?.cell ?? trialFactory.getWarmUp(trial);
    const [finding] = auditTrial(trialFactory, trial, config);
    if (finding) throw new Error(`${finding.where}: ${finding.what}`);
  }
  const { run, servedModel } = await readPartition(
    job,
    ({ warmUp, index }) => (warmUp ? undefined : index % job.count),
    requireWarmUpFirst((trial): undefined => {
      if (trial.warmUp) trialFactory.addWarmUpTrial(trial);
      verifyTrial(trial);
    }),
  );
  run.unfinished.forEach(verifyTrial);
  if (run.surplus.length > 0) throw new Error(`${run.surplus[0]} is surplus.`);
  return { ...counts, servedModel };
}
