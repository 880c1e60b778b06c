import { group } from "d3-array";
import type { TrialRow } from "./rows.js";

/** From most to least specific: a trial prefers a partner from its own cell, then from its own run. */
const PAIR_SCOPES: ((row: TrialRow) => unknown[])[] = [
  ({ run, method, examples }) => [run, method, examples],
  ({ run, examples }) => [run, examples],
  ({ run }) => [run],
  ({ method, examples }) => [method, examples],
  () => [],
];

/**
 * Pairs trials that have the same problem, one to one, and drops the rest. The two lists have
 * equal lengths, and the trials at one index are a pair.
 */
export function pairTrials(
  rows: readonly TrialRow[],
  baseline: readonly TrialRow[],
): { rows: TrialRow[]; baseline: TrialRow[] } {
  const pairs = { rows: [] as TrialRow[], baseline: [] as TrialRow[] };
  let unpaired = rows;
  let unpairedBaseline = baseline;
  for (const getScope of PAIR_SCOPES) {
    const getKey = (row: TrialRow): string =>
      [row.problemSet, row.task, row.trial, row.target, ...getScope(row)].join("\n");
    const candidates = group(unpairedBaseline, getKey);
    unpaired = unpaired.filter((row) => {
      const partner = candidates.get(getKey(row))?.shift();
      if (partner === undefined) return true;
      pairs.rows.push(row);
      pairs.baseline.push(partner);
      return false;
    });
    unpairedBaseline = [...candidates.values()].flat();
  }
  return pairs;
}
