import { createReadStream, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { checkOptionNames, InputError } from "../core/errors.js";
import { MANIFEST_FILE, type Manifest } from "../experiment/manifest.js";
import { WARM_UP_LINES } from "../log/line-selection.js";
import { parseManifest } from "../log/parse-manifest.js";
import {
  listLineFiles,
  type Run,
  RunReader,
  type StoredTrial,
  stripText,
  type TrialFilter,
} from "../log/reader.js";

export const isRunDirectory = (directory: string): boolean =>
  existsSync(join(directory, MANIFEST_FILE));

export function readManifest(directory: string): Manifest {
  const path = join(directory, MANIFEST_FILE);
  return parseManifest(readFileSync(path, "utf8"), path);
}

/** The paths of the files that hold a run's lines, in the order in which they are read. */
export const listLineFilePaths = (directory: string): string[] =>
  listLineFiles(readdirSync(directory)).map((file) => join(directory, file));

export async function readLineFiles(
  directory: string,
  reader: RunReader,
  readChunks = (path: string): AsyncIterable<string> => createReadStream(path, "utf8"),
): Promise<Run> {
  for (const path of listLineFilePaths(directory)) await reader.addFile(path, readChunks(path));
  return reader.finish();
}

export async function readRun(
  directory: string,
  filter?: TrialFilter,
  name = basename(resolve(directory)),
): Promise<Run> {
  return readLineFiles(directory, new RunReader(name, readManifest(directory), filter));
}

/** Calls `onTrial` with each finished warm-up trial. */
export async function readWarmUp(
  directory: string,
  onTrial: (trial: StoredTrial) => void,
): Promise<void> {
  const name = basename(resolve(directory));
  const filter: TrialFilter = (trial) => void onTrial(trial);
  await readLineFiles(
    directory,
    new RunReader(name, readManifest(directory), filter, WARM_UP_LINES),
  );
}

/** The number of directory levels that are searched for runs. */
const MAX_SEARCH_DEPTH = 3;

function findRunDirectories(directory: string, depth: number): string[] {
  if (isRunDirectory(directory)) return [directory];
  if (depth === 0) return [];
  return readdirSync(directory, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name))
    .map(({ name }) => name)
    .sort()
    .flatMap((name) => findRunDirectories(join(directory, name), depth - 1));
}

/** The runs in `paths`, each a run or a directory of runs, named relative to their common ancestor. */
export function findRuns(paths: string | string[]): { directory: string; name: string }[] {
  const matches = [paths].flat().flatMap((path) => {
    if (!existsSync(path)) throw new InputError(`There is no directory "${path}".`);
    if (!statSync(path).isDirectory())
      throw new InputError(
        `"${path}" is a file. Specify a run's directory, or a directory of runs.`,
      );
    const directories = findRunDirectories(path, MAX_SEARCH_DEPTH);
    if (directories.length === 0)
      throw new InputError(`"${path}" holds no run: no directory in it has a ${MANIFEST_FILE}.`);
    return directories.map((directory) => resolve(directory));
  });
  const directories = [...new Set(matches)];
  const containsAll = (parent: string): boolean =>
    directories.every((directory) => directory.startsWith(parent + sep));
  let ancestor = dirname(directories[0]);
  while (ancestor !== dirname(ancestor) && !containsAll(ancestor)) ancestor = dirname(ancestor);
  return directories.map((directory) => ({
    directory,
    name: relative(ancestor, directory).replaceAll(sep, "/"),
  }));
}

/**
 * Reads a run or a directory of runs.
 * @param options.text `false` drops the messages and simulators' details, which scores do not need.
 */
export async function loadRuns(
  paths: string | string[],
  options: { text?: boolean } = {},
): Promise<Run[]> {
  checkOptionNames("loadRuns", options, ["text"]);
  const { text = true } = options;
  const runs: Run[] = [];
  for (const { directory, name } of findRuns(paths)) {
    runs.push(await readRun(directory, text ? undefined : stripText, name));
  }
  return runs;
}
