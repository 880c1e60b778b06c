import { cos } from "../../core/math.js";
import type { Surface } from "./formula.js";
import type { CellEvaluator } from "./formula-curve.js";
import { type CellBounds, type Partition, partitionSurface } from "./partition.js";
import { sampleHeight } from "./polyline.js";

/** A JavaScript function as piecewise Chebyshev interpolants, which can be sent to a worker. */
export interface FunctionCurve extends Partition {
  kind: "function";
  /** `DEGREE` + 1 coefficients for each smooth cell, starting at `offsets[cellIndex]`. */
  coefficients: Float64Array;
  offsets: Int32Array;
}

const DEGREE = 16;
/** The interpolation error allowed, relative to 1 m + |y|. */
const TOLERANCE = 1e-12;
/** The interpolants are checked at this spacing in x (m), or at `MAX_PROBE_COUNT` x if that is fewer. */
const PROBE_SPACING = 0.001;
const MAX_PROBE_COUNT = 2_000_000;
const MAX_CELL_COUNT = 500_000;
/** A breakpoint's width relative to 1 m + |x|. Narrower cells have too few distinct doubles to fit. */
const MIN_RELATIVE_WIDTH = 1e-12;

/** Evaluates the series at `offset` at u in [−1, 1], by Clenshaw's recurrence. */
function sumSeries(coefficients: Float64Array, offset: number, u: number, degree = DEGREE): number {
  let current = 0;
  let previous = 0;
  for (let k = degree; k > 0; k--) {
    const next = coefficients[offset + k] - previous + 2 * u * current;
    previous = current;
    current = next;
  }
  return coefficients[offset] + u * current - previous;
}

/** Evaluates the derivative in u of the series at `offset`: T′ₖ = k·Uₖ₋₁. */
function sumDerivative(coefficients: Float64Array, offset: number, u: number): number {
  let current = 0;
  let previous = 0;
  for (let k = DEGREE; k > 0; k--) {
    const next = k * coefficients[offset + k] - previous + 2 * u * current;
    previous = current;
    current = next;
  }
  return current;
}

/** Partitions a function over `range`. A feature narrower than the probe spacing can be missed. */
export function createFunctionCurve(surface: Surface, range: [number, number]): FunctionCurve {
  const cosines = Float64Array.from({ length: 2 * DEGREE }, (_, j) => cos((Math.PI * j) / DEGREE));
  const probeSpacing = Math.max(PROBE_SPACING, (range[1] - range[0]) / MAX_PROBE_COUNT);
  const heights = new Float64Array(DEGREE + 1);
  const series = new Float64Array(DEGREE + 1);
  const coefficients: number[] = [];

  /** Interpolates at the Chebyshev–Lobatto nodes into `series`, and returns the error allowed (m). */
  function fitSeries(from: number, to: number): number {
    let low = Infinity;
    let high = -Infinity;
    for (let j = 0; j <= DEGREE; j++) {
      const x = j === 0 ? to : from + ((to - from) * (1 + cosines[j])) / 2;
      heights[j] = sampleHeight(surface, x, range);
      low = Math.min(low, heights[j]);
      high = Math.max(high, heights[j]);
    }
    // Subtracting heights[0] makes a constant's series exact.
    for (let k = 0; k <= DEGREE; k++) {
      let sum = ((heights[DEGREE] - heights[0]) * (k % 2 ? -1 : 1)) / 2;
      for (let j = 1; j < DEGREE; j++)
        sum += (heights[j] - heights[0]) * cosines[(j * k) % (2 * DEGREE)];
      series[k] = (sum * (k % DEGREE === 0 ? 1 : 2)) / DEGREE;
    }
    series[0] += heights[0];
    // Rounding x changes y in proportion to the slope.
    const roundingError = (4 * Number.EPSILON * Math.abs(to) * (high - low)) / (to - from);
    return TOLERANCE * (1 + Math.max(high, -low)) + roundingError;
  }

  function matchesProbes(from: number, to: number, tolerance: number): boolean {
    let degree = DEGREE;
    while (degree > 0 && Math.abs(series[degree]) < tolerance / DEGREE) degree--;
    const scale = 2 / (to - from);
    for (let i = Math.ceil(from / probeSpacing); i * probeSpacing < to; i++) {
      const x = i * probeSpacing;
      const error = sumSeries(series, 0, (x - from) * scale - 1, degree) - surface(x);
      if (Math.abs(error) <= tolerance) continue;
      sampleHeight(surface, x, range);
      return false;
    }
    return true;
  }

  function boundCell(from: number, to: number): CellBounds | undefined {
    const tolerance = fitSeries(from, to);
    const tail = Math.abs(series[DEGREE - 1]) + Math.abs(series[DEGREE]);
    if (tail > tolerance || !matchesProbes(from, to, 16 * tolerance)) return undefined;
    coefficients.push(...series);
    // On [−1, 1], |Tₖ| ≤ 1 and |T″ₖ| ≤ k²(k² − 1)/3.
    let maxHeight = series[0];
    let curvature = 0;
    for (let k = 1; k <= DEGREE; k++) {
      maxHeight += Math.abs(series[k]);
      curvature += (Math.abs(series[k]) * k * k * (k * k - 1)) / 3;
    }
    return { maxHeight, maxCurvature: (4 * curvature) / ((to - from) * (to - from)) };
  }

  const getMinWidth = (x: number): number => MIN_RELATIVE_WIDTH * (1 + Math.abs(x));
  const partition = partitionSurface(
    { surface, boundCell, getMinWidth, maxCellCount: MAX_CELL_COUNT },
    range,
  );
  let smoothCount = 0;
  const offsets = Int32Array.from(partition.maxCurvatures, (curvature) =>
    curvature === Infinity ? -1 : (DEGREE + 1) * smoothCount++,
  );
  return { kind: "function", ...partition, coefficients: Float64Array.from(coefficients), offsets };
}

/** Evaluates a function's interpolant and that interpolant's derivative. */
export function createFunctionEvaluator({
  xs,
  coefficients,
  offsets,
}: FunctionCurve): CellEvaluator {
  return (cellIndex, x, point) => {
    const scale = 2 / (xs[cellIndex + 1] - xs[cellIndex]);
    const u = (x - xs[cellIndex]) * scale - 1;
    point.height = sumSeries(coefficients, offsets[cellIndex], u);
    point.slope = sumDerivative(coefficients, offsets[cellIndex], u) * scale;
  };
}
