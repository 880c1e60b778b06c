import { type Design, getDesign, scaleSample, subtractSamples } from "../analysis/estimates.js";
import { dropEmptyColumns, type ReadableRow } from "../analysis/readable.js";
import { flattenInterval, type WithInterval } from "../analysis/results.js";
import { type CellLabel, scoreCells } from "../analysis/rows.js";
import { onlyCells } from "../analysis/select.js";
import type { Run } from "../log/reader.js";
import { holm } from "../stats/hypothesis-tests.js";
import { computeMean, type Sample } from "../stats/intervals.js";
import { formatCellLabel, formatPValue, formatSignedInterval } from "./format.js";
import { testMeanSum } from "./t-test.js";

/** The change in capped error (m) from a trial's first answer to its last. Negative is better. */
export interface FeedbackEffect extends CellLabel, WithInterval<"change" | "effect"> {
  trials: number;
  /** The mean capped errors of the first and last answers. `change` is their paired difference. */
  firstError: number | null;
  lastError: number | null;
  changeP: number | null;
  /** After Holm's correction over all the rows returned with this one. */
  changeHolmP: number | null;
  /** The trials of the `shuffled` cell with the same run, task and examples. 0 in that cell's row. */
  shuffledTrials: number;
  /** `effect` is `change` less that cell's: the part caused by true feedback, not by revising. */
  effectP: number | null;
  effectHolmP: number | null;
  /** Why `change` or `effect` has no interval. Empty if neither lacks one for its design. */
  noInterval: string;
}

interface CellChanges {
  runIndex: number;
  label: CellLabel;
  firstErrors: Sample;
  lastErrors: Sample;
  changes: Sample;
  design: Design;
}

function computeCellChanges(run: Run, runIndex: number): CellChanges[] {
  const firstAnswers = [...scoreCells(run, { allowed: 1 })];
  return [...scoreCells(run)].flatMap(({ label, rows }, index) => {
    const lastErrors = rows.map((row) => row.cappedError);
    if (computeMean(lastErrors) === null) return [];
    const firstErrors = firstAnswers[index].rows.map((row) => row.cappedError);
    const changes = subtractSamples(lastErrors, firstErrors);
    return [{ runIndex, label, firstErrors, lastErrors, changes, design: getDesign(rows) }];
  });
}

/** One row for each measured cell that has trials, revises its answer and is scored on its last. */
export function feedbackEffects(runs: Run | Run[]): FeedbackEffect[] {
  const cells = onlyCells(
    runs,
    ({ source, policy }) =>
      source === "measured" && policy.history === "kept" && policy.scored === "final",
  ).flatMap(computeCellChanges);
  const uncorrected = cells.map(({ runIndex, label, firstErrors, lastErrors, changes, design }) => {
    const control = cells.find(
      (other) =>
        label.method !== "shuffled" &&
        other.label.method === "shuffled" &&
        other.runIndex === runIndex &&
        other.label.task === label.task &&
        other.label.examples === label.examples,
    );
    const change = testMeanSum({ values: changes, design });
    const effect = testMeanSum(
      { values: changes, design },
      { values: scaleSample(control?.changes ?? [], -1), design: control?.design ?? getDesign([]) },
    );
    return {
      ...label,
      trials: changes.length,
      firstError: computeMean(firstErrors),
      lastError: computeMean(lastErrors),
      ...flattenInterval("change", change),
      changeP: change.p,
      shuffledTrials: control?.changes.length ?? 0,
      ...flattenInterval("effect", effect),
      effectP: effect.p,
      noInterval: design.noInterval || (control?.design.noInterval ?? ""),
    };
  });
  const changeHolmPs = holm(uncorrected.map((row) => row.changeP));
  const effectHolmPs = holm(uncorrected.map((row) => row.effectP));
  return uncorrected.map((row, index) => ({
    ...row,
    changeHolmP: changeHolmPs[index],
    effectHolmP: effectHolmPs[index],
  }));
}

export const readableFeedbackEffects = (rows: readonly FeedbackEffect[]): ReadableRow[] =>
  dropEmptyColumns(
    rows.map((row) => ({
      ...formatCellLabel(row),
      "first (m)": row.firstError?.toFixed(2) ?? "–",
      "last (m)": row.lastError?.toFixed(2) ?? "–",
      "change (m)": formatSignedInterval(row, "change"),
      "change p, Holm": formatPValue(row.changeHolmP),
      "less shuffled's (m)": formatSignedInterval(row, "effect"),
      "effect p, Holm": formatPValue(row.effectHolmP),
      "no interval": row.noInterval,
    })),
  );
