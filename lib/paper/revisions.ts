import { estimateRate, getDesign } from "../analysis/estimates.js";
import { dropEmptyColumns, formatInterval, type ReadableRow } from "../analysis/readable.js";
import { flattenInterval, type WithInterval } from "../analysis/results.js";
import type { CellLabel } from "../analysis/rows.js";
import type { Run } from "../log/reader.js";
import { computeMean, dropMissing } from "../stats/intervals.js";
import type { ThrowProblem } from "../tasks/throw/task.js";
import { confirmsLastAnswer } from "../trial/loop.js";
import type { Attempt } from "../trial/method.js";
import { formatCellLabel } from "./format.js";
import { getConversationCells, loadThrowCells } from "./throw-cells.js";

/** How a model revised its answers. A revision is a usable answer directly after a finished miss. */
export interface Revisions extends CellLabel, WithInterval<"rightRate"> {
  trials: number;
  revisions: number;
  /** The reach, v√h, was unchanged; moved towards the target, as on flat ground; or moved away. */
  unchanged: number;
  right: number;
  wrong: number;
  /** The error decreased. */
  closer: number;
  /** The trials that changed their reach. `rightRate` is the mean of their shares of right changes. */
  changingTrials: number;
  noInterval: string;
}

/** How often a model ended a trial with `done`, and how often its answer was then a success. */
export interface DoneClaims extends CellLabel, WithInterval<"trueRate"> {
  trials: number;
  saidDone: number;
  trulyDone: number;
  /** Trials that had a successful throw, but ended on a failure. */
  lostSuccess: number;
  noInterval: string;
}

const countWhere = <Item>(items: Item[], predicate: (item: Item) => unknown): number =>
  items.filter(predicate).length;

/** One row for each cell of throws in which a model revises its answers. */
export async function revisions(runs: Run | Run[]): Promise<Revisions[]> {
  const revisionRows: Revisions[] = [];
  for (const { label, trials, rows, task, getReach } of await loadThrowCells(runs)) {
    const stepsByTrial = trials.map(({ attempts, problem }) =>
      attempts.slice(1).flatMap((next, round) => {
        const { answer, outcome } = attempts[round];
        // An unfinished throw has no landing, so the correct direction is undefined.
        if (!answer || outcome?.verdict !== "miss" || outcome.error === undefined) return [];
        if (!next.answer || !next.outcome) return [];
        const { landing } = task.simulate(problem as ThrowProblem, answer).detail;
        const shortfall = (problem as ThrowProblem).target - landing;
        const direction = Math.sign(shortfall * (getReach(next.answer) - getReach(answer)));
        return [{ direction, isCloser: (next.outcome.error ?? Infinity) < outcome.error }];
      }),
    );
    // A trial's revisions are not independent, so each trial counts once in the rate.
    const shares = stepsByTrial.map((steps) =>
      computeMean(steps.map(({ direction }) => (direction === 0 ? null : Number(direction > 0)))),
    );
    const allSteps = stepsByTrial.flat();
    const design = getDesign(rows);
    revisionRows.push({
      ...label,
      trials: trials.length,
      revisions: allSteps.length,
      unchanged: countWhere(allSteps, ({ direction }) => direction === 0),
      right: countWhere(allSteps, ({ direction }) => direction > 0),
      wrong: countWhere(allSteps, ({ direction }) => direction < 0),
      closer: countWhere(allSteps, ({ isCloser }) => isCloser),
      changingTrials: dropMissing(shares).length,
      ...flattenInterval("rightRate", estimateRate(shares, design)),
      noInterval: design.noInterval,
    });
  }
  return revisionRows;
}

const isSuccess = (attempt?: Attempt): boolean => attempt?.outcome?.verdict === "success";

/** One row for each cell in which a model chooses when to stop. */
export const doneClaims = (runs: Run | Run[]): DoneClaims[] =>
  getConversationCells(runs).map(({ cell, label, trials, rows }) => {
    // 1 for a true claim, 0 for a false one, and null if the trial did not end at an accepted `done`.
    const claims = trials.map(({ attempts }) => {
      const round = attempts.length - 1;
      const { done, outcome } = attempts[round];
      const isAccepted =
        cell.policy.stops === "any-done" ? round > 0 && done : confirmsLastAnswer(attempts, round);
      return isAccepted && outcome ? Number(isSuccess(attempts[round])) : null;
    });
    const design = getDesign(rows);
    return {
      ...label,
      trials: trials.length,
      saidDone: dropMissing(claims).length,
      trulyDone: countWhere(claims, Boolean),
      ...flattenInterval("trueRate", estimateRate(claims, design)),
      lostSuccess: countWhere(
        trials,
        ({ attempts }) => attempts.some(isSuccess) && !isSuccess(attempts.at(-1)),
      ),
      noInterval: design.noInterval,
    };
  });

export const readableRevisions = (rows: readonly Revisions[]): ReadableRow[] =>
  dropEmptyColumns(
    rows.map((row) => ({
      ...formatCellLabel(row),
      revisions: row.revisions,
      unchanged: row.unchanged,
      "right way": row.right,
      "wrong way": row.wrong,
      "landed closer": row.closer,
      "trials that changed": row.changingTrials,
      "their share right": formatInterval(row, "rightRate", { percent: true }),
      "no interval": row.noInterval,
    })),
  );

export const readableDoneClaims = (rows: readonly DoneClaims[]): ReadableRow[] =>
  dropEmptyColumns(
    rows.map((row) => ({
      ...formatCellLabel(row),
      "said done": row.saidDone,
      "truly done": row.trulyDone,
      "share true": formatInterval(row, "trueRate", { percent: true }),
      "lost a success": row.lostSuccess,
      "no interval": row.noInterval,
    })),
  );
