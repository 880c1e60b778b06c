import { groups, quantile, sort } from "d3-array";
import type { ScatterData } from "plotly.js-dist";
import { type ScoredCell, scoreCells } from "../../analysis/rows.js";
import { getOrigin } from "../../analysis/select.js";
import { clamp } from "../../core/math.js";
import type { Run } from "../../log/reader.js";
import { loadEngine } from "../../physics/bounce/engines.js";
import { sweepSync } from "../../sweep/throw-sweep.js";
import type { ThrowSpec } from "../../tasks/throw/spec.js";
import { buildChart, formatPanelTitle, type Plot } from "../base/chart.js";
import type { Figure } from "../base/figure.js";
import { createModelLabels } from "../base/model-labels.js";
import { COLOURS } from "../base/style.js";
import { SMALL_FONT_SIZE } from "../base/text.js";
import {
  buildErrorColourAxis,
  buildErrorMapTraces,
  HEIGHT_AXIS,
  VELOCITY_AXIS,
} from "./error-map.js";

/** In m and m/s. */
interface LaunchPoint {
  height: number;
  velocity: number;
}

/** A usable answer, numbered from 1 within its trial. */
interface AnswerPoint extends LaunchPoint {
  trial: number;
  answer: number;
  error?: number;
}

/** Each axis contains 90% of the answers, within these limits (m, m/s). */
const AXIS_LIMITS = { min: 20, max: 150 };
/** In pixels. */
const PANEL_SIZE = { width: 270, height: 210 };
const COUNT_MARKER_SIZE = 16;

/** The grid size of a map. A throw takes milliseconds with planck. */
const getGridSize = ({ setup }: ThrowSpec): number => (setup.engine === "planck" ? 25 : 160);

const computeAxisLimit = (values: number[]): number =>
  1.12 * clamp(quantile(values, 0.9) ?? 0, AXIS_LIMITS.min, AXIS_LIMITS.max);

/** The usable answers of each of the first `trialCount` trials that has any. */
const listPaths = ({ trials }: ScoredCell, trialCount: number): AnswerPoint[][] =>
  trials
    .slice(0, trialCount)
    .map(({ index, attempts }) =>
      attempts.flatMap(({ answer, outcome }, round) => {
        if (!answer || !outcome) return [];
        const { height, horizontal_velocity: velocity } = answer;
        return [{ trial: index, answer: round + 1, height, velocity, error: outcome.error }];
      }),
    )
    .filter(({ length }) => length > 0);

const clampPoint = ({ height, velocity }: LaunchPoint, limits: LaunchPoint): LaunchPoint => ({
  height: clamp(height, 0, limits.height),
  velocity: clamp(velocity, 0, limits.velocity),
});

/** Merges points whose markers would overlap. Each cluster is placed at its most frequent point. */
function clusterPoints(
  points: LaunchPoint[],
  limits: LaunchPoint,
): (LaunchPoint & { count: number })[] {
  const computePixelDistance = (first: LaunchPoint, second: LaunchPoint): number =>
    Math.hypot(
      ((first.velocity - second.velocity) / limits.velocity) * PANEL_SIZE.width,
      ((first.height - second.height) / limits.height) * PANEL_SIZE.height,
    );
  const duplicates = groups(points, ({ height, velocity }) => `${height}/${velocity}`);
  const clusters: (LaunchPoint & { count: number })[] = [];
  for (const [, members] of sort(duplicates, ([, { length }]) => -length)) {
    const [point] = members;
    const cluster = clusters.find(
      (other) => computePixelDistance(other, point) < COUNT_MARKER_SIZE,
    );
    if (cluster) cluster.count += members.length;
    else clusters.push({ ...point, count: members.length });
  }
  return clusters;
}

function buildCountTrace(points: LaunchPoint[], limits: LaunchPoint): ScatterData {
  const clusters = clusterPoints(
    points.map((point) => clampPoint(point, limits)),
    limits,
  );
  return {
    type: "scatter",
    mode: "text+markers",
    x: clusters.map(({ velocity }) => velocity),
    y: clusters.map(({ height }) => height),
    text: clusters.map(({ count }) => (count > 1 ? String(count) : "")),
    textfont: { size: SMALL_FONT_SIZE, color: COLOURS.ink },
    marker: {
      size: clusters.map(({ count }) => (count > 1 ? COUNT_MARKER_SIZE : 6)),
      color: "white",
      opacity: 1,
      line: { color: COLOURS.ink, width: 1 },
    },
    cliponaxis: false,
    hovertemplate: "h = %{y} m, v = %{x} m/s<extra></extra>",
    showlegend: false,
  };
}

