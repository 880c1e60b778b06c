import type { CellResult } from "../../analysis/results.js";
import { getOrigin } from "../../analysis/select.js";
import { InputError } from "../../core/errors.js";
import { DROP_SOLVER } from "../../paper/dropped-ball.js";
import { groupByModel, METHOD_NAMES, type Table1Cell } from "../../paper/table-1.js";
import { ERROR_METRIC } from "../../trial/metrics.js";
import type { FigureRow } from "../base/figure.js";
import { createModelLabels } from "../base/model-labels.js";
import { createMark, listValues, type Mark, type Series } from "../base/series.js";
import { COLOURS } from "../base/style.js";

// What Figures 1 and 4 and the size figure share: Table 1's cells as marks, labels and CSV rows.

export const METHODS = [
  { method: "cot", colour: COLOURS.orange, side: -1 },
  { method: "simlm", colour: COLOURS.blue, side: 1 },
] as const;

export const ERROR_SUBTITLE =
  `Measured: the mean error capped at ${ERROR_METRIC.cap} m, as tested, with its 95% interval. ` +
  "Published: the paper's raw mean, which has no cap and no interval.";

/** Whether `cell` was computed from trials, by a model or a solver. */
export const isComputed = (cell: Table1Cell): cell is CellResult => cell.source !== "published";

export const createErrorMark = (x: number, cell: Table1Cell): Mark =>
  isComputed(cell)
    ? createMark(x, cell, "cappedError")
    : { x, value: cell.meanError, low: null, high: null };

const hasError = (cell: Table1Cell): boolean => createErrorMark(0, cell).value !== null;

/** The legend label of a method, which names the statistic. */
export const formatMethodLabel = (method: keyof typeof METHOD_NAMES, cell: Table1Cell): string =>
  `${METHOD_NAMES[method]}, ${isComputed(cell) ? "capped" : "raw"}`;

function toFigureRow(cell: Table1Cell): FigureRow {
  const { source, model, task, method, examples } = cell;
  const { value, low, high } = createErrorMark(0, cell);
  const statistic = isComputed(cell) ? "cappedError" : "meanError";
  const row = { source, model, task, method, examples, statistic, value, low, high };
  if (!isComputed(cell)) return row;
  const { trials, answered, unfinishedTrials, distinctExamples, noInterval } = cell;
  const counts = { trials, answered, unfinishedTrials, distinctExamples };
  return { ...row, ...counts, noInterval, ...getOrigin(cell) };
}

/** The cells that have an error, by model, and the dropped ball's cells among `cells`. */
export function selectErrorCells(cells: readonly Table1Cell[]) {
  const models = groupByModel(cells.filter(hasError));
  if (models.length === 0)
    throw new InputError(
      "cells has no published or measured error of cot or simlm on flat or sine.",
    );
  const floors = cells.filter(
    ({ source, method, task }) =>
      source === "reference" &&
      method === DROP_SOLVER.name &&
      models.flat().some((cell) => cell.task === task),
  );
  const labels = createModelLabels(models.flat().filter(isComputed));
  const getLabel = (cell: Table1Cell): string =>
    isComputed(cell) ? labels.getLabel(cell) : cell.model;
  return {
    models,
    getLabel,
    footnotes: labels.footnotes,
    modelList: models.map(([cell]) => `${getLabel(cell)} (${cell.source})`).join(", "),
    rows: [...models.flat(), ...floors].map(toFigureRow),
    /** A line at the dropped ball's error on `task`, across the `positions` of its ends. */
    buildFloorSeries: (task: string, positions: number[]): Series[] =>
      floors
        .filter((cell) => cell.task === task)
        .map((cell) => buildFloorRule(createErrorMark(0, cell).value, positions)),
  };
}

export const buildFloorRule = (value: number | null, positions: number[]): Series => ({
  source: "reference",
  label: "dropped ball",
  colour: COLOURS.grey,
  shape: "rule",
  marks: positions.map((x) => ({ x, value, low: null, high: null })),
});

/** A range from 0 that contains every value and interval of `series`. */
export const computeErrorRange = (series: Series[]): [number, number] => [
  0,
  1.06 * Math.max(1, ...listValues(series)),
];
