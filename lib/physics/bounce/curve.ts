import { InputError, requireFinite } from "../../core/errors.js";
import type { Surface } from "../terrain/formula.js";
import { createFormulaCurve, type FormulaCurve } from "../terrain/formula-curve.js";
import { createFunctionCurve, type FunctionCurve } from "../terrain/function-curve.js";
import { MAX_COORDINATE, type Polyline, searchSegment } from "../terrain/polyline.js";
import type { SineCurve } from "../terrain/sine-sum.js";
import { expandTerrainName, formatTerrain, surfaceOf, type Terrain } from "../terrain/terrain.js";

/** A terrain that `exact` intersects analytically. It can be sent to a worker. */
export type Curve = SineCurve | FormulaCurve | FunctionCurve;

/** The limit on a sine's |frequency| · extent (rad), at which the phase is still accurate to 1e-8. */
const MAX_PHASE = 1e8;
/** A default polyline may omit a peak or a trough of at most this height (m): the default ball radius. */
const MAX_OMITTED_HEIGHT = 0.2;
const SAMPLES_PER_CELL = 8;

function partitionTerrain(
  terrain: Terrain | Surface,
  range: [number, number],
): FormulaCurve | FunctionCurve {
  if (typeof terrain === "function") return createFunctionCurve(terrain, range);
  return createFormulaCurve(formatTerrain(terrain), range);
}

/** Returns a valid terrain's curve over the symmetric `range`, or undefined if it is flat or a list of points. */
export function createCurve(
  terrain: Terrain | Surface,
  range: [number, number],
): Curve | undefined {
  if (typeof terrain === "function") return partitionTerrain(terrain, range);
  const extent = range[1];
  const expanded = typeof terrain === "string" ? expandTerrainName(terrain) : terrain;
  if (expanded.kind === "points") return undefined;
  if (expanded.kind === "formula") return partitionTerrain(expanded, range);
  if (expanded.kind === "blend") return { kind: "blend", d: expanded.d, extent };
  const amplitude = requireFinite(
    "amplitude",
    expanded.amplitude ?? 1,
    -MAX_COORDINATE,
    MAX_COORDINATE,
  );
  const frequency = requireFinite(
    "frequency",
    expanded.frequency ?? 1,
    -MAX_PHASE / extent,
    MAX_PHASE / extent,
  );
  return amplitude * frequency === 0 ? undefined : { kind: "sine", amplitude, frequency, extent };
}

/** Throws an `InputError` if a terrain has a pole, or a peak or trough that its polyline omits. */
export function checkPolylineResolution(
  terrain: Terrain | Surface,
  { xs, ys }: Polyline,
  step: number,
): void {
  if (typeof terrain === "string") return;
  if (typeof terrain === "object" && (terrain.kind === "blend" || terrain.kind === "points"))
    return;
  if (typeof terrain === "object" && terrain.kind === "sine") {
    // A curve is within max|y″| · step² / 8 of its chord.
    const { amplitude = 1, frequency = 1 } = terrain;
    if ((Math.abs(amplitude) * (frequency * step) ** 2) / 8 <= MAX_OMITTED_HEIGHT) return;
  }
  const surface = surfaceOf(terrain);
  const cellXs = partitionTerrain(terrain, [xs[0], xs[xs.length - 1]]).xs;
  for (let cell = 0; cell < cellXs.length - 1; cell++)
    for (let sample = 0; sample < SAMPLES_PER_CELL; sample++) {
      const x = cellXs[cell] + ((cellXs[cell + 1] - cellXs[cell]) * sample) / SAMPLES_PER_CELL;
      const y = surface(x);
      const i = searchSegment(xs, x);
      const omittedHeight = Math.max(
        y - Math.max(ys[i], ys[i + 1]),
        Math.min(ys[i], ys[i + 1]) - y,
      );
      if (omittedHeight > MAX_OMITTED_HEIGHT)
        throw new InputError(
          `The terrain has a peak or trough at x = ${Number(x.toFixed(4))} that is narrower than this engine's step of ${step} m. Use the exact engine, or set step.`,
        );
    }
}
