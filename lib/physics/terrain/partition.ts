import { InputError } from "../../core/errors.js";
import type { Surface } from "./formula.js";
import { type Polyline, sampleHeight } from "./polyline.js";

/** Upper bounds on a surface over one cell: y (m) and y″ (1/m, at least 0). */
export interface CellBounds {
  maxHeight: number;
  maxCurvature: number;
}

/**
 * A surface divided into cells. Cell i runs from `xs[i]` to `xs[i + 1]`, and is either smooth or a
 * breakpoint: a cell of negligible width, with infinite `maxCurvatures[i]`, at a jump, kink or cusp.
 */
export interface Partition extends Polyline {
  maxHeights: Float64Array;
  maxCurvatures: Float64Array;
}

/** How one kind of surface is analysed. */
export interface CellAnalyzer {
  surface: Surface;
  /** Returns undefined if the cell must be split. Accepted cells come from left to right. */
  boundCell(from: number, to: number): CellBounds | undefined;
  /** The width (m) at which a cell at x that must be split becomes a breakpoint. */
  getMinWidth(x: number): number;
  /** The limit on calls to `boundCell`. */
  maxCellCount: number;
}

/** The ground has at least this many cells, so that `maxHeights` is a close bound. */
const MIN_CELL_COUNT = 2000;
/** A change in height below this (m) is not evidence of a pole. */
const MIN_POLE_INCREMENT = 1e-6;

const formatX = (x: number): string => `x = ${Number(x.toFixed(6))}`;

/**
 * Whether the surface diverges towards x from the side of `offset`. Over distances in geometric
 * progression, its increments shrink at a cusp, stay equal for a logarithm and grow for a pole.
 */
function isDivergent(surface: Surface, x: number, offset: number): boolean {
  const [nearHeight, middleHeight, farHeight] = [8, 256, 8192].map((multiple) =>
    surface(x + multiple * offset),
  );
  const increment = Math.abs(nearHeight - middleHeight);
  return increment > MIN_POLE_INCREMENT && increment > 0.9 * Math.abs(middleHeight - farHeight);
}

/** Bisects `range`, which contains 0, into cells. Throws an `InputError` if that is not possible. */
export function partitionSurface(analyzer: CellAnalyzer, range: [number, number]): Partition {
  const { surface } = analyzer;
  const maxWidth = (range[1] - range[0]) / MIN_CELL_COUNT;
  const xs = [range[0]];
  const ys = [sampleHeight(surface, range[0], range)];
  const maxHeights: number[] = [];
  const maxCurvatures: number[] = [];
  let cellCount = 0;

  function boundBreakpoint(from: number, to: number, toHeight: number): CellBounds {
    if (isDivergent(surface, from, from - to) || isDivergent(surface, to, to - from))
      throw new InputError(
        `The terrain has a pole at ${formatX(from)}: its height does not converge there. It must be bounded from x = ${range[0]} to ${range[1]}. Change the terrain or reduce extent.`,
      );
    return { maxHeight: Math.max(ys[ys.length - 1], toHeight), maxCurvature: Infinity };
  }

  function addCells(from: number, to: number, toHeight: number): void {
    if (++cellCount > analyzer.maxCellCount)
      throw new InputError(
        `The terrain has too many oscillations or discontinuities to resolve: the limit of ${analyzer.maxCellCount} subdivisions was reached at ${formatX(from)}. Reduce extent, or set step to simulate a polyline.`,
      );
    let bounds = to - from > maxWidth ? undefined : analyzer.boundCell(from, to);
    const midpoint = (from + to) / 2;
    if (!bounds && to - from > analyzer.getMinWidth(midpoint) && from < midpoint && midpoint < to) {
      addCells(from, midpoint, sampleHeight(surface, midpoint, range));
      addCells(midpoint, to, toHeight);
      return;
    }
    bounds ??= boundBreakpoint(from, to, toHeight);
    xs.push(to);
    ys.push(toHeight);
    maxHeights.push(bounds.maxHeight);
    maxCurvatures.push(bounds.maxCurvature);
  }

  const [originHeight, endHeight] = [0, range[1]].map((x) => sampleHeight(surface, x, range));
  addCells(range[0], 0, originHeight);
  addCells(0, range[1], endHeight);
  return {
    xs: Float64Array.from(xs),
    ys: Float64Array.from(ys),
    maxHeights: Float64Array.from(maxHeights),
    maxCurvatures: Float64Array.from(maxCurvatures),
  };
}
