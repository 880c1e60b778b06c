import { sort } from "d3-array";
import { alignKeys } from "../analysis/metrics.js";
import { type CellResult, createResult } from "../analysis/results.js";
import { scoreCells } from "../analysis/rows.js";
import { stripText } from "../log/reader.js";
import { choosePartitionCount, processPartitions } from "./partitions.js";
import scorePartition from "./results-partition.js";
import { findRuns, readManifest, readRun } from "./run-directory.js";

/** Returns `undefined` if the run must be scored on one thread. */
async function scoreInParallel(directory: string, name: string): Promise<CellResult[] | undefined> {
  const manifest = readManifest(directory);
  // The metrics of a plugin's task can depend on the trials of all its cells.
  if (manifest.tasks.some(({ kind }) => kind === "plugin")) return undefined;
  const count = Math.min(choosePartitionCount(directory), Math.max(1, manifest.cells.length));
  const partitions = await processPartitions(
    { directory, name, manifest, count },
    "store/results-partition",
    scorePartition,
    // The worker retains a row for each trial, so a small young generation would slow it.
    {},
  );
  if (!partitions) return undefined;
  const entries = partitions.flatMap(({ rows }) => [...rows]);
  const rows = sort(entries, ([cellIndex]) => cellIndex).map(([, row]) => row);
  // A cell with no trials takes the dropped settings of the whole run.
  const hasSameDropped = new Set(partitions.map(({ dropped }) => dropped.join())).size === 1;
  return hasSameDropped || rows.every(({ trials }) => trials > 0) ? rows : undefined;
}

/** `results(await loadRuns(paths))`, with one run in memory at a time, and threads for a large one. */
export async function readResults(paths: string | string[]): Promise<CellResult[]> {
  const rows: CellResult[] = [];
  for (const { directory, name } of findRuns(paths)) {
    const runRows =
      (await scoreInParallel(directory, name)) ??
      Array.from(scoreCells(await readRun(directory, stripText, name)), createResult);
    rows.push(...runRows);
  }
  return alignKeys(rows);
}
