import { type Polyline, searchSegment } from "../terrain/polyline.js";

/** A polyline with bounds and an index that accelerate searches. It can be sent to a worker. */
export interface Ground extends Polyline {
  /** The x of the first vertex, and the y of the highest (m). */
  left: number;
  top: number;
  /** An upper bound on the second derivative (1/m). Infinite if a segment is vertical. */
  curvature: number;
  /** Cells per metre of a uniform grid in x that has one cell per segment. */
  density: number;
  /** The segment at the left edge of each cell. Empty where the cells are the segments. */
  cells: Int32Array;
  /** A pyramid of maxima: `peaks[k][j]` is the largest y in the j-th block of 4^(k+1) segments. */
  peaks?: Float64Array[];
}

function buildMaxPyramid(ys: Float64Array): Float64Array[] {
  const peaks: Float64Array[] = [];
  // A block of four segments has five vertices.
  for (let previousLevel = ys, span = 5; previousLevel.length > 4; span = 4) {
    const level = new Float64Array(Math.ceil(previousLevel.length / 4));
    for (let j = 0; j < level.length; j++) {
      const end = Math.min(4 * j + span, previousLevel.length);
      let peak = previousLevel[4 * j];
      for (let i = 4 * j + 1; i < end; i++) if (previousLevel[i] > peak) peak = previousLevel[i];
      level[j] = peak;
    }
    peaks.push(level);
    previousLevel = level;
  }
  return peaks;
}

/** Returns `ground.peaks`, built lazily because a throw on smooth ground seldom needs it. */
export function getPeaks(ground: Ground): Float64Array[] {
  ground.peaks ??= buildMaxPyramid(ground.ys);
  return ground.peaks;
}

export function buildGround({ xs, ys }: Polyline): Ground {
  const segmentCount = xs.length - 1;
  const left = xs[0];
  const density = segmentCount / (xs[segmentCount] - left);
  let top = ys[0];
  let curvature = 0;
  let isEvenlySpaced = true;
  for (let i = 1, previousSlope = 0; i <= segmentCount; i++) {
    const slope = (ys[i] - ys[i - 1]) / (xs[i] - xs[i - 1]);
    const vertexCurvature = i > 1 ? (2 * (slope - previousSlope)) / (xs[i] - xs[i - 2]) : 0;
    if (!Number.isFinite(slope)) curvature = Infinity;
    if (vertexCurvature > curvature) curvature = vertexCurvature;
    if (ys[i] > top) top = ys[i];
    if (Math.abs((xs[i] - left) * density - i) > segmentCount * 1e-13) isEvenlySpaced = false;
    previousSlope = slope;
  }
  const cells = new Int32Array(isEvenlySpaced ? 0 : segmentCount + 1);
  for (let cell = 0, i = 0; cell < cells.length; cell++) {
    while (i < segmentCount - 1 && xs[i + 1] <= left + cell / density) i++;
    cells[cell] = i;
  }
  return { xs, ys, left, top, curvature, density, cells, peaks: undefined };
}

/**
 * Returns the index of the segment that contains `x`, or of the nearest. Within a relative 1e-13 of
 * a vertex, it may be either adjacent segment.
 */
export function findSegmentIndex(ground: Ground, x: number): number {
  const { xs, cells } = ground;
  const cellCoordinate = (x - ground.left) * ground.density;
  const lastIndex = xs.length - 2;
  const cell =
    cellCoordinate >= lastIndex ? lastIndex : cellCoordinate > 0 ? cellCoordinate | 0 : 0;
  return cells.length === 0 ? cell : searchSegment(xs, x, cells[cell], cells[cell + 1]);
}
