// The text that `aim` and `identify` share. A change to it must increment `PROMPT_VERSION`.
import { InputError } from "../../core/errors.js";
import type { Answer } from "../../trial/task.js";
import { HIDDEN_RANGES, type ValueRange } from "./physics.js";

export const formatRange = ({ min, max }: ValueRange): string => `${min} to ${max}`;

/** The paper's blend of its easy and hard surfaces, as a function of u. */
export const formatProfile = (difficulty: number): string =>
  `(${10 - difficulty}/9)*0.15*sin(0.25*u) + ` +
  `(${difficulty - 1}/9)*(0.6*sin(0.9*u) + 0.15*sin(2.25*u) + 0.05*sin(4.5*u))`;

/** States the whole physical model, so that a model knows all that `least-squares` does. */
export const describePhysics = (difficulty: number): string =>
  "You solve physics problems about a bouncing ball. The ball is a point, and there is no air resistance. " +
  "It starts at x = 0, at some height above the ground, moving horizontally. " +
  "At each bounce its velocity is reflected about the ground's tangent, and both components are multiplied by the restitution. " +
  `In metres, the ground is y(x) = f(x + s) - f(s), where f(u) = ${formatProfile(difficulty)}. ` +
  "Three values are hidden. They are drawn uniformly for each problem, and stay fixed within it: " +
  `gravity (${formatRange(HIDDEN_RANGES.gravity)} m/s^2), ` +
  `the restitution (${formatRange(HIDDEN_RANGES.restitution)}) ` +
  `and the offset s (${formatRange(HIDDEN_RANGES.offset)} m).`;

export const formatPositions = (positions: readonly number[]): string =>
  `x = ${positions.join(", ")} m`;

/** Throws an `InputError`, which the model is shown, if a field of `answer` is outside its limits. */
export function checkLimits(answer: Answer, limits: Record<string, ValueRange>): void {
  for (const [name, range] of Object.entries(limits)) {
    const value = answer[name];
    if (!(value >= range.min && value <= range.max))
      throw new InputError(`${name} must be from ${formatRange(range)}, not ${value}.`);
  }
}
