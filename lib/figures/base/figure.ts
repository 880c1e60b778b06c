import type { Config, Data, Frame, Layout } from "plotly.js-dist";
import type { FigureGrid } from "./grid.js";
import { TEMPLATE } from "./style.js";

/** One plotted mark, as a line of the figure's CSV. */
export type FigureRow = Record<string, string | number | boolean | null | undefined>;

/** A figure is plain data, so one value serves a file, a notebook and a page. */
export interface Figure {
  /** Plotly traces. WebGL traces (`scattergl`) draw nothing in a saved image. */
  data: Data[];
  /** Plotly layout, which overrides the project's style. */
  layout: Partial<Layout>;
  /** An animation. A saved image shows `data` alone. */
  frames?: Partial<Frame>[];
  /** In CSS pixels. */
  width: number;
  height: number;
  /** What the figure shows, for a reader who cannot see it. */
  alt: string;
  /** What is plotted, each row with its `source`. A grid too large for a small CSV is summarised. */
  rows: FigureRow[];
  /** The grids that `rows` summarises. The site generates their CSV files from these. */
  grids?: FigureGrid[];
}

/** What `Plotly.newPlot` takes: the figure, in the project's style. */
export function toPlotly({ data, layout, frames, width, height }: Figure): PlotlyFigure {
  return {
    data,
    layout: { template: TEMPLATE, width, height, ...layout },
    ...(frames && { frames }),
    config: { displaylogo: false, showSendToCloud: false },
  };
}

export interface PlotlyFigure extends Pick<Figure, "data" | "layout" | "frames"> {
  config: Partial<Config>;
}
