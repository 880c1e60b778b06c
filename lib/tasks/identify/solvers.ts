// No solver reads `problem.hidden`, or an outcome's verdict or metrics, which a model is not shown.
import { sort, sum } from "d3-array";
import type { Attempt, Move, Solver, Trial } from "../../trial/method.js";
import type { Outcome } from "../../trial/task.js";
import {
  clampToRange,
  computeSquaredError,
  listGridValues,
  refineFits,
  selectLocalMinima,
} from "../hidden/fit.js";
import { scanOffsets } from "../hidden/offset-scan.js";
import { type Coefficients, type Observation, OffsetSimulator } from "../hidden/physics.js";
import { IDENTIFY_LIMITS, type IdentifyDetail, type IdentifyProblem } from "./task.js";

type IdentifyQuestion = Omit<IdentifyProblem, "hidden">;

/** The medians of the two ranges, which minimise each mean absolute error. */
const CONSTANT_ANSWER: Coefficients = { gravity: 12, restitution: 0.775 };

const FIT_START_COUNT = 10;
/** The scan's gravities, as multiples of the flat-ground estimate. */
const GRAVITY_FACTORS = listGridValues({ min: 0.8, max: 1.2 }, 0.004);
const RESTITUTIONS = listGridValues(IDENTIFY_LIMITS.restitution, 0.007);

const toMove = ({ gravity, restitution }: Coefficients): Move => ({
  answer: { gravity: Number(gravity.toFixed(3)), restitution: Number(restitution.toFixed(4)) },
});

/** On flat ground, x₁ = v·√(2h/g) and x₂ − x₁ = 2e²·x₁. Each is fitted as a line through the origin. */
function estimateOnFlatGround(observations: readonly Observation[]): Coefficients {
  const computeSlope = (
    getX: (observation: Observation) => number,
    getY: (observation: Observation) => number,
  ): number =>
    sum(observations, (row) => getX(row) * getY(row)) /
    sum(observations, (row) => getX(row) * getX(row));
  const getFirst = ({ positions }: Observation): number => positions[0];
  const timeScale = computeSlope(
    ({ height, velocity }) => velocity * Math.sqrt(2 * height),
    getFirst,
  );
  const hopRatio = computeSlope(getFirst, ({ positions }) => positions[1] - positions[0]);
  return {
    gravity: clampToRange(1 / (timeScale * timeScale), IDENTIFY_LIMITS.gravity),
    restitution: clampToRange(Math.sqrt(Math.max(0, hopRatio / 2)), IDENTIFY_LIMITS.restitution),
  };
}

/** A replay has no noise, and its gravity and restitution are known, so it determines the offset. */
function fitOffset(
  { difficulty, observations }: IdentifyQuestion,
  { answer, outcome }: Attempt,
): number {
  const { replays } = (outcome as Outcome<IdentifyDetail>).detail;
  const replayed = observations.map((launch, index) => ({ ...launch, positions: replays[index] }));
  const starts = scanOffsets(difficulty, replayed, FIT_START_COUNT, answer as Coefficients);
  return refineFits(difficulty, replayed, starts, ["offset"]).offset;
}

/** The loss has many local minima, so a grid scan supplies the starts. */
function fitObservations(
  { difficulty, observations }: IdentifyQuestion,
  offset: number,
): Coefficients {
  const flatEstimate = estimateOnFlatGround(observations);
  const firstBounces = observations.map((row) => ({
    ...row,
    positions: row.positions.slice(0, 1),
  }));
  const simulator = new OffsetSimulator(difficulty, { ...flatEstimate, offset });
  // The first bounces do not depend on the restitution, so their loss is a lower bound for a gravity.
  const scan = GRAVITY_FACTORS.map((factor) => {
    const gravity = clampToRange(factor * flatEstimate.gravity, IDENTIFY_LIMITS.gravity);
    const parameters = { ...flatEstimate, gravity, offset };
    simulator.setCoefficients(gravity, parameters.restitution);
    return { parameters, lowerBound: computeSquaredError(simulator, firstBounces), loss: Infinity };
  });
  let bestLoss = Infinity;
  for (const point of sort(scan, ({ lowerBound }) => lowerBound)) {
    if (point.lowerBound > bestLoss) break;
    for (const restitution of RESTITUTIONS) {
      simulator.setCoefficients(point.parameters.gravity, restitution);
      const loss = computeSquaredError(simulator, observations, point.loss);
      if (loss < point.loss)
        Object.assign(point, { parameters: { ...point.parameters, restitution }, loss });
    }
    bestLoss = Math.min(bestLoss, point.loss);
  }
  const starts = selectLocalMinima(scan, FIT_START_COUNT);
  return refineFits(difficulty, observations, starts, ["gravity", "restitution"]);
}

const answerForFlatGround = ({ problem }: Trial): Move =>
  toMove(estimateOnFlatGround((problem as IdentifyQuestion).observations));

function answerByLeastSquares(trial: Trial, attempts: readonly Attempt[]): Move {
  if (attempts.length === 0) return answerForFlatGround(trial);
  const question = trial.problem as IdentifyQuestion;
  return toMove(fitObservations(question, fitOffset(question, attempts[0])));
}

export const IDENTIFY_SOLVERS: Solver[] = [
  { name: "constant", answers: 1, move: () => toMove(CONSTANT_ANSWER) },
  { name: "flat-ground", answers: 1, move: answerForFlatGround },
  // Scoring the better of its two answers would use the hidden parameters.
  { name: "least-squares", answers: 2, scored: "final", move: answerByLeastSquares },
];
