import type { Annotation, Data, Layout, Shape } from "plotly.js-dist";
import { cosDegrees, sinDegrees } from "../../physics/pool/angles.js";
import { POCKETS, type Point, TABLE } from "../../physics/pool/table.js";
import { axis, COLOURS, plainText } from "../base/style.js";
import {
  buildTableShapes,
  getBallFillColour,
  TABLE_RANGES,
  type TableShape,
} from "../shared/pool-table.js";

const R = TABLE.ballRadius;
/** The table and its margins fit a journal's single column. */
const PIXELS_PER_METRE = 225;
export const TABLE_PIXELS = {
  width: Math.round((TABLE_RANGES.x[1] - TABLE_RANGES.x[0]) * PIXELS_PER_METRE),
  height: Math.round((TABLE_RANGES.y[1] - TABLE_RANGES.y[0]) * PIXELS_PER_METRE),
};

/** Converts `points` to a trace's coordinate arrays, rounded to 0.1 mm. */
export function toCoordinates(points: Point[]): { x: number[]; y: number[] } {
  const roundCoordinate = (value: number): number => Math.round(value * 1e4) / 1e4;
  return {
    x: points.map(([x]) => roundCoordinate(x)),
    y: points.map(([, y]) => roundCoordinate(y)),
  };
}

/** A ball's outline in metres, so that it stays to scale under a zoom. */
export const computeBallOutline = ([x, y]: Point): Point[] =>
  Array.from({ length: 21 }, (_, i) => [x + R * cosDegrees(18 * i), y + R * sinDegrees(18 * i)]);

export const buildBallTrace = (id: string, index: number, position: Point): Data => ({
  type: "scatter",
  mode: "lines",
  ...toCoordinates(computeBallOutline(position)),
  fill: "toself",
  fillcolor: getBallFillColour(id, index),
  line: { color: COLOURS.ink, width: 1, simplify: false },
  name: plainText(id),
  hoverinfo: "name",
});

export const buildCircleShape = ([x, y]: Point, radius: number): Partial<Shape> => ({
  type: "circle",
  x0: x - radius,
  x1: x + radius,
  y0: y - radius,
  y1: y + radius,
  layer: "below",
});

function toPlotlyShape(shape: TableShape): Partial<Shape> {
  const fillcolor = shape.colour;
  if (shape.kind === "path") return { type: "path", path: shape.path, fillcolor };
  if (shape.kind === "circle")
    return { ...buildCircleShape(shape.centre, shape.radius), fillcolor };
  return {
    type: "rect",
    x0: shape.left,
    x1: shape.right,
    y0: shape.bottom,
    y1: shape.top,
    fillcolor,
  };
}

/** Axes, shapes and pocket labels of the table, to scale. */
export function buildTableLayout(): Partial<Layout> & {
  shapes: Partial<Shape>[];
  annotations: Partial<Annotation>[];
} {
  const axisOptions = {
    showgrid: false,
    showline: false,
    dtick: 0.5,
    constrain: "domain",
  } as const;
  return {
    xaxis: axis("x", "m", { ...axisOptions, range: [...TABLE_RANGES.x] }),
    yaxis: axis("y", "m", { ...axisOptions, range: [...TABLE_RANGES.y], scaleanchor: "x" }),
    shapes: buildTableShapes().map((shape) => ({
      ...toPlotlyShape(shape),
      layer: "below",
      line: { width: 0 },
    })),
    annotations: POCKETS.map(({ id, centre: [x, y] }) => ({
      text: id,
      x,
      y,
      showarrow: false,
      font: { color: "white", size: 11 },
    })),
    showlegend: false,
  };
}
