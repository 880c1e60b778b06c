import {
  type CellEvaluator,
  createFormulaEvaluator,
  type FormulaCurve,
} from "../terrain/formula-curve.js";
import { createFunctionEvaluator, type FunctionCurve } from "../terrain/function-curve.js";
import { searchSegment } from "../terrain/polyline.js";
import { advanceToContact, type ContactFinder } from "./contact.js";
import { computeFallTime, type Flight, MIN_HORIZONTAL_SPEED } from "./flight.js";

/** A breakpoint is a cliff if it rises by more than this (m), and at more than `MIN_CLIFF_SLOPE`. */
const MIN_CLIFF_HEIGHT = 1e-9;
const MIN_CLIFF_SLOPE = 1e4;

/** Contacts on a formula or a function, by conservative advancement through each reachable cell. */
export class PartitionContactFinder implements ContactFinder {
  readonly originHeight: number;
  tangentX = Number.NaN;
  tangentY = Number.NaN;
  /** The results of `evaluate`. */
  height = Number.NaN;
  slope = Number.NaN;
  private readonly evaluateCell: CellEvaluator;
  private readonly maxHeight: number;
  private readonly originCell: number;
  private cellIndex = 0;

  constructor(private readonly curve: FormulaCurve | FunctionCurve) {
    const { xs, ys, maxHeights } = curve;
    this.evaluateCell =
      curve.kind === "formula" ? createFormulaEvaluator(curve) : createFunctionEvaluator(curve);
    this.maxHeight = maxHeights.reduce((a, b) => Math.max(a, b));
    const origin = searchSegment(xs, 0);
    const left = this.skipBreakpoints(origin - 1, -1);
    const right = this.skipBreakpoints(origin, 1);
    const cliffTop = Math.max(...ys.subarray(left + 1, right + 1));
    this.originHeight = cliffTop > ys[origin] + MIN_CLIFF_HEIGHT ? cliffTop : ys[origin];
    this.originCell = right;
  }

  /** Evaluates the current cell at its nearest point to x, so that rounding never crosses a jump. */
  evaluate(x: number): void {
    const { cellIndex } = this;
    const { xs } = this.curve;
    this.evaluateCell(cellIndex, Math.min(Math.max(x, xs[cellIndex]), xs[cellIndex + 1]), this);
  }

  findContact(flight: Flight, isFirst: boolean): boolean {
    const { xs, maxHeights, maxCurvatures } = this.curve;
    const { x, y, vx, vy, gravity } = flight;
    const isVertical = Math.abs(vx) < MIN_HORIZONTAL_SPEED;
    const direction = vx < 0 && !isVertical ? -1 : 1;
    const farOffset = direction > 0 ? 1 : 0;
    let t = 0;
    for (
      let i = isFirst ? this.originCell : this.cellIndex;
      i >= 0 && i < maxHeights.length;
      i += direction
    ) {
      let height = y + t * (vy - 0.5 * gravity * t);
      if (height > this.maxHeight && !isVertical) {
        t += computeFallTime(height - this.maxHeight, vy - gravity * t, gravity);
        height = this.maxHeight;
        const reached = searchSegment(xs, x + vx * t);
        if ((reached - i) * direction > 0) i = reached;
      }
      if (maxCurvatures[i] === Infinity) {
        // Crossing a breakpoint does not advance the time.
        if (!this.isCliffHit(i, farOffset, height)) continue;
        this.cellIndex = this.skipBreakpoints(i, -direction);
        this.tangentX = 0;
        this.tangentY = 1;
        flight.time = t;
        return true;
      }
      const endTime = isVertical ? Infinity : (xs[i + farOffset] - x) / vx;
      if (endTime < t) continue;
      const endHeight = y + endTime * (vy - 0.5 * gravity * endTime);
      if (!(height > maxHeights[i] && endHeight > maxHeights[i])) {
        this.cellIndex = i;
        flight.time = t;
        if (advanceToContact(this, flight, maxCurvatures[i], endTime)) {
          this.tangentX = 1;
          this.tangentY = this.slope;
          return true;
        }
      }
      t = endTime;
    }
    flight.time = isVertical ? 0 : Math.max(0, (xs[farOffset * maxHeights.length] - x) / vx);
    return false;
  }

  /** Whether a ball at `height` hits a cliff in the breakpoint cell i, moving towards its vertex i + `farOffset`. */
  private isCliffHit(i: number, farOffset: number, height: number): boolean {
    const { xs, ys } = this.curve;
    const top = ys[i + farOffset];
    const rise = top - ys[i + 1 - farOffset];
    return height < top && rise > Math.max(MIN_CLIFF_HEIGHT, MIN_CLIFF_SLOPE * (xs[i + 1] - xs[i]));
  }

  /** Returns the first cell from `start`, in `direction`, that is not a breakpoint. */
  private skipBreakpoints(start: number, direction: number): number {
    let i = start;
    while (this.curve.maxCurvatures[i] === Infinity) i += direction;
    return i;
  }
}
