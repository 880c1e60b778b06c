import { resolveThreadCount as validateThreadCount } from "../../../../../parallel/worker-pool.js";

export * from "../../../../../parallel/worker-pool.js";

/** Always 1: threads share memory, which needs HTTP headers that `file://` and static hosts lack. */
export const resolveThreadCount = (threads?: number): number =>
  Math.min(1, validateThreadCount(threads));
