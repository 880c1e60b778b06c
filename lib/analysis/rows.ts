import { group } from "d3-array";
import { checkOptionNames, requireInteger } from "../core/errors.js";
import { type CellPlan, getCellKey } from "../experiment/manifest.js";
import { memoizeByGroup } from "../log/group-cache.js";
import type { Run, StoredTrial } from "../log/reader.js";
import type { ProtocolName } from "../trial/rules.js";
import type { Cause } from "./cause.js";
import { CellScorer, createTaskContext, type ScoringContext } from "./cell-scorer.js";
import { checkMetricNames } from "./metric-names.js";
import { alignKeys, type WithMetrics } from "./metrics.js";
import type { UsedSettings } from "./settings.js";
import type { UsageFields } from "./usage.js";
import { listDroppedSettings } from "./variant.js";

/** The provenance of a row's numbers. */
export interface CellLabel {
  run: string;
  source: "measured" | "reference";
  protocol: ProtocolName;
  /** The settings that differ from the protocol, dropped and overridden ones included. */
  variant: string;
  /** `none` for a reference solver. */
  model: string;
  /** Whether a grammar constrained the model's answers to their schema. */
  constrained: boolean;
  task: string;
  method: string;
  examples: number;
  /** The maximum number of answers in a trial. */
  allowed: number;
  /** The model's label in its study, or else `model`. `none` for a reference solver. */
  modelLabel: string;
  /** The prompt's label in its study, or else `default` or `custom`. `none` for a reference solver. */
  promptLabel: string;
}

/** One finished trial. It also has the fields of each metric in `metrics`: see `listColumns`. */
export interface TrialRow extends CellLabel, UsedSettings, UsageFields, WithMetrics {
  trial: number;
  target: number | null;
  attempts: number;
  answered: boolean;
  cause: Cause | null;
  success: boolean;
  error: number | null;
  cappedError: number | null;
  bestError: number | null;
  hit: boolean | null;
  potted: boolean | null;
  nearest: number | null;
  /** Why the scored simulation ended before the scored event. Such a trial has no `error`. */
  unfinished: string | null;
  /** A hash of the seed and task. Trials with equal `problemSet` and `trial` have the same problem. */
  problemSet: string;
  /** Identifies the warm-up that supplied the examples. `null` in a zero-shot trial. */
  examplePool: string | null;
  /** The examples, separated by spaces, each as `warm-up trial index/target bucket`. */
  shown: string;
  /** The cell is deterministic and its problem is fixed, so its trials are one observation. */
  deterministic: boolean;
  /** The simulations that the model was shown before its last reply. `null` for a reference solver. */
  simulationsUsed: number | null;
}

export interface RowOptions {
  /** Scores each trial as if it had been allowed only this many answers. */
  allowed?: number;
}

export const ROW_OPTION_NAMES: (keyof RowOptions)[] = ["allowed"];

/** A cell with its finished trials and their rows. */
export interface ScoredCell extends WithMetrics {
  run: Run;
  cell: CellPlan;
  label: CellLabel;
  /** The settings that the model rejected. */
  dropped: string[];
  usedSettings: UsedSettings;
  trials: StoredTrial[];
  rows: TrialRow[];
  callCount: number;
  /** The cause of each call that had no outcome. */
  unusableCauses: Cause[];
}

/** Scores every planned cell in order, including those with no trials. Warm-up trials are excluded. */
export function* scoreCells(
  runs: Run | Run[],
  { allowed = Infinity }: RowOptions = {},
): Generator<ScoredCell> {
  if (allowed !== Infinity) requireInteger("allowed", allowed, 1);
  for (const run of [runs].flat()) {
    checkMetricNames(run.manifest);
    const getKey = memoizeByGroup((id) => (id.warmUp ? "" : getCellKey(id)));
    const trialsByCell = group(run.trials, getKey);
    const contexts = new Map<string, ScoringContext>();
    for (const cell of run.manifest.cells) {
      const context = contexts.get(cell.task) ?? createTaskContext(run, cell.task);
      contexts.set(cell.task, context);
      const scorer = new CellScorer(run, cell, context, allowed);
      const trials = trialsByCell.get(getCellKey(cell)) ?? [];
      for (const trial of trials) scorer.addTrial(trial);
      yield { ...scorer.finish(() => listDroppedSettings(run.trials)), trials };
    }
  }
}

/** One flat row for each finished trial, for use in a data frame. */
export function trialRows(runs: Run | Run[], options: RowOptions = {}): TrialRow[] {
  checkOptionNames("trialRows", options, ROW_OPTION_NAMES);
  return alignKeys([...scoreCells(runs, options)].flatMap(({ rows }) => rows));
}