function buildPathsTrace(paths: LaunchPoint[][], limits: LaunchPoint): ScatterData {
  const points = paths.flatMap((path) => [...path.map((point) => clampPoint(point, limits)), null]);
  return {
    type: "scatter",
    mode: "lines",
    x: points.map((point) => point?.velocity ?? null),
    y: points.map((point) => point?.height ?? null),
    line: { color: "rgba(255,255,255,0.6)", width: 0.7 },
    hoverinfo: "skip",
    showlegend: false,
  };
}

/**
 * The first and last usable answers of each cell's first `trials` trials, over its error map. It is
 * `undefined` unless a cell of throws at a fixed target has a usable answer.
 */
export async function attemptsFigure(
  runs: Run | Run[],
  { trials = 50 } = {},
): Promise<Figure | undefined> {
  const cells = [...scoreCells(runs)].flatMap((scored) => {
    const spec = scored.run.manifest.tasks.find(({ name }) => name === scored.cell.task);
    if (spec?.kind !== "throw" || spec.target === "varied") return [];
    const paths = listPaths(scored, trials);
    const aim = { target: spec.target, tolerance: spec.tolerance };
    return paths.length > 0 ? [{ label: scored.label, spec, aim, paths }] : [];
  });
  if (cells.length === 0) return undefined;
  const allPoints = cells.flatMap(({ paths }) => paths.flat());
  const limits = {
    height: computeAxisLimit(allPoints.map(({ height }) => height)),
    velocity: computeAxisLimit(allPoints.map(({ velocity }) => velocity)),
  };
  const isOutside = ({ height, velocity }: LaunchPoint): boolean =>
    height < 0 || height > limits.height || velocity < 0 || velocity > limits.velocity;
  const { getLabel, footnotes } = createModelLabels(cells.map(({ label }) => label));
  const plots: Plot[] = [];
  for (const { label, spec, aim, paths } of cells) {
    await loadEngine(spec.setup.engine);
    const sweep = sweepSync({
      ...spec.setup,
      heights: [0.1, limits.height],
      velocities: [0, limits.velocity],
      size: getGridSize(spec),
    });
    const errorMap = buildErrorMapTraces(sweep, aim);
    const name = label.source === "measured" ? getLabel(label) : "Solver";
    for (const end of ["first", "last"]) {
      const points = paths.map((path) => path[end === "first" ? 0 : path.length - 1]);
      const outsideCount = points.filter(isOutside).length;
      plots.push({
        title: formatPanelTitle(
          `${name}, ${label.task}: ${end} answers`,
          `${label.method}, ${label.examples}-shot (${label.source})`,
          `${points.length} trials${outsideCount > 0 ? `, ${outsideCount} off the map` : ""}`,
        ),
        x: { ...VELOCITY_AXIS, range: [-0.035 * limits.velocity, 1.035 * limits.velocity] },
        y: { ...HEIGHT_AXIS, range: [-0.045 * limits.height, 1.045 * limits.height] },
        series: [],
        traces: [
          errorMap,
          ...(end === "last" ? [buildPathsTrace(paths, limits)] : []),
          buildCountTrace(points, limits),
        ],
      });
    }
  }
  // One colour bar can highlight the successes only if every panel has the same aim.
  const isPlain = new Set(cells.map(({ aim }) => JSON.stringify(aim))).size > 1;
  const chart = buildChart(plots, {
    title: "Each trial's first and last usable answers",
    subtitle:
      "A dot is one trial, and a number counts the trials that overlap there. Lines join a trial's answers. " +
      `An answer off the map is drawn at its edge. The map is reference${isPlain ? "" : ", with successes in red"}.`,
    footnotes,
    columns: 2,
    panelHeight: PANEL_SIZE.height,
    rightMargin: 90,
  });
  const colourAxis = buildErrorColourAxis(cells[0].aim, isPlain);
  return {
    ...chart,
    layout: {
      ...chart.layout,
      coloraxis: {
        ...colourAxis,
        colorbar: {
          ...colourAxis.colorbar,
          lenmode: "pixels",
          len: PANEL_SIZE.height,
          x: 1,
          y: 1,
          yanchor: "top",
        },
      },
    },
    alt: "The first and last answers of each trial, over a map of the error by velocity and height.",
    rows: cells.flatMap(({ label: { task, method, examples, ...origin }, paths }) =>
      paths.flat().map((point) => ({ ...getOrigin(origin), task, method, examples, ...point })),
    ),
  };
}
