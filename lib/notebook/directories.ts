import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError } from "../core/errors.js";

export const PACKAGE_DIRECTORY = resolve(fileURLToPath(import.meta.url), "../../..");
export const NOTEBOOK_DIRECTORY = join(PACKAGE_DIRECTORY, "notebooks");

/** Returns the directory of runs for a notebook: `--runs`, or else the recorded runs. */
export const runsFolder = (): string =>
  process.env.SIMLM_RUNS || join(PACKAGE_DIRECTORY, "data", "runs");

/** Returns ../figures if `notebookDirectory` is named `notebooks`, or else ./figures. */
export const getFiguresDirectory = (notebookDirectory: string): string =>
  resolve(notebookDirectory, basename(notebookDirectory) === "notebooks" ? ".." : ".", "figures");

export interface DirectoryOptions {
  /** A run, or a directory of runs, to use instead of the recorded runs. Requires `out`. */
  runs?: string;
  /** The parent directory of notebooks/ and figures/. Default: the package directory. */
  out?: string;
}

/** Returns `out` as an absolute path. Throws if it would modify recorded results or node_modules. */
export function resolveOutputDirectory({
  runs,
  out = PACKAGE_DIRECTORY,
}: DirectoryOptions): string {
  const isPackageDirectory =
    existsSync(out) && relative(realpathSync(out), PACKAGE_DIRECTORY) === "";
  if (runs !== undefined && !statSync(runs, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`--runs must be a directory of runs, and "${runs}" is not a directory.`);
  if (isPackageDirectory && runs !== undefined)
    throw new InputError("--runs needs --out DIR, so that the recorded results are kept.");
  if (isPackageDirectory && PACKAGE_DIRECTORY.split(sep).includes("node_modules"))
    throw new InputError(
      "--out DIR is required: an installed simlm writes nothing into node_modules.",
    );
  return resolve(out);
}

/** Passes `runs` to a kernel as SIMLM_RUNS, overriding any value inherited from the shell. */
export const buildKernelEnvironment = (runs?: string): NodeJS.ProcessEnv => ({
  ...process.env,
  SIMLM_RUNS: runs === undefined ? "" : resolve(runs),
});
