import type { TrialEntry } from "../../run-index.js";
import type { RunSource } from "../shared/sources.js";

/** URL keys and their defaults. An empty filter matches every trial. */
export const DEFAULTS = {
  run: "",
  model: "",
  /** Comma-separated task names. */
  task: "",
  method: "",
  examples: "",
  outcome: "",
  /** Keeps only trials with an index below this, as a leaderboard row does. */
  first: "",
  /** If set, this solver is run in the browser on `task` under `protocol`. */
  solver: "",
  protocol: "paper",
  /** The selected trial, as returned by `getMatchKey`. */
  trial: "",
};

export type FilterState = typeof DEFAULTS;

/** The filters that match a cell's label. */
export const FACETS = ["run", "model", "task", "method", "examples"] as const;

export interface TrialMatch {
  source: RunSource;
  /** Index in `source.cells`. */
  cell: number;
  entry: TrialEntry;
}

export function getMatchKey({ source, cell, entry }: TrialMatch): string {
  const { task, method, examples } = source.cells[cell].label;
  return [source.name, task, method, examples, entry.trialIndex].join("/");
}

export function filterTrials(sources: RunSource[], state: FilterState): TrialMatch[] {
  const matches: TrialMatch[] = [];
  const first = Number(state.first) || Infinity;
  const isAllowed = (filter: string, value: string): boolean =>
    filter === "" || filter === value || filter.split(",").includes(value);
  for (const source of sources)
    for (const [cell, { label, entries }] of source.cells.entries()) {
      if (!FACETS.every((facet) => isAllowed(state[facet], String(label[facet])))) continue;
      for (const entry of entries)
        if (entry.trialIndex < first && (state.outcome === "" || entry.outcome === state.outcome))
          matches.push({ source, cell, entry });
    }
  return matches;
}

/** The index in `matches` of the trial with `key`, or −1. An empty `key` selects the first. */
export function findMatchIndex(matches: TrialMatch[], key: string): number {
  if (key === "") return 0;
  const trial = Number(key.split("/").at(-1));
  return matches.findIndex(
    (match) => match.entry.trialIndex === trial && getMatchKey(match) === key,
  );
}

/** The distinct values of `facet` among cells that have trials. */
export const listFacetValues = (sources: RunSource[], facet: (typeof FACETS)[number]): string[] => [
  ...new Set(
    sources.flatMap(({ cells }) =>
      cells.flatMap(({ label, entries }) => (entries.length > 0 ? String(label[facet]) : [])),
    ),
  ),
];
