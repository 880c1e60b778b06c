import type { Data } from "plotly.js-dist";
import { checkArray, checkObject, checkOptionalType, checkOptionNames } from "../../core/errors.js";
import { OUTCOMES, type ShotMap } from "../../sweep/shot-map.js";
import type { Figure } from "../base/figure.js";
import type { UniformAxis } from "../base/grid.js";
import { axis, COLOURS } from "../base/style.js";
import {
  formatShotMapAlt,
  OUTCOME_COLOURS,
  SHOT_MAP_AXIS_TITLES,
  SHOT_MAP_TITLE,
  summariseShotMap,
} from "../shared/shot-map.js";
import { buildPoolTitle } from "./shot.js";

/** One pixel per heading at the default size, so that narrow success regions stay visible. */
const MAP_WIDTH = 720;
const MARGIN = { l: 60, r: 20, t: 70, b: 90 };

const describeAxis = (centres: number[]): UniformAxis => ({
  first: centres[0],
  last: centres[centres.length - 1],
  count: centres.length,
});

/** Each outcome is one digit. */
const encodeRunLengths = (cells: number[]): string =>
  Array.from(cells.join("").matchAll(/0+|1+|2+|3+/g), ([run]) => `${run[0]}x${run.length}`).join(
    " ",
  );

/** Heatmap of the shot outcome over heading and stick speed. */
export function shotMapFigure(map: ShotMap, options: { title?: string } = {}): Figure {
  checkObject("map", map);
  checkArray("map.outcomes", map.outcomes);
  checkOptionNames("shotMapFigure", options, ["title"]);
  checkOptionalType("title", options.title, "string");
  const { title = SHOT_MAP_TITLE } = options;
  const { phi, V, outcomes, stroke, physics } = map;
  const cells = outcomes.flat();
  const legendTraces = OUTCOMES.map(
    (name, i): Data => ({
      type: "scatter",
      mode: "markers",
      x: [null],
      y: [null],
      name,
      marker: {
        color: OUTCOME_COLOURS[i],
        symbol: "square",
        size: 12,
        line: { color: COLOURS.grey, width: 1 },
      },
    }),
  );
  return {
    data: [
      {
        type: "heatmap",
        z: outcomes,
        zmin: 0,
        zmax: OUTCOME_COLOURS.length - 1,
        // A uniform grid lets a notebook store `z` as a binary array.
        x0: phi[0],
        dx: phi[1] - phi[0],
        y0: V[0],
        dy: V[1] - V[0],
        colorscale: OUTCOME_COLOURS.map((colour, i): [number, string] => [
          i / (OUTCOME_COLOURS.length - 1),
          colour,
        ]),
        showscale: false,
        hovertemplate: "phi = %{x:.2f}°, V = %{y:.2f} m/s<extra></extra>",
      },
      ...legendTraces,
    ],
    layout: {
      title: buildPoolTitle(title, summariseShotMap(map)),
      xaxis: axis(SHOT_MAP_AXIS_TITLES.x),
      yaxis: axis(SHOT_MAP_AXIS_TITLES.y, undefined, { showgrid: false }),
      legend: { orientation: "h", x: 0, y: -0.16, yanchor: "top", itemclick: false },
      margin: MARGIN,
    },
    width: MAP_WIDTH + MARGIN.l + MARGIN.r,
    height: 400 + MARGIN.t + MARGIN.b,
    alt: formatShotMapAlt(map, title),
    rows: OUTCOMES.map((outcome, i) => ({
      outcome,
      shots: cells.filter((cell) => cell === i).length,
      ...stroke,
      physics,
      source: "reference",
    })),
    grids: [
      {
        kind: "shots",
        label: "every shot",
        phi: describeAxis(phi),
        V: describeAxis(V),
        outcomeRuns: encodeRunLengths(cells),
      },
    ],
  };
}
