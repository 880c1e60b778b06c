import { distance } from "fastest-levenshtein";

/**
 * Makes `instanceof errorClass` true for every error whose `name` is `name`. A plugin can import another
 * copy of simlm, whose classes are distinct. Subclasses of `errorClass` still test the prototype only.
 */
export function matchErrorsByName(errorClass: object, name: string): void {
  Object.defineProperty(errorClass, Symbol.hasInstance, {
    value(this: object, error: unknown): boolean {
      if (this === errorClass && error instanceof Error && error.name === name) return true;
      return Function.prototype[Symbol.hasInstance].call(this, error);
    },
  });
}

/** An error in the user's input. The command line prints it without a stack trace. */
export class InputError extends Error {
  override name = "InputError";
}
matchErrorsByName(InputError, "InputError");

/** Returns the entry of `known` nearest to `name`, if one is within `maxEditDistance` edits. */
export function findNearestName(
  name: string,
  known: readonly string[],
  maxEditDistance = Math.max(Math.min(2, name.length - 1), name.length / 2),
): string | undefined {
  const getEditDistance = (other: string): number =>
    distance(name.toLowerCase(), other.toLowerCase());
  return known
    .filter((other) => getEditDistance(other) <= maxEditDistance)
    .sort((a, b) => getEditDistance(a) - getEditDistance(b))[0];
}

/** Creates the error for an unknown `name`, which suggests the nearest entry of `known`. */
export function createUnknownNameError(
  kind: string,
  name: string,
  known: readonly string[],
): InputError {
  const displayText = name.slice(0, 60);
  const nearest = findNearestName(displayText, known);
  const hint = nearest === undefined ? "" : ` Did you mean "${nearest}"?`;
  return new InputError(
    `Unknown ${kind} "${displayText}".${hint} Choose from: ${known.join(", ")}.`,
  );
}

/** Returns `name` if it is in `known`, and throws an `InputError` otherwise. */
export function requireOneOf<Name extends string>(
  kind: string,
  name: string,
  known: readonly Name[],
): Name {
  if (known.includes(name as Name)) return name as Name;
  throw createUnknownNameError(kind, String(name), known);
}

/** Returns `value` if it is a finite number in [`min`, `max`], and throws otherwise. */
export function requireFinite(
  name: string,
  value: unknown,
  min = -Infinity,
  max = Infinity,
): number {
  if (typeof value !== "number" || !Number.isFinite(value)) {
    const displayText = typeof value === "string" ? JSON.stringify(value) : String(value);
    throw new InputError(`${name} must be a finite number, not ${displayText}.`);
  }
  if (value < min) throw new InputError(`${name} must be at least ${min}, not ${value}.`);
  if (value > max) throw new InputError(`${name} must be at most ${max}, not ${value}.`);
  return value;
}

/** Returns `value` if it is an integer in [`min`, `max`], and throws otherwise. */
export function requireInteger(name: string, value: unknown, min = 0, max = Infinity): number {
  const count = requireFinite(name, value, min, max);
  if (!Number.isInteger(count)) throw new InputError(`${name} must be an integer, not ${count}.`);
  return count;
}

export const getErrorMessage = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

/** Runs `operation`, and prefixes the message of any `InputError` with `source`. */
export function withErrorSource<Value>(source: string, operation: () => Value): Value {
  try {
    return operation();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${source}: ${error.message}`) : error;
  }
}

/** Throws an `InputError` unless `value` is an object other than an array. */
export function checkObject(name: string, value: unknown): asserts value is object {
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return;
  throw new InputError(`${name} must be an object, not ${describeValue(value)}.`);
}

/**
 * Throws an `InputError` unless `options` is an object whose keys are all in `knownNames`.
 * `kind` names the function or object that takes the options, such as "sweep".
 */
export function checkOptionNames(
  kind: string,
  options: unknown,
  knownNames: readonly string[],
): void {
  checkObject(`The ${kind} options`, options);
  for (const name of Object.keys(options))
    if (!knownNames.includes(name))
      throw createUnknownNameError(`${kind} option`, name, knownNames);
}

/** Throws an `InputError` unless `value` is an array. */
export function checkArray(name: string, value: unknown): void {
  if (!Array.isArray(value))
    throw new InputError(`${name} must be an array, not ${describeValue(value)}.`);
}

/** Throws an `InputError` unless `value` is an array of two elements, like `example`. */
export function checkPair(name: string, value: unknown, example: string): void {
  if (!Array.isArray(value) || value.length !== 2)
    throw new InputError(`${name} must be two numbers, such as ${example}.`);
}

/** Throws an `InputError` unless `value` is undefined or has the type `type`. */
export function checkOptionalType(
  name: string,
  value: unknown,
  type: "boolean" | "string" | "function",
): void {
  if (value !== undefined && typeof value !== type)
    throw new InputError(`${name} must be a ${type}, not ${describeValue(value)}.`);
}

/** Describes an invalid `value` for an error message, without serialising an object. */
function describeValue(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 60));
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "an array" : "an object";
}
