const MAX_CACHE_SIZE = 1000;

/** Caches the results of the pure function `compute`. A full cache is cleared, to bound its memory. */
export function memoize<Value extends object | string>(
  compute: (key: string) => Value,
): (key: string) => Value {
  const cache = new Map<string, Value>();
  return (key) => {
    let value = cache.get(key);
    if (value === undefined) {
      if (cache.size === MAX_CACHE_SIZE) cache.clear();
      value = compute(key);
      cache.set(key, value);
    }
    return value;
  };
}
