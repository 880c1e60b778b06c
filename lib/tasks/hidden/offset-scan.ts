import { clampToRange, type Fit, listGridValues, selectLocalMinima } from "./fit.js";
import { type Coefficients, getBaseTerrain, HIDDEN_RANGES, type Observation } from "./physics.js";

/** The spacing (m) is 1/35 of the terrain's shortest wavelength. */
const OFFSETS = listGridValues(HIDDEN_RANGES.offset, 0.04);
/** The first flight involves no slope, so its estimate is much more precise than the others. */
const GRAVITY_WEIGHT = 1000;

const computeMean = (values: number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / (values.length || 1);

const sumRelativeSquares = (values: number[], centre: number): number =>
  values.reduce((sum, value) => sum + (value / centre - 1) * (value / centre - 1), 0);

/**
 * Given the offset, each flight between two reported positions has a closed-form solution: the first
 * gives gravity, and each later one the squared restitution. At the true offset these all agree, so
 * the loss is their relative variance, plus their distance from the permitted ranges.
 */
function invertFlights(
  difficulty: number,
  observations: readonly Observation[],
  offset: number,
  known?: Coefficients,
): Fit {
  const { curve } = getBaseTerrain(difficulty);
  curve.evaluate(offset);
  const baseHeight = curve.height;
  const gravities: number[] = [];
  const squaredRestitutions: number[] = [];
  for (const { height, velocity, positions } of observations) {
    let x = 0;
    let y = baseHeight + height;
    // The velocity at the start of a flight, before it is multiplied by the restitution.
    let vx = velocity;
    let vy = 0;
    let gravity = Number.NaN;
    for (let index = 0; index < positions.length; index++) {
      curve.evaluate(offset + positions[index]);
      // A flight that rounds to no distance has no solution, and ends the usable part of the throw.
      if (index > 0 && positions[index] === x) break;
      const time = (positions[index] - x) / vx;
      // Multiplying the velocity by e gives the same parabola as dividing gravity by e².
      const apparentGravity = (2 * (y + vy * time - curve.height)) / (time * time);
      if (index === 0) gravities.push(apparentGravity);
      else squaredRestitutions.push(gravity / apparentGravity);
      gravity = apparentGravity;
      vy -= gravity * time;
      const { slope } = curve;
      const impulse = (2 * (vy - vx * slope)) / (1 + slope * slope);
      vx += impulse * slope;
      vy -= impulse;
      x = positions[index];
      y = curve.height;
    }
  }
  const gravity = known?.gravity ?? clampToRange(computeMean(gravities), HIDDEN_RANGES.gravity);
  const restitution =
    known?.restitution ??
    clampToRange(
      Math.sqrt(Math.max(0, computeMean(squaredRestitutions))),
      HIDDEN_RANGES.restitution,
    );
  const loss =
    GRAVITY_WEIGHT * sumRelativeSquares(gravities, gravity) +
    sumRelativeSquares(squaredRestitutions, restitution * restitution);
  return { parameters: { gravity, restitution, offset }, loss };
}

/**
 * The `count` most plausible starts for a fit to noise-free `observations`.
 * @param known Gravity and restitution, if the observations were simulated with given values.
 */
export const scanOffsets = (
  difficulty: number,
  observations: readonly Observation[],
  count: number,
  known?: Coefficients,
): Fit[] =>
  selectLocalMinima(
    OFFSETS.map((offset) => invertFlights(difficulty, observations, offset, known)),
    count,
  );
