import { join } from "node:path";
import type { Shard } from "../log/jobs.js";
import { LOCK_DIRECTORY } from "../store/locks.js";
import { createMemoryStore, RecordFile, type Store } from "../store/record-file.js";
import { type UsageTotals, ZERO_USAGE } from "./spending.js";

/** The values on which all active shards of a directory must agree. */
export interface SharedState {
  usage: UsageTotals;
  servedModel?: string;
}

/**
 * Opens the state that active shards share. An unsharded run excludes every other process, so its
 * state stays in memory.
 * @param initialState Given by the first active process, inside `withManifestLock`.
 */
export function openSharedState(
  directory: string,
  shard: Shard,
  initialState?: SharedState,
): Store<SharedState> {
  const emptyState = { usage: ZERO_USAGE };
  if (shard.count === 1) return createMemoryStore(initialState ?? emptyState);
  const file = new RecordFile<SharedState>(join(directory, LOCK_DIRECTORY, "state"), emptyState);
  if (initialState) file.write(initialState);
  return file;
}
