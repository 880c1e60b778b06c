import { loadMapEngines, type MapCells, MapEvaluator } from "../sweep/map-evaluator.js";
import type { MapPlan } from "../sweep/map-plan.js";
import type { MapSystem } from "../sweep/system.js";
import { claimNextIndex } from "./worker-pool.js";

export interface SweepJob {
  plan: MapPlan;
  /** The output arrays, in shared memory if there are workers. */
  cells: MapCells;
  /** The number of cells that a thread claims at a time. */
  chunkSize: number;
  nextIndex: Int32Array;
}

/** Returns a function that fills the next unclaimed chunk, and returns whether there was one. */
export async function createChunkFiller(
  { plan, cells, chunkSize, nextIndex }: SweepJob,
  system?: MapSystem,
): Promise<() => boolean> {
  await loadMapEngines(plan, system);
  const evaluator = new MapEvaluator(plan, system);
  const cellCount = cells.values.length;
  return () => {
    const start = claimNextIndex(nextIndex) * chunkSize;
    evaluator.fillCells(cells, start, Math.min(start + chunkSize, cellCount));
    return start < cellCount;
  };
}

export default async function fillRemainingChunks(job: SweepJob): Promise<void> {
  const fillNextChunk = await createChunkFiller(job);
  while (fillNextChunk());
}
