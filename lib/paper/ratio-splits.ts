import { estimateRatio, getDesign } from "../analysis/estimates.js";
import { dropEmptyColumns, formatInterval, type ReadableRow } from "../analysis/readable.js";
import { flattenInterval, type WithInterval } from "../analysis/results.js";
import { type CellLabel, scoreCells, type TrialRow } from "../analysis/rows.js";
import type { Run } from "../log/reader.js";
import { formatCellLabel } from "./format.js";

/**
 * The two factors of a ratio of mean capped errors. `beforeRatio` is the first answers' error over
 * the baseline's, which no feedback caused. `feedbackRatio` is the last answers' over the first's.
 */
export type RatioFactors = WithInterval<"beforeRatio" | "feedbackRatio">;

/** `firstRows[i]` is the trial of `lastRows[i]`, scored on its first answer. */
export const estimateRatioFactors = (
  lastRows: readonly TrialRow[],
  firstRows: readonly TrialRow[],
  baseline: readonly TrialRow[],
): RatioFactors => ({
  ...flattenInterval("beforeRatio", estimateRatio(firstRows, baseline)),
  ...flattenInterval("feedbackRatio", estimateRatio(lastRows, firstRows, { paired: true })),
});

export const formatRatioFactors = (row: RatioFactors): ReadableRow => ({
  "before feedback": formatInterval(row, "beforeRatio"),
  "added by feedback": formatInterval(row, "feedbackRatio"),
});

/** SimLM's mean capped error over CoT's: `ratio` = `beforeRatio` × `feedbackRatio`. */
export interface RatioSplit extends CellLabel, WithInterval<"ratio">, RatioFactors {
  trials: number;
  baselineTrials: number;
  noInterval: string;
}

/** One row for each `simlm` cell that has errors, and a `cot` cell of its run, task and examples. */
export const ratioSplits = (runs: Run | Run[]): RatioSplit[] =>
  [runs].flat().flatMap((run) => {
    const cells = [...scoreCells(run)];
    const firstAnswers = [...scoreCells(run, { allowed: 1 })];
    return cells.flatMap(({ label, rows }, index) => {
      if (label.method !== "simlm" || rows[0]?.cappedError == null) return [];
      const baseline = cells.find(
        ({ cell }) =>
          cell.method === "cot" && cell.task === label.task && cell.examples === label.examples,
      )?.rows;
      if (!baseline?.length) return [];
      return {
        ...label,
        trials: rows.length,
        baselineTrials: baseline.length,
        ...flattenInterval("ratio", estimateRatio(rows, baseline)),
        ...estimateRatioFactors(rows, firstAnswers[index].rows, baseline),
        noInterval: getDesign(rows).noInterval || getDesign(baseline).noInterval,
      };
    });
  });

export const readableRatioSplits = (rows: readonly RatioSplit[]): ReadableRow[] =>
  dropEmptyColumns(
    rows.map((row) => ({
      ...formatCellLabel(row),
      "CoT trials": row.baselineTrials,
      "SimLM over CoT": formatInterval(row, "ratio"),
      ...formatRatioFactors(row),
      "no interval": row.noInterval,
    })),
  );
