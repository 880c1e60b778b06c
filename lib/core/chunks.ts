/** Splits `items` into the fewest chunks of at most `maxSize`, with sizes that differ by at most 1. */
export function splitEvenly<Item>(items: readonly Item[], maxSize: number): Item[][] {
  const chunkCount = Math.ceil(items.length / Math.max(1, maxSize));
  const getStart = (index: number): number => Math.ceil((index * items.length) / chunkCount);
  return Array.from({ length: chunkCount }, (_, index) =>
    items.slice(getStart(index), getStart(index + 1)),
  );
}
