export interface JsonDifference {
  /** The keys from the root, joined by dots. */
  path: string;
  /** The two values as JSON, shortened for a message. */
  left: string;
  right: string;
}

const MAX_VALUE_LENGTH = 80;

const formatValue = (value: unknown): string =>
  JSON.stringify(value)?.slice(0, MAX_VALUE_LENGTH) ?? "no value";

export interface DiffOptions {
  /** The largest difference at which two numbers are equal. Default 0. */
  tolerance?: number;
  /** Whether `null` equals an absent value. Default `true`. */
  isNullAbsent?: boolean;
}

interface DiffState extends Required<DiffOptions> {
  /** The path of the values that are being compared. */
  keys: (string | number)[];
  differences: JsonDifference[];
}

function compareChildren(key: string | number, a: unknown, b: unknown, state: DiffState): void {
  if (a === b) return;
  state.keys.push(key);
  compareValues(a, b, state);
  state.keys.pop();
}

function compareValues(a: unknown, b: unknown, state: DiffState): void {
  if (a === b || (state.isNullAbsent && (a ?? null) === (b ?? null))) return;
  if (typeof a === "number" && typeof b === "number" && Math.abs(a - b) <= state.tolerance) return;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) {
    const path = state.keys.join(".");
    state.differences.push({ path, left: formatValue(a), right: formatValue(b) });
  } else if (Array.isArray(a) && Array.isArray(b)) {
    for (let index = 0; index < Math.max(a.length, b.length); index++)
      compareChildren(index, a[index], b[index], state);
  } else {
    const left = a as Record<string, unknown>;
    const right = b as Record<string, unknown>;
    for (const key in left) compareChildren(key, left[key], right[key], state);
    for (const key in right)
      if (!Object.hasOwn(left, key)) compareChildren(key, left[key], right[key], state);
  }
}

/** Returns the leaves at which two JSON values differ. */
export function findDifferences(
  left: unknown,
  right: unknown,
  { tolerance = 0, isNullAbsent = true }: DiffOptions = {},
): JsonDifference[] {
  const state: DiffState = { tolerance, isNullAbsent, keys: [], differences: [] };
  compareValues(left, right, state);
  return state.differences;
}

export const isDeepEqual = (left: unknown, right: unknown): boolean =>
  findDifferences(left, right).length === 0;
