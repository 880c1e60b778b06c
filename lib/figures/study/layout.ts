import { greatest, groups } from "d3-array";
import {
  hasMeasure,
  listMetricMeasures,
  type Measure,
  readMeasure,
  SUCCESS_MEASURE,
} from "../../analysis/measures.js";
import type { CellResult } from "../../analysis/results.js";
import { getOrigin } from "../../analysis/select.js";
import {
  formatMethodLabel,
  formatSettings,
  getSeriesKey,
  getSubjectKey,
  listPromptLabels,
  orderCells,
} from "../../analysis/study-labels.js";
import type { FigureRow } from "../base/figure.js";
import { abbreviateName, formatShortName } from "../base/model-labels.js";
import { COLOURS, seriesColour } from "../base/style.js";

export const MAX_COLUMNS = 3;
const MAX_LABEL_LENGTH = 26;

/** One measure of one task. */
export interface StudyPanel {
  task: string;
  measure: Measure;
  cells: CellResult[];
}

/** The row of each cell that has the largest `allowed`. Measured cells are first. */
export const selectFinalRows = (curves: readonly CellResult[]): CellResult[] =>
  orderCells(
    groups(curves, (row) =>
      JSON.stringify([getSeriesKey(row), row.task, formatSettings(row)]),
    ).flatMap(([, rows]) => greatest(rows, ({ allowed }) => allowed) ?? []),
  );

export const listErrorMeasures = (cells: CellResult[]): Measure[] =>
  listMetricMeasures(cells).filter(({ isRate }) => !isRate);

export const listSuccessMeasures = (): Measure[] => [SUCCESS_MEASURE];

/** A panel for each task and each of its measures that has a value. */
export const listPanels = (
  cells: CellResult[],
  listMeasures: (taskCells: CellResult[]) => Measure[],
): StudyPanel[] =>
  groups(cells, ({ task }) => task)
    .flatMap(([task, taskCells]) =>
      listMeasures(taskCells).map((measure) => ({
        task,
        measure,
        cells: taskCells.filter((cell) => hasMeasure(cell, measure)),
      })),
    )
    .filter((panel) => panel.cells.length > 0);

export function truncateLabel(text: string, maxLength = MAX_LABEL_LENGTH): string {
  const characters = [...text];
  return characters.length > maxLength ? `${characters.slice(0, maxLength - 1).join("")}…` : text;
}

export interface StudyStyle {
  /** The index of the cell's model and prompt in the study. -1 for a solver. */
  getSubjectIndex(cell: CellResult): number;
  getColour(cell: CellResult): string;
  /** The model, prompt and method, or the solver. */
  getLabel(cell: CellResult): string;
  /** The full names, protocols, variants and trial counts of `cells`. */
  listFootnotes(cells: CellResult[]): string[];
}

