import { max } from "d3-array";
import type { Data, LayoutAxis, Shape } from "plotly.js-dist";
import type { Figure } from "./figure.js";
import { buildSeriesTrace, hasValues, type Series } from "./series.js";
import { COLOURS, inPanel, type Panel, panels, plainText } from "./style.js";
import {
  buildTextBlock,
  CHARACTER_WIDTH,
  COLUMN_WIDTHS,
  LINE_HEIGHT,
  SMALL_FONT_SIZE,
  wrapText,
} from "./text.js";

export interface Plot extends Panel {
  series: Series[];
  /** Puts the series' values on the x axis. */
  isHorizontal?: boolean;
  /** The value at which to draw a solid line, such as that of no effect. */
  nullValue?: number;
  traces?: Data[];
  shapes?: Shape[];
}

export interface ChartOptions {
  /** Plain text, as are `subtitle` and `footnotes`. */
  title: string;
  subtitle: string;
  footnotes?: string[];
  columns: number;
  /** In pixels, as are the margins. Default 140. */
  panelHeight?: number;
  /** Default `double`. */
  columnWidth?: keyof typeof COLUMN_WIDTHS;
  leftMargin?: number;
  rightMargin?: number;
  /** Default `true`. */
  hasLegend?: boolean;
}

/** In pixels. */
const PADDING = 6;
const TITLE_HEIGHT = 24;
const X_AXIS_HEIGHT = 42;
const Y_AXIS_WIDTH = 52;
const UNLABELLED_GAP = 14;
const LEGEND_ROW_HEIGHT = 19;
const LEGEND_SYMBOL_WIDTH = 45;
const AXIS_TITLE_FONT_SIZE = 11;

/** An axis with the categories `names` at 0, 1, 2… */
export const computeTicks = (names: (string | number)[]): Partial<LayoutAxis> => ({
  tickvals: [...names.keys()],
  ticktext: names.map((name) => plainText(String(name))),
  tickangle: 0,
  range: [-0.5, names.length - 0.5],
});

/** The options of a horizontal chart's y axis, which lists `names` from the top. */
export const buildCategoryAxis = (names: string[]): Partial<LayoutAxis> => ({
  ...computeTicks(names),
  range: [names.length - 0.5, -0.5],
  ticks: "",
});

/** The left margin (px) that fits the labels of `buildCategoryAxis(names)`. */
export const computeLabelMargin = (names: string[]): number =>
  3 * PADDING + CHARACTER_WIDTH * (max(names, ({ length }) => length) ?? 0);

/** A panel's title, from lines of plain text. The first line is bold. */
export const formatPanelTitle = (heading: string, ...details: string[]): string =>
  [`<b>${plainText(heading)}</b>`, ...details.map(plainText)].join("<br>");

function buildShapes({ nullValue, isHorizontal, shapes = [] }: Plot, index: number): Shape[] {
  if (nullValue === undefined) return shapes;
  const { xaxis, yaxis } = inPanel(index);
  const position = isHorizontal
    ? ({
        xref: xaxis,
        x0: nullValue,
        x1: nullValue,
        yref: `${yaxis} domain`,
        y0: 0,
        y1: 1,
      } as const)
    : ({
        yref: yaxis,
        y0: nullValue,
        y1: nullValue,
        xref: `${xaxis} domain`,
        x0: 0,
        x1: 1,
      } as const);
  return [...shapes, { type: "line", ...position, line: { color: COLOURS.ink, width: 0.8 } }];
}

/** The traces of all panels. Each series name has one legend entry. */
function buildTraces(plots: (Plot | undefined)[]): { data: Data[]; legendNames: string[] } {
  const legendNames = new Set<string>();
  const data = plots.flatMap((plot, index) => {
    if (!plot) return [];
    const seriesTraces = plot.series.filter(hasValues).map((series) => {
      const trace = buildSeriesTrace(series, plot.isHorizontal);
      const showlegend = !legendNames.has(String(trace.name));
      legendNames.add(String(trace.name));
      return { ...trace, showlegend };
    });
    return [...(plot.traces ?? []), ...seriesTraces].map(
      (trace) => ({ ...trace, ...inPanel(index) }) as Data,
    );
  });
  return { data, legendNames: [...legendNames] };
}

