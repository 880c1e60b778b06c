import { checkObject, checkOptionNames, InputError, requireInteger } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import type { EndReason, EngineName } from "../physics/bounce/engine.js";
import { getMaxVelocity } from "../physics/bounce/engines.js";
import {
  type BounceSetup,
  pickSetup,
  resolvePhysics,
  SETUP_OPTION_NAMES,
} from "../physics/bounce/setup.js";
import { formatTerrain, surfaceOf } from "../physics/terrain/terrain.js";
import { type Aim, checkAim } from "./aim.js";
import { type MapCells, MapEvaluator } from "./map-evaluator.js";
import { checkAxisRange, type MapPlan, planMap } from "./map-plan.js";
import { countStatuses } from "./map-result.js";
import { describeVariant } from "./map-text.js";
import { isInvalidInput } from "./system.js";
import { THROW_SYSTEM } from "./systems/throw.js";
import { describeTerrain } from "./systems/throw-terrain.js";

export { type Aim, checkAim };

export type SweepOptions = BounceSetup & {
  /** The lowest and highest height (m). Defaults to the paper's 1 and 50. */
  heights?: readonly [number, number];
  /** The lowest and highest velocity (m/s). Defaults to 1 and 50. */
  velocities?: readonly [number, number];
  /** Throws along each side. Defaults to 500. */
  size?: number;
};

/** A grid of throws. */
export interface Sweep {
  /** The terrain's label. */
  terrain: string;
  engine: EngineName;
  /** Which bounce is the landing. */
  bounces: number;
  /** For a figure's title: the terrain in words, and each setting that is not a default. */
  description?: { terrain: string; settings: string[] };
  /** Evenly spaced and ascending, including both bounds. */
  heights: Float64Array;
  velocities: Float64Array;
  /**
   * One row per height: `landings[row * velocities.length + column]` (m). NaN for an invalid start
   * and Infinity for an unfinished throw, so neither is within any tolerance.
   */
  landings: Float64Array;
}

/** A sweep, with the number of throws that ended before their last bounce, by reason. */
export interface SweepResult extends Sweep {
  unfinished: Record<EndReason, number>;
}

export const AIM_OPTION_NAMES = ["target", "tolerance"];
/** The options of `sweep`. It accepts an aim, so that one object can describe a whole error map. */
export const SWEEP_OPTION_NAMES = [
  ...SETUP_OPTION_NAMES,
  "heights",
  "velocities",
  "size",
  "threads",
  "onProgress",
  "signal",
  ...AIM_OPTION_NAMES,
];

/** Throws an `InputError` unless `sweep` is an object with the numeric arrays `fields`. */
export function checkSweep(sweep: unknown, fields = ["landings", "heights", "velocities"]): void {
  checkObject("sweep", sweep);
  for (const field of fields) {
    const values: unknown = Reflect.get(sweep, field);
    if (!ArrayBuffer.isView(values) && !Array.isArray(values))
      throw new InputError(
        `sweep.${field} must be an array. Pass the result of \`await sweep(options)\`.`,
      );
  }
}

/** Validates the options. Returns the map of landings, and the fields of the sweep that precede them. */
export function planSweep(options: SweepOptions): {
  mapPlan: MapPlan;
  plan: Omit<Sweep, "landings">;
} {
  const size = requireInteger("size", options.size ?? 500, 2, LIMITS.gridSize);
  const heights = options.heights ?? [1, 50];
  const velocities = options.velocities ?? [1, 50];
  // These errors name the options, whereas those of `planMap` would name the axes.
  const maxVelocity = getMaxVelocity(options.engine);
  checkAxisRange("heights", heights, [-LIMITS.start, LIMITS.start]);
  checkAxisRange("velocities", velocities, [-maxVelocity, maxVelocity]);
  surfaceOf(options.terrain);
  const mapPlan = planMap({
    settings: pickSetup(options),
    x: { name: "velocity", range: velocities },
    y: { name: "height", range: heights },
    size,
    metric: "landing",
  });
  const { engine, bounces } = resolvePhysics(options);
  const [, , ...settings] = describeVariant(
    mapPlan.variants[0],
    ["height", "velocity"],
    THROW_SYSTEM,
  );
  const plan = {
    terrain: formatTerrain(options.terrain),
    engine,
    bounces,
    description: { terrain: describeTerrain(options.terrain), settings },
    heights: mapPlan.y.values,
    velocities: mapPlan.x.values,
  };
  return { mapPlan, plan };
}

/** Converts a map of landings to a sweep. It reuses `values`, and marks the unfinished throws in it. */
export function createSweepResult(
  plan: Omit<Sweep, "landings">,
  { values, statuses }: MapCells,
): SweepResult {
  const counts = countStatuses(statuses);
  const unfinished = {
    "left-terrain": counts["left-terrain"],
    "out-of-time": counts["out-of-time"],
  };
  if (counts.ok < values.length)
    for (let i = 0; i < values.length; i++)
      if (statuses[i] !== 0 && !isInvalidInput(statuses[i])) values[i] = Infinity;
  return { ...plan, landings: values, unfinished };
}

/** Sweeps on this thread. `rows`, as [first, end), selects a subset of the heights. */
export function sweepSync(options: SweepOptions, rows?: readonly [number, number]): SweepResult {
  const { mapPlan, plan } = planSweep(options);
  const cells = new MapEvaluator(mapPlan).evaluateRows(rows?.[0], rows?.[1]);
  return createSweepResult({ ...plan, heights: plan.heights.slice(rows?.[0], rows?.[1]) }, cells);
}

/** Each throw's distance from the target (m), laid out as `landings`. */
export function sweepErrors(sweep: Pick<Sweep, "landings">, aim: Aim = {}): Float64Array {
  checkSweep(sweep, ["landings"]);
  checkOptionNames("sweepErrors", aim, AIM_OPTION_NAMES);
  const { landings } = sweep;
  const { target } = checkAim(aim);
  const errors = new Float64Array(landings.length);
  for (let i = 0; i < errors.length; i++) errors[i] = Math.abs(landings[i] - target);
  return errors;
}

/**
 * The fraction of all throws, invalid and unfinished ones included, that land within `tolerance`.
 */
export function successShare(sweep: Pick<Sweep, "landings">, aim: Aim = {}): number {
  checkSweep(sweep, ["landings"]);
  checkOptionNames("successShare", aim, AIM_OPTION_NAMES);
  const { landings } = sweep;
  const { target, tolerance } = checkAim(aim);
  let successCount = 0;
  for (let i = 0; i < landings.length; i++)
    if (Math.abs(landings[i] - target) <= tolerance) successCount++;
  return successCount / landings.length;
}
