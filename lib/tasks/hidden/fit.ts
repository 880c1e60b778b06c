// Least-squares estimation of the hidden parameters. It receives observations, never a problem.
import { sort } from "d3-array";
import type { levenbergMarquardt } from "ml-levenberg-marquardt";
import { clamp } from "../../core/math.js";
import {
  HIDDEN_RANGES,
  type HiddenParameters,
  type Observation,
  OffsetSimulator,
  type ValueRange,
} from "./physics.js";

export interface Fit {
  parameters: HiddenParameters;
  /** Lower is better. For a refined fit, the sum of squared residuals (m²). */
  loss: number;
}

const MAX_ITERATIONS = 12;
/** The finite-difference step of each parameter, in its own unit. */
const DIFFERENCE_STEP = 1e-6;
/** Rounding to 0.01 m leaves each squared residual below this (m²). */
const ROUNDING_LOSS = 0.005 * 0.005;

let optimiser: typeof levenbergMarquardt | undefined;

/** Must be awaited before `refineFits`. It keeps the matrix library out of every command's start. */
export async function loadOptimiser(): Promise<void> {
  optimiser ??= (await import("ml-levenberg-marquardt")).levenbergMarquardt;
}

export const clampToRange = (value: number, { min, max }: ValueRange): number =>
  clamp(value, min, max);

/** Multiples of `step` from `min`, up to `max`. */
export const listGridValues = ({ min, max }: ValueRange, step: number): number[] =>
  Array.from({ length: Math.floor((max - min) / step + 1e-9) + 1 }, (_, k) => min + k * step);

/** The sum of squared residuals (m²), or a partial sum once that exceeds `bound`. */
export function computeSquaredError(
  simulator: OffsetSimulator,
  observations: readonly Observation[],
  bound = Infinity,
): number {
  let sum = 0;
  for (const observation of observations) {
    const predictions = simulator.computePositions(observation);
    for (let index = 0; index < observation.positions.length; index++) {
      const residual = predictions[index] - observation.positions[index];
      sum += residual * residual;
    }
    if (sum > bound) break;
  }
  return sum;
}

/** The `count` best local minima of a scan along one parameter. */
export const selectLocalMinima = (scan: readonly Fit[], count: number): Fit[] =>
  sort(
    scan.filter(
      ({ loss }, index) =>
        loss < Infinity && !(scan[index - 1]?.loss < loss || scan[index + 1]?.loss < loss),
    ),
    ({ loss }) => loss,
  ).slice(0, count);

/** Runs Levenberg–Marquardt on the parameters in `freeNames` from each start, and returns the best result. */
export function refineFits(
  difficulty: number,
  observations: readonly Observation[],
  starts: readonly Fit[],
  freeNames: readonly (keyof HiddenParameters)[],
): HiddenParameters {
  if (optimiser === undefined) throw new Error("Await loadOptimiser() before refineFits().");
  const observed = observations.flatMap(({ positions }) => positions);
  const errorTolerance = observed.length * ROUNDING_LOSS;
  let best: Fit = { parameters: starts[0].parameters, loss: Infinity };
  for (const start of starts) {
    const toParameters = (values: number[]): HiddenParameters => {
      const parameters = { ...start.parameters };
      for (const [index, name] of freeNames.entries()) parameters[name] = values[index];
      return parameters;
    };
    const { parameterValues, parameterError } = optimiser(
      { x: observed.map((_, index) => index), y: observed },
      (values) => {
        const simulator = new OffsetSimulator(difficulty, toParameters(values));
        const predictions = observations.flatMap((launch) => simulator.computePositions(launch));
        return (index) => predictions[index];
      },
      {
        initialValues: freeNames.map((name) => start.parameters[name]),
        minValues: freeNames.map((name) => HIDDEN_RANGES[name].min),
        maxValues: freeNames.map((name) => HIDDEN_RANGES[name].max),
        gradientDifference: DIFFERENCE_STEP,
        maxIterations: MAX_ITERATIONS,
        errorTolerance,
      },
    );
    if (parameterError < best.loss)
      best = { parameters: toParameters(parameterValues), loss: parameterError };
    if (best.loss <= errorTolerance) break;
  }
  return best.parameters;
}
