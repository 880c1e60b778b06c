import { InputError } from "../core/errors.js";
import { mergeFields } from "../core/merge.js";
import {
  type CellPlan,
  getCellKey,
  type Manifest,
  type TrialId,
  type WarmUpPlan,
} from "../experiment/manifest.js";
import { isSolver } from "../experiment/registry.js";
import { getWarmUpTrialId, type TrialFactory } from "../experiment/trial-factory.js";
import { type Call, createModelPlayer } from "../trial/conversation.js";
import { type Player, playTrial } from "../trial/loop.js";
import type { Attempt, Trial } from "../trial/method.js";
import type { Run, StoredTrial } from "./reader.js";

/** A trial to run, with its configuration. */
export type Job = { id: TrialId } & Pick<CellPlan, "policy" | "sampling">;

/** Shard `index` (1-based) of a run that is partitioned into `count` shards. */
export interface Shard {
  index: number;
  count: number;
}

export const SINGLE_SHARD: Shard = { index: 1, count: 1 };

/** The shard's trials of `cells`, in round-robin order, so that a partial run is balanced. */
export function* generateCellJobs(cells: CellPlan[], shard = SINGLE_SHARD): Generator<Job> {
  const maxTrials = Math.max(0, ...cells.map(({ trials }) => trials));
  for (let index = shard.index - 1; index < maxTrials; index += shard.count) {
    for (const { task, method, examples, trials, policy, sampling } of cells) {
      if (index < trials) yield { id: { task, method, examples, index }, policy, sampling };
    }
  }
}

/** The trial count of each warm-up that `cells` require, given the successes so far. */
export function computeWarmUpLengths(
  trialFactory: TrialFactory,
  cells: CellPlan[],
): Map<WarmUpPlan, number> {
  const lengths = new Map<WarmUpPlan, number>();
  for (const cell of cells) {
    if (cell.examples === 0) continue;
    const warmUp = trialFactory.getWarmUp(cell);
    const length = Math.min(
      trialFactory.getWarmUpLength(cell),
      trialFactory.manifest.warmUpRule.maxTrials,
    );
    lengths.set(warmUp, Math.max(lengths.get(warmUp) ?? 0, length));
  }
  return lengths;
}

/** Warm-up trials in round-robin order. The caller may decrease `lengths` during iteration. */
export function* generateWarmUpJobs(lengths: Map<WarmUpPlan, number>): Generator<Job> {
  for (let index = 0; index < Math.max(0, ...lengths.values()); index++) {
    for (const [warmUp, length] of lengths) {
      const { policy, sampling } = warmUp;
      if (index < length) yield { id: getWarmUpTrialId(warmUp, index), policy, sampling };
    }
  }
}

/** The fields of a stored trial that are known before its first attempt. */
export type TrialSetup = Pick<StoredTrial, "problem" | "shown">;

export interface JobOptions {
  /** Sends a request to the model. Reference solvers require none. */
  call?: Call;
  /** Replaces the player of the job's method. */
  createPlayer?(trial: Trial): Player;
  /** The stored attempts from which the trial resumes. */
  storedAttempts?: readonly Attempt[];
  /** Called with each new attempt, before the next one starts. */
  onAttempt?(attempt: Attempt, round: number, setup: TrialSetup): void;
}

function createMethodPlayer(
  trialFactory: TrialFactory,
  { id, sampling }: Job,
  trial: Trial,
  call?: Call,
): Player {
  const method = trialFactory.getMethod(id);
  if (isSolver(method)) return (attempts) => method.move(trial, attempts);
  if (!call) throw new InputError(`The method ${id.method} needs a model. Use run().`);
  if (!sampling) throw new InputError(`Cell ${getCellKey(id)} has no sampling settings.`);
  return createModelPlayer(trial, method, sampling, call);
}

/** Runs the trial of `job` to its end, and returns it as a run stores it. */
export async function runJob(
  trialFactory: TrialFactory,
  job: Job,
  { call, createPlayer, storedAttempts, onAttempt }: JobOptions = {},
): Promise<StoredTrial> {
  const trial = trialFactory.createTrial(job.id, job.policy);
  const setup = { problem: trial.problem, shown: trial.examples.map(({ index }) => index) };
  const player = createPlayer?.(trial) ?? createMethodPlayer(trialFactory, job, trial, call);
  const attempts = await playTrial(trial, player, storedAttempts, (attempt, round) =>
    onAttempt?.(attempt, round, setup),
  );
  return mergeFields(job.id, { problem: setup.problem, shown: setup.shown, attempts });
}

/** A `Run` that has only finished trials, and no directory. */
export const createInMemoryRun = (
  name: string,
  manifest: Manifest,
  trials: StoredTrial[],
): Run => ({ name, manifest, trials, unfinished: [], failures: [], surplus: [] });
