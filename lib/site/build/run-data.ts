// The data scripts that hold the runs: their files, their transcripts and their indexes.
import { withWorkers } from "../../parallel/worker-pool.js";
import { choosePartitionCount } from "../../store/partitions.js";
import { type findRuns, readRun } from "../../store/run-directory.js";
import { buildRunIndex, packRunIndex, type RunIndex } from "../run-index.js";
import { createDataScript, FILES } from "../urls.js";
import { createFileWriter, type WriteSiteFile } from "./directory.js";
import { writeFileTable } from "./file-table.js";

interface RunDataJob {
  stagingDirectory: string;
  runs: ReturnType<typeof findRuns>;
}

async function writeTranscripts(
  write: WriteSiteFile,
  runs: RunDataJob["runs"],
): Promise<RunIndex[]> {
  const runIndexes: RunIndex[] = [];
  for (const [run, { directory, name }] of runs.entries())
    runIndexes.push(
      await buildRunIndex(
        (filterTrial) => readRun(directory, filterTrial, name),
        (chunkIndex, json) => write(FILES.getChunkPath(run, chunkIndex), createDataScript(json)),
      ),
    );
  write(FILES.runIndexes, createDataScript(JSON.stringify(runIndexes.map(packRunIndex))));
  return runIndexes;
}

export default async function writeRunData({
  stagingDirectory,
  runs,
}: RunDataJob): Promise<RunIndex[]> {
  const write = createFileWriter(stagingDirectory);
  await writeFileTable(write, runs);
  return writeTranscripts(write, runs);
}

/**
 * `writeRunData`, on a worker if a run is large. A job that fails there is repeated on this thread,
 * because an `InputError` loses its class between threads.
 */
export function stageRunData(job: RunDataJob): Promise<RunIndex[]> {
  if (job.runs.every(({ directory }) => choosePartitionCount(directory) === 1))
    return writeRunData(job);
  return withWorkers<RunDataJob, RunIndex[], RunIndex[]>("site/build/run-data", 1, (runInWorker) =>
    runInWorker(job),
  ).catch(() => writeRunData(job));
}
