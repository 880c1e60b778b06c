import { InputError } from "../../../core/errors.js";
import { toPolyline } from "../../../physics/terrain/polyline.js";
import { parseNumber } from "../shared/controls.js";
import type { SelectedPoint } from "./config.js";
import type { Side } from "./state.js";

/** The vertices of a terrain (m). */
export interface Vertices {
  x: number[];
  y: number[];
}

/** A terrain with more vertices is not editable, and stays in memory instead of the URL. */
export const MAX_EDITABLE_VERTICES = 200;
const REFERENCE_PREFIX = "file:";
const largeTerrains = new Map<string, Vertices>();

/** Returns the text of the `points` key: `x,y,x,y,…`, or a reference to a large terrain. */
export function storeVertices(vertices: Vertices, fileName = "terrain.csv"): string {
  if (vertices.x.length <= MAX_EDITABLE_VERTICES)
    return vertices.x.map((x, index) => `${x},${vertices.y[index]}`).join(",");
  let reference = REFERENCE_PREFIX + fileName;
  for (let copy = 2; largeTerrains.has(reference); copy++)
    reference = `${REFERENCE_PREFIX}${fileName} (${copy})`;
  largeTerrains.set(reference, vertices);
  return reference;
}

/** Inverts `storeVertices`. Throws an `InputError` unless the result is a valid terrain. */
export function parseVertices(text: string): Vertices {
  if (text.startsWith(REFERENCE_PREFIX)) {
    const vertices = largeTerrains.get(text);
    if (vertices) return vertices;
    throw new InputError(
      `${text.slice(REFERENCE_PREFIX.length)} has too many points for a URL. Choose the file again.`,
    );
  }
  const numbers = text.split(",").map((field) => parseNumber("Each coordinate of points", field));
  if (numbers.length % 2 !== 0)
    throw new InputError(`points must be pairs of x and y, but has ${numbers.length} numbers.`);
  const [x, y] = [0, 1].map((parity) => numbers.filter((_, index) => index % 2 === parity));
  const { xs, ys } = toPolyline({ x, y });
  return { x: [...xs], y: [...ys] };
}

/** Edits are rounded to this many decimals (m), which is also the smallest gap between vertices. */
const DECIMALS = 1;
const MIN_GAP = 10 ** -DECIMALS;
const roundCoordinate = (value: number): number => Number(value.toFixed(DECIMALS));

/** Moves a vertex, keeping x in ascending order and the start of a throw, x = 0, on the terrain. */
export function moveVertex({ x, y }: Vertices, index: number, to: SelectedPoint): Vertices {
  const lastIndex = x.length - 1;
  const min = Math.max((x[index - 1] ?? -Infinity) + MIN_GAP, index === lastIndex ? 0 : -Infinity);
  const max = Math.min((x[index + 1] ?? Infinity) - MIN_GAP, index === 0 ? 0 : Infinity);
  const newX = min > max ? x[index] : roundCoordinate(Math.min(max, Math.max(min, to.x)));
  return { x: x.with(index, newX), y: y.with(index, roundCoordinate(to.y)) };
}

/** Inserts a vertex in order of x, and returns its index. A vertex with the same x is moved instead. */
export function insertVertex(
  vertices: Vertices,
  point: SelectedPoint,
): { vertices: Vertices; index: number } {
  const x = roundCoordinate(point.x);
  const index = vertices.x.filter((other) => other < x).length;
  const replacedCount = vertices.x[index] === x ? 1 : 0;
  return {
    vertices: {
      x: vertices.x.toSpliced(index, replacedCount, x),
      y: vertices.y.toSpliced(index, replacedCount, roundCoordinate(point.y)),
    },
    index,
  };
}

/** Removes a vertex, unless fewer than two would remain or they would not span x = 0. */
export function removeVertex(vertices: Vertices, index: number): Vertices {
  const x = vertices.x.toSpliced(index, 1);
  if (x.length < 2 || x[0] > 0 || x[x.length - 1] < 0) return vertices;
  return { x, y: vertices.y.toSpliced(index, 1) };
}

export const formatVerticesCsv = ({ x, y }: Vertices): string =>
  `x,y\n${x.map((value, index) => `${value},${y[index]}\n`).join("")}`;

/** The name under which a map's terrain is saved, and by which its command reads it. */
export const getTerrainFileName = (side: Side): string => `terrain${side}.csv`;
