import { referenceRun } from "../../../analysis/reference.js";
import { getErrorMessage, InputError } from "../../../core/errors.js";
import type { Start } from "../../../figures/throw/throws.js";
import type { Run, TrialFilter } from "../../../log/reader.js";
import type { Throw } from "../../../physics/bounce/engine.js";
import { loadEngine } from "../../../physics/bounce/engines.js";
import { computeFloorY } from "../../../physics/bounce/pymunk.js";
import { type BounceSetup, prepareScene } from "../../../physics/bounce/setup.js";
import { throwBall } from "../../../physics/bounce/throw.js";
import { computeShotsHash } from "../../../physics/pool/golden.js";
import { solve } from "../../../physics/pool/solve.js";
import { computeThrowsHash } from "../../../sweep/golden.js";
import { generateMapCsv } from "../../../sweep/map-csv.js";
import type { ParameterMap } from "../../../sweep/map-result.js";
import { shotMap } from "../../../sweep/shot-map.js";
import { buildRunIndex, type RunIndex } from "../../run-index.js";
import { createGridCsv } from "./grid-csv.js";
import { evaluateBand, evaluatePoint, readTerrain } from "./map-jobs.js";
import { createRunReaders, type SelectedFile } from "./run-files.js";
import { runSolverOnProblem, type SolverProblem } from "./solver-trials.js";

/** A run imported or generated in the browser. Chunks are Blobs, which a browser may store on disk. */
export interface BlobRun {
  runIndex: RunIndex;
  chunks: Blob[];
}

export interface Flights {
  /** The terrain's x range (m). */
  ends: [number, number];
  /** The y (m) of the floor below the terrain. Only `pymunk` has one. */
  floorY?: number;
  /** For each start, the flight or the engine's `InputError` message. */
  flights: (Throw | string)[];
}

async function indexToBlobs(read: (filterTrial: TrialFilter) => Promise<Run>): Promise<BlobRun> {
  const chunks: Blob[] = [];
  return {
    runIndex: await buildRunIndex(read, (_, json) => chunks.push(new Blob([json]))),
    chunks,
  };
}

const indexLoadedRun = (run: Run): Promise<BlobRun> =>
  indexToBlobs(async (filterTrial) => ({
    ...run,
    trials: run.trials.flatMap((trial) => filterTrial(trial) ?? []),
  }));

/** The API that the worker exposes through comlink. */
export const JOBS = {
  evaluateBand,
  evaluatePoint,
  readTerrain,

  async simulateThrows(setup: BounceSetup, starts: Start[]): Promise<Flights> {
    await loadEngine(setup.engine);
    const { xs, ys } = prepareScene(setup).ground;
    const flights = starts.map((start) => {
      try {
        return throwBall({ ...setup, ...start, path: true });
      } catch (error) {
        if (error instanceof InputError) return error.message;
        throw error;
      }
    });
    const floorY = setup.engine === "pymunk" ? computeFloorY(ys) : undefined;
    return { ends: [xs[0], xs[xs.length - 1]], floorY, flights };
  },

  createCsv: (map: ParameterMap): Blob => new Blob([...generateMapCsv(map)], { type: "text/csv" }),
  computeHashes: (): Record<string, string> => ({
    throws: computeThrowsHash(),
    pool: computeShotsHash(),
  }),
  createGridCsv,
  solveShot: solve,
  computeShotMap: shotMap,

  runSolvers: async (options: Parameters<typeof referenceRun>[0]): Promise<BlobRun> =>
    indexLoadedRun(await referenceRun(options)),
  runSolverOnProblem: async (options: SolverProblem): Promise<RunIndex> =>
    (await indexLoadedRun(await runSolverOnProblem(options))).runIndex,

  /** Reads each run separately, so that an invalid directory does not reject the others. */
  async readRuns(files: SelectedFile[]): Promise<{ runs: BlobRun[]; errors: string[] }> {
    const runs: BlobRun[] = [];
    const errors: string[] = [];
    for (const read of createRunReaders(files))
      await indexToBlobs(read).then(
        (run) => runs.push(run),
        (error) => errors.push(getErrorMessage(error)),
      );
    return { runs, errors };
  },
};

export type Jobs = typeof JOBS;
