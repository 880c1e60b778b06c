import { join } from "node:path";
import { max } from "d3-array";
import { computeCost, type Price } from "../../experiment/price.js";
import type { Shard } from "../../log/jobs.js";
import { LOCK_DIRECTORY } from "../../store/locks.js";
import { createMemoryStore, RecordFile, type Store } from "../../store/record-file.js";
import type { ParentBudget } from "../budget.js";
import {
  addUsage,
  findReachedLimit,
  type Limits,
  ONE_CALL,
  type UsageTotals,
  ZERO_USAGE,
} from "../spending.js";

export interface Spending extends UsageTotals {
  cost: number;
}

export const ZERO_SPENDING: Spending = { ...ZERO_USAGE, cost: 0 };

export const addSpending = (total: Spending, usage: UsageTotals, price?: Price): Spending => ({
  ...addUsage(total, usage),
  cost: total.cost + (price ? computeCost(usage, price) : 0),
});

/** The price at which `maxCost` charges a model that has none, so that its spending is bounded too. */
export function getHighestPrice(prices: (Price | undefined)[]): Price | undefined {
  const input = max(prices, (price) => price?.input);
  const output = max(prices, (price) => price?.output);
  return input === undefined || output === undefined ? undefined : { input, output };
}

/**
 * Enforces a study's limits over all its runs and active shards. It needs no ledger: the first process
 * to start sums the usage that the runs store.
 */
export class StudyBudget {
  readonly #store: Store<Spending>;

  /** @param initialSpending Given by the first active process, inside `withManifestLock`. */
  constructor(
    directory: string,
    shard: Shard,
    private readonly limits: Limits,
    initialSpending?: Spending,
  ) {
    this.#store =
      shard.count === 1
        ? createMemoryStore(ZERO_SPENDING)
        : new RecordFile(join(directory, LOCK_DIRECTORY, "spending"), ZERO_SPENDING);
    if (initialSpending) this.#store.update(() => initialSpending);
  }

  getSpending(): Spending {
    return this.#store.update((spending) => spending);
  }

  /** The interface through which a run with `price` spends from this budget. */
  createAccount(price: Price | undefined): ParentBudget {
    return {
      reserve: () => {
        let reachedLimit: string | undefined;
        this.#store.update((spending) => {
          reachedLimit = findReachedLimit(spending, this.limits, spending.cost);
          return reachedLimit ? spending : addSpending(spending, ONE_CALL);
        });
        return reachedLimit;
      },
      addUsage: (usage) => this.#store.update((spending) => addSpending(spending, usage, price)),
    };
  }

  close(): void {
    this.#store.close();
  }
}
