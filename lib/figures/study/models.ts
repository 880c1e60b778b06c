import { sort } from "d3-array";
import { readMeasure } from "../../analysis/measures.js";
import type { CellResult } from "../../analysis/results.js";
import { formatMethodLabel } from "../../analysis/study-labels.js";
import { splitEvenly } from "../../core/chunks.js";
import {
  buildCategoryAxis,
  buildChart,
  computeLabelMargin,
  formatPanelTitle,
  type Plot,
} from "../base/chart.js";
import type { Figure } from "../base/figure.js";
import { describeMissingIntervals, listValues, type Series } from "../base/series.js";
import { axis } from "../base/style.js";
import {
  createFigureRow,
  MAX_COLUMNS,
  type StudyPanel,
  type StudyStyle,
  truncateLabel,
} from "./layout.js";

/** In pixels. */
const ROW_HEIGHT = 13;
const MAX_MARGIN_FOR_ALL_COLUMNS = 215;
/** The rows that fit a page, over all rows of panels. */
const MAX_ROWS = 48;
/** The height of a panel's title and x axis, in rows. */
const PANEL_OVERHEAD_ROWS = 5;

const formatRowLabel = (cell: CellResult, style: StudyStyle): string =>
  style.getLabel(cell) + (cell.source === "reference" ? " (reference)" : "");

function listRowLabels(panels: StudyPanel[], style: StudyStyle): string[] {
  const cells = panels.flatMap((panel) => panel.cells);
  const methods = cells.map(({ method }) => method);
  const sorted = sort(
    cells,
    ({ source }) => source,
    style.getSubjectIndex,
    ({ method }) => methods.indexOf(method),
    ({ examples }) => examples,
  );
  return [...new Set(sorted.map((cell) => formatRowLabel(cell, style)))];
}

function buildPlot(
  { task, measure, cells }: StudyPanel,
  labels: string[],
  style: StudyStyle,
): Plot {
  const series = cells.map(
    (cell): Series => ({
      source: cell.source,
      label: style.getLabel(cell),
      colour: style.getColour(cell),
      shape: "points",
      marks: [{ x: labels.indexOf(formatRowLabel(cell, style)), ...readMeasure(cell, measure) }],
    }),
  );
  const maxValue = measure.isRate ? 100 : Math.max(...listValues(series)) || 1;
  const minValue = Math.min(0, ...listValues(series));
  const padding = 0.05 * (maxValue - minValue);
  return {
    title: formatPanelTitle(truncateLabel(task, 20), truncateLabel(measure.name)),
    x: axis(measure.isRate ? "Rate" : "Mean", measure.unit, {
      range: [minValue - padding, maxValue + padding],
      showgrid: true,
      tickangle: 0,
      nticks: 5,
    }),
    y: buildCategoryAxis(labels),
    isHorizontal: true,
    series,
  };
}

function buildPage(panels: StudyPanel[], maxColumns: number, style: StudyStyle): Figure {
  const labels = listRowLabels(panels, style);
  const cells = [...new Set(panels.flatMap((panel) => panel.cells))];
  const plots = panels.map((panel) => buildPlot(panel, labels, style));
  const { isRate } = panels[0].measure;
  const quantity = isRate ? "success rate" : "error";
  const chart = buildChart(plots, {
    title: `${isRate ? "Success rate" : "Error"} on each task`,
    subtitle: `${isRate ? "Higher" : "Lower"} is better. Bars are 95% intervals. Circles are measured, and diamonds are reference solvers.`,
    footnotes: [
      ...style.listFootnotes(cells),
      ...describeMissingIntervals(plots.flatMap(({ series }) => series)),
    ],
    columns: splitEvenly(panels, maxColumns)[0].length,
    panelHeight: ROW_HEIGHT * Math.max(3, labels.length),
    leftMargin: computeLabelMargin(labels),
    hasLegend: false,
  });
  const tasks = new Set(panels.map(({ task }) => task));
  const methods = new Set(cells.map(formatMethodLabel));
  return {
    ...chart,
    alt: `The ${quantity} of ${[...methods].join("; ")}, with 95% intervals, on ${[...tasks].join(", ")}.`,
    rows: panels.flatMap(({ cells, measure }) =>
      cells.map((cell) => createFigureRow(cell, measure)),
    ),
  };
}

/** Dot plots with a row for each model and method, split into figures that each fit a page. */
export const buildModelFigures = (panels: StudyPanel[], style: StudyStyle): Figure[] =>
  splitEvenly(listRowLabels(panels, style), MAX_ROWS - PANEL_OVERHEAD_ROWS).flatMap((labels) => {
    const pagePanels = panels
      .map((panel) => ({
        ...panel,
        cells: panel.cells.filter((cell) => labels.includes(formatRowLabel(cell, style))),
      }))
      .filter(({ cells }) => cells.length > 0);
    const columns = computeLabelMargin(labels) > MAX_MARGIN_FOR_ALL_COLUMNS ? 2 : MAX_COLUMNS;
    const pages: StudyPanel[][] = [];
    for (const panelRow of splitEvenly(pagePanels, columns)) {
      const merged = [...(pages.at(-1) ?? []), ...panelRow];
      const rowCount = listRowLabels(merged, style).length + PANEL_OVERHEAD_ROWS;
      if (pages.length > 0 && Math.ceil(merged.length / columns) * rowCount <= MAX_ROWS)
        pages[pages.length - 1] = merged;
      else pages.push(panelRow);
    }
    return pages.map((page) => buildPage(page, columns, style));
  });