const resizeAxisTitle = (axis: Partial<LayoutAxis>): Partial<LayoutAxis> => ({
  ...axis,
  automargin: false,
  title: { ...axis.title, standoff: 6, font: { size: AXIS_TITLE_FONT_SIZE } },
});

/**
 * A grid of panels above one legend, at the width of a journal's column. `undefined` skips a grid
 * cell. If all panels have the same y axis, only the first of each row is labelled.
 */
export function buildChart(
  plots: (Plot | undefined)[],
  options: ChartOptions,
): Omit<Figure, "alt" | "rows"> {
  const { title, subtitle, footnotes = [], columns, panelHeight = 140 } = options;
  const { columnWidth = "double", leftMargin = Y_AXIS_WIDTH, rightMargin = 12 } = options;
  const width = COLUMN_WIDTHS[columnWidth];
  const plotWidth = width - leftMargin - rightMargin;
  const subtitleLines = wrapText(subtitle, width - 2 * PADDING);
  const footnoteLines = footnotes.flatMap((text) => wrapText(text, width - 2 * PADDING));
  const titleLineCount = max(plots, (plot) => plot?.title?.split("<br>").length) ?? 0;
  const panelTitleHeight = LINE_HEIGHT * titleLineCount + PADDING;
  const rowGap = X_AXIS_HEIGHT + panelTitleHeight;
  const plotHeight = Math.ceil(plots.length / columns) * (panelHeight + rowGap) - rowGap;

  const { data, legendNames: seriesNames } = buildTraces(plots);
  const legendNames = options.hasLegend === false ? [] : seriesNames;
  const entryWidth =
    LEGEND_SYMBOL_WIDTH + CHARACTER_WIDTH * (max(legendNames, ({ length }) => length) ?? 0);
  const entriesPerRow = Math.max(1, Math.floor(plotWidth / entryWidth));
  const legendHeight = LEGEND_ROW_HEIGHT * Math.ceil(legendNames.length / entriesPerRow) + PADDING;
  const margin = {
    l: leftMargin,
    r: rightMargin,
    t: TITLE_HEIGHT + LINE_HEIGHT * subtitleLines.length + PADDING + panelTitleHeight,
    b: X_AXIS_HEIGHT + legendHeight + LINE_HEIGHT * footnoteLines.length + 2 * PADDING,
  };
  const height = plotHeight + margin.t + margin.b;

  const shareY = new Set(plots.flatMap((plot) => (plot ? JSON.stringify(plot.y) : []))).size === 1;
  const layout = panels(
    plots.map((plot) =>
      plot
        ? { title: plot.title, x: resizeAxisTitle(plot.x), y: resizeAxisTitle(plot.y) }
        : { x: { visible: false }, y: { visible: false } },
    ),
    {
      columns,
      shareY,
      gap: [(shareY ? UNLABELLED_GAP : Y_AXIS_WIDTH + PADDING) / plotWidth, rowGap / plotHeight],
    },
  );
  const xshift = PADDING - margin.l;
  const font = { size: SMALL_FONT_SIZE };
  return {
    data,
    layout: {
      ...layout,
      font,
      title: {
        text: plainText(title),
        font: { size: 13 },
        xref: "container",
        x: (PADDING + 2) / width,
        y: 1 - (TITLE_HEIGHT - PADDING) / height,
        yanchor: "bottom",
      },
      annotations: [
        ...(layout.annotations ?? []).map((annotation) => ({ ...annotation, font })),
        buildTextBlock(subtitleLines, { edge: "top", xshift, yshift: margin.t - TITLE_HEIGHT }),
        buildTextBlock(footnoteLines, {
          edge: "bottom",
          xshift,
          yshift: -(X_AXIS_HEIGHT + legendHeight + PADDING / 2),
        }),
      ].filter(({ text }) => text),
      shapes: plots.flatMap((plot, index) => (plot ? buildShapes(plot, index) : [])),
      showlegend: legendNames.length > 0,
      legend: {
        orientation: "h",
        traceorder: "normal",
        font,
        x: 0,
        y: -X_AXIS_HEIGHT / plotHeight,
        yanchor: "top",
      },
      margin: { ...margin, autoexpand: false },
    },
    width,
    height,
  };
}
