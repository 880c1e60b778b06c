import type { Annotation, Layout } from "plotly.js-dist";
import { inPanel, type Panel, plainText } from "../base/style.js";
import { COLUMN_WIDTHS, LINE_HEIGHT, SMALL_FONT_SIZE, wrapText } from "../base/text.js";
import { HEIGHT_AXIS, VELOCITY_AXIS } from "./error-map.js";

/** In pixels. */
const MAX_MAP_SIZE = 175;
const TERRAIN_HEIGHT = 80;
const COLUMN_GAP = 15;
/** The gaps below a terrain, and below a map that has another band under it. */
const ROW_GAP = 50;
const BAND_GAP = 85;
const MARGIN = { l: 60, r: 85, t: 105, b: 50 };
/** The most maps that are legible across a double column. More wrap into bands. */
const MAX_COLUMNS = 4;

interface HeatmapsLayout {
  layout: Partial<Layout>;
  /** These four are in pixels. */
  width: number;
  height: number;
  plotHeight: number;
  mapSize: number;
}

/**
 * Arranges one column per title, each a terrain over a map, in bands of equal length. With n
 * titles, panel i is terrain i, and panel n + i is its map.
 */
export function buildHeatmapsLayout(
  terrainAxes: Panel,
  titles: { name: string; detail: string }[],
): HeatmapsLayout {
  const bandCount = Math.ceil(titles.length / MAX_COLUMNS);
  const columnCount = Math.ceil(titles.length / bandCount);
  const maxPlotWidth = COLUMN_WIDTHS.double - MARGIN.l - MARGIN.r;
  const mapSize = Math.min(
    MAX_MAP_SIZE,
    Math.floor((maxPlotWidth + COLUMN_GAP) / columnCount) - COLUMN_GAP,
  );
  // Bold text is a sixth wider than `wrapText` assumes.
  const nameLines = titles.map(({ name }) => wrapText(name, (mapSize + COLUMN_GAP) / 1.2));
  const extraTitleHeight =
    LINE_HEIGHT * (Math.max(1, ...nameLines.map(({ length }) => length)) - 1);
  const bandGap = BAND_GAP + extraTitleHeight;
  const bandPitch = TERRAIN_HEIGHT + ROW_GAP + mapSize + bandGap;
  const plotWidth = columnCount * (mapSize + COLUMN_GAP) - COLUMN_GAP;
  const plotHeight = bandCount * bandPitch - bandGap;
  /** Converts a distance (px) below the top of the plot area to a paper coordinate. */
  const toPaperY = (offset: number): number => 1 - offset / plotHeight;

  const rows = [
    { axes: terrainAxes, top: 0, height: TERRAIN_HEIGHT, label: "Distance (m)" },
    {
      axes: { x: {}, y: HEIGHT_AXIS },
      top: TERRAIN_HEIGHT + ROW_GAP,
      height: mapSize,
      label: String(VELOCITY_AXIS.title?.text),
    },
  ];
  const axes = rows.flatMap(({ axes: { x, y }, top, height }, rowIndex) =>
    titles.flatMap((_, index) => {
      const panelIndex = rowIndex * titles.length + index;
      const { xaxis, yaxis } = inPanel(panelIndex);
      const column = index % columnCount;
      const left = column * (mapSize + COLUMN_GAP);
      const panelTop = Math.floor(index / columnCount) * bandPitch + top;
      const xDomain = [left / plotWidth, (left + mapSize) / plotWidth];
      const yDomain = [toPaperY(panelTop + height), toPaperY(panelTop)];
      const shared = column > 0 && {
        matches: inPanel(panelIndex - column).yaxis,
        showticklabels: false,
        title: {},
      };
      const tickfont = { size: SMALL_FONT_SIZE };
      return [
        [`xaxis${xaxis.slice(1)}`, { anchor: yaxis, domain: xDomain, tickfont, ...x }],
        [`yaxis${yaxis.slice(1)}`, { anchor: xaxis, domain: yDomain, tickfont, ...y, ...shared }],
      ];
    }),
  );
  const panelTitles = titles.map(({ detail }, index): Annotation => {
    const { xaxis, yaxis } = inPanel(index);
    return {
      text: [...nameLines[index].map((line) => `<b>${plainText(line)}</b>`), detail].join("<br>"),
      xref: `${xaxis} domain`,
      yref: `${yaxis} domain`,
      x: 0.5,
      y: 1,
      yshift: 2,
      xanchor: "center",
      yanchor: "bottom",
      showarrow: false,
      font: { size: SMALL_FONT_SIZE + 1 },
    };
  });
  const axisLabels = rows.flatMap(({ top, height, label }) =>
    Array.from(
      { length: bandCount },
      (_, band): Annotation => ({
        text: label,
        xref: "paper",
        yref: "paper",
        x: 0.5,
        y: toPaperY(band * bandPitch + top + height),
        yanchor: "top",
        yshift: -20,
        showarrow: false,
        font: { size: 13 },
      }),
    ),
  );
  const margin = { ...MARGIN, t: MARGIN.t + extraTitleHeight };
  return {
    layout: { ...Object.fromEntries(axes), annotations: [...panelTitles, ...axisLabels], margin },
    width: plotWidth + margin.l + margin.r,
    height: plotHeight + margin.t + margin.b,
    plotHeight,
    mapSize,
  };
}
