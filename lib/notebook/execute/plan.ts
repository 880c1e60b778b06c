import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { InputError, requireOneOf } from "../../core/errors.js";
import {
  type DirectoryOptions,
  NOTEBOOK_DIRECTORY,
  resolveOutputDirectory,
} from "../directories.js";
import type { Notebook } from "../ipynb.js";
import { hasPackagedCode } from "./checksums.js";
import { readNotebook } from "./notebook-file.js";

export interface NotebookJob {
  notebook: Notebook;
  /** The output path. */
  path: string;
  /** Whether it is one of the package's notebooks, with unedited code. */
  isTypeChecked: boolean;
}

export const listNotebookNames = (): string[] =>
  readdirSync(NOTEBOOK_DIRECTORY)
    .filter((file) => file.endsWith(".ipynb"))
    .map((file) => basename(file, ".ipynb"))
    .sort();

function resolveNotebookPath(name: string): string {
  if (name.endsWith(".ipynb") && (existsSync(name) || basename(name) !== name))
    return resolve(name);
  return join(
    NOTEBOOK_DIRECTORY,
    `${requireOneOf("notebook", basename(name, ".ipynb"), listNotebookNames())}.ipynb`,
  );
}

const serializeSources = ({ cells }: Notebook): string =>
  JSON.stringify(cells.map((cell) => cell.source));

/** Throws if the file at `path` has cell sources that differ from those of `notebook`. */
export async function checkSourcesUnchanged(notebook: Notebook, path: string): Promise<void> {
  if (existsSync(path) && serializeSources(await readNotebook(path)) !== serializeSources(notebook))
    throw new InputError(
      `${path} has cells that would be overwritten. Move the file, or pass its path to execute it.`,
    );
}

/**
 * Reads notebooks, and checks their output paths.
 * @param notebooks Names of the package's notebooks, or paths of others. If empty, all of the package's.
 */
export async function planNotebooks(
  notebooks: string[],
  options: DirectoryOptions,
): Promise<NotebookJob[]> {
  const { out, runs } = options;
  const inputPaths = new Set(
    (notebooks.length > 0 ? notebooks : listNotebookNames()).map(resolveNotebookPath),
  );
  const jobs: NotebookJob[] = [];
  for (const inputPath of inputPaths) {
    const isBundled = dirname(inputPath) === NOTEBOOK_DIRECTORY;
    const isInPlace = out === undefined && runs === undefined && !isBundled;
    const path = isInPlace
      ? inputPath
      : join(resolveOutputDirectory(options), "notebooks", basename(inputPath));
    if (jobs.some((job) => job.path === path))
      throw new InputError(`Two of the notebooks would be saved as ${path}.`);
    const notebook = await readNotebook(inputPath);
    if (path !== inputPath) await checkSourcesUnchanged(notebook, path);
    const isTypeChecked = isBundled && hasPackagedCode(notebook, basename(path, ".ipynb"));
    jobs.push({ notebook, path, isTypeChecked });
  }
  return jobs;
}
