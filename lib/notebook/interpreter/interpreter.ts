// Executes cells without a type check, in the site's editor and in `simlm reproduce`.
import { format } from "node-inspect-extracted";
import { InputError } from "../../core/errors.js";
import { type CellContext, type CellImport, CONTEXT_NAME, compileCell } from "./compile.js";

/** A one-based line of a cell. */
export interface CellLocation {
  cellId: number;
  line: number;
}

export interface CellError {
  message: string;
  /** The stack frames that are in cells, innermost first. */
  locations: CellLocation[];
}

type Evaluate = (code: string) => unknown;

/** The source of an `Evaluate` whose direct `eval` sees the variables around it. */
const EVALUATE_SOURCE = `((${CONTEXT_NAME}) => eval(${CONTEXT_NAME}))`;

/** A cell's code appears in stack traces under this prefix and the cell's id. */
const SOURCE_URL_PREFIX = "simlm-cell-";
const STACK_FRAME_PATTERN = new RegExp(`${SOURCE_URL_PREFIX}(\\d+):(\\d+):\\d+\\)?$`, "gm");

/** Describes a thrown value. `fallback` is its location if its stack has no frame in a cell. */
export function describeError(error: unknown, fallback?: CellLocation): CellError {
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  const frames = Array.from(stack.matchAll(STACK_FRAME_PATTERN), ([, cellId, line]) => ({
    cellId: Number(cellId),
    line: Number(line),
  }));
  return {
    message: error instanceof Error ? String(error) : `Uncaught ${format(error)}`,
    locations: frames.length === 0 && fallback ? [fallback] : frames,
  };
}

/** `value` is that of the cell's last statement, if that is an expression. */
export type ExecutionResult = { value: unknown } | { error: CellError };

/**
 * Executes cells in one shared scope. The scope is a chain of closures, so its variables are as fast
 * as local ones, and cannot replace a global that the library uses.
 */
export class Interpreter {
  readonly #declaredNames = new Set<string>();
  #evaluate: Evaluate = new Function(`"use strict"; return ${EVALUATE_SOURCE}`)();

  constructor(private readonly modules: Record<string, object>) {
    this.#define({ require: (specifier: string) => this.#getModule(specifier) });
  }

  async execute(cellId: number, source: string): Promise<ExecutionResult> {
    const context: CellContext = {
      line: 1,
      define: (values) => this.#define(values),
      importModule: async (specifier) => this.#getModule(specifier),
    };
    try {
      const { code, variableNames, imports } = compileCell(source);
      for (const cellImport of imports) {
        context.line = cellImport.line;
        this.#importNames(cellImport);
      }
      this.#declare(variableNames);
      const runCell = this.#evaluate(`${code}\n//# sourceURL=${SOURCE_URL_PREFIX}${cellId}`) as (
        context: CellContext,
      ) => Promise<unknown[] | undefined>;
      return { value: (await runCell(context))?.[0] };
    } catch (error) {
      if (error instanceof SyntaxError && "loc" in error) {
        const { line } = error.loc as { line: number };
        const message = String(error).replace(/ \(\d+:\d+\)$/, "");
        return { error: { message, locations: [{ cellId, line }] } };
      }
      return { error: describeError(error, { cellId, line: context.line }) };
    }
  }

  #declare(names: string[]): void {
    const newNames = [...new Set(names)].filter((name) => !this.#declaredNames.has(name));
    if (newNames.length === 0) return;
    this.#evaluate = this.#evaluate(`let ${newNames}; ${EVALUATE_SOURCE}`) as Evaluate;
    for (const name of newNames) this.#declaredNames.add(name);
  }

  #define(values: Record<string, unknown>): void {
    const names = Object.keys(values);
    this.#declare(names);
    const assign = this.#evaluate(`(${CONTEXT_NAME}) => ({${names}} = ${CONTEXT_NAME})`);
    (assign as CellContext["define"])(values);
  }

  #getModule(specifier: string): object {
    if (Object.hasOwn(this.modules, specifier)) return this.modules[specifier];
    const available = Object.keys(this.modules).join(", ");
    throw new InputError(
      `Importing "${specifier}" requires Node. Download the notebook to use it. In this page, cells can import ${available}.`,
    );
  }

  #importNames({ specifier, bindings }: CellImport): void {
    const module = this.#getModule(specifier);
    // A name that the module lacks may be a type. It stays undeclared, so using it as a value throws.
    const entries = Object.entries(bindings)
      .filter(([, name]) => name === "*" || name in module)
      .map(([local, name]) => [local, name === "*" ? module : Reflect.get(module, name)]);
    this.#define(Object.fromEntries(entries));
  }
}
