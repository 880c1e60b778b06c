import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Shard } from "../log/jobs.js";
import { formatShardName, parseShardName } from "../store/locks.js";
import { parseRecord, RecordFile, type Store } from "../store/record-file.js";
import type { SharedState } from "./shared-state.js";
import {
  addUsage,
  findReachedLimit,
  type Limits,
  ONE_CALL,
  type UsageTotals,
  ZERO_USAGE,
} from "./spending.js";

/** One ledger per shard: the usage of requests that were sent, but have no stored attempt. */
const LEDGER_DIRECTORY = ".usage";

/** The budget of the study that a run belongs to. */
export interface ParentBudget {
  /** Counts one call, or returns the limit that forbids it. */
  reserve(): string | undefined;
  addUsage(usage: UsageTotals): void;
}

export function listLedgerFiles(directory: string): string[] {
  const ledgerDirectory = join(directory, LEDGER_DIRECTORY);
  if (!existsSync(ledgerDirectory)) return [];
  return readdirSync(ledgerDirectory)
    .filter(parseShardName)
    .map((name) => join(ledgerDirectory, name));
}

/** The usage of every request that failed, was in flight at a crash, or was not scored. */
export function readUnstoredUsage(directory: string): UsageTotals {
  const total = listLedgerFiles(directory)
    .map((path) => parseRecord<UsageTotals>(readFileSync(path)) ?? ZERO_USAGE)
    .reduce((sum, usage) => addUsage(sum, usage), ZERO_USAGE);
  // Negative if a held reply was scored after the ledger that counted it was removed.
  return total.calls < 0 ? ZERO_USAGE : total;
}

/**
 * Enforces a run's limits. A request is written to the shard's ledger before it is sent, and removed
 * once the journal holds its attempt, so journals plus ledgers count every request after any crash.
 */
export class Budget {
  readonly #ledger: RecordFile<UsageTotals>;
  #unstoredUsage: UsageTotals;

  constructor(
    directory: string,
    shard: Shard,
    private readonly sharedState: Store<SharedState>,
    private readonly limits: Limits = {},
    private readonly parent?: ParentBudget,
  ) {
    const path = join(directory, LEDGER_DIRECTORY, formatShardName(shard));
    this.#ledger = new RecordFile(path, ZERO_USAGE);
    this.#unstoredUsage = this.#ledger.update((usage) => usage);
  }

  /** The usage of the whole run. A request in flight counts as a call with no tokens yet. */
  getUsage(): UsageTotals {
    return this.sharedState.update((state) => state).usage;
  }

  /** Counts a request that is about to be sent, or returns the limit that forbids it. */
  reserve(estimatedUsage: UsageTotals): string | undefined {
    let reachedLimit: string | undefined;
    this.sharedState.update((state) => {
      reachedLimit = findReachedLimit(state.usage, this.limits) ?? this.parent?.reserve();
      return reachedLimit ? state : { ...state, usage: addUsage(state.usage, ONE_CALL) };
    });
    if (!reachedLimit) this.#writeLedger(addUsage(this.#unstoredUsage, estimatedUsage));
    return reachedLimit;
  }

  /** Replaces a reservation with the billed usage, which is zero for a rate-limited request. */
  settle(estimatedUsage: UsageTotals, billedUsage: UsageTotals): void {
    const increment = addUsage(billedUsage, ONE_CALL, -1);
    this.sharedState.update((state) => ({ ...state, usage: addUsage(state.usage, increment) }));
    this.parent?.addUsage(increment);
    this.#writeLedger(addUsage(addUsage(this.#unstoredUsage, billedUsage), estimatedUsage, -1));
  }

  /** Removes a settled call from the ledger, once the journal holds its attempt. */
  markStored(billedUsage: UsageTotals): void {
    this.#writeLedger(addUsage(this.#unstoredUsage, billedUsage, -1));
  }

  close(): void {
    this.#ledger.close();
    if (isDeepStrictEqual(this.#unstoredUsage, ZERO_USAGE)) rmSync(this.#ledger.path);
  }

  #writeLedger(usage: UsageTotals): void {
    this.#unstoredUsage = usage;
    this.#ledger.write(usage);
  }
}
