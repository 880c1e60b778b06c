import type { Data, HeatmapData, LayoutAxis } from "plotly.js-dist";
import { roundToSignificant } from "../../core/format.js";
import type { GridAxis } from "../../sweep/map-plan.js";
import {
  checkParameterMap,
  formatMapSummary,
  type ParameterMap,
  summariseMap,
} from "../../sweep/map-result.js";
import { formatQuantity } from "../../sweep/map-text.js";
import type { Figure } from "../base/figure.js";
import { buildMapTitle } from "../base/map-title.js";
import { axis, COLOURS, plainText } from "../base/style.js";
import { buildMapScale, type MapScale } from "../shared/map-scale.js";

/** The maximum cell count along a side. A finer grid is subsampled, so each cell is still one value. */
const MAX_CELLS_PER_SIDE = 1000;
/** In pixels. */
const PLOT_SIZE = 500;
const MARGIN = { l: 70, r: 125, b: 55 };
const LEGEND_ROW_HEIGHT = 24;
const WIDTH = MARGIN.l + PLOT_SIZE + MARGIN.r;

function sampleAxis({ values }: GridAxis): { indices: number[]; start: number; spacing: number } {
  const stride = Math.ceil(values.length / MAX_CELLS_PER_SIDE);
  return {
    indices: Array.from({ length: Math.ceil(values.length / stride) }, (_, i) => i * stride),
    start: values[0],
    spacing: stride * (values[1] - values[0]) || 1 / values.length,
  };
}

function buildAxis(gridAxis: GridAxis): Partial<LayoutAxis> {
  const { indices, start, spacing } = sampleAxis(gridAxis);
  const [low, high] = gridAxis.range;
  return axis(gridAxis.label, gridAxis.unit, {
    range: [start - spacing / 2, start + spacing * (indices.length - 0.5)],
    showgrid: false,
    ...(low === high && { tickvals: [low] }),
  });
}

/** One heatmap for the colour bar, then one for each entry of the legend. */
function buildHeatmaps(
  { x, y, metric, values, statuses }: ParameterMap,
  scale: MapScale,
): HeatmapData[] {
  const columns = sampleAxis(x);
  const rows = sampleAxis(y);
  const mapCells = (
    getCell: (value: number, status: number) => number | null,
  ): (number | null)[][] =>
    rows.indices.map((row) =>
      columns.indices.map((column) => {
        const index = row * x.values.length + column;
        return getCell(values[index], statuses[index]);
      }),
    );
  const buildTrace = (z: (number | null)[][], hoverText: string): HeatmapData => ({
    type: "heatmap",
    z,
    x0: columns.start,
    dx: columns.spacing,
    y0: rows.start,
    dy: rows.spacing,
    hoverongaps: false,
    hovertemplate: `${plainText(x.name)} = %{x:.6~g}, ${plainText(y.name)} = %{y:.6~g}<br>${hoverText}<extra></extra>`,
  });
  const legendTraces = scale.legend.map(
    ({ label, colour }, index): HeatmapData => ({
      ...buildTrace(
        mapCells((value, status) => (scale.getLegendIndex(value, status) === index ? 1 : null)),
        plainText(label),
      ),
      colorscale: [
        [0, colour],
        [1, colour],
      ],
      showscale: false,
    }),
  );
  if (scale.stops.length === 0) return legendTraces;

  // A linear scale colours the values themselves. A logarithmic one needs their positions.
  const isLog = metric.scale === "log";
  const [zmin, zmax] = isLog ? [0, 1] : scale.domain;
  const rounded = mapCells((value, status) => (status === 0 ? roundToSignificant(value, 5) : null));
  const z = isLog
    ? mapCells((value, status) =>
        status === 0 ? roundToSignificant(scale.getPosition(value), 3) : null,
      )
    : rounded;
  const label = plainText(formatQuantity(metric));
  const valueTrace: HeatmapData = {
    ...buildTrace(z, `${label}: %{${isLog ? "customdata" : "z"}}`),
    ...(isLog && { customdata: rounded }),
    zmin,
    zmax,
    colorscale: scale.stops.map(({ position, colour }): [number, string] => [position, colour]),
    colorbar: {
      // The blank line keeps the title clear of the tick labels.
      title: { text: ` <br>${label}`, side: "right", font: { size: 13 } },
      tickvals: scale.ticks.map(({ position }) => zmin + position * (zmax - zmin)),
      ticktext: scale.ticks.map((tick) => tick.label),
      thickness: 14,
      outlinewidth: 0,
      ypad: 0,
    },
  };
  return [valueTrace, ...legendTraces];
}

/** Plots a map. Its title names every setting that is not a default, and any noise. */
export function mapFigure(map: ParameterMap): Figure {
  checkParameterMap(map);
  const { x, y, metric, title, details, counts } = map;
  const scale = buildMapScale(metric, map);
  const legendMarkers = scale.legend.map(
    ({ label, colour }): Data => ({
      type: "scatter",
      mode: "markers",
      x: [null],
      y: [null],
      name: plainText(label),
      marker: {
        symbol: "square",
        size: 12,
        color: colour,
        line: { color: COLOURS.grey, width: 0.5 },
      },
    }),
  );
  const legendRowCount = Math.ceil(scale.legend.length / 3);
  const bottomMargin =
    MARGIN.b + LEGEND_ROW_HEIGHT * legendRowCount + (legendRowCount > 0 ? 10 : 0);
  const summary = `${formatMapSummary(map)} (reference)`;
  const heading = buildMapTitle(
    { title, details: [...details, summary] },
    WIDTH - MARGIN.l,
    PLOT_SIZE + bottomMargin,
  );
  const { shares, ...statistics } = summariseMap(map);
  return {
    data: [...buildHeatmaps(map, scale), ...legendMarkers],
    layout: {
      title: heading.title,
      xaxis: buildAxis(x),
      yaxis: buildAxis(y),
      showlegend: legendRowCount > 0,
      legend: {
        orientation: "h",
        x: 0,
        y: -MARGIN.b / PLOT_SIZE,
        yanchor: "top",
        itemclick: false,
        itemdoubleclick: false,
      },
      margin: { ...MARGIN, t: heading.topMargin, b: bottomMargin },
    },
    width: WIDTH,
    height: heading.topMargin + PLOT_SIZE + bottomMargin,
    alt: `${[title, `A map over ${x.name} and ${y.name}`, ...details, summary].join(". ")}.`,
    rows: [
      {
        title,
        settings: details.join("; "),
        x: x.name,
        y: y.name,
        metric: metric.name,
        unit: metric.unit,
        cells: map.values.length,
        cellsWithValue: counts.ok,
        ...statistics,
        ...shares,
        source: "reference",
      },
    ],
    grids: map.spec && [{ kind: "map", label: title, spec: map.spec }],
  };
}
