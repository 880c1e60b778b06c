import type { ColorAxis, HeatmapData } from "plotly.js-dist";
import { type Aim, getMaxError } from "../../sweep/aim.js";
import type { Sweep } from "../../sweep/throw-sweep.js";
import { computeHexagonMeans } from "../base/hexbin.js";
import { axis } from "../base/style.js";
import { buildErrorScale, ERROR_MAP_AXIS_TITLES } from "../shared/error-scale.js";

/** The maximum cell count along a side of a map. A finer grid would exceed the image's pixels. */
const MAX_CELLS_PER_SIDE = 1000;

export const VELOCITY_AXIS = axis(ERROR_MAP_AXIS_TITLES.x);
export const HEIGHT_AXIS = axis(ERROR_MAP_AXIS_TITLES.y, undefined, { showgrid: false });

/**
 * Builds a heatmap of a sweep's errors on the layout's `coloraxis`. A grid above
 * `MAX_CELLS_PER_SIDE` is subsampled, not averaged, so each cell is one throw. With `hexagons`,
 * each cell is its bin's mean.
 */
export function buildErrorMapTraces(
  sweep: Sweep,
  aim: Required<Aim>,
  hexagons?: number,
): HeatmapData {
  const { heights, velocities, landings } = sweep;
  const clip = getMaxError(aim);
  const stride = Math.ceil(Math.max(heights.length, velocities.length) / MAX_CELLS_PER_SIDE);
  const sampleIndices = ({ length }: Float64Array): number[] =>
    Array.from({ length: Math.ceil(length / stride) }, (_, index) => index * stride);
  const rows = sampleIndices(heights);
  const columns = sampleIndices(velocities);
  const errors = rows.map((row) =>
    columns.map((column) =>
      Math.min(clip, Math.abs(landings[row * velocities.length + column] - aim.target)),
    ),
  );
  const cells = hexagons === undefined ? errors : computeHexagonMeans(errors, hexagons);
  // Rounding up, to the millimetre, never makes a miss look like a success.
  const roundErrorUp = (error: number): number | null =>
    error >= 0 ? Math.ceil(error * 1000) / 1000 : null;
  const getSpacing = (values: Float64Array): number => stride * (values[1] - values[0]) || 1;
  const quantity = hexagons === undefined ? "error" : "the bin's mean error";
  return {
    type: "heatmap",
    z: cells.map((row) => row.map(roundErrorUp)),
    x0: velocities[0],
    dx: getSpacing(velocities),
    y0: heights[0],
    dy: getSpacing(heights),
    coloraxis: "coloraxis",
    hoverongaps: false,
    hovertemplate: `h = %{y:.8~f} m, v = %{x:.8~f} m/s<br>${quantity}, clipped at ${clip} m: %{z:.3f} m<extra></extra>`,
  };
}

/**
 * Builds the colour scale and colour bar of error maps. Successes are highlighted unless `isPlain`.
 */
export function buildErrorColourAxis(aim: Required<Aim>, isPlain = false): ColorAxis {
  const { maxError: clip, successStops, missStops } = buildErrorScale(aim, !isPlain);
  const tickvals = [0, 1, 2, 3, 4].map((quarter) => (quarter * clip) / 4);
  return {
    cmin: 0,
    cmax: clip,
    colorscale: [...successStops, ...missStops].map(({ position, colour }): [number, string] => [
      position,
      colour,
    ]),
    colorbar: {
      title: { text: "Error (m)", side: "right", font: { size: 13 } },
      tickvals,
      // At print size the strokes of "≥" merge, and it looks clipped.
      ticktext: tickvals.map((value) => (value === clip ? `${value}+` : `${value}`)),
      thickness: 14,
      outlinewidth: 0,
      ypad: 0,
    },
  };
}
