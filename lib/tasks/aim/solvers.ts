// No solver reads `problem.hidden`: each receives the question's values and the feedback's positions.
import type { Attempt, Move, Solver, Trial } from "../../trial/method.js";
import { clampToRange, listGridValues, refineFits } from "../hidden/fit.js";
import { scanOffsets } from "../hidden/offset-scan.js";
import { type Launch, type Observation, OffsetSimulator } from "../hidden/physics.js";
import { computeSecantVelocity } from "../throw/solvers.js";
import { AIM_LIMITS, type AimDetail, type AimProblem, toLaunch } from "./task.js";

type AimQuestion = Omit<AimProblem, "hidden">;
type ThrowRule = (question: AimQuestion, observations: Observation[]) => Launch;

/** A fixed height (m), and a velocity per metre of target (1/s). docs/benchmark.md describes their search. */
export const CONSTANT_RULE = { height: 5, velocityPerMetre: 0.402 };
/** The best rule at 10 m, where the landing varies more smoothly with the velocity. */
const SECANT_START = { height: 10, velocityPerMetre: 0.269 };

/** One throw gives only three equations, so two precede the first fit. Slow throws are the least chaotic. */
const PROBES: Launch[] = [
  { height: 2, velocity: 4 },
  { height: 6, velocity: 6 },
];
const FIT_START_COUNT = 10;
/** The throws among which `least-squares` chooses, in m and m/s. */
const PLAN_HEIGHTS = [1, 2, 3, 5, 7, 10, 15, 20];
const PLAN_VELOCITIES = listGridValues(AIM_LIMITS.horizontal_velocity, 0.1);

const scaleToTarget = (
  { height, velocityPerMetre }: typeof CONSTANT_RULE,
  target: number,
): Launch => ({
  height,
  velocity: velocityPerMetre * target,
});

const applyConstantRule: ThrowRule = ({ target }) => scaleToTarget(CONSTANT_RULE, target);

const takeSecantStep: ThrowRule = (question, observations) => {
  const [last, previous] = observations
    .map(({ velocity, positions }) => ({ v: velocity, x: positions[2] }))
    .reverse();
  if (last === undefined) return scaleToTarget(SECANT_START, question.target);
  const velocity = computeSecantVelocity(question.target, last, previous);
  return { height: SECANT_START.height, velocity };
};

/** The throw that lands nearest `target`, with a penalty on its sensitivity to an error in the fit. */
function planThrow(simulator: OffsetSimulator, target: number): Launch {
  let best = { height: PLAN_HEIGHTS[0], velocity: PLAN_VELOCITIES[0], loss: Infinity };
  for (const height of PLAN_HEIGHTS) {
    const misses = PLAN_VELOCITIES.map((velocity) =>
      Math.abs(simulator.computeLanding({ height, velocity }) - target),
    );
    for (let index = 1; index < misses.length - 1; index++) {
      const loss = misses[index] + (misses[index - 1] + misses[index + 1]) / 4;
      if (loss < best.loss) best = { height, velocity: PLAN_VELOCITIES[index], loss };
    }
  }
  return best;
}

const fitAndPlan: ThrowRule = (question, observations) => {
  if (observations.length < PROBES.length) return PROBES[observations.length];
  const { difficulty, target } = question;
  const starts = scanOffsets(difficulty, observations, FIT_START_COUNT);
  const fitted = refineFits(difficulty, observations, starts, ["gravity", "restitution", "offset"]);
  return planThrow(new OffsetSimulator(difficulty, fitted), target);
};

/** Applies `rule` until a throw succeeds, then confirms that throw. */
const createMove =
  (rule: ThrowRule) =>
  ({ problem }: Trial, attempts: readonly Attempt[]): Move => {
    const last = attempts.at(-1);
    if (last?.outcome?.verdict === "success") return { answer: last.answer, done: true };
    const { difficulty, target } = problem as AimQuestion;
    const observations = attempts.flatMap(({ answer, outcome }) =>
      answer && outcome ? { ...toLaunch(answer), ...(outcome.detail as AimDetail) } : [],
    );
    const { height, velocity } = rule({ difficulty, target }, observations);
    const limitedVelocity = clampToRange(velocity, AIM_LIMITS.horizontal_velocity);
    return { answer: { height, horizontal_velocity: Number(limitedVelocity.toFixed(3)) } };
  };

export const AIM_SOLVERS: Solver[] = [
  { name: "constant", answers: 1, move: createMove(applyConstantRule) },
  { name: "secant", move: createMove(takeSecantStep) },
  { name: "least-squares", move: createMove(fitAndPlan) },
];
