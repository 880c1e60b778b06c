import { expect, onTestFinished, test } from "vitest";
import { Budget, readUnstoredUsage } from "../../lib/runner/budget.js";
import { openSharedState } from "../../lib/runner/shared-state.js";
import { computeTrialUsage, mergeLimits, ZERO_USAGE } from "../../lib/runner/spending.js";
import { createTemporaryDirectory } from "../support/cli.js";

const ESTIMATED = { calls: 1, inputTokens: 400, outputTokens: 100 };
const BILLED = { calls: 1, inputTokens: 30, outputTokens: 20 };

/** Opens the budgets of `count` active shards of one directory. */
function openBudgets(count, limits) {
  const directory = createTemporaryDirectory();
  const budgets = Array.from({ length: count }, (_, offset) => {
    const shard = { index: offset + 1, count };
    const initialState = offset === 0 ? { usage: ZERO_USAGE } : undefined;
    const sharedState = openSharedState(directory, shard, initialState);
    const budget = new Budget(directory, shard, sharedState, limits);
    onTestFinished(() => {
      budget.close();
      sharedState.close();
    });
    return budget;
  });
  return { directory, budgets };
}

test("shards share maxCalls, and requests in flight count", () => {
  const { budgets } = openBudgets(2, { maxCalls: 3 });
  const results = [0, 1, 0, 1].map((index) => budgets[index].reserve(ESTIMATED));
  expect(results).toEqual([undefined, undefined, undefined, "--max-calls 3"]);
  budgets[0].settle(ESTIMATED, ZERO_USAGE);
  expect(budgets[1].reserve(ESTIMATED)).toBeUndefined();
});

test("shards share maxTokens, which counts billed tokens", () => {
  const { budgets } = openBudgets(2, { maxTokens: 100 });
  for (const budget of budgets) {
    expect(budget.reserve(ESTIMATED)).toBeUndefined();
    budget.settle(ESTIMATED, BILLED);
  }
  expect(budgets[0].reserve(ESTIMATED)).toBe("--max-tokens 100");
});

test("the ledger on disk holds a request from before it is sent until it is stored", () => {
  const { directory, budgets } = openBudgets(1);
  budgets[0].reserve(ESTIMATED);
  expect(readUnstoredUsage(directory)).toEqual(ESTIMATED);
  budgets[0].settle(ESTIMATED, BILLED);
  expect(readUnstoredUsage(directory)).toEqual(BILLED);
  budgets[0].markStored(BILLED);
  expect([readUnstoredUsage(directory), budgets[0].getUsage()]).toEqual([ZERO_USAGE, BILLED]);
});

test("requested limits replace stored ones, and Infinity removes one", () => {
  const price = { input: 1, output: 2 };
  const stored = { maxCalls: 5, maxTokens: 9, price };
  expect(mergeLimits(stored, { maxCalls: Infinity, maxCost: 3 })).toEqual({
    maxTokens: 9,
    maxCost: 3,
    price,
  });
  expect(() => mergeLimits(stored, { maxCalls: -1 })).toThrow("--max-calls");
});

test("estimated input includes the history only when the history is sent", () => {
  const reply = { text: "x".repeat(40) };
  const attempts = [{ sent: [{ role: "user", content: "x".repeat(400) }], reply }, { reply }];
  expect(computeTrialUsage(attempts, "cleared").inputTokens).toBe(100 + 100);
  expect(computeTrialUsage(attempts, "kept").inputTokens).toBe(100 + 110);
});
