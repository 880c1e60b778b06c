import { groups } from "d3-array";
import { dropEmptyColumns, formatInterval, type ReadableRow } from "../analysis/readable.js";
import type { CellResult } from "../analysis/results.js";
import { formatOrigin, getOriginKey } from "../analysis/select.js";
import type { Run } from "../log/reader.js";
import type { Published } from "./published.js";

/** The paper's experiments by task, its methods by name, and its example counts. */
export const EXPERIMENTS = { flat: "A", sine: "B" } as const;
export const METHOD_NAMES = { cot: "CoT", simlm: "SimLM" } as const;
export const EXAMPLE_COUNTS = [0, 1, 2];

export type PublishedCell = Published["table1"][number];
export type Table1Cell = PublishedCell | CellResult;

const isInTable1 = ({ source, task, method, examples }: Table1Cell): boolean =>
  source !== "reference" &&
  Object.hasOwn(EXPERIMENTS, task) &&
  Object.hasOwn(METHOD_NAMES, method) &&
  EXAMPLE_COUNTS.includes(examples);

/** The cells that belong in Table 1, model by model. Two runs of one model are separate groups. */
export const groupByModel = <Cell extends Table1Cell>(cells: readonly Cell[]): Cell[][] =>
  groups(cells.filter(isInTable1), (cell: Table1Cell) =>
    cell.source === "published" ? cell.model : getOriginKey(cell),
  ).map(([, modelCells]) => modelCells);

/** Why a cell has no mean error. */
export function describeEmptyCell(cell?: Table1Cell): string {
  if (cell === undefined || cell.source === "published") return "not run";
  if (cell.unfinishedTrials > 0) return "unfinished";
  return cell.trials > 0 ? "no answer" : cell.lacksExamples ? "no examples" : "not run";
}

function formatEntry(cell?: Table1Cell): string {
  if (cell?.meanError == null) return describeEmptyCell(cell);
  if (cell.source === "published") return cell.meanError.toFixed(2);
  const count = `${cell.answered - cell.unfinishedTrials} of ${cell.trials}`;
  const notes = [cell.unfinished, cell.noInterval].filter(Boolean);
  return [formatInterval(cell, "meanError"), count, ...notes].join(", ");
}

/**
 * Mean errors in metres, laid out as the paper's Table 1. A measured one has its interval, and how
 * many of its trials are in the mean. Cells outside that layout are omitted.
 */
export const readableTable1 = (cells: readonly Table1Cell[]): ReadableRow[] =>
  dropEmptyColumns(
    groupByModel(cells).flatMap((modelCells) => {
      const [first] = modelCells;
      const publishedOrigin = {
        run: "",
        source: first.source,
        model: first.model,
        protocol: "",
        variant: "",
      };
      return Object.entries(EXPERIMENTS).map(([task, letter]) => ({
        ...(first.source === "published" ? publishedOrigin : formatOrigin(first)),
        experiment: `${letter}, ${task}`,
        ...Object.fromEntries(
          Object.entries(METHOD_NAMES).flatMap(([method, name]) =>
            EXAMPLE_COUNTS.map((examples) => [
              `${name} ${examples}-shot`,
              formatEntry(
                modelCells.find(
                  (cell) =>
                    cell.task === task && cell.method === method && cell.examples === examples,
                ),
              ),
            ]),
          ),
        ),
      }));
    }),
  );

/** The size of each run's model in billions of parameters, by run, if its provider reported it. */
export const modelSizes = (runs: readonly Run[]): Record<string, number> =>
  Object.fromEntries(
    runs.flatMap(({ name, manifest }) => {
      const parameters = manifest.model?.settings.parameters;
      return typeof parameters === "number" && parameters > 0 ? [[name, parameters / 1e9]] : [];
    }),
  );
