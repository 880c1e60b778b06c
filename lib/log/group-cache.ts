import type { TrialId } from "../experiment/manifest.js";

/** Identifies a cell, or the warm-up trials of one task and method. */
export type GroupId = Omit<TrialId, "index">;

/**
 * Caches `compute` for each group. It is called for every line of a run, so it compares the fields
 * of the ID: building and hashing a string key takes five times as long.
 */
export function memoizeByGroup<Value>(compute: (id: GroupId) => Value): (id: GroupId) => Value {
  const entriesByTask = new Map<string, { id: GroupId; value: Value }[]>();
  return (id) => {
    const { task, method, examples, warmUp } = id;
    const entries = entriesByTask.get(task) ?? [];
    for (const { id: other, value } of entries)
      if (other.examples === examples && other.method === method && other.warmUp === warmUp)
        return value;
    const value = compute(id);
    entriesByTask.set(task, [...entries, { id: { task, method, examples, warmUp }, value }]);
    return value;
  };
}
