import { AsyncLocalStorage } from "node:async_hooks";

/**
 * The signal that cancels parallel jobs in the current async context, in addition to their own
 * `signal` option. The notebook kernel sets it for each cell, and aborts it on SIGINT.
 */
export const interruptSignalStorage = new AsyncLocalStorage<AbortSignal>();
