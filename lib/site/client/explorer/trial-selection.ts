import { getCellKey } from "../../../experiment/manifest.js";
import type { StoredTrial } from "../../../log/reader.js";
import type { RunSource } from "../shared/sources.js";
import type { ExplorerState } from "./state.js";
import { SYSTEM_READERS, type SystemName } from "./systems/readers.js";

/** More trials would only hide the map. */
export const MAX_TRIAL_COUNT = 1000;

const findTaskSpec = ({ manifest }: RunSource, task: string) =>
  manifest.tasks.find(({ name }) => name === task);

/** The cells of `source` that have a finished trial and a map. */
export const listMappableCells = (source?: RunSource): RunSource["cells"] =>
  source?.cells.filter(
    ({ label, entries }) =>
      entries.length > 0 &&
      Object.hasOwn(SYSTEM_READERS, findTaskSpec(source, label.task)?.kind ?? ""),
  ) ?? [];

/** The trials that the keys `cell` and `trial` select, with their task's spec and system. */
export async function loadSelection(
  source: RunSource | undefined,
  { cell: cellKey, trial }: ExplorerState,
) {
  const cell = listMappableCells(source).find(({ label }) => getCellKey(label) === cellKey);
  if (!source || !cell) return undefined;
  const entries = cell.entries
    .filter(({ trialIndex }) => !trial || String(trialIndex) === trial)
    .slice(0, MAX_TRIAL_COUNT);
  const indices = new Set(entries.map(({ trialIndex }) => trialIndex));
  const chunkIndices = [...new Set(entries.map(({ chunkIndex }) => chunkIndex))];
  const trials: StoredTrial[] = (await Promise.all(chunkIndices.map(source.loadChunk)))
    .flat()
    .filter((stored) => getCellKey(stored) === cellKey && indices.has(stored.index));
  const spec = findTaskSpec(source, cell.label.task);
  return { trials, spec, system: spec?.kind as SystemName, label: cell.label };
}
