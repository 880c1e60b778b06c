// The files of the site that depend on the runs and the code, but on no notebook.
import { computeSharedLeaderboard } from "../../notebook/interpreter/shared-runs.js";
import { computeShotsHash } from "../../physics/pool/golden.js";
import type { Leaderboard } from "../../store/leaderboard.js";
import { findRuns } from "../../store/run-directory.js";
import { computeThrowsHash } from "../../sweep/golden.js";
import { writeLeaderboard } from "../pages/leaderboard.js";
import { writeLesson } from "../pages/lesson.js";
import { createDataScript, FILES } from "../urls.js";
import { createFileWriter } from "./directory.js";
import { stageRunData } from "./run-data.js";

export type RankRuns = (runs: string) => Promise<Leaderboard>;

/** Writes the data scripts, the Leaderboard and the Lesson in `stagingDirectory`. It is a `ModuleJob`. */
export default async function stageRunFiles(
  stagingDirectory: string,
  runs: string,
  rankRuns: RankRuns = computeSharedLeaderboard,
): Promise<void> {
  const tasks = [stageRunData({ stagingDirectory, runs: findRuns(runs) }), rankRuns(runs)] as const;
  // After a failure the caller removes the directory, so nothing may still be writing to it.
  await Promise.allSettled(tasks);
  const [runIndexes, board] = await Promise.all(tasks);
  const write = createFileWriter(stagingDirectory);
  write(
    FILES.hashes,
    createDataScript(JSON.stringify({ throws: computeThrowsHash(), pool: computeShotsHash() })),
  );
  writeLeaderboard(write, board, runIndexes);
  await writeLesson(write, board.rows);
}
