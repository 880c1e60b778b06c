import type { Layout, LayoutAxis, MarkerSymbol, Template } from "plotly.js-dist";

/** Okabe and Ito's palette, which readers with any common colour blindness can distinguish. */
export const COLOURS = {
  blue: "#0072B2",
  orange: "#E69F00",
  green: "#009E73",
  vermilion: "#D55E00",
  purple: "#CC79A7",
  sky: "#56B4E9",
  ink: "#222222",
  grey: "#767676",
  faint: "#E6E6E6",
  ground: "#E4DCCD",
} as const;

const { blue, orange, green, vermilion, purple, sky, ink, grey, faint } = COLOURS;
export const SERIES_COLOURS = [blue, orange, green, vermilion, purple, sky, ink];

/** The colour of series 0, 1, 2… */
export const seriesColour = (index: number): string =>
  SERIES_COLOURS[index % SERIES_COLOURS.length];

/** Saved images are measured and drawn in the first font. Verdana has nearly the same widths. */
const FONT = "DejaVu Sans, Verdana, sans-serif";

const AXIS: Partial<LayoutAxis> = {
  automargin: true,
  showline: true,
  linecolor: grey,
  ticks: "outside",
  ticklen: 4,
  tickcolor: grey,
  gridcolor: faint,
  zeroline: false,
  title: { standoff: 8, font: { size: 13 } },
};

export const TEMPLATE: Template = {
  layout: {
    font: { family: FONT, size: 12, color: ink },
    title: { font: { size: 15 }, x: 0, xref: "paper", xanchor: "left" },
    paper_bgcolor: "white",
    plot_bgcolor: "white",
    colorway: SERIES_COLOURS,
    margin: { l: 60, r: 20, t: 50, b: 50 },
    hovermode: "closest",
    hoverlabel: { font: { family: FONT }, namelength: -1 },
    xaxis: { ...AXIS, showgrid: false },
    yaxis: AXIS,
  },
};

/**
 * Text from a user or a model, safe in any Plotly label. Plotly would otherwise read tags, `$…$`
 * as maths and `%{…}` as a hover template.
 */
export const plainText = (text: string): string =>
  text
    .replace(/\p{Cc}/gu, " ")
    // Plotly's SVG export decodes entities a second time, unless a word joiner breaks them up.
    .replace(/&(?=#?\w+;)/g, "&\u2060")
    .replace(/[&<>$%]/g, (character) => `&#${character.charCodeAt(0)};`);

/** An axis titled "Height (m)". `options` holds any other Plotly settings, such as `range`. */
export const axis = (
  quantity: string,
  unit?: string,
  options: Partial<LayoutAxis> = {},
): Partial<LayoutAxis> => ({
  title: { text: plainText(unit ? `${quantity} (${unit})` : quantity) },
  ...options,
});

/** Where a number comes from: the paper, a real model's trials, or no language model at all. */
export type Source = "published" | "measured" | "reference";

export interface SourceStyle {
  name: string;
  line: { color: string; dash: "dash" | "solid" | "dot"; width: number };
  marker: {
    color: string;
    symbol: MarkerSymbol;
    size: number;
    line: { color: string; width: number };
    pattern: { shape: "/" | "" | "."; fgcolor: string; bgcolor: string; solidity: number };
  };
}

const SOURCE_STYLES = {
  published: { dash: "dash", symbol: "square-open", shape: "/" },
  measured: { dash: "solid", symbol: "circle", shape: "" },
  reference: { dash: "dot", symbol: "diamond-open", shape: "." },
} as const;

/**
 * The name and style of a scatter or bar trace, to spread into it. The source is in the legend and
 * in the mark's shape, so it survives printing in grey and leaves colour free for the series.
 */
export function sourced(source: Source, label: string, colour: string = ink): SourceStyle {
  const { dash, symbol, shape } = SOURCE_STYLES[source];
  return {
    name: `${plainText(label)} (${source})`,
    line: { color: colour, dash, width: 2 },
    marker: {
      color: colour,
      symbol,
      size: 8,
      line: { color: colour, width: 1.5 },
      pattern: { shape, fgcolor: colour, bgcolor: "white", solidity: 0.35 },
    },
  };
}

export interface Panel {
  /** Plotly's pseudo-HTML: pass anything from a user through `plainText`. */
  title?: string;
  x: Partial<LayoutAxis>;
  y: Partial<LayoutAxis>;
}

export interface PanelOptions {
  /** Panels per row. Default: all of them. */
  columns?: number;
  /** The rows' relative heights. By default, equal. */
  heights?: number[];
  /** The space between columns and between rows, as fractions of the plotting area. */
  gap?: [x: number, y: number];
  /** Gives each row one vertical scale, labelled only in the first column. */
  shareY?: boolean;
}

/** The axes of panel 0, 1, 2…, to spread into a trace. */
export function inPanel(index: number): { xaxis: "x"; yaxis: "y" } {
  const suffix = index === 0 ? "" : index + 1;
  // Plotly's types list each axis name, so the cast names one of them.
  return { xaxis: `x${suffix}` as "x", yaxis: `y${suffix}` as "y" };
}

/** The layout of a grid of titled panels, filled row by row. */
export function panels(panelList: Panel[], options: PanelOptions = {}): Partial<Layout> {
  const { columns = panelList.length, shareY, gap = [shareY ? 0.03 : 0.1, 0.18] } = options;
  const { heights = Array(Math.ceil(panelList.length / columns)).fill(1) } = options;
  const columnDomains = computeDomains(Array(columns).fill(1), gap[0]);
  const rowDomains = computeDomains([...heights].reverse(), gap[1]).reverse();
  const axes = panelList.flatMap(({ x, y }, index) => {
    const { xaxis, yaxis } = inPanel(index);
    const suffix = xaxis.slice(1);
    const row = Math.floor(index / columns);
    const column = index % columns;
    const shared = shareY &&
      column > 0 && { matches: inPanel(row * columns).yaxis, showticklabels: false, title: {} };
    return [
      [`xaxis${suffix}`, { anchor: yaxis, domain: columnDomains[column], ...x }],
      [`yaxis${suffix}`, { anchor: xaxis, domain: rowDomains[row], ...y, ...shared }],
    ];
  });
  const annotations = panelList.flatMap(({ title }, index) => {
    const { xaxis, yaxis } = inPanel(index);
    const position = { xref: `${xaxis} domain`, yref: `${yaxis} domain`, x: 0.5, y: 1, yshift: 2 };
    const style = { xanchor: "center", yanchor: "bottom", showarrow: false, font: { size: 13 } };
    return title ? [{ text: title, ...position, ...style }] : [];
  });
  return { ...Object.fromEntries(axes), annotations };
}

/** Splits 0–1 in proportion to `sizes`, with gaps that together take at most half of it. */
function computeDomains(sizes: number[], requestedGap: number): number[][] {
  const gap = Math.min(requestedGap, 0.5 / sizes.length);
  const unit = (1 - gap * (sizes.length - 1)) / sizes.reduce((sum, size) => sum + size, 0);
  let nextStart = 0;
  return sizes.map((size) => {
    const start = nextStart;
    nextStart += size * unit + gap;
    return [start, Math.min(1, start + size * unit)];
  });
}
