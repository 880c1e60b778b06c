import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, sep } from "node:path";
import { RECORDED_RUNS } from "../../store/package-data.js";
import { openSiteDirectory } from "./directory.js";
import type { RankRuns } from "./run-files.js";

/** Calls `callback` with a temporary directory for `stageRunFiles`, and then removes it. */
export async function withStagingDirectory<Result>(
  callback: (stagingDirectory: string) => Promise<Result>,
): Promise<Result> {
  const stagingDirectory = mkdtempSync(join(tmpdir(), "simlm-site-"));
  try {
    return await callback(stagingDirectory);
  } finally {
    rmSync(stagingDirectory, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Loads the modules of `writeSite`. Call it early, to load them while another core is busy. */
export const loadPageWriters = () =>
  Promise.all([import("./assets.js"), import("../pages/apps.js"), import("../pages/report.js")]);

/**
 * Writes `site/` in `directory`, from its `notebooks/` and `figures/`. Returns the path of index.html.
 * @param stagingDirectory The output of `stageRunFiles`.
 */
export async function writeSite(directory: string, stagingDirectory: string): Promise<string> {
  const [{ writeAssets }, { writeApps }, { writeReport }] = await loadPageWriters();
  const siteDirectory = join(directory, "site");
  const write = openSiteDirectory(siteDirectory);
  for (const path of readdirSync(stagingDirectory, { recursive: true, encoding: "utf8" }).sort()) {
    const file = join(stagingDirectory, path);
    if (statSync(file).isFile()) write(path.replaceAll(sep, "/"), readFileSync(file));
  }
  writeAssets(write);
  writeApps(write);
  writeReport(write, directory);
  return join(siteDirectory, "index.html");
}

/** `stageRunFiles` and `writeSite`, on this thread. */
export const buildSite = (
  directory: string,
  runs = RECORDED_RUNS,
  rankRuns?: RankRuns,
): Promise<string> =>
  withStagingDirectory(async (stagingDirectory) => {
    const { default: stageRunFiles } = await import("./run-files.js");
    await stageRunFiles(stagingDirectory, runs, rankRuns);
    return writeSite(directory, stagingDirectory);
  });
