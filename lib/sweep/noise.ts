import { createRandom, sampleInteger } from "../core/random.js";
import type { MapPlan } from "./map-plan.js";
import { isInvalidInput, type MapAxis, type MapSimulator } from "./system.js";

/** Each element is one perturbation: an offset for each axis. */
type Offsets = Float64Array[];

/** A Latin hypercube sample. All cells share it, so a cell's value is independent of its thread. */
function sampleOffsets({ noise, samples, seed }: MapPlan, axes: MapAxis[]): Offsets {
  const offsets = Array.from({ length: samples }, () => new Float64Array(axes.length));
  for (const [axisIndex, { name }] of axes.entries()) {
    if (!noise[name]) continue;
    const random = createRandom("map-noise", seed, name);
    const strata = [...offsets.keys()];
    for (const offset of offsets) {
      const [stratum] = strata.splice(sampleInteger(random, strata.length), 1);
      offset[axisIndex] = noise[name] * ((2 * (stratum + random())) / samples - 1);
    }
  }
  return offsets;
}

/** Plus and minus the noise's half-width, in one field at a time. */
const listExtremeOffsets = ({ noise }: MapPlan, axes: MapAxis[]): Offsets =>
  axes.flatMap(({ name }, axisIndex) =>
    (noise[name] ? [-noise[name], noise[name]] : []).map((offset) =>
      new Float64Array(axes.length).fill(offset, axisIndex, axisIndex + 1),
    ),
  );

/** Computes a metric's `underNoise` statistic. A perturbed value is clamped to its axis's limits. */
export class NoiseSimulator implements MapSimulator {
  status = 0;
  private readonly isMean: boolean;
  private readonly offsets: Offsets;
  private readonly perturbed: Float64Array;
  private readonly minima: Float64Array;
  private readonly maxima: Float64Array;

  constructor(
    private readonly simulator: MapSimulator,
    plan: MapPlan,
    axes: MapAxis[],
  ) {
    this.isMean = plan.metric.underNoise?.statistic === "mean";
    this.offsets = (this.isMean ? sampleOffsets : listExtremeOffsets)(plan, axes);
    this.perturbed = new Float64Array(axes.length);
    this.minima = Float64Array.from(axes, ({ limits }) => limits?.[0] ?? -Infinity);
    this.maxima = Float64Array.from(axes, ({ limits }) => limits?.[1] ?? Infinity);
  }

  simulate(point: Float64Array): number {
    const { simulator, offsets } = this;
    const centre = simulator.simulate(point);
    this.status = this.isMean && !isInvalidInput(simulator.status) ? 0 : simulator.status;
    let sum = 0;
    let maxChange = 0;
    for (let i = 0; i < offsets.length && this.status === 0; i++) {
      const value = simulator.simulate(this.perturbPoint(point, offsets[i]));
      if (simulator.status === 0) {
        sum += value;
        maxChange = Math.max(maxChange, Math.abs(value - centre));
      } else if (!this.isMean && !isInvalidInput(simulator.status)) {
        // The change to an unfinished simulation is undefined. In a mean, it counts as 0.
        this.status = simulator.status;
      }
    }
    return this.isMean ? sum / offsets.length : maxChange;
  }

  private perturbPoint(point: Float64Array, offset: Float64Array): Float64Array {
    const { perturbed, minima, maxima } = this;
    for (let i = 0; i < point.length; i++)
      perturbed[i] =
        offset[i] === 0 ? point[i] : Math.min(maxima[i], Math.max(minima[i], point[i] + offset[i]));
    return perturbed;
  }
}
