import { sampleAnswer } from "../../methods/solvers.js";
import type { Throw } from "../../physics/bounce/engine.js";
import type { Attempt, Move, Solver, Trial } from "../../trial/method.js";
import type { ThrowProblem } from "./task.js";

/** The answer of `constant`, in m and m/s. */
const CONSTANT_ANSWER = { height: 10, horizontal_velocity: 10 };

/** The velocity `v` (m/s) at which the line through two throws' landings `x` (m) reaches `target`. */
export function computeSecantVelocity(
  target: number,
  last: { v: number; x: number },
  previous = { v: 0, x: 0 },
): number {
  const next = last.v + ((target - last.x) * (last.v - previous.v)) / (last.x - previous.x);
  // Two equal landings give no slope, as happens once the target is hit exactly.
  return Number.isFinite(next) ? next : last.v;
}

/**
 * A secant step on velocity, at the height of the first finished throw. Answers are random until one
 * finishes. The first step goes through the origin, which scales the velocity by target / landing.
 */
function takeSecantStep(trial: Trial, attempts: readonly Attempt[]): Move {
  const points = attempts.flatMap(({ answer, outcome }) =>
    answer && outcome && !outcome.unfinished
      ? [{ answer, v: answer.horizontal_velocity, x: (outcome.detail as Throw).landing }]
      : [],
  );
  const [last, previous] = points.reverse();
  if (last === undefined) {
    // Format-1 runs, which have this stopping rule, started at the constant answer and must verify.
    const isFormat1 = trial.policy.stops === "any-done";
    return isFormat1 ? { answer: { ...CONSTANT_ANSWER } } : sampleAnswer(trial, attempts);
  }
  const { target } = trial.problem as ThrowProblem;
  const { answer, outcome } = attempts[attempts.length - 1];
  // An unfinished throw adds no point, so its step is halved instead of being repeated.
  const next =
    answer && outcome?.unfinished
      ? (last.v + answer.horizontal_velocity) / 2
      : computeSecantVelocity(target, last, previous);
  return { answer: { ...last.answer, horizontal_velocity: next } };
}

export const THROW_SOLVERS: Solver[] = [
  { name: "constant", answers: 1, move: () => ({ answer: { ...CONSTANT_ANSWER } }) },
  { name: "secant", move: takeSecantStep },
];
