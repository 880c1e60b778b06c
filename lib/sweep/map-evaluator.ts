import { getFixedValues, type MapPlan, type MapVariant } from "./map-plan.js";
import { NoiseSimulator } from "./noise.js";
import type { MapSimulator, MapSystem } from "./system.js";
import { getMapSystem } from "./systems/index.js";

/** Cells in row-major order, from the lowest y: `values[row * columnCount + column]`. */
export interface MapCells {
  /** NaN where the status is not 0. */
  values: Float64Array;
  /** Indices of `CELL_STATUSES`. */
  statuses: Uint8Array;
}

/** Loads the engines that `plan` requires. Only `planck` needs it. */
export async function loadMapEngines(
  plan: MapPlan,
  system: MapSystem = getMapSystem(plan.system),
): Promise<void> {
  for (const { context } of plan.variants) await system.load?.(context);
}

/** Whether evaluating column by column rebuilds the simulator less often than row by row. */
export const isColumnMajor = ({ x, y }: MapPlan): boolean => x.isCostly === true && !y.isCostly;

interface VariantState {
  simulator: MapSimulator;
  point: Float64Array;
  xIndex: number;
  yIndex: number;
}

function createVariantState(plan: MapPlan, variant: MapVariant, system: MapSystem): VariantState {
  const { metric, x, y } = plan;
  const { axes, context } = variant;
  const quantity = metric.underNoise?.quantity ?? metric.name;
  const simulator = system.createSimulator(context, quantity, [x.name, y.name]);
  const fixedValues = getFixedValues(variant);
  return {
    simulator: metric.underNoise ? new NoiseSimulator(simulator, plan, axes) : simulator,
    point: Float64Array.from(axes, ({ name }) => fixedValues[name]),
    xIndex: axes.findIndex(({ name }) => name === x.name),
    yIndex: axes.findIndex(({ name }) => name === y.name),
  };
}

/** Evaluates a map synchronously. A cell's value does not depend on the order of evaluation. */
export class MapEvaluator {
  /** Set by `evaluatePoint`: an index of `CELL_STATUSES`. */
  status = 0;
  private readonly base: VariantState;
  private readonly versus: VariantState | undefined;

  constructor(
    private readonly plan: MapPlan,
    system: MapSystem = getMapSystem(plan.system),
  ) {
    const states = plan.variants.map((variant) => createVariantState(plan, variant, system));
    this.base = states[0];
    this.versus = states.at(1);
  }

  /** The value at (`x`, `y`), which must be within the axes' limits, or NaN if it has none. */
  evaluatePoint(x: number, y: number): number {
    const value = this.simulate(this.base, x, y);
    if (this.versus === undefined || this.status !== 0) return value;
    const difference = this.simulate(this.versus, x, y) - value;
    return this.plan.metric.categories ? Math.abs(Math.sign(difference)) : difference;
  }

  /** Evaluates the rows from `firstRow` up to, but not including, `endRow`. */
  evaluateRows(firstRow = 0, endRow = this.plan.y.values.length): MapCells {
    const columnCount = this.plan.x.values.length;
    const rowCount = Math.min(endRow, this.plan.y.values.length) - firstRow;
    const cellCount = rowCount * columnCount;
    const cells = { values: new Float64Array(cellCount), statuses: new Uint8Array(cellCount) };
    this.fillCells(cells, 0, cellCount, firstRow);
    return cells;
  }

  /**
   * Fills part of `cells`, whose row 0 is the map's `firstRow`. `start` and `end` (exclusive) count
   * cells in the order of evaluation, which `isColumnMajor` selects.
   */
  fillCells({ values, statuses }: MapCells, start: number, end: number, firstRow = 0): void {
    const xs = this.plan.x.values;
    const ys = this.plan.y.values;
    const byColumn = isColumnMajor(this.plan);
    const lineLength = byColumn ? values.length / xs.length : xs.length;
    let line = Math.floor(start / lineLength);
    let position = start % lineLength;
    for (let count = start; count < end; count++) {
      const row = byColumn ? position : line;
      const column = byColumn ? line : position;
      const index = row * xs.length + column;
      values[index] = this.evaluatePoint(xs[column], ys[firstRow + row]);
      statuses[index] = this.status;
      if (++position < lineLength) continue;
      position = 0;
      line++;
    }
  }

  private simulate(state: VariantState, x: number, y: number): number {
    const { simulator, point } = state;
    point[state.xIndex] = x;
    point[state.yIndex] = y;
    const value = simulator.simulate(point);
    this.status = simulator.status;
    return simulator.status === 0 ? value : Number.NaN;
  }
}
