// Versions of the functions that read stored runs, which share their results (see `shareResult`).
// The package's notebooks write no run, so the files are the same for each of them.
import { shareResult } from "../../core/shared-results.js";
import { computeLeaderboard, type leaderboard } from "../../store/leaderboard.js";
import { findRuns, loadRuns } from "../../store/run-directory.js";

export const loadSharedRuns: typeof loadRuns = async (paths, options = {}) =>
  shareResult(["loadRuns", findRuns(paths), options], () => loadRuns(paths, options));

/** It uses no worker, so that the trials of the reference solvers are shared too. */
export const computeSharedLeaderboard: typeof leaderboard = async (paths, options = {}) =>
  shareResult(["leaderboard", findRuns(paths), options], () => computeLeaderboard(paths, options));
