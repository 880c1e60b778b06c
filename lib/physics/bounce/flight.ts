import { findSegmentIndex, type Ground, getPeaks } from "./ground.js";

/** A point on a parabola (m, m/s, s). Engines reuse one, so that a sweep allocates nothing. */
export class Flight {
  // NaN makes the runtime store each field as a float from the start.
  x = Number.NaN;
  y = Number.NaN;
  vx = Number.NaN;
  vy = Number.NaN;
  gravity = Number.NaN;
  /** The flight's duration. `findContactSegment` sets it. */
  time = Number.NaN;
}

/** The result of `findContactSegment` if the ball passes an end of the ground. */
export const NO_CONTACT = -1;

/** Below this |vx| (m/s) the flight is vertical, as 1/vx could overflow. */
export const MIN_HORIZONTAL_SPEED = 1e-100;

/** Each stride is shortened by this fraction of the ground's width, so that rounding never skips a vertex. */
const STRIDE_MARGIN = 1e-11;

/** The larger root of gap + rate·t − deceleration·t²/2, in a form free of cancellation. */
export function computeFallTime(gap: number, rate: number, deceleration: number): number {
  const discriminant = rate * rate + 2 * deceleration * gap;
  const root = discriminant > 0 ? Math.sqrt(discriminant) : 0;
  return rate < 0 ? (2 * gap) / (root - rate) : (rate + root) / deceleration;
}

/** Sets `flight.time` to the intersection with segment `i`, clamped to [`minTime`, `maxTime`]. */
function intersectSegment(
  { xs, ys }: Ground,
  flight: Flight,
  i: number,
  minTime: number,
  maxTime: number,
): number {
  const dx = xs[i + 1] - xs[i];
  const dy = ys[i + 1] - ys[i];
  const gap = (flight.y - ys[i]) * dx - (flight.x - xs[i]) * dy;
  const time = computeFallTime(gap, flight.vy * dx - flight.vx * dy, flight.gravity * dx);
  flight.time = Math.min(Math.max(time, minTime, 0), Math.max(maxTime, 0));
  return i;
}

function intersectVertically(ground: Ground, flight: Flight, startIndex: number): number {
  const { xs, ys } = ground;
  // A vertical segment has no intersection, so move to the segment at its lower end.
  const direction = ys[startIndex + 1] > ys[startIndex] ? -1 : 1;
  let i = startIndex;
  while (i >= 0 && xs[i] === xs[i + 1]) i += direction;
  flight.time = 0;
  return i < 0 || i > xs.length - 2 ? NO_CONTACT : intersectSegment(ground, flight, i, 0, Infinity);
}

/** Returns the first segment from `startIndex` that the pyramid of maxima does not exclude. */
function skipClearBlocks(ground: Ground, flight: Flight, startIndex: number): number {
  const { xs } = ground;
  const peaks = getPeaks(ground);
  const { x, y, vx, vy, gravity } = flight;
  const lastIndex = xs.length - 1;
  const inverseVx = 1 / vx;
  let i = startIndex;
  let level = 0;
  while (level >= 0 && level < peaks.length && i >= 0 && i < lastIndex) {
    const shift = 2 * level + 2;
    const blockIndex = i >> shift;
    const end = vx > 0 ? Math.min((blockIndex + 1) << shift, lastIndex) : blockIndex << shift;
    // The trajectory is concave, so its minimum over an interval is at an endpoint.
    const entryTime = (xs[vx > 0 ? i : i + 1] - x) * inverseVx;
    const exitTime = (xs[end] - x) * inverseVx;
    const clearance = y - peaks[level][blockIndex];
    const isClear =
      clearance + entryTime * (vy - 0.5 * gravity * entryTime) > 0 &&
      clearance + exitTime * (vy - 0.5 * gravity * exitTime) > 0;
    if (isClear) i = vx > 0 ? end : end - 1;
    level += isClear ? 1 : -1;
  }
  return i;
}

/**
 * Returns the index of the segment that a ball above segment `startIndex` hits, or `NO_CONTACT`.
 *
 * That is the first segment at whose far vertex the ball is at or below the ground while moving into
 * it, so a hit on a vertex counts once. Three bounds skip the segments that cannot be it: the highest
 * vertex, the ground's curvature and, where that allows only short strides, the pyramid of maxima.
 */
export function findContactSegment(ground: Ground, flight: Flight, startIndex: number): number {
  const { x, y, vx, vy, gravity } = flight;
  if (Math.abs(vx) < MIN_HORIZONTAL_SPEED) return intersectVertically(ground, flight, startIndex);
  const { xs, ys, top } = ground;
  const lastIndex = xs.length - 2;
  const farOffset = vx > 0 ? 1 : 0;
  const direction = 2 * farOffset - 1;
  const inverseVx = 1 / vx;
  const deceleration = gravity + ground.curvature * vx * vx;
  const rateCorrection = 0.5 * ground.curvature * Math.abs(vx);
  const margin = direction * STRIDE_MARGIN * (xs[lastIndex + 1] - ground.left);

  let i = startIndex;
  for (let strideCount = 0; i >= 0 && i <= lastIndex; strideCount++) {
    const farX = xs[i + farOffset];
    const t = (farX - x) * inverseVx;
    const height = y + t * (vy - 0.5 * gravity * t);
    const verticalSpeed = vy - gravity * t;
    const gap = height - ys[i + farOffset];
    const dx = xs[i + 1] - xs[i];
    const rate = verticalSpeed * dx - vx * (ys[i + 1] - ys[i]);
    if (gap <= 0 && rate < 0)
      return intersectSegment(ground, flight, i, (xs[i + 1 - farOffset] - x) * inverseVx, t);

    // A vertex d further on is at most curvature·d·(d + dx)/2 above this segment's line.
    const safeTime =
      height > top
        ? computeFallTime(height - top, verticalSpeed, gravity)
        : computeFallTime(gap * dx, rate - rateCorrection * dx * dx, deceleration * dx);
    const reachedIndex =
      gap > 0 && safeTime > 0 ? findSegmentIndex(ground, farX - margin + vx * safeTime) : i;
    i = (reachedIndex - i) * direction > 0 ? reachedIndex : i + direction;
    if (strideCount >= 8) i = skipClearBlocks(ground, flight, i);
  }
  flight.time = Math.max(0, (xs[farOffset * (lastIndex + 1)] - x) * inverseVx);
  return NO_CONTACT;
}
