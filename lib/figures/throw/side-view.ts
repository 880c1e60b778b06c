import type { ScatterData, Shape } from "plotly.js-dist";
import type { Throw } from "../../physics/bounce/engine.js";
import { type BounceSetup, pickSetup } from "../../physics/bounce/setup.js";
import { createThrower } from "../../physics/bounce/throw.js";
import { surfaceOf } from "../../physics/terrain/terrain.js";
import type { Aim } from "../../sweep/throw-sweep.js";
import { axis, COLOURS, inPanel, type Panel } from "../base/style.js";
import { computeRange, roundToCentimetres, sampleProfile } from "../shared/terrain-profile.js";

/**
 * The throw in `buildSideViews` (m above the ground, m/s). It is low, so that the terrain is
 * visible.
 */
const EXAMPLE_THROW = { height: 4, velocity: 11 };

/** Builds the ground's polygon. It extends below `bottom`, so that only its top edge is visible. */
export function buildGroundTrace(
  { x, y }: { x: number[]; y: number[] },
  bottom: number,
): ScatterData {
  const depth = Math.floor(bottom - Math.abs(bottom) - 10);
  return {
    type: "scatter",
    mode: "lines",
    x: [x[0], ...x, x[x.length - 1]],
    y: [depth, ...y, depth],
    fill: "toself",
    fillcolor: COLOURS.ground,
    line: { color: COLOURS.ink, width: 1, simplify: false },
    hoverinfo: "skip",
    showlegend: false,
  };
}

export const buildPathTrace = ({ path }: Throw, colour: string): ScatterData => ({
  type: "scatter",
  mode: "lines",
  x: path?.x.map(roundToCentimetres),
  y: path?.y.map(roundToCentimetres),
  line: { color: colour, width: 1.5, simplify: false },
  hovertemplate: "x = %{x} m, y = %{y} m<extra></extra>",
  showlegend: false,
});

export const buildTargetBand = (
  { target, tolerance }: Required<Aim>,
  xaxis = "x",
  yaxis = "y",
): Shape => ({
  type: "rect",
  layer: "below",
  xref: xaxis as "x",
  x0: target - tolerance,
  x1: target + tolerance,
  yref: `${yaxis as "y"} domain`,
  y0: 0,
  y1: 1,
  fillcolor: COLOURS.vermilion,
  opacity: 0.35,
  line: { color: COLOURS.vermilion, width: 1 },
});

/** Builds one panel per setup, with shared axes. Each shows the terrain and `EXAMPLE_THROW`. */
export function buildSideViews(
  setups: BounceSetup[],
  { target }: Required<Aim>,
): { traces: ScatterData[]; axes: Panel } {
  const xRange = computeRange([0, 1.15 * target, 10]);
  const grounds = setups.map((setup) => sampleProfile(setup, xRange));
  const { velocity } = EXAMPLE_THROW;
  const height =
    EXAMPLE_THROW.height + Math.max(...setups.map(({ terrain }) => surfaceOf(terrain)(0)));
  const flights = setups.map((setup) =>
    createThrower(pickSetup(setup))(height, velocity, { path: true }),
  );
  const groundHeights = grounds.flatMap(({ y }) => y);
  const pathHeights = flights.flatMap(({ path }) => path?.y ?? []);
  const yRange = computeRange(
    [...groundHeights, ...pathHeights],
    [Math.min(...groundHeights), Infinity],
  );
  yRange[0] -= 0.5;
  const ball: ScatterData = {
    type: "scatter",
    mode: "markers",
    x: [0],
    y: [height],
    marker: { color: COLOURS.blue, size: 8 },
    hovertemplate: `h = %{y} m, v = ${velocity} m/s<extra></extra>`,
  };
  const traces = grounds.flatMap((ground, index) =>
    [buildGroundTrace(ground, yRange[0]), buildPathTrace(flights[index], COLOURS.blue), ball].map(
      (trace) => ({
        ...trace,
        ...inPanel(index),
      }),
    ),
  );
  return {
    traces,
    axes: { x: { range: xRange }, y: axis("Height", "m", { range: yRange, showgrid: false }) },
  };
}
