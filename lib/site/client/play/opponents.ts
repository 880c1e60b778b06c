import { formatModelLabel } from "../../../analysis/readable.js";
import { isDeepEqual } from "../../../core/json-diff.js";
import { getCellKey } from "../../../experiment/manifest.js";
import { type Interval, meanInterval, wilson } from "../../../stats/intervals.js";
import type { Policy } from "../../../trial/method.js";
import type { RunIndex, TrialEntry } from "../../run-index.js";
import type { RunSource } from "../shared/sources.js";
import type { Game } from "./game.js";

export interface RankingRow {
  name: string;
  source: string;
  allowed: number;
  scored: Policy["scored"];
  entries: TrialEntry[];
  success: Interval;
  distance: Interval;
}

export const createRankingRow = (row: Omit<RankingRow, "success" | "distance">): RankingRow => ({
  ...row,
  success: wilson(
    row.entries.filter(({ outcome }) => outcome === "success").length,
    row.entries.length,
  ),
  distance: meanInterval(row.entries.map(({ distance }) => distance)),
});

/** Summarises `entries`, which belong to the cell at `cellIndex`. */
export function createCellRow(
  { manifest, cells }: RunIndex,
  cellIndex: number,
  entries = cells[cellIndex].entries,
): RankingRow {
  const { label } = cells[cellIndex];
  const { source, method, examples, allowed } = label;
  const name =
    source === "measured" ? `${formatModelLabel(label)}, ${method}, ${examples}-shot` : method;
  const { scored } = manifest.cells[cellIndex].policy;
  return createRankingRow({ name, source, allowed, scored, entries });
}

/**
 * One row for each standard cell of a model that played the game's problem. If problems vary, that
 * is at most one trial: the one with the game's index, in a run with the same seed.
 */
export async function selectModelRows(
  sources: RunSource[],
  { manifest, id, trial }: Game,
  hasVariedProblems: boolean,
): Promise<RankingRow[]> {
  const rows: RankingRow[] = [];
  for (const source of sources)
    for (const [cellIndex, { label, entries, estimates }] of source.cells.entries()) {
      const isSameTask = label.task === id.task && label.protocol === manifest.protocol;
      if (!isSameTask || label.source !== "measured" || label.variant) continue;
      if (!hasVariedProblems) {
        if (entries.length > 0) rows.push({ ...createCellRow(source, cellIndex), ...estimates });
        continue;
      }
      const entry = entries.find(({ trialIndex }) => trialIndex === id.index);
      if (entry === undefined) continue;
      const stored = (await source.loadChunk(entry.chunkIndex)).find(
        (other) => other.index === id.index && getCellKey(other) === getCellKey(label),
      );
      if (isDeepEqual(stored?.problem, trial.problem))
        rows.push(createCellRow(source, cellIndex, [entry]));
    }
  return rows;
}
