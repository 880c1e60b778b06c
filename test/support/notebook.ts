import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTemporaryDirectory, runCli } from "./cli.js";

/** Writes a notebook of a title cell and the `code` cells, outside any npm project. */
export function writeDraftNotebook(
  code: string[],
  directory = createTemporaryDirectory(),
  name = "draft",
) {
  const cells = code.map((source) => ({ cell_type: "code", source }));
  const path = join(directory, `${name}.ipynb`);
  writeFileSync(
    path,
    JSON.stringify({ cells: [{ cell_type: "markdown", source: "# Title" }, ...cells] }),
  );
  return path;
}

export const readJson = (path: string) => JSON.parse(readFileSync(path, "utf8"));

/** The outputs of each code cell, after `simlm reproduce`. */
export async function getOutputs(path: string) {
  const { code, stderr } = await runCli(["reproduce", path]);
  if (code !== 0) throw new Error(stderr);
  return readJson(path)
    .cells.slice(1)
    .map((cell) => cell.outputs);
}

export function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
