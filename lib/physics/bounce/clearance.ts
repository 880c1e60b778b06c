import { formatMetres } from "../../core/format.js";
import { type Polyline, searchSegment } from "../terrain/polyline.js";
import { DT } from "./engine.js";
import { type Flight, findContactSegment, NO_CONTACT } from "./flight.js";
import { buildGround, findSegmentIndex, type Ground } from "./ground.js";

/** The spacing of a clearance's vertices (m), unless that would exceed `MAX_CELL_COUNT` cells. */
const SPACING = 0.1;
const MAX_CELL_COUNT = 200_000;
/** Covers the rounding error, which the square root amplifies where a circle is vertical (m). */
const MARGIN = 1e-6;
const START_XS = Float64Array.of(0);

/** Returns the largest y within `distance` of `ground`, at each of the ascending `sampleXs`. */
function computeOffsetHeights(
  { xs, ys }: Polyline,
  sampleXs: Float64Array,
  distance: number,
): Float64Array {
  const heights = new Float64Array(sampleXs.length).fill(-Infinity);
  const lastIndex = xs.length - 1;
  const endX = sampleXs[sampleXs.length - 1] + distance + MARGIN;
  let firstSample = 0;
  for (let i = searchSegment(xs, sampleXs[0] - distance); i <= lastIndex && xs[i] <= endX; i++) {
    const startX = xs[i];
    const startY = ys[i];
    // The last vertex has no segment, so its `lineHeight` is NaN.
    const dx = i < lastIndex ? xs[i + 1] - startX : 0;
    const dy = i < lastIndex ? ys[i + 1] - startY : 0;
    const scale = distance / Math.sqrt(dx * dx + dy * dy);
    const maxX = startX + dx + distance + MARGIN;
    while (sampleXs[firstSample] < startX - distance - MARGIN) firstSample++;
    for (let j = firstSample; j < sampleXs.length && sampleXs[j] <= maxX; j++) {
      const x = sampleXs[j];
      const squaredRise = distance * distance - (x - startX) * (x - startX);
      const arcHeight = squaredRise >= 0 ? startY + Math.sqrt(squaredRise) : -Infinity;
      if (arcHeight > heights[j]) heights[j] = arcHeight;
      const offset = x + scale * dy - startX;
      if (offset < 0 || offset > dx) continue;
      const lineHeight = startY + (offset / dx) * dy + scale * dx;
      if (lineHeight > heights[j]) heights[j] = lineHeight;
    }
  }
  return heights;
}

/** Builds a polyline that bounds from above every point within `distance` of `ground`. */
export function buildClearance(ground: Polyline, distance: number): Ground {
  const minX = ground.xs[0] - distance;
  const width = ground.xs[ground.xs.length - 1] + distance - minX;
  const cellCount = Math.min(Math.ceil(width / SPACING), MAX_CELL_COUNT);
  // Typed arrays' `from` and `map` take longer than the rest, and a sweep may do this at each cell.
  const xs = new Float64Array(cellCount + 1);
  for (let j = 0; j <= cellCount; j++) xs[j] = minX + (width * j) / cellCount;
  const paddedDistance = distance + MARGIN;
  const ys = computeOffsetHeights(ground, xs, paddedDistance);

  // The arc around a ground vertex can exceed the chord between two samples, most where its tangent
  // is parallel to the chord. Raise both samples by that excess.
  const corrections = new Float64Array(cellCount + 1);
  const vertexCount = ground.xs.length;
  for (let j = 0, firstIndex = 0; j < cellCount; j++) {
    const slope = (ys[j + 1] - ys[j]) / (xs[j + 1] - xs[j]);
    const secant = Math.sqrt(1 + slope * slope);
    const tangentOffset = (paddedDistance * slope) / secant;
    while (firstIndex < vertexCount - 2 && ground.xs[firstIndex + 1] <= xs[j] - paddedDistance)
      firstIndex++;
    for (let i = firstIndex; i < vertexCount && ground.xs[i] <= xs[j + 1] + paddedDistance; i++) {
      const tangentX = ground.xs[i] - tangentOffset;
      if (tangentX < xs[j] || tangentX > xs[j + 1]) continue;
      const excess = ground.ys[i] + paddedDistance / secant - ys[j] - slope * (tangentX - xs[j]);
      corrections[j] = Math.max(corrections[j], excess);
      corrections[j + 1] = Math.max(corrections[j + 1], excess);
    }
  }
  for (let j = 0; j <= cellCount; j++) ys[j] += corrections[j];
  return buildGround({ xs, ys });
}

/**
 * Returns a lower bound on the time (s) for which `flight` stays above `clearance`: 0 if it is not
 * above it, and Infinity if it passes an end without contact.
 */
export function computeFreeFlightTime(clearance: Ground, flight: Flight): number {
  const { xs, ys } = clearance;
  const { x } = flight;
  if (x < xs[0]) return flight.vx <= 0 ? Infinity : 0;
  if (x > xs[xs.length - 1]) return flight.vx >= 0 ? Infinity : 0;
  const i = findSegmentIndex(clearance, x);
  if ((flight.y - ys[i]) * (xs[i + 1] - xs[i]) <= (x - xs[i]) * (ys[i + 1] - ys[i])) return 0;
  return findContactSegment(clearance, flight, i) === NO_CONTACT ? Infinity : flight.time;
}

/** Returns the number of complete time steps in `time`, at most `maxCount`. */
export const countSteps = (time: number, maxCount: number): number =>
  Math.min(Math.floor(time * (1 / DT)), maxCount) | 0;

/** Returns an error message if (0, `height`) is below the ground or within `distance` of it. */
export function describeOverlappingStart(
  ground: Polyline,
  distance: number,
  height: number,
): string | undefined {
  const [minHeight] = computeOffsetHeights(ground, START_XS, distance);
  if (height >= minHeight) return undefined;
  return `height must be at least ${formatMetres(minHeight, "precise")}, not ${formatMetres(height, "precise")}: the ball would start below or in contact with the ground.`;
}
