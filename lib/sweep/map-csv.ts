import { formatCsvCell } from "../core/csv.js";
import type { ParameterMap } from "./map-result.js";
import { CELL_STATUSES } from "./system.js";

/** Yields a map as CSV with the columns x, y, metric and status, in one chunk per row to bound memory use. */
export function* generateMapCsv({
  x,
  y,
  metric,
  values,
  statuses,
}: ParameterMap): Generator<string> {
  yield `${[x.name, y.name, metric.name, "status"].map(formatCsvCell).join(",")}\n`;
  const xCells = Array.from(x.values, String);
  const categories = metric.categories?.map(formatCsvCell);
  for (const [row, yValue] of y.values.entries()) {
    const yCell = String(yValue);
    let lines = "";
    for (let column = 0; column < xCells.length; column++) {
      const index = row * xCells.length + column;
      const cell = statuses[index] === 0 ? (categories?.[values[index]] ?? values[index]) : "";
      lines += `${xCells[column]},${yCell},${cell},${CELL_STATUSES[statuses[index]]}\n`;
    }
    yield lines;
  }
}
