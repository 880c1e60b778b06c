import { groups } from "d3-array";
import type { LayoutAxis, MarkerSymbol } from "plotly.js-dist";
import { hasMeasure, type Measure, readMeasure } from "../../analysis/measures.js";
import type { CellResult } from "../../analysis/results.js";
import { formatMethodLabel, getSeriesKey } from "../../analysis/study-labels.js";
import { splitEvenly } from "../../core/chunks.js";
import { buildChart, formatPanelTitle, type Plot } from "../base/chart.js";
import type { Figure } from "../base/figure.js";
import { listValues, type Series } from "../base/series.js";
import { axis, COLOURS, SERIES_COLOURS } from "../base/style.js";
import {
  createFigureRow,
  listErrorMeasures,
  listPanels,
  listSuccessMeasures,
  MAX_COLUMNS,
  type StudyPanel,
  type StudyStyle,
  truncateLabel,
} from "./layout.js";

/** A resource that a trial consumes. */
export interface Resource {
  name: string;
  axisTitle: string;
  definition: string;
  /** The mean for one trial. `null` if it is not recorded. */
  getMean(cell: CellResult): number | null;
}

export const RESOURCES = {
  simulations: {
    name: "simulations",
    axisTitle: "Simulations per trial",
    definition: "A simulation counts if the model saw it before its last reply.",
    getMean: ({ meanSimulationsUsed }) => meanSimulationsUsed,
  },
  tokens: {
    name: "tokens",
    axisTitle: "Tokens per trial",
    definition: "Tokens are input and output, over all calls.",
    getMean: ({ inputTokens, outputTokens, trials }) =>
      inputTokens === null || outputTokens === null ? null : (inputTokens + outputTokens) / trials,
  },
  cost: {
    name: "cost",
    axisTitle: "Cost per trial",
    definition: "Cost is in the currency of the run's price.",
    getMean: ({ cost, trials }) => (cost === null ? null : cost / trials),
  },
} satisfies Record<string, Resource>;

const SYMBOLS: MarkerSymbol[] = [
  "circle",
  "square",
  "triangle-up",
  "circle-open",
  "triangle-down-open",
  "x-thin",
];
const DASHES = ["dot", "dash", "dashdot", "longdash", "longdashdot"] as const;
const MAX_LINEAR_RATIO = 50;
const MAX_SERIES = 12;
const MAX_PANELS = 2 * MAX_COLUMNS;

interface Context {
  resource: Resource;
  style: StudyStyle;
  /** The rows of `cell` at each value of `allowed` that have `measure` and the resource. */
  getCurve(cell: CellResult, measure: Measure): CellResult[];
}

const isMeasured = ({ source }: CellResult): boolean => source === "measured";

/** Prices differ by orders of magnitude, so positive `values` with a wide range get a log axis. */
function computeScale(values: number[]): { xRange: number[]; xAxis: Partial<LayoutAxis> } {
  const minX = Math.min(...values);
  const maxX = Math.max(...values) || 1;
  if (minX <= 0 || maxX / minX <= MAX_LINEAR_RATIO) {
    const range: [number, number] = [-0.06 * maxX, 1.06 * maxX];
    return { xRange: range, xAxis: { range, nticks: 5 } };
  }
  const xRange = [minX / 1.5, maxX * 1.5];
  const range: [number, number] = [Math.log10(xRange[0]), Math.log10(xRange[1])];
  const dtick = Math.ceil((range[1] - range[0]) / 4);
  return { xRange, xAxis: { type: "log", range, dtick, exponentformat: "power" } };
}

function buildPlot(panel: StudyPanel, pageCells: CellResult[], context: Context): Plot {
  const { resource, style, getCurve } = context;
  const { task, measure, cells } = panel;
  const methods = [...new Set(pageCells.filter(isMeasured).map(formatMethodLabel))];
  const solvers = [...new Set(pageCells.filter((cell) => !isMeasured(cell)).map(style.getLabel))];
  const curves = cells.filter(isMeasured).map(
    (cell): Series => ({
      source: cell.source,
      label: style.getLabel(cell),
      colour: style.getColour(cell),
      symbol: SYMBOLS[methods.indexOf(formatMethodLabel(cell))],
      marks: getCurve(cell, measure).map((row) => ({
        x: resource.getMean(row) ?? 0,
        ...readMeasure(row, measure),
        ...(row.allowed < cell.allowed && { low: null, high: null }),
      })),
    }),
  );
  const { xRange, xAxis } = computeScale(curves.flatMap(({ marks }) => marks.map(({ x }) => x)));
  const rules = cells
    .filter((cell) => !isMeasured(cell))
    .map(
      (cell): Series => ({
        source: cell.source,
        label: style.getLabel(cell),
        colour: solvers.indexOf(style.getLabel(cell)) < DASHES.length ? COLOURS.grey : COLOURS.ink,
        shape: "rule",
        dash: DASHES[solvers.indexOf(style.getLabel(cell)) % DASHES.length],
        marks: xRange.map((x) => ({ x, ...readMeasure(cell, measure), low: null, high: null })),
      }),
    );
  const series = [...curves, ...rules];
  const maxY = Math.max(...listValues(series)) || 1;
  return {
    title: formatPanelTitle(truncateLabel(task, 22), truncateLabel(measure.name)),
    x: axis(resource.axisTitle, undefined, { ...xAxis, tickangle: 0 }),
    y: axis(measure.isRate ? "Rate" : "Mean", measure.unit, {
      range: [Math.min(0, ...listValues(series)) - 0.04 * maxY, 1.06 * maxY],
    }),
    series,
  };
}

