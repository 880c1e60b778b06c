import { groups, sort } from "d3-array";
import type { CellResult } from "./results.js";

/** Identifies a run's model and prompt, or its solvers. */
export const getSubjectKey = ({ run, source }: CellResult): string => JSON.stringify([run, source]);

/** Identifies the cells that differ only in their task. */
export const getSeriesKey = ({ run, source, method, examples }: CellResult): string =>
  JSON.stringify([run, source, method, examples]);

export const formatMethodLabel = ({ method, examples }: CellResult): string =>
  examples > 0 ? `${method}, ${examples}-shot` : method;

export const formatSettings = ({ protocol, constrained, variant }: CellResult): string =>
  [`${protocol} protocol`, constrained && "constrained", variant].filter(Boolean).join(", ");

/** The label of the cell's prompt, if it is not the default one. */
export const listPromptLabels = ({ source, promptLabel }: CellResult): string[] =>
  source === "measured" && promptLabel !== "default" ? [promptLabel] : [];

/**
 * Sorts by source, run, method and examples, and omits a solver's cell that repeats one of another
 * run exactly. Runs and methods are in order of first appearance.
 */
export function orderCells(cells: readonly CellResult[]): CellResult[] {
  const distinctCells = groups(cells, (cell) =>
    cell.source === "reference" ? JSON.stringify({ ...cell, run: "" }) : cell,
  ).map(([, [cell]]) => cell);
  const runs = [...new Set(cells.map(({ run }) => run))];
  const methods = [...new Set(cells.map(({ method }) => method))];
  return sort(
    distinctCells,
    ({ source }) => source,
    ({ run }) => runs.indexOf(run),
    ({ method }) => methods.indexOf(method),
    ({ examples }) => examples,
  );
}
