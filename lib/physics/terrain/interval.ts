import { pow } from "../../core/math.js";
import { type Instruction, OPERATIONS, type Program, X_REGISTER } from "./program.js";

/** An interval narrower than this is constant. It covers 1/(1 + exp(x)) where exp(x)′ overflows. */
const CONSTANT_WIDTH = 1e-250;

/** Whether [low, high] contains `phase` + 2πk for an integer k. */
const containsPhase = (low: number, high: number, phase: number): boolean =>
  Math.ceil((low - phase) / (2 * Math.PI)) <= (high - phase) / (2 * Math.PI);

/**
 * Interval arithmetic: bounds every register of a program over a range of x. A register that is NaN
 * on the whole range has NaN bounds, and one that may be NaN on a part of it is unbounded.
 */
export class IntervalEvaluator {
  readonly lows: Float64Array;
  readonly highs: Float64Array;

  constructor(private readonly program: Program) {
    this.lows = program.createRegisters();
    this.highs = program.createRegisters();
  }

  evaluate(from: number, to: number): void {
    this.setBounds(X_REGISTER, from, to);
    for (const instruction of this.program.instructions) this.execute(instruction);
  }

  private isConstant(register: number): boolean {
    return !(this.lows[register] < this.highs[register]);
  }

  /** Sets the bounds to the hull of the values, or to (−∞, ∞) if any is NaN. */
  private setBounds(register: number, p: number, q: number, r = p, s = p): void {
    const low = Math.min(p, q, r, s);
    this.lows[register] = Number.isNaN(low) ? -Infinity : low;
    this.highs[register] = Number.isNaN(low) ? Infinity : Math.max(p, q, r, s);
  }

  private setConstant(register: number, value: number): void {
    this.lows[register] = value;
    this.highs[register] = value;
  }

  private execute({ operation, target, a, b, c }: Instruction): void {
    const { lows, highs } = this;
    const aLow = lows[a];
    const aHigh = highs[a];
    const bLow = lows[b];
    const bHigh = highs[b];
    const apply = OPERATIONS[operation];
    if (operation === "guard") {
      if (this.isConstant(a) || aHigh - aLow < CONSTANT_WIDTH) this.setConstant(target, 0);
      else this.setBounds(target, bLow, bHigh);
    } else if (operation === "select") {
      if (this.isConstant(a) || aLow > 0 || aHigh < 0) {
        lows[target] = aLow ? bLow : lows[c];
        highs[target] = aLow ? bHigh : highs[c];
      } else this.setBounds(target, bLow, bHigh, lows[c], highs[c]);
    } else if (
      (this.isConstant(a) && this.isConstant(b)) ||
      Number.isNaN(aLow) ||
      Number.isNaN(bLow)
    )
      this.setConstant(target, apply(aLow, bLow, 0));
    else if (operation === "sin" || operation === "cos") {
      const peak = operation === "sin" ? Math.PI / 2 : 0;
      this.setBounds(
        target,
        containsPhase(aLow, aHigh, peak + Math.PI) ? -1 : apply(aLow, 0, 0),
        containsPhase(aLow, aHigh, peak) ? 1 : apply(aHigh, 0, 0),
        apply(Number.isFinite(aLow) ? aLow : 0, 0, 0),
        apply(Number.isFinite(aHigh) ? aHigh : 0, 0, 0),
      );
    } else if (operation === "equal")
      this.setBounds(target, 0, Number(aLow <= bHigh && bLow <= aHigh));
    else if (operation === "abs" && aLow < 0 && aHigh > 0) this.setBounds(target, 0, -aLow, aHigh);
    else if (operation === "divide" && bLow <= 0 && bHigh >= 0)
      this.setBounds(target, -Infinity, Infinity);
    else if (operation === "pow" && aLow <= 0) this.boundPower(target, a, b);
    else if ((operation === "sqrt" || operation === "ln") && aHigh < 0)
      this.setConstant(target, Number.NaN);
    // Every other case is monotonic in each operand, so its extremes are at the corners.
    else
      this.setBounds(
        target,
        apply(aLow, bLow, 0),
        apply(aHigh, bHigh, 0),
        apply(aLow, bHigh, 0),
        apply(aHigh, bLow, 0),
      );
  }

  /** Bounds a power whose base may be zero or negative. */
  private boundPower(target: number, base: number, exponent: number): void {
    const low = this.lows[base];
    const high = this.highs[base];
    const power = this.lows[exponent];
    if (!this.isConstant(exponent) || (power < 0 && high >= 0))
      this.setBounds(target, -Infinity, Infinity);
    else if (high < 0 && !Number.isInteger(power)) this.setConstant(target, Number.NaN);
    else this.setBounds(target, pow(low, power), pow(high, power), pow(Math.min(high, 0), power));
  }
}
