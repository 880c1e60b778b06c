import { computeStandings, isTrackCell, type Standing } from "../analysis/leaderboard.js";
import { checkOptionNames } from "../core/errors.js";
import type { Plugin } from "../experiment/plugins.js";
import { type Run, stripText } from "../log/reader.js";
import {
  createSharedCounter,
  type RunInWorker,
  resolveThreadCount,
  withWorkers,
} from "../parallel/worker-pool.js";
import type { ProtocolName } from "../trial/rules.js";
import computeClaimedRows, { type ReferenceJob } from "./reference-rows.js";
import { readManifest, readRun } from "./run-directory.js";
import { type Verification, verify } from "./verify.js";

export interface Leaderboard {
  rows: Standing[];
  /** Runs that failed verification, and so are not ranked. */
  rejected: Verification[];
  /** Verified runs with too few standard trials of any track. */
  unranked: string[];
}

type RunReferenceJob = RunInWorker<ReferenceJob, Standing[]>;

/** Starts the reference solvers on a worker. The returned function runs the remaining ones here. */
function startReferenceRows(
  protocol: ProtocolName,
  runInWorker?: RunReferenceJob,
): () => Promise<Standing[]> {
  const job = { protocol, claimCounter: createSharedCounter() };
  const workerRows = runInWorker?.(job);
  // The worker is terminated if verification throws, and nothing awaits it then.
  workerRows?.catch(() => {});
  return async () => [...(await computeClaimedRows(job)), ...((await workerRows) ?? [])];
}

/** `leaderboard`. Without `runInWorker`, every reference solver runs on this thread. */
export async function computeLeaderboard(
  paths: string | string[],
  options: { plugins?: Plugin[] },
  runInWorker?: RunReferenceJob,
): Promise<Leaderboard> {
  checkOptionNames("leaderboard", options, ["plugins"]);
  // These rows are listed whatever the runs, so they overlap the verification.
  const finishPaperRows = startReferenceRows("paper", runInWorker);
  const reports = await verify(paths, options);
  const verifiedReports = reports.filter(({ verified }) => verified);
  const runs: Run[] = [];
  for (const { folder: directory, run } of verifiedReports)
    if (readManifest(directory).cells.some((cell) => isTrackCell(cell)))
      runs.push(await readRun(directory, stripText, run));
  const rows = await computeStandings(runs, undefined, (protocol) =>
    protocol === "paper" ? finishPaperRows() : startReferenceRows(protocol, runInWorker)(),
  );
  const isRanked = (name: string): boolean =>
    rows.some((row) => row.source === "measured" && row.run === name);
  return {
    rows,
    rejected: reports.filter(({ verified }) => !verified),
    unranked: verifiedReports.map(({ run }) => run).filter((name) => !isRanked(name)),
  };
}

/** Verifies the runs in `paths`, and ranks those that pass. */
export const leaderboard = (
  paths: string | string[],
  options: { plugins?: Plugin[] } = {},
): Promise<Leaderboard> =>
  resolveThreadCount() === 1
    ? computeLeaderboard(paths, options)
    : withWorkers("store/reference-rows", 1, (runInWorker: RunReferenceJob) =>
        computeLeaderboard(paths, options, runInWorker),
      );
