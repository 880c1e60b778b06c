import type { StoredTrial } from "../../../log/reader.js";
import { type PackedRunIndex, type RunIndex, unpackRunIndex } from "../../run-index.js";
import { FILES } from "../../urls.js";
import type { BlobRun } from "../worker/jobs.js";
import { loadScript } from "./load.js";

/** A run index, with a loader for its chunks of trials. */
export interface RunSource extends RunIndex {
  loadChunk(chunkIndex: number): Promise<StoredTrial[]>;
}

/** Loads the runs that were included at build time. */
export async function loadRecordedSources(): Promise<RunSource[]> {
  const runIndexes = await loadScript<PackedRunIndex[]>(FILES.runIndexes);
  return runIndexes.map((runIndex, run) => ({
    ...unpackRunIndex(runIndex),
    loadChunk: (chunkIndex) => loadScript(FILES.getChunkPath(run, chunkIndex)),
  }));
}

export const createBlobSource = ({ runIndex, chunks }: BlobRun): RunSource => ({
  ...runIndex,
  loadChunk: async (chunkIndex) => JSON.parse(await chunks[chunkIndex].text()),
});
