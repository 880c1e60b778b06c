import { atan2, cos, exp, ln, pow, sin } from "../../core/math.js";

/** The operations that a formula compiles to. Each takes up to three operands. */
export const OPERATIONS = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  negate: (a) => -a,
  pow: (a, b) => pow(a, b),
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  less: (a, b) => Number(a < b),
  lessOrEqual: (a, b) => Number(a <= b),
  equal: (a, b) => Number(a === b),
  select: (condition, a, b) => (condition ? a : b),
  sin: (a) => sin(a),
  cos: (a) => cos(a),
  atan: (a) => atan2(a, 1),
  tanh: (a) => 1 - 2 / (exp(2 * a) + 1),
  exp: (a) => exp(a),
  ln: (a) => ln(a),
  sqrt: (a) => Math.sqrt(a),
  abs: (a) => Math.abs(a),
  sign: (a) => Math.sign(a),
  floor: (a) => Math.floor(a),
  ceil: (a) => Math.ceil(a),
  round: (a) => Math.round(a),
  /**
   * The derivative of `value`, which is 0 wherever `value` is locally constant. There the chain rule
   * can give NaN or overflow, as for sqrt(max(0, x)) at x < 0.
   */
  guard: (_value, derivative) => (Number.isFinite(derivative) ? derivative : 0),
} satisfies Record<string, (a: number, b: number, c: number) => number>;

export type Operation = keyof typeof OPERATIONS;

/** Writes `operation` of the registers `a`, `b` and `c` to the register `target`. */
export interface Instruction {
  operation: Operation;
  target: number;
  a: number;
  b: number;
  c: number;
}

/** The register that holds x. */
export const X_REGISTER = 0;

/** Straight-line code in x. Constants are folded, and equal subexpressions share a register. */
export class Program {
  readonly instructions: Instruction[] = [];
  /** Each register's value if it is a constant. */
  readonly constants: (number | undefined)[] = [undefined];
  private readonly registersByKey = new Map<string, number>();

  /** Returns the register that holds `value`. */
  addConstant(value: number): number {
    const key = Object.is(value, -0) ? "-0" : String(value);
    return this.registersByKey.get(key) ?? this.allocateRegister(key, value);
  }

  /** Returns the register that holds the result. Unused operands repeat `a`. */
  addInstruction(operation: Operation, a: number, b = a, c = a): number {
    const [first, second, third] = [a, b, c].map((register) => this.constants[register]);
    if (first !== undefined && second !== undefined && third !== undefined)
      return this.addConstant(OPERATIONS[operation](first, second, third));
    const key = [operation, a, b, c].join();
    const existing = this.registersByKey.get(key);
    if (existing !== undefined) return existing;
    const target = this.allocateRegister(key);
    this.instructions.push({ operation, target, a, b, c });
    return target;
  }

  /** Returns new registers, with the constants loaded. */
  createRegisters(): Float64Array {
    return Float64Array.from(this.constants, (value) => value ?? 0);
  }

  /** Returns a function that runs the instructions added so far at x, and returns its registers. */
  createEvaluator(): (x: number) => Float64Array {
    const registers = this.createRegisters();
    const instructions = [...this.instructions];
    const functions = instructions.map(({ operation }) => OPERATIONS[operation]);
    return (x) => {
      registers[X_REGISTER] = x;
      for (let i = 0; i < instructions.length; i++) {
        const { target, a, b, c } = instructions[i];
        registers[target] = functions[i](registers[a], registers[b], registers[c]);
      }
      return registers;
    };
  }

  private allocateRegister(key: string, constant?: number): number {
    const register = this.constants.push(constant) - 1;
    this.registersByKey.set(key, register);
    return register;
  }
}
