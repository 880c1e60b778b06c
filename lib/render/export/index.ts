import { join, relative, sep } from "node:path";
import { checkOptionNames, InputError } from "../../core/errors.js";
import { type Run, stripText } from "../../log/reader.js";
import { findRuns, readRun } from "../../store/run-directory.js";

interface ExportOptions {
  /** The output directory. */
  out: string;
  /** The method against which the others are tested. Default: `cot`, if it has trials. */
  compare?: string;
}

/** Writes the tables, figures, number macros and rows of the runs in `directory`. Returns the paths. */
export async function exportResults(directory: string, options: ExportOptions): Promise<string[]> {
  if (typeof options?.out !== "string" || options.out === "")
    throw new InputError("out must be the path of the output directory.");
  checkOptionNames("exportResults", options, ["out", "compare"]);
  const runs: Run[] = [];
  for (const location of findRuns(directory)) {
    // Unlike `location.name`, this name does not change when a run is added to `directory`.
    const name = relative(directory, location.directory).replaceAll(sep, "/") || location.name;
    runs.push(await readRun(location.directory, stripText, name));
  }
  if (runs.every(({ trials }) => trials.every(({ warmUp }) => warmUp)))
    throw new InputError(`"${directory}" has no finished trial to export.`);
  // These are imported lazily, because Plotly is slow to load.
  const { buildExportFiles } = await import("./files.js");
  const { writeExport } = await import("./output-directory.js");
  const files = await buildExportFiles(runs, options.compare);
  await writeExport(options.out, files);
  return [...files.keys()].map((name) => join(options.out, name));
}
