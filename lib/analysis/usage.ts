import { sum } from "d3-array";
import type { Attempt } from "../trial/method.js";

/** The tokens and cost of a trial, or the totals of a set of trials. `null` means not reported. */
export interface UsageFields {
  inputTokens: number | null;
  outputTokens: number | null;
  /** Part of `outputTokens`. */
  reasoningTokens: number | null;
  /** Part of `inputTokens`. */
  cachedTokens: number | null;
  /** At the price that the run stores, in its currency. `null` without a price. */
  cost: number | null;
}

/** `null` unless every call reports the count. */
export function countTokens(attempts: Attempt[], direction: "input" | "output"): number | null {
  let total = 0;
  for (const { reply } of attempts)
    total += reply?.usage?.[direction] ?? (reply?.cut === "overflow" ? 0 : Number.NaN);
  return Number.isNaN(total) ? null : total;
}

/** `null` if no call reports the count. Providers omit it from a call in which it is 0. */
export function countOptionalTokens(
  attempts: Attempt[],
  kind: "reasoning" | "cached",
): number | null {
  let total: number | null = null;
  for (const { reply } of attempts) {
    const count = reply?.usage?.[kind];
    if (count !== undefined) total = (total ?? 0) + count;
  }
  return total;
}

/** The total of a field that is unknown if any row lacks it. */
export const sumRequiredField = (
  rows: readonly UsageFields[],
  field: "inputTokens" | "outputTokens" | "cost",
): number | null =>
  rows.length > 0 && rows.every((row) => row[field] !== null)
    ? sum(rows, (row) => row[field])
    : null;

/** The total of a field over the rows that report it. */
export const sumOptionalField = (
  rows: readonly UsageFields[],
  field: "reasoningTokens" | "cachedTokens",
): number | null =>
  rows.some((row) => row[field] !== null) ? sum(rows, (row) => row[field]) : null;
