import { differentiateProgram } from "./derivative.js";
import { compileFormula, parseFormula } from "./formula.js";
import { IntervalEvaluator } from "./interval.js";
import { type CellBounds, type Partition, partitionSurface } from "./partition.js";

/** A formula, partitioned by interval arithmetic. It can be sent to a worker. */
export interface FormulaCurve extends Partition {
  kind: "formula";
  formula: string;
}

/** The limit on |y″|·width² / (1 m + |y|) in a cell, which keeps a search to a few steps per cell. */
const MAX_RELATIVE_CURVATURE = 64;
/** The limit on interval operations for one formula, which bounds the time to reject it. */
const MAX_OPERATION_COUNT = 16_000_000;
const MAX_CELL_COUNT = 2_000_000;
/** Bisection ends at adjacent doubles or, near x = 0, at this width (m). */
const MIN_WIDTH = 1e-18;

/** Partitions a formula over `range`. The bounds hold for every x, so no feature is missed. */
export function createFormulaCurve(formula: string, range: [number, number]): FormulaCurve {
  const { program, output } = parseFormula(formula);
  const slope = differentiateProgram(program, output);
  const curvature = differentiateProgram(program, slope);
  const intervals = new IntervalEvaluator(program);
  const { lows, highs } = intervals;

  function boundCell(from: number, to: number): CellBounds | undefined {
    intervals.evaluate(from, to);
    const scale = 1 + Math.max(0, lows[output], -highs[output]);
    const deviation = Math.max(highs[curvature], -lows[curvature]) * (to - from) * (to - from);
    const isSmooth =
      deviation <= MAX_RELATIVE_CURVATURE * scale &&
      Number.isFinite(highs[output] - lows[output] + (highs[slope] - lows[slope]));
    if (!isSmooth) return undefined;
    return { maxHeight: highs[output], maxCurvature: Math.max(0, highs[curvature]) };
  }

  const analyzer = {
    surface: compileFormula(formula),
    boundCell,
    getMinWidth: () => MIN_WIDTH,
    maxCellCount: Math.min(
      MAX_CELL_COUNT,
      Math.floor(MAX_OPERATION_COUNT / program.instructions.length),
    ),
  };
  return { kind: "formula", formula, ...partitionSurface(analyzer, range) };
}

/** A surface's y (m) and y′ at one x. */
export interface CurvePoint {
  height: number;
  slope: number;
}

/** Writes the surface at x, which is in the cell `cellIndex`, to `point`. */
export type CellEvaluator = (cellIndex: number, x: number, point: CurvePoint) => void;

/** Evaluates a formula and its symbolic derivative. */
export function createFormulaEvaluator({ formula }: FormulaCurve): CellEvaluator {
  const { program, output } = parseFormula(formula);
  const slope = differentiateProgram(program, output);
  const evaluate = program.createEvaluator();
  return (_cellIndex, x, point) => {
    const registers = evaluate(x);
    point.height = registers[output];
    point.slope = registers[slope];
  };
}
