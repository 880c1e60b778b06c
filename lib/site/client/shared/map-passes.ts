import { isColumnMajor, type MapCells } from "../../../sweep/map-evaluator.js";
import type { MapPlan, MapSpec } from "../../../sweep/map-plan.js";
import { createPendingGrid, fillPendingCells, type MapGrid, writeBand } from "./map-grid.js";

/** A validated square map. `plan` has no context. */
export interface MapRequest {
  spec: MapSpec;
  plan: MapPlan;
}

/** The partial result of a map. */
export interface MapProgress {
  /** The finest cells so far. Cells that are still pending come from a coarser pass. */
  grid?: MapGrid;
  /** The completed passes, from coarse to fine. */
  passes: MapGrid[];
  /** The completed fraction of the last pass. At 1, `grid` is the result. */
  fraction: number;
}

export type EvaluateBand = (specJson: string, start: number, end: number) => Promise<MapCells>;

const COARSE_SIZE = 64;
/** The first pass of a map for which a coarse pass may take seconds. */
const MIN_SIZE = 12;
const JOBS_PER_PASS = 16;
/** The shortest interval between two reports of an incomplete pass, each of which is repainted. */
const REPORT_INTERVAL_MS = 250;

/** Evaluates a map from coarse to fine, and calls `onProgress` as it fills in. */
export async function evaluatePasses(
  { spec, plan }: MapRequest,
  evaluateBand: EvaluateBand,
  onProgress: (progress: MapProgress) => void,
): Promise<void> {
  const fullSize = plan.x.values.length;
  const isCostly = plan.metric.underNoise !== undefined || spec.settings?.engine === "planck";
  const coarseSizes = isCostly ? [MIN_SIZE, COARSE_SIZE] : [COARSE_SIZE];
  let passes: MapGrid[] = [];
  for (const size of [...coarseSizes.filter((coarseSize) => coarseSize < fullSize), fullSize]) {
    const specJson = JSON.stringify({ ...spec, size });
    const grid = createPendingGrid(size);
    const coarse = passes.at(-1);
    const cellCount = size * size;
    let doneCount = 0;
    let reportTime = performance.now();
    const getFraction = (): number => (size === fullSize ? doneCount / cellCount : 0);
    const evaluateRange = async (first: number, end: number): Promise<void> => {
      for (let start = first; start < end; ) {
        const band = await evaluateBand(specJson, start, end);
        writeBand(grid, band, start, isColumnMajor(plan));
        start += band.values.length;
        doneCount += band.values.length;
        const isDue = performance.now() - reportTime > REPORT_INTERVAL_MS;
        if (!coarse || !isDue || doneCount === cellCount) continue;
        reportTime = performance.now();
        onProgress({ grid: fillPendingCells(grid, coarse), passes, fraction: getFraction() });
      }
    };
    const jobCount = coarse || isCostly ? JOBS_PER_PASS : 1;
    const getBound = (job: number): number => size * Math.round((job * size) / jobCount);
    await Promise.all(
      Array.from({ length: jobCount }, (_, job) => evaluateRange(getBound(job), getBound(job + 1))),
    );
    passes = [...passes, grid];
    onProgress({ grid, passes, fraction: getFraction() });
  }
}
