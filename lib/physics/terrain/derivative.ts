import { type Instruction, type Program, X_REGISTER } from "./program.js";

/**
 * Appends the derivative of every register to `program`, and returns the register that holds the
 * derivative of `output`. Across a jump, the derivative's interval is unbounded.
 */
export function differentiateProgram(program: Program, output: number): number {
  const emit = program.addInstruction.bind(program);
  const [zero, one, two, notDefined] = [0, 1, 2, Number.NaN].map((n) => program.addConstant(n));
  const derivatives = new Map([
    [X_REGISTER, one],
    [notDefined, notDefined],
  ]);
  const getDerivative = (register: number): number => derivatives.get(register) ?? zero;

  const emitSum = (a: number, b: number): number =>
    a === zero ? b : b === zero ? a : emit("add", a, b);
  const emitDifference = (a: number, b: number): number =>
    b === zero ? a : emit("subtract", a, b);
  const emitProduct = (a: number, b: number): number =>
    a === zero || b === zero ? zero : a === one ? b : b === one ? a : emit("multiply", a, b);

  function applyChainRule({ operation, target, a, b, c }: Instruction): number {
    const [da, db, dc] = [a, b, c].map(getDerivative);
    const emitGuard = (derivative: number): number => emit("guard", target, derivative);
    const emitSelect = (condition: number, ifTrue: number, ifFalse: number): number => {
      const jump = emit("guard", emit("select", condition, one, zero), notDefined);
      return emitSum(emit("select", condition, ifTrue, ifFalse), jump);
    };
    switch (operation) {
      case "add":
        return emitSum(da, db);
      case "subtract":
        return emitDifference(da, db);
      case "negate":
        return emitDifference(zero, da);
      case "multiply":
        return emitSum(emitProduct(da, b), emitProduct(a, db));
      case "divide":
        return emitGuard(emit("divide", emitDifference(da, emitProduct(target, db)), b));
      case "pow": {
        const byBase = emitProduct(emitProduct(b, emit("pow", a, emitDifference(b, one))), da);
        return emitGuard(
          db === zero
            ? byBase
            : emitSum(byBase, emitProduct(emitProduct(target, emit("ln", a)), db)),
        );
      }
      case "min":
        return emitGuard(emitSelect(emit("less", a, b), da, db));
      case "max":
        return emitGuard(emitSelect(emit("less", a, b), db, da));
      case "select":
        return emitSelect(a, db, dc);
      case "sin":
        return emitProduct(emit("cos", a), da);
      case "cos":
        return emitDifference(zero, emitProduct(emit("sin", a), da));
      case "atan":
        return emitGuard(emit("divide", da, emitSum(one, emit("pow", a, two))));
      case "tanh":
        return emitGuard(emitProduct(emitDifference(one, emitProduct(target, target)), da));
      case "exp":
        return emitGuard(emitProduct(target, da));
      case "ln":
        return emitGuard(emit("divide", da, a));
      case "sqrt":
        return emitGuard(emit("divide", da, emitProduct(two, target)));
      case "abs":
        return emitProduct(emit("sign", a), da);
      case "guard":
        return emit("guard", a, db);
      case "less":
      case "lessOrEqual":
      case "equal":
      case "sign":
      case "floor":
      case "ceil":
      case "round":
        return emitGuard(notDefined);
    }
  }

  for (const instruction of [...program.instructions])
    derivatives.set(instruction.target, applyChainRule(instruction));
  return getDerivative(output);
}
