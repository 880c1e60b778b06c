import jsep from "jsep";
import { getErrorMessage, InputError, requireOneOf } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { type Operation, Program, X_REGISTER } from "./program.js";

/** The ground's height y at x, both in metres. */
export type Surface = (x: number) => number;

/** An operation, or a function that appends instructions and returns the result's register. */
type Emitter = Operation | ((program: Program, a: number, b: number) => number);

const CONSTANTS: Record<string, number> = { pi: Math.PI, e: Math.E };

const UNARY_FUNCTIONS: Record<string, Emitter> = {
  sin: "sin",
  cos: "cos",
  tan: (program, a) =>
    program.addInstruction(
      "divide",
      program.addInstruction("sin", a),
      program.addInstruction("cos", a),
    ),
  atan: "atan",
  tanh: "tanh",
  exp: "exp",
  ln: "ln",
  log: "ln",
  sqrt: "sqrt",
  abs: "abs",
  sign: "sign",
  floor: "floor",
  ceil: "ceil",
  round: "round",
};

/** The result has the divisor's sign, so that a pattern repeats unchanged through x = 0. */
const emitModulo: Emitter = (program, a, b) => {
  const quotient = program.addInstruction("floor", program.addInstruction("divide", a, b));
  return program.addInstruction("subtract", a, program.addInstruction("multiply", b, quotient));
};

const BINARY_FUNCTIONS: Record<string, Emitter> = {
  min: "min",
  max: "max",
  pow: "pow",
  mod: emitModulo,
};

const OPERATORS: Record<string, Emitter> = {
  "+": "add",
  "-": "subtract",
  "*": "multiply",
  "/": "divide",
  "%": emitModulo,
  "**": "pow",
  "<": "less",
  ">": (program, a, b) => program.addInstruction("less", b, a),
  "<=": "lessOrEqual",
  ">=": (program, a, b) => program.addInstruction("lessOrEqual", b, a),
  "==": "equal",
  "!=": (program, a, b) =>
    program.addInstruction(
      "subtract",
      program.addConstant(1),
      program.addInstruction("equal", a, b),
    ),
  "&&": (program, a, b) => program.addInstruction("select", a, b, a),
  "||": (program, a, b) => program.addInstruction("select", a, a, b),
};

/** Replacements for the notation of papers and of other programming languages. */
const REPLACEMENTS: [RegExp, string][] = [
  [/\b(math|np|numpy)\./g, ""],
  [/\^/g, "**"],
  [/²/g, "**2"],
  [/³/g, "**3"],
  [/[−–]/g, "-"],
  [/[×·]/g, "*"],
  [/π/g, "pi"],
  // The AST omits parentheses, so (-x) becomes (-1*x) to distinguish (-x)^2 from -x^2.
  [/\(\s*-/g, "(-1*"],
];

const MISSING_OPERATOR_MESSAGE = "Write * between the factors of a product.";

/** Throws an `InputError` if `formula` applies a function without parentheses, as in "sin x". */
export function checkCallParentheses(formula: string): void {
  const names = Object.keys(UNARY_FUNCTIONS).join("|");
  const call = new RegExp(`\\b(${names})\\s*x\\b`, "i").exec(formula);
  if (call) throw new InputError(`A function needs parentheses: write ${call[1]}(x).`);
}

const isInequality = ({ type, operator }: jsep.Expression): boolean =>
  type === "BinaryExpression" && /^[<>]=?$/.test(String(operator));

/** Compiles the operands, then applies `emitter` to their registers. */
function compileOperation(program: Program, emitter: Emitter, operands: jsep.Expression[]): number {
  const [a, b = a] = operands.map((operand) => compileExpression(program, operand));
  return typeof emitter === "string"
    ? program.addInstruction(emitter, a, b)
    : emitter(program, a, b);
}

function compileCall(
  program: Program,
  { callee, arguments: operands }: jsep.CallExpression,
): number {
  if (callee.type !== "Identifier") throw new InputError(MISSING_OPERATOR_MESSAGE);
  const functions = { ...UNARY_FUNCTIONS, ...BINARY_FUNCTIONS };
  const name = requireOneOf("function", String(callee.name), Object.keys(functions));
  const isBinary = name in BINARY_FUNCTIONS;
  if (operands.length !== (isBinary ? 2 : 1))
    throw new InputError(
      `${name} takes ${isBinary ? "2 arguments" : "1 argument"}, not ${operands.length}.`,
    );
  return compileOperation(program, functions[name], operands);
}

/** jsep parses -x^2 as (-x)^2. In mathematics it is -(x^2). */
function compilePower(program: Program, base: jsep.Expression, exponent: jsep.Expression): number {
  const { type, operator, argument } = base as jsep.UnaryExpression;
  if (type === "UnaryExpression" && operator === "-")
    return program.addInstruction("negate", compilePower(program, argument, exponent));
  return compileOperation(program, "pow", [base, exponent]);
}

/** Appends the expression's instructions to `program`, and returns the register of its value. */
function compileExpression(program: Program, expression: jsep.Expression): number {
  const node = expression as jsep.CoreExpression;
  switch (node.type) {
    case "Literal":
      if (typeof node.value === "number") return program.addConstant(node.value);
      break;
    case "Identifier": {
      const name = requireOneOf("name", node.name, ["x", ...Object.keys(CONSTANTS)]);
      return name === "x" ? X_REGISTER : program.addConstant(CONSTANTS[name]);
    }
    case "UnaryExpression":
      return requireOneOf("sign", node.operator, ["-", "+"]) === "-"
        ? compileOperation(program, "negate", [node.argument])
        : compileExpression(program, node.argument);
    case "BinaryExpression": {
      if (node.operator === "**") return compilePower(program, node.left, node.right);
      // Evaluated from left to right, 1 < x < 5 is true for every x.
      if (isInequality(node) && isInequality(node.left))
        throw new InputError("Write a range as two comparisons, such as 1 < x && x < 5.");
      const operator = requireOneOf("operator", node.operator, Object.keys(OPERATORS));
      return compileOperation(program, OPERATORS[operator], [node.left, node.right]);
    }
    case "ConditionalExpression": {
      const [condition, ifTrue, ifFalse] = [node.test, node.consequent, node.alternate].map(
        (operand) => compileExpression(program, operand),
      );
      return program.addInstruction("select", condition, ifTrue, ifFalse);
    }
    case "CallExpression":
      return compileCall(program, node);
  }
  throw new InputError("It must be one expression in x, such as 0.5*sin(x) + 0.02*x.");
}

/** Compiles a formula in x to a program and its output register. It is never run as JavaScript. */
export function parseFormula(formula: string): { program: Program; output: number } {
  if (formula.length > LIMITS.formulaLength)
    throw new InputError(
      `A formula may have ${LIMITS.formulaLength} characters; this has ${formula.length}.`,
    );
  try {
    let text = formula.toLowerCase();
    for (const [pattern, replacement] of REPLACEMENTS) text = text.replace(pattern, replacement);
    if (/(?<![a-z\d.])[\d.]+\s*(?!e[+-]?\d)[a-z(]/.test(text))
      throw new InputError(MISSING_OPERATOR_MESSAGE);
    checkCallParentheses(text);
    const program = new Program();
    return { program, output: compileExpression(program, jsep(text)) };
  } catch (error) {
    throw new InputError(`Cannot read the formula "${formula}": ${getErrorMessage(error)}`);
  }
}

/** Returns the surface that a formula in x describes. */
export function compileFormula(formula: string): Surface {
  const { program, output } = parseFormula(formula);
  const evaluate = program.createEvaluator();
  return (x) => evaluate(x)[output];
}
