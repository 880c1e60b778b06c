import { flattenInterval, type WithInterval } from "../analysis/results.js";
import { requireFinite, requireInteger } from "../core/errors.js";
import { createRandom, sampleUniform } from "../core/random.js";
import type { BounceSetup } from "../physics/bounce/setup.js";
import { createThrower } from "../physics/bounce/throw.js";
import { formatTerrain } from "../physics/terrain/terrain.js";
import { computeMedianInterval, wilson } from "../stats/intervals.js";
import { type Aim, checkAim } from "../sweep/throw-sweep.js";

export interface TerrainMeasureOptions extends Aim {
  /** The number of uniformly random throws. Default 20,000. */
  throws?: number;
  /** The range of heights (m) and velocities (m/s). Default 1 to 50, as in Figure 2. */
  range?: readonly [number, number];
  /** The relative perturbation of each velocity. Default 0.01. */
  nudge?: number;
}

/**
 * A terrain's difficulty. `success` is the success rate, `shift` the median displacement (m) of the
 * landing under the perturbation, and `survival` the share of successes that remain successes.
 */
export interface TerrainMeasure extends WithInterval<"success" | "shift" | "survival"> {
  source: "reference";
  terrain: string;
  engine: string;
  throws: number;
  nudge: number;
}

/** Samples uniform heights (m) and velocities (m/s), the same for every terrain and engine. */
export function sampleStarts(
  count: number,
  range: readonly [number, number],
): { height: number; velocity: number }[] {
  const random = createRandom("starts");
  const from = requireFinite("The range's start", range[0]);
  const to = requireFinite("The range's end", range[1], from);
  return Array.from({ length: requireInteger("The number of throws", count, 1, 1e7) }, () => ({
    height: sampleUniform(random, from, to),
    velocity: sampleUniform(random, from, to),
  }));
}

/** Measures a terrain's difficulty from random throws, each repeated with a perturbed velocity. */
export function measureTerrain(
  setup: BounceSetup,
  options: TerrainMeasureOptions = {},
): TerrainMeasure {
  const { throws = 20_000, range = [1, 50] } = options;
  const nudge = requireFinite("The nudge", options.nudge ?? 0.01, -1, 1);
  const { target, tolerance } = checkAim(options);
  const thrower = createThrower(setup);
  let successCount = 0;
  let survivorCount = 0;
  const shifts = sampleStarts(throws, range).map(({ height, velocity }) => {
    const { landing, ended } = thrower(height, velocity);
    const { landing: perturbedLanding, ended: perturbedEnded } = thrower(
      height,
      velocity * (1 + nudge),
    );
    if (!ended && Math.abs(landing - target) <= tolerance) {
      successCount++;
      if (!perturbedEnded && Math.abs(perturbedLanding - target) <= tolerance) survivorCount++;
    }
    return Math.abs(perturbedLanding - landing);
  });
  return {
    source: "reference",
    terrain: formatTerrain(setup.terrain),
    engine: setup.engine ?? "exact",
    throws,
    nudge,
    ...flattenInterval("success", wilson(successCount, throws)),
    ...flattenInterval("shift", computeMedianInterval(shifts)),
    ...flattenInterval("survival", wilson(survivorCount, successCount)),
  };
}
