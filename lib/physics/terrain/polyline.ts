import { InputError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import type { Surface } from "./formula.js";

/** Vertices from left to right, in metres. Segment i joins vertices i and i + 1. */
export interface Polyline {
  xs: Float64Array;
  ys: Float64Array;
}

/** Beyond this many metres, the products in a contact test could overflow. */
export const MAX_COORDINATE = 1e60;
const isValidCoordinate = (value: unknown): boolean =>
  typeof value === "number" && Math.abs(value) <= MAX_COORDINATE;

function checkPointCount(count: number): void {
  if (count < 2 || count > LIMITS.points)
    throw new InputError(`A terrain needs from 2 to ${LIMITS.points} points; this has ${count}.`);
}

/** Returns `surface(x)`, or throws an `InputError` if that is not a valid height. */
export function sampleHeight(surface: Surface, x: number, range: readonly number[]): number {
  const y = surface(x);
  if (isValidCoordinate(y)) return y;
  throw new InputError(
    `The terrain's height at x = ${x} is ${y}. It must be a finite number, within ±${MAX_COORDINATE} m, from x = ${range[0]} to ${range[1]}.`,
  );
}

/** The surface at every multiple of `step` from `from` to `to`. If it is odd, half is mirrored. */
export function samplePolyline(
  surface: Surface,
  range: [number, number],
  step: number,
  isOdd: boolean,
): Polyline {
  const [from, to] = range;
  // The 1e-6 tolerance includes a bound that is a multiple of `step` up to rounding.
  const first = Math.ceil(from / step - 1e-6);
  const count = Math.floor(to / step + 1e-6) - first + 1;
  checkPointCount(count);
  const xs = new Float64Array(count);
  const ys = new Float64Array(count);
  for (let i = 0; i < count; i++) {
    const x = (first + i) * step;
    const mirror = -2 * first - i;
    xs[i] = x;
    ys[i] = isOdd && mirror >= 0 && mirror < i ? -ys[mirror] : sampleHeight(surface, x, range);
  }
  return { xs, ys };
}

/** Validates points and sorts them by x. Points with equal x keep their order along the outline. */
export function toPolyline({ x, y }: { x: ArrayLike<number>; y: ArrayLike<number> }): Polyline {
  if (x?.length === undefined || x.length !== y?.length)
    throw new InputError("A terrain's x and y must be lists of the same length.");
  checkPointCount(x.length);
  let hasIncrease = false;
  let hasDecrease = false;
  for (let i = 0; i < x.length; i++) {
    if (!isValidCoordinate(x[i]) || !isValidCoordinate(y[i]))
      throw new InputError(
        `Point ${i + 1} of the terrain, (${x[i]}, ${y[i]}), must be two finite numbers within ±${MAX_COORDINATE} m.`,
      );
    if (i > 0 && x[i] > x[i - 1]) hasIncrease = true;
    if (i > 0 && x[i] < x[i - 1]) hasDecrease = true;
  }
  if (!hasIncrease && !hasDecrease)
    throw new InputError("A terrain's points must not all have the same x.");
  const line = { xs: Float64Array.from(x), ys: Float64Array.from(y) };
  if (!hasDecrease) return line;
  return hasIncrease ? sortPoints(line) : { xs: line.xs.reverse(), ys: line.ys.reverse() };
}

function sortPoints({ xs, ys }: Polyline): Polyline {
  const order = Uint32Array.from(xs.keys()).sort((a, b) => xs[a] - xs[b]);
  for (let i = 1; i < order.length; i++) {
    const a = order[i - 1];
    const b = order[i];
    if (xs[a] === xs[b] && ys[a] !== ys[b])
      throw new InputError(
        `The terrain has two heights at x = ${xs[a]} and its points are out of order, so that cliff could face either way. List the points from left to right.`,
      );
  }
  return { xs: xs.map((_, i) => xs[order[i]]), ys: ys.map((_, i) => ys[order[i]]) };
}

/** The last segment from `low` to `high` that starts at or before x, or else `low`. */
export function searchSegment(xs: Float64Array, x: number, low = 0, high = xs.length - 2): number {
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (xs[middle] <= x) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The polyline's height at x: the top of a cliff, and NaN beyond the ends. */
export function interpolateHeight({ xs, ys }: Polyline, x: number): number {
  if (!(x >= xs[0] && x <= xs[xs.length - 1])) return Number.NaN;
  const i = searchSegment(xs, x);
  if (xs[i] < x && x < xs[i + 1])
    return ys[i] + ((ys[i + 1] - ys[i]) * (x - xs[i])) / (xs[i + 1] - xs[i]);
  let top = -Infinity;
  for (let j = xs[i + 1] === x ? i + 1 : i; xs[j] === x; j--) top = Math.max(top, ys[j]);
  return top;
}

/** Removes each point within `gap` of the last retained one. */
export function simplifyPolyline({ xs, ys }: Polyline, gap: number): Polyline {
  const retained = { xs: xs.slice(), ys: ys.slice() };
  let count = 1;
  for (let i = 1; i < xs.length; i++) {
    const dx = xs[i] - retained.xs[count - 1];
    const dy = ys[i] - retained.ys[count - 1];
    if (dx * dx + dy * dy < gap * gap) continue;
    retained.xs[count] = xs[i];
    retained.ys[count++] = ys[i];
  }
  checkPointCount(count);
  return { xs: retained.xs.slice(0, count), ys: retained.ys.slice(0, count) };
}
