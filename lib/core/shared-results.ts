// Shares the results of pure functions between the notebooks of one `simlm reproduce`, in memory.

/** By key. `undefined` unless sharing is enabled. */
let results: Map<string, unknown> | undefined;
const functionIds = new Map<unknown, number>();

/** Enables `shareResult` on this thread. Results are kept until the thread ends. */
export function enableResultSharing(): void {
  results ??= new Map();
}

/** A `JSON.stringify` replacer for values that JSON would conflate. Functions compare by identity. */
function replaceKeyValue(_name: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) return { number: String(value) };
  if (typeof value !== "function") return value;
  if (!functionIds.has(value)) functionIds.set(value, functionIds.size);
  return { functionId: functionIds.get(value) };
}

function freezeDeeply<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  for (const child of Object.values(Object.freeze(value))) freezeDeeply(child);
  return value;
}

/**
 * Returns `compute()`. If sharing is enabled, it is called once for each `key`, and its result is
 * deeply frozen, so that a caller that mutates it throws instead of affecting another caller.
 * @param key A name, and every input of `compute`.
 * @param compute Returns plain objects and arrays, or a promise of them.
 */
export function shareResult<Result>(key: unknown[], compute: () => Result): Result {
  if (results === undefined) return compute();
  const serializedKey = JSON.stringify(key, replaceKeyValue);
  if (!results.has(serializedKey)) {
    const result = compute();
    results.set(
      serializedKey,
      result instanceof Promise ? result.then(freezeDeeply) : freezeDeeply(result),
    );
  }
  return results.get(serializedKey) as Result;
}
