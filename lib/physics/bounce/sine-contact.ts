import { type SineCurve, SineSum } from "../terrain/sine-sum.js";
import { advanceToContact, type ContactFinder } from "./contact.js";
import { computeFallTime, type Flight, MIN_HORIZONTAL_SPEED } from "./flight.js";

/** Halley's method has converged once its step, as a phase, is below this. The remaining error is its cube. */
const CONVERGED_STEP = 1e-6;
const MAX_ITERATIONS = 4;

/**
 * Contacts on a sine or a blend. A scan of the curve's samples, allowing for the chords' error, finds
 * the first interval that may hold a contact. Halley's method then solves on the curve itself. Where
 * that root is not provably the first, as near a graze, conservative advancement takes over.
 */
export class SineContactFinder implements ContactFinder {
  readonly originHeight = 0;
  readonly tangentX = 1;
  tangentY = Number.NaN;
  private readonly curve: SineSum;
  private readonly extent: number;
  /** The curve is at most this far above the chord between adjacent samples (m). */
  private chordError = Number.NaN;
  private samplesPerMetre = Number.NaN;
  /** Set by `scanSamples`: when the ball passes the sample that ended the scan, and the estimated contact (s). */
  private scanEndTime = Number.NaN;
  private estimatedTime = Number.NaN;

  constructor(curve: SineCurve) {
    this.curve = new SineSum(curve);
    this.extent = curve.extent;
    this.setCurve(curve);
  }

  /** Replaces the curve with another of the same extent. */
  setCurve(curve: SineCurve): void {
    this.curve.setCurve(curve);
    const { maxCurvature, sampleSpacing } = this.curve;
    this.chordError = (maxCurvature * sampleSpacing * sampleSpacing) / 8;
    this.samplesPerMetre = 1 / sampleSpacing;
  }

  findContact(flight: Flight, isFirst: boolean): boolean {
    const { curve, extent } = this;
    const { x, y, vx, vy, gravity } = flight;
    // The time at which the ball descends to the curve's maximum, if it is ever above it.
    const descentTime = computeFallTime(y - curve.maxHeight, vy, gravity);
    // Loop invariant: there is no contact before `flight.time`.
    flight.time = isFirst
      ? 0
      : Math.max(0, (2 * (vy - this.tangentY * vx)) / (gravity + curve.maxCurvature * vx * vx));
    let hasContact = false;
    while (!hasContact) {
      const t = flight.time;
      if (y + t * (vy - 0.5 * gravity * t) > curve.maxHeight)
        flight.time = Math.max(t, descentTime);
      if (!(Math.abs(x + vx * flight.time) <= extent)) break;
      if (Math.abs(vx) < MIN_HORIZONTAL_SPEED) this.scanEndTime = Infinity;
      else if (!this.scanSamples(flight)) continue;
      else if (this.refineEstimate(flight)) {
        hasContact = true;
        break;
      }
      hasContact = advanceToContact(curve, flight, curve.maxCurvature, this.scanEndTime);
      this.tangentY = curve.slope;
    }
    if (hasContact && Math.abs(x + vx * flight.time) <= extent) return true;
    flight.time = Math.max(0, ((vx > 0 ? extent : -extent) - x) / vx);
    return false;
  }

  /**
   * Advances `flight.time` over the sample intervals that the ball clears. Returns true at one that it
   * may not clear, and false once the ball is above the curve's maximum or past its end.
   */
  private scanSamples(flight: Flight): boolean {
    const { chordError } = this;
    const { firstSamples, secondSamples, firstWeight, secondWeight, sampleSpacing, maxHeight } =
      this.curve;
    const { x, y, vx, vy, gravity, time } = flight;
    const indexMask = firstSamples.length - 1;
    const direction = vx > 0 ? 1 : -1;
    const inverseVx = 1 / vx;
    const interval = sampleSpacing * Math.abs(inverseVx);
    // The scan starts at the sample behind the ball.
    const firstIndex = direction * Math.floor(direction * (x + vx * time) * this.samplesPerMetre);
    const exitTime = (direction * this.extent - x) * inverseVx + interval;
    let index = firstIndex & indexMask;
    let t = (firstIndex * sampleSpacing - x) * inverseVx;
    let ground = firstWeight * firstSamples[index] + secondWeight * secondSamples[index];
    let gap = y + t * (vy - 0.5 * gravity * t) - ground;
    for (;;) {
      index = (index + direction) & indexMask;
      const nextTime = t + interval;
      const nextGround = firstWeight * firstSamples[index] + secondWeight * secondSamples[index];
      const nextHeight = y + nextTime * (vy - 0.5 * gravity * nextTime);
      // A parabola is above its own chord, so the gaps at the two ends bound the interval.
      if (!(gap > chordError && nextHeight - nextGround > chordError)) {
        const chordRate = (nextGround - ground) * this.samplesPerMetre * Math.abs(vx);
        flight.time = Math.max(time, t);
        this.scanEndTime = nextTime;
        this.estimatedTime = t + computeFallTime(gap, vy - gravity * t - chordRate, gravity);
        return true;
      }
      t = nextTime;
      ground = nextGround;
      gap = nextHeight - nextGround;
      if (t > exitTime || (nextHeight > maxHeight && vy > gravity * t && t > time)) {
        flight.time = t;
        return false;
      }
    }
  }

  /** Applies Halley's method to `estimatedTime`. Returns true, and sets the contact, if that is the first. */
  private refineEstimate(flight: Flight): boolean {
    const { curve } = this;
    const { x, y, vx, vy, gravity } = flight;
    const maxDeceleration = gravity + curve.maxCurvature * vx * vx;
    let t = this.estimatedTime;
    for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      curve.evaluate(x + vx * t);
      const gap = y + t * (vy - 0.5 * gravity * t) - curve.height;
      const rate = vy - gravity * t - curve.slope * vx;
      if (!(rate < 0)) return false;
      const denominator = rate * rate + 0.5 * gap * (gravity + curve.curvature * vx * vx);
      const step = (-gap * rate) / denominator;
      t += step;
      const hasConverged =
        Math.abs(step * vx) * curve.maxFrequency < CONVERGED_STEP &&
        Math.abs(gap) * maxDeceleration < 100 * CONVERGED_STEP * rate * rate;
      if (!hasConverged) continue;
      // The curvature bound, applied backwards, excludes another root for 2·|rate| / maxDeceleration.
      if (t < flight.time || (t - flight.time) * maxDeceleration > -1.99 * rate) return false;
      flight.time = t;
      this.tangentY = curve.slope + curve.curvature * vx * step;
      return true;
    }
    return false;
  }
}
