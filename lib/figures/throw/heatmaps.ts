import type { Layout } from "plotly.js-dist";
import {
  checkArray,
  checkOptionalType,
  checkOptionNames,
  InputError,
  requireInteger,
} from "../../core/errors.js";
import { formatPercent } from "../../core/format.js";
import { type BounceSetup, pickSetup } from "../../physics/bounce/setup.js";
import {
  AIM_OPTION_NAMES,
  type Aim,
  checkAim,
  checkSweep,
  SWEEP_OPTION_NAMES,
  type Sweep,
  successShare,
} from "../../sweep/throw-sweep.js";
import type { Figure, FigureRow } from "../base/figure.js";
import { buildMapTitle } from "../base/map-title.js";
import { COLOURS, inPanel, plainText } from "../base/style.js";
import {
  buildErrorColourAxis,
  buildErrorMapTraces,
  HEIGHT_AXIS,
  VELOCITY_AXIS,
} from "./error-map.js";
import { buildHeatmapsLayout } from "./heatmaps-layout.js";
import { buildSideViews, buildTargetBand } from "./side-view.js";

const colourVermilion = (text: string): string =>
  `<span style="color:${COLOURS.vermilion}">${text}</span>`;

/** A grid is too large for a figure's CSV, so each map has one row. */
const buildSummaryRow = (
  sweep: Sweep,
  aim: Required<Aim>,
): FigureRow & { successShare: number } => ({
  terrain: sweep.terrain,
  engine: sweep.engine,
  throws: sweep.landings.length,
  ...aim,
  successShare: successShare(sweep, aim),
  source: "reference",
});

const getBounds = (values: Float64Array): [number, number] => [
  values[0],
  values[values.length - 1],
];

/** Builds a title and subtitle at the top left of a figure that is `height` pixels high. */
export const buildTitle = (text: string, subtitle: string, height: number): Layout["title"] => ({
  text: plainText(text),
  subtitle: { text: subtitle, font: { size: 12, color: COLOURS.ink } },
  y: 1 - 28 / height,
  yanchor: "bottom",
});

/**
 * Plots the error of every throw of a sweep over velocity and height. Invalid starts are blank, and
 * unfinished throws have the largest error.
 */
export function sweepFigure(sweep: Sweep, options: Aim = {}): Figure {
  checkSweep(sweep);
  checkOptionNames("sweepFigure", options, AIM_OPTION_NAMES);
  const aim = checkAim(options);
  const width = 660;
  const bodyHeight = 555;
  const row = buildSummaryRow(sweep, aim);
  const successText = `${formatPercent(row.successShare)} of throws land within ${aim.tolerance} m of ${aim.target} m`;
  const { terrain, settings } = sweep.description ?? { terrain: sweep.terrain, settings: [] };
  const title = `Bounce ${sweep.bounces} on ${terrain}, ${sweep.engine} engine`;
  const details = settings.length > 0 ? [settings.join(", ")] : [];
  const lastLine = `${colourVermilion("■")} ${successText} (reference)`;
  const heading = buildMapTitle({ title, details, lastLine }, width - 60, bodyHeight);
  return {
    data: [buildErrorMapTraces(sweep, aim)],
    layout: {
      title: heading.title,
      xaxis: VELOCITY_AXIS,
      yaxis: HEIGHT_AXIS,
      coloraxis: buildErrorColourAxis(aim),
      margin: { l: 60, r: 100, t: heading.topMargin, b: 55 },
    },
    width,
    height: bodyHeight + heading.topMargin,
    alt: `${[title, ...details].join(", ")}: a map of the error over velocity and height. ${successText}.`,
    rows: [row],
  };
}

/** A column of `heatmapsFigure`. Its title defaults to the terrain's name. */
export interface TerrainMap {
  setup: BounceSetup;
  sweep: Sweep;
  title?: string;
}

export interface HeatmapsOptions extends Aim {
  title?: string;
  /**
   * The number of hexagonal bins across a map, over which errors are averaged. The paper uses 100.
   */
  hexagons?: number;
}

/** The paper's Figure 2: terrains over their error maps, at most a double column wide, with one colour bar. */
export function heatmapsFigure(maps: readonly TerrainMap[], options: HeatmapsOptions = {}): Figure {
  checkArray("maps", maps);
  for (const [index, map] of maps.entries()) {
    checkOptionNames(`maps[${index}]`, map, ["setup", "sweep", "title"]);
    checkOptionNames(`maps[${index}].setup`, map.setup, SWEEP_OPTION_NAMES);
    checkSweep(map.sweep);
    checkOptionalType(`maps[${index}].title`, map.title, "string");
  }
  checkOptionNames("heatmapsFigure", options, [...AIM_OPTION_NAMES, "title", "hexagons"]);
  checkOptionalType("title", options.title, "string");
  const { title = "The error of every throw", hexagons } = options;
  if (maps.length === 0) throw new InputError("maps must contain at least one sweep.");
  if (hexagons !== undefined) requireInteger("hexagons", hexagons, 2, 1000);
  const aim = checkAim(options);
  const views = buildSideViews(
    maps.map(({ setup }) => setup),
    aim,
  );
  const titles = maps.map(({ sweep, title = sweep.terrain }) => ({
    name: title,
    detail: `${formatPercent(successShare(sweep, aim))} succeed`,
  }));
  const { layout, width, height, mapSize, plotHeight } = buildHeatmapsLayout(views.axes, titles);
  const colours = buildErrorColourAxis(aim, hexagons !== undefined);
  const criterion = `within ${aim.tolerance} m of the target at ${aim.target} m`;
  const legendText =
    hexagons === undefined
      ? `${colourVermilion("■")} Success: ${criterion}`
      : `Means over hexagonal bins. Success: ${criterion}`;
  return {
    data: [
      ...views.traces,
      ...maps.map(({ sweep }, index) => ({
        ...buildErrorMapTraces(sweep, aim, hexagons),
        ...inPanel(maps.length + index),
      })),
    ],
    layout: {
      ...layout,
      title: buildTitle(title, `${legendText} (reference)`, height),
      shapes: maps.map((_, index) =>
        buildTargetBand(aim, inPanel(index).xaxis, inPanel(index).yaxis),
      ),
      coloraxis: {
        ...colours,
        colorbar: { ...colours.colorbar, len: mapSize / plotHeight, y: 0, yanchor: "bottom", x: 1 },
      },
      showlegend: false,
    },
    width,
    height,
    alt: `${title}: ${maps.map((map) => map.title ?? map.sweep.terrain).join("; ")}. Under each terrain is a map of the error by velocity and height.`,
    rows: maps.map(({ sweep, title }) => ({
      ...(title && { title }),
      ...buildSummaryRow(sweep, aim),
    })),
    grids: maps.map(({ setup, sweep, title = sweep.terrain }) => ({
      kind: "throws",
      label: title,
      options: {
        ...pickSetup(setup),
        heights: getBounds(sweep.heights),
        velocities: getBounds(sweep.velocities),
        size: sweep.heights.length,
      },
      aim,
      hexagons,
      successShare: successShare(sweep, aim),
    })),
  };
}
