import type { MapCells } from "../../../sweep/map-evaluator.js";
import { type MapPlan, type MapSpec, planMap } from "../../../sweep/map-plan.js";
import type { MapMetric } from "../../../sweep/system.js";
import { getMapSystem } from "../../../sweep/systems/index.js";

/** The cells of a square map, with `size` cells along each side. */
export interface MapGrid extends MapCells {
  size: number;
}

/** The status of a cell that no worker has returned yet. */
const PENDING = 255;

/** Validates `spec` without building its geometry, which is slow enough to belong in a worker. */
export const planWithoutContext = (spec: MapSpec): MapPlan =>
  planMap(spec, { ...getMapSystem(spec.system), prepare: () => undefined });

export const createPendingGrid = (size: number): MapGrid => ({
  size,
  values: new Float64Array(size * size),
  statuses: new Uint8Array(size * size).fill(PENDING),
});

/** Copies `band`, which starts at position `start` in the order of evaluation, into `grid`. */
export function writeBand(grid: MapGrid, band: MapCells, start: number, byColumn: boolean): void {
  const { size, values, statuses } = grid;
  if (!byColumn) {
    values.set(band.values, start);
    statuses.set(band.statuses, start);
    return;
  }
  for (let i = 0; i < band.values.length; i++) {
    const index = ((start + i) % size) * size + Math.floor((start + i) / size);
    values[index] = band.values[i];
    statuses[index] = band.statuses[i];
  }
}

/** Returns a copy of `grid` in which each pending cell is the nearest cell of `coarse`. */
export function fillPendingCells(grid: MapGrid, coarse: MapGrid): MapGrid {
  const { size } = grid;
  const values = grid.values.slice();
  const statuses = grid.statuses.slice();
  const nearest = Uint32Array.from({ length: size }, (_, index) =>
    Math.round((index * (coarse.size - 1)) / (size - 1)),
  );
  for (let row = 0, index = 0; row < size; row++)
    for (let column = 0; column < size; column++, index++) {
      if (statuses[index] !== PENDING) continue;
      const coarseIndex = nearest[row] * coarse.size + nearest[column];
      values[index] = coarse.values[coarseIndex];
      statuses[index] = coarse.statuses[coarseIndex];
    }
  return { size, values, statuses };
}

/** Returns `second` minus `first`, as `versus` defines it. The grids must have the same size. */
export function subtractGrids(first: MapGrid, second: MapGrid, { categories }: MapMetric): MapGrid {
  const { size, values, statuses } = createPendingGrid(first.size);
  for (let i = 0; i < values.length; i++) {
    const difference = second.values[i] - first.values[i];
    values[i] = categories ? Math.abs(Math.sign(difference)) : difference;
    statuses[i] = first.statuses[i] || second.statuses[i];
  }
  return { size, values, statuses };
}

/** Concatenates the cells of `grids`, so that one colour scale can be fitted to all of them. */
export function concatenateCells(grids: MapGrid[]): MapCells {
  if (grids.length === 1) return grids[0];
  const length = grids.reduce((sum, { values }) => sum + values.length, 0);
  const cells = { values: new Float64Array(length), statuses: new Uint8Array(length) };
  let offset = 0;
  for (const { values, statuses } of grids) {
    cells.values.set(values, offset);
    cells.statuses.set(statuses, offset);
    offset += values.length;
  }
  return cells;
}

/** The row (`along` x) or column (`along` y) nearest to `fraction` of the other axis, if in range. */
export function sliceGrid(grid: MapGrid, along: "x" | "y", fraction: number): MapCells | undefined {
  const { size } = grid;
  const line = Math.round(fraction * (size - 1));
  if (!(line >= 0 && line < size)) return undefined;
  const indices = Array.from({ length: size }, (_, position) =>
    along === "x" ? line * size + position : position * size + line,
  );
  return {
    values: Float64Array.from(indices, (index) => grid.values[index]),
    statuses: Uint8Array.from(indices, (index) => grid.statuses[index]),
  };
}
