import { readCsv } from "../../core/csv.js";
import { InputError } from "../../core/errors.js";
import { toPolyline } from "./polyline.js";
import type { Terrain } from "./terrain.js";

/**
 * pandas writes the header `0,1` for unnamed columns. That row can be a header only if the
 * remaining points span x = 0, as every terrain must.
 */
function mayBePandasHeader(x: number[], y: number[]): boolean {
  if (x[0] !== 0 || y[0] !== 1) return false;
  const remaining = x.slice(1);
  return remaining.some((value) => value <= 0) && remaining.some((value) => value >= 0);
}

/** Parses CSV text with the columns x and y (m) into a validated terrain of points. */
export function terrainFromCsv(csv: string): Terrain {
  if (typeof csv !== "string")
    throw new InputError('terrainFromCsv requires a string. Read a file with the encoding "utf8".');
  const { numbers, rows, hasHeader } = readCsv(csv, { numbers: ["x", "y"] });
  const { x, y } = numbers;
  if (!hasHeader && mayBePandasHeader(x, y))
    throw new InputError(
      `Row ${rows[0]} is ambiguous: 0, 1 may be a point or pandas' default column names. Start the file with the header x,y.`,
    );
  toPolyline({ x, y });
  return { kind: "points", x, y };
}
