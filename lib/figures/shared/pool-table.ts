import { norm } from "../../physics/pool/angles.js";
import { type Cushion, POCKETS, type Point, TABLE } from "../../physics/pool/table.js";
import { COLOURS, seriesColour } from "../base/style.js";

/** Width of the drawn border around the playing surface (m). */
const BORDER = 0.14;

/** Axis ranges that contain the table and its border (m). */
export const TABLE_RANGES: Record<"x" | "y", [low: number, high: number]> = {
  x: [-BORDER, TABLE.width + BORDER],
  y: [-BORDER, TABLE.length + BORDER],
};

export const TABLE_COLOURS = {
  cloth: "#E3F0E6",
  cushion: "#8DBB9B",
  frame: "#D9CDB8",
  pocket: "#4A4A4A",
};

const BALL_COLOURS = new Map<string, string>([
  ["red", COLOURS.vermilion],
  ["yellow", COLOURS.orange],
  ["orange", COLOURS.orange],
  ["blue", COLOURS.blue],
  ["green", COLOURS.green],
  ["pink", COLOURS.purple],
  ["purple", COLOURS.purple],
  ["black", COLOURS.ink],
  ["8", COLOURS.ink],
  ["cue", COLOURS.ink],
]);

/** Colour of a ball's path. An unknown `id` gets one of the six non-black series colours by `index`. */
export const getBallColour = (id: string, index: number): string =>
  BALL_COLOURS.get(id) ?? seriesColour(index % 6);

export const getBallFillColour = (id: string, index: number): string =>
  id === "cue" ? "white" : getBallColour(id, index);

/** A filled shape in table coordinates (m). `path` is SVG path data. */
export type TableShape = { colour: string } & (
  | { kind: "rectangle"; left: number; right: number; bottom: number; top: number }
  | { kind: "circle"; centre: Point; radius: number }
  | { kind: "path"; path: string }
);

/** Outline from `railEnd`, around the nearest pocket jaw, to the far end of that jaw's facing. */
function computeJawOutline(railEnd: Point): Point[] {
  const getDistance = ([x, y]: Point): number => norm(x - railEnd[0], y - railEnd[1]);
  const [{ jaw, facing }] = POCKETS.flatMap(({ jaws, facings }) =>
    jaws.map((jaw, i) => ({ jaw, facing: facings[i] })),
  ).sort((a, b) => getDistance(a.jaw.centre) - getDistance(b.jaw.centre));
  const arc = [0, 0.25, 0.5, 0.75, 1].map((fraction): Point => {
    const [dx, dy] = [0, 1].map(
      (i) => railEnd[i] + fraction * (facing.to[i] - railEnd[i]) - jaw.centre[i],
    );
    const scale = jaw.radius / norm(dx, dy);
    return [jaw.centre[0] + scale * dx, jaw.centre[1] + scale * dy];
  });
  return [...arc, facing.from];
}

function buildCushionShape({ from, to }: Cushion): TableShape {
  const points = [...computeJawOutline(from).reverse(), ...computeJawOutline(to)];
  const path = `M${points.map((point) => point.map((value) => value.toFixed(4))).join("L")}Z`;
  return { kind: "path", path, colour: TABLE_COLOURS.cushion };
}

/** The playing surface, expanded by `margin` (m) on each side. */
const buildSurfaceShape = (margin: number, colour: string): TableShape => ({
  kind: "rectangle",
  left: -margin,
  right: TABLE.width + margin,
  bottom: -margin,
  top: TABLE.length + margin,
  colour,
});

/** The table's shapes in paint order, derived from the simulator's geometry. */
export const buildTableShapes = (): TableShape[] => [
  buildSurfaceShape(BORDER, TABLE_COLOURS.frame),
  buildSurfaceShape(TABLE.cushionDepth, TABLE_COLOURS.cloth),
  ...POCKETS.map(
    ({ centre, radius }): TableShape => ({
      kind: "circle",
      centre,
      radius,
      colour: TABLE_COLOURS.pocket,
    }),
  ),
  ...TABLE.rails.map(buildCushionShape),
];
