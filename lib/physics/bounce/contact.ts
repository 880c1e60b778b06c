import type { CurvePoint } from "../terrain/formula-curve.js";
import { interpolateHeight, searchSegment } from "../terrain/polyline.js";
import { computeFallTime, type Flight, findContactSegment, NO_CONTACT } from "./flight.js";
import type { Ground } from "./ground.js";

/** Finds where a point on a parabola first crosses one kind of ground. */
export interface ContactFinder {
  /** The ground height at x = 0 (m): the top of a cliff there. */
  readonly originHeight: number;
  /** The ground's direction at the last contact, not normalised. */
  readonly tangentX: number;
  readonly tangentY: number;
  /**
   * Sets `flight.time` to the next contact and returns true, or to the end of the ground and returns
   * false. The flight starts at x = 0 if `isFirst`, and otherwise at the last contact.
   */
  findContact(flight: Flight, isFirst: boolean): boolean;
}

export class PolylineContactFinder implements ContactFinder {
  readonly originHeight: number;
  tangentX = Number.NaN;
  tangentY = Number.NaN;
  private readonly originSegment: number;
  private segment = 0;

  constructor(private readonly ground: Ground) {
    this.originHeight = interpolateHeight(ground, 0);
    this.originSegment = searchSegment(ground.xs, 0);
  }

  findContact(flight: Flight, isFirst: boolean): boolean {
    const { xs, ys } = this.ground;
    const i = findContactSegment(this.ground, flight, isFirst ? this.originSegment : this.segment);
    if (i === NO_CONTACT) return false;
    this.segment = i;
    this.tangentX = xs[i + 1] - xs[i];
    this.tangentY = ys[i + 1] - ys[i];
    return true;
  }
}

/** A curve whose `evaluate` sets its own `height` and `slope`. */
interface SmoothCurve extends CurvePoint {
  evaluate(x: number): void;
}

/** The smallest step (s) at time 0. It grows with the time, so that every step changes it. */
const MIN_TIME_STEP = 1e-18;

/**
 * Conservative advancement from `flight.time`, on a curve with y″ ≤ `maxCurvature`. The gap stays above
 * gap + rate·t − (g + maxCurvature·vx²)·t²/2, so a step to that bound's root passes no crossing.
 *
 * Returns true with `flight.time` at a contact and `curve` evaluated there, or false with
 * `flight.time` past `endTime` and no contact up to the earlier of the two.
 */
export function advanceToContact(
  curve: SmoothCurve,
  flight: Flight,
  maxCurvature: number,
  endTime: number,
): boolean {
  const { x, y, vx, vy, gravity } = flight;
  const maxDeceleration = gravity + maxCurvature * vx * vx;
  let t = flight.time;
  do {
    curve.evaluate(x + vx * t);
    const gap = Math.max(0, y + t * (vy - 0.5 * gravity * t) - curve.height);
    const rate = vy - gravity * t - curve.slope * vx;
    const minStep = MIN_TIME_STEP + 2 * Number.EPSILON * t;
    if (rate < 0 && gap <= -rate * minStep) {
      flight.time = t;
      return true;
    }
    t += Math.max(minStep, computeFallTime(gap, rate, maxDeceleration));
  } while (t <= endTime);
  flight.time = t;
  return false;
}
