import { sum } from "d3-array";
import { type Design, getDesign } from "../analysis/estimates.js";
import { dropEmptyColumns, type ReadableRow } from "../analysis/readable.js";
import { flattenInterval, type WithInterval } from "../analysis/results.js";
import type { CellLabel } from "../analysis/rows.js";
import { onlyCells } from "../analysis/select.js";
import type { Run, StoredTrial } from "../log/reader.js";
import { holm } from "../stats/hypothesis-tests.js";
import type { ThrowProblem } from "../tasks/throw/task.js";
import { formatCellLabel, formatPValue, formatSignedInterval } from "./format.js";
import { type TestedInterval, testEstimate } from "./t-test.js";
import { loadThrowCells, type ThrowCell } from "./throw-cells.js";

/** The causal effect of a reported miss on the next answer, where the report is random. */
export interface FeedbackResponse extends CellLabel, WithInterval<"direction" | "gain"> {
  trials: number;
  /** The reports of a miss short of the target, and beyond it. */
  toldShort: number;
  toldBeyond: number;
  /**
   * `direction` is the slope of the sign of the change in reach on the sign of the reported
   * shortfall: 1 if the model always follows the report, 0 if it ignores it, and −1 if it opposes it.
   */
  directionP: number | null;
  directionHolmP: number | null;
  /**
   * `gain` is the slope of log(new reach / old reach) on log(target / reported landing). It is 1 for
   * the exact correction on flat ground.
   */
  gainP: number | null;
  noInterval: string;
}

interface RegressionPoint {
  x: number;
  y: number;
}

/** With fewer trials that report each direction, the jackknife underestimates the variance. */
const MIN_TRIALS_PER_DIRECTION = 5;

const computeMoments = (points: RegressionPoint[]) => ({
  count: points.length,
  x: sum(points, ({ x }) => x),
  y: sum(points, ({ y }) => y),
  xx: sum(points, ({ x }) => x * x),
  xy: sum(points, ({ x, y }) => x * y),
});

/** The least-squares slope, with a delete-one-trial jackknife, since a trial's points are dependent. */
function testSlope(pointsByTrial: RegressionPoint[][], design: Design): TestedInterval {
  const total = computeMoments(pointsByTrial.flat());
  function computeSlopeWithout(points: RegressionPoint[]): number {
    const omitted = computeMoments(points);
    const [count, x, y, xx, xy] = (["count", "x", "y", "xx", "xy"] as const).map(
      (key) => total[key] - omitted[key],
    );
    return (count * xy - x * y) / (count * xx - x * x);
  }
  const slope = computeSlopeWithout([]);
  if (!Number.isFinite(slope)) return { value: null, low: null, high: null, p: null };
  const trialCount = pointsByTrial.filter(({ length }) => length > 0).length;
  // The variance of the mean of these pseudo-values is the jackknife variance of the slope.
  const values = pointsByTrial.map((points) =>
    points.length > 0 ? (trialCount - 1) * (slope - computeSlopeWithout(points)) : null,
  );
  const isDefined = values.every((value) => value === null || Number.isFinite(value));
  return testEstimate(slope, { values: isDefined ? values : [], design });
}

function listResponses({ getReach, simulateFeedback }: ThrowCell, trial: StoredTrial) {
  const problem = trial.problem as ThrowProblem;
  return trial.attempts.slice(1).flatMap((next, round) => {
    const previous = trial.attempts[round];
    const report = simulateFeedback(problem, previous);
    if (!previous.answer || report?.verdict !== "miss" || report.detail.ended) return [];
    const { landing } = report.detail;
    const reach = getReach(previous.answer);
    // An unusable reply counts as no change. Omitting it would select on an effect of the report.
    const nextReach = next.answer && next.outcome ? getReach(next.answer) : reach;
    return {
      direction: { x: Math.sign(problem.target - landing), y: Math.sign(nextReach - reach) },
      gain: { x: Math.log(problem.target / landing), y: Math.log(nextReach / reach) },
    };
  });
}

/** One row for each `shuffled` cell of throws that has trials. */
export async function feedbackResponses(runs: Run | Run[]): Promise<FeedbackResponse[]> {
  const cells = await loadThrowCells(
    onlyCells(runs, ({ policy }) => policy.feedback === "shuffled"),
  );
  const uncorrected = cells.flatMap((cell) => {
    if (cell.trials.length === 0) return [];
    const responses = cell.trials.map((trial) => listResponses(cell, trial));
    const directions = responses.map((steps) => steps.map(({ direction }) => direction));
    const gains = responses.map((steps) =>
      steps.map(({ gain }) => gain).filter(({ x, y }) => Number.isFinite(x + y)),
    );
    const trialCount = Math.min(
      ...[1, -1].map((sign) => sum(directions, (points) => +points.some(({ x }) => x === sign))),
    );
    const design = getDesign(cell.rows);
    if (trialCount < MIN_TRIALS_PER_DIRECTION)
      design.noInterval ||= `too few trials told each direction: ${trialCount} of ${MIN_TRIALS_PER_DIRECTION} required`;
    const direction = testSlope(directions, design);
    const gain = testSlope(gains, design);
    return {
      ...cell.label,
      trials: cell.trials.length,
      toldShort: sum(directions.flat(), ({ x }) => Number(x > 0)),
      toldBeyond: sum(directions.flat(), ({ x }) => Number(x < 0)),
      ...flattenInterval("direction", direction),
      directionP: direction.p,
      ...flattenInterval("gain", gain),
      gainP: gain.p,
      noInterval: design.noInterval,
    };
  });
  const holmPs = holm(uncorrected.map((row) => row.directionP));
  return uncorrected.map((row, index) => ({ ...row, directionHolmP: holmPs[index] }));
}

export const readableFeedbackResponses = (rows: readonly FeedbackResponse[]): ReadableRow[] =>
  dropEmptyColumns(
    rows.map((row) => ({
      ...formatCellLabel(row),
      "told short": row.toldShort,
      "told beyond": row.toldBeyond,
      direction: formatSignedInterval(row, "direction"),
      "direction p, Holm": formatPValue(row.directionHolmP),
      gain: formatSignedInterval(row, "gain"),
      "no interval": row.noInterval,
    })),
  );