function buildPage(panels: StudyPanel[], context: Context): Figure {
  const { resource, style, getCurve } = context;
  const cells = [...new Set(panels.flatMap((panel) => panel.cells))];
  const quantity = panels.every(({ measure }) => measure.isRate) ? "Success rate" : "Error";
  const title = `${quantity} against ${resource.name}`;
  const chart = buildChart(
    panels.map((panel) => buildPlot(panel, cells, context)),
    {
      title,
      subtitle: `A line joins one cell's scores after 1, 2, … answers, and the last has its 95% interval. ${resource.definition}`,
      footnotes: style.listFootnotes(cells),
      columns: splitEvenly(panels, MAX_COLUMNS)[0].length,
    },
  );
  return {
    ...chart,
    alt: `${title} per trial, for each model and method, on ${[...new Set(panels.map(({ task }) => task))].join(", ")}.`,
    rows: panels.flatMap(({ cells, measure }) =>
      cells
        .flatMap((cell) => (isMeasured(cell) ? getCurve(cell, measure) : [cell]))
        .map((row) => ({
          ...createFigureRow(row, measure),
          [resource.name]: isMeasured(row) ? resource.getMean(row) : null,
        })),
    ),
  };
}

/** Groups of `cells` in each of which no two series have the same colour and symbol. */
function splitSeries(cells: CellResult[], style: StudyStyle): CellResult[][] {
  const methodGroups = splitEvenly(groups(cells, formatMethodLabel), SYMBOLS.length);
  return methodGroups.flatMap((methodGroup) => {
    const methods = new Set(methodGroup.map(([method]) => method));
    const members = cells.filter((cell) => methods.has(formatMethodLabel(cell)));
    return groups(members, (cell) =>
      Math.floor(style.getSubjectIndex(cell) / SERIES_COLOURS.length),
    )
      .flatMap(([, paletteCells]) => splitEvenly(groups(paletteCells, getSeriesKey), MAX_SERIES))
      .map((series) => series.flatMap(([, seriesCells]) => seriesCells));
  });
}

/** Each task's errors, or else its success rate, against `resource`. Empty if no cell records it. */
export function buildUsageFigures(
  curves: readonly CellResult[],
  finalRows: CellResult[],
  resource: Resource,
  style: StudyStyle,
): Figure[] {
  const getCurve = (cell: CellResult, measure: Measure): CellResult[] =>
    curves.filter(
      (row) =>
        row.task === cell.task &&
        getSeriesKey(row) === getSeriesKey(cell) &&
        hasMeasure(row, measure) &&
        resource.getMean(row) !== null,
    );
  const measured = finalRows.filter((cell) => isMeasured(cell) && resource.getMean(cell) !== null);
  const solverCells = finalRows.filter((cell) => !isMeasured(cell));
  const panels = listPanels([...measured, ...solverCells], (taskCells) => {
    const measures = listErrorMeasures(taskCells.filter(isMeasured));
    return measures.length > 0 ? measures : listSuccessMeasures();
  });
  const hasModel = ({ cells }: StudyPanel): boolean => cells.some(isMeasured);
  return splitEvenly(panels.filter(hasModel), MAX_PANELS).flatMap((page) => {
    const pageCells = measured.filter((cell) => page.some(({ cells }) => cells.includes(cell)));
    return splitSeries(pageCells, style).map((selected) => {
      const selectedPanels = page.map((panel) => ({
        ...panel,
        cells: panel.cells.filter((cell) => !isMeasured(cell) || selected.includes(cell)),
      }));
      return buildPage(selectedPanels.filter(hasModel), { resource, style, getCurve });
    });
  });
}