/** Labels and colours that are the same in every figure of a study. */
export function createStudyStyle(finalRows: CellResult[]): StudyStyle {
  const measured = finalRows.filter(({ source }) => source === "measured");
  const subjects = groups(measured, getSubjectKey).map(([, [cell]]) => cell);
  const subjectKeys = subjects.map(getSubjectKey);
  const getSubjectIndex = (cell: CellResult): number => subjectKeys.indexOf(getSubjectKey(cell));
  const formatName = (cell: CellResult, shorten: (model: string) => string): string =>
    [
      cell.modelLabel === cell.model ? shorten(cell.model) : cell.modelLabel,
      ...listPromptLabels(cell),
    ].join(", ");
  const shortNames = subjects.map((cell) => truncateLabel(formatName(cell, abbreviateName)));
  const names = shortNames.map((name, index) =>
    shortNames.indexOf(name) === shortNames.lastIndexOf(name) ? name : `${name} [${index + 1}]`,
  );

  const getName = (cell: CellResult): string => names[getSubjectIndex(cell)] ?? "Solvers";

  /** What the name of a measured cell omits, if anything. */
  function defineName(cell: CellResult): string[] {
    const name = getName(cell);
    const details = new Set([
      ...(name.includes("…") ? [formatName(cell, formatShortName)] : []),
      ...(name.startsWith(formatShortName(cell.model)) ? [] : [formatShortName(cell.model)]),
      ...(name.endsWith("]") ? [`run ${cell.run}`] : []),
    ]);
    return details.size > 0 ? [`${name} = ${[...details].join(", ")}.`] : [];
  }
  const solverCells = finalRows.filter(({ source }) => source === "reference");
  const hasOneProtocol = new Set(finalRows.map(({ protocol }) => protocol)).size === 1;
  function getSolverLabel(cell: CellResult): string {
    const { task, method, examples, protocol, allowed, variant, run } = cell;
    const sameNameCells = solverCells.filter(
      (other) =>
        other.task === task &&
        other.method === method &&
        other.examples === examples &&
        other.protocol === protocol &&
        other.allowed === allowed,
    );
    const hasUniqueVariant =
      sameNameCells.filter((other) => other.variant === variant).length === 1;
    return [
      truncateLabel(formatMethodLabel(cell)) + (allowed > 1 ? ` ×${allowed}` : ""),
      ...(hasOneProtocol ? [] : [protocol]),
      ...(sameNameCells.length > 1
        ? [truncateLabel(hasUniqueVariant ? variant || "default" : run)]
        : []),
    ].join(", ");
  }
  /** Names the tasks and methods of `members`, where other cells of their subject have other settings. */
  function describeScope(members: CellResult[], cells: CellResult[]): string {
    const others = cells.filter(
      (cell) => getName(cell) === getName(members[0]) && !members.includes(cell),
    );
    if (others.length === 0) return "";
    const tasks = new Set(members.map(({ task }) => task));
    const methods = new Set(members.map(formatMethodLabel));
    const hasSharedTask = others.some(
      (cell) => tasks.has(cell.task) && !methods.has(formatMethodLabel(cell)),
    );
    return `${hasSharedTask ? ` with ${[...methods].join(", ")}` : ""} on ${[...tasks].join(", ")}`;
  }
  function listFootnotes(cells: CellResult[]): string[] {
    const footnotes = groups(cells, formatSettings).map(([settings, members]) => {
      const descriptions = groups(members, getName).map(
        ([subject, subjectCells]) => subject + describeScope(subjectCells, cells),
      );
      return `${descriptions.join("; ")}: ${settings}.`;
    });
    const trialCounts = groups(cells, ({ source }) => source).map(([source, members]) => {
      const counts = members.map(({ trials }) => trials);
      return `${[...new Set([Math.min(...counts), Math.max(...counts)])].join("–")} ${source}`;
    });
    const definitions = subjects
      .filter((subject) => cells.some((cell) => getSubjectKey(cell) === getSubjectKey(subject)))
      .flatMap(defineName);
    const hasBudget = cells.some(({ source, allowed }) => source === "reference" && allowed > 1);
    return [
      definitions.join(" "),
      footnotes.join(" "),
      `Trials in each cell: ${trialCounts.join(", ")}.${hasBudget ? " ×n: a solver with up to n answers." : ""}`,
    ];
  }
  return {
    getSubjectIndex,
    getColour: (cell) =>
      cell.source === "measured" ? seriesColour(getSubjectIndex(cell)) : COLOURS.grey,
    getLabel: (cell) =>
      cell.source === "measured"
        ? `${getName(cell)}: ${truncateLabel(formatMethodLabel(cell))}`
        : getSolverLabel(cell),
    listFootnotes,
  };
}

export function createFigureRow(cell: CellResult, measure: Measure): FigureRow {
  const { task, method, examples, allowed, trials } = cell;
  return {
    ...getOrigin(cell),
    task,
    method,
    examples,
    allowed,
    trials,
    measure: measure.field,
    unit: measure.unit,
    ...readMeasure(cell, measure),
  };
}
