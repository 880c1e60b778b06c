import { groups, sort } from "d3-array";
import { EXAMPLE_COUNTS, EXPERIMENTS, type Table1Cell } from "../../paper/table-1.js";
import { checkAim } from "../../sweep/throw-sweep.js";
import {
  buildCategoryAxis,
  buildChart,
  computeLabelMargin,
  computeTicks,
  formatPanelTitle,
  type Plot,
} from "../base/chart.js";
import type { Figure } from "../base/figure.js";
import { describeMissingIntervals, hasValues, type Series } from "../base/series.js";
import { axis, inPanel } from "../base/style.js";
import { buildSideViews, buildTargetBand } from "../throw/side-view.js";
import {
  computeErrorRange,
  createErrorMark,
  ERROR_SUBTITLE,
  formatMethodLabel,
  isComputed,
  METHODS,
  selectErrorCells,
} from "./error-cells.js";

const MAX_COLUMNS = 4;

function buildTerrainPlot(terrain: keyof typeof EXPERIMENTS, panelIndex: number): Plot {
  const aim = checkAim({});
  const { traces, axes } = buildSideViews([{ terrain }], aim);
  const { xaxis, yaxis } = inPanel(panelIndex);
  return {
    title: formatPanelTitle(`${EXPERIMENTS[terrain]}, ${terrain}`, "a throw (reference)"),
    x: axis("Distance", "m", axes.x),
    y: { ...axes.y, range: [-2, 6] },
    series: [],
    traces: traces.map((trace) => ({ ...trace, showlegend: false })),
    shapes: [buildTargetBand(aim, xaxis, yaxis)],
  };
}

const TASKS = Object.keys(EXPERIMENTS) as (keyof typeof EXPERIMENTS)[];

/** The paper's Figure 1: each terrain, beside each model's error by number of examples. */
export function examplesFigure(cells: readonly Table1Cell[]): Figure {
  const { models, getLabel, footnotes, modelList, rows, buildFloorSeries } =
    selectErrorCells(cells);
  const x = axis("Examples", undefined, computeTicks(EXAMPLE_COUNTS));
  const experiments = TASKS.map((task) => ({
    task,
    modelPlots: models.flatMap((modelCells) => {
      const taskCells = sort(
        modelCells.filter((cell) => cell.task === task),
        ({ examples }) => examples,
      );
      const [first] = taskCells;
      if (first === undefined) return [];
      const series = METHODS.map(
        ({ method, colour, side }): Series => ({
          source: first.source,
          label: formatMethodLabel(method, first),
          colour,
          dodge: isComputed(first) ? 0.08 * side : 0,
          marks: taskCells
            .filter((cell) => cell.method === method)
            .map((cell) => createErrorMark(cell.examples, cell)),
        }),
      );
      return {
        title: formatPanelTitle(getLabel(first), `${task}, ${first.source}`),
        x,
        series: [...series, ...buildFloorSeries(task, [-0.5, EXAMPLE_COUNTS.length - 0.5])],
      };
    }),
  })).filter(({ modelPlots }) => modelPlots.length > 0);
  const allSeries = experiments.flatMap(({ modelPlots }) =>
    modelPlots.flatMap(({ series }) => series),
  );
  const y = axis("Mean error", "m", { range: computeErrorRange(allSeries) });
  const columns = Math.min(MAX_COLUMNS, models.length + 1);
  const plots: (Plot | undefined)[] = [];
  for (const { task, modelPlots } of experiments) {
    // Each experiment starts a row.
    while (plots.length % columns > 0) plots.push(undefined);
    plots.push(buildTerrainPlot(task, plots.length), ...modelPlots.map((plot) => ({ ...plot, y })));
  }
  return {
    ...buildChart(plots, {
      title: "Do examples help, with and without a simulator?",
      subtitle: ERROR_SUBTITLE,
      footnotes: [...footnotes, ...describeMissingIntervals(allSeries)],
      columns,
      rightMargin: 24,
    }),
    alt: `Mean error of CoT and SimLM by number of examples, for ${modelList}.`,
    rows,
  };
}

/** The paper's Figure 4: CoT beside SimLM, with a line for each model and number of examples. */
export function methodsFigure(cells: readonly Table1Cell[]): Figure {
  const { models, getLabel, footnotes, modelList, rows, buildFloorSeries } =
    selectErrorCells(cells);
  const categories = models.flatMap((modelCells) =>
    sort(
      groups(modelCells, ({ examples }) => examples),
      ([examples]) => examples,
    ).map(([, categoryCells]) => categoryCells),
  );
  const names = categories.map(([cell]) => `${getLabel(cell)}, ${cell.examples}-shot`);
  const positioned = categories.flatMap((categoryCells, position) =>
    categoryCells.map((cell) => ({ cell, position })),
  );
  const experiments = TASKS.map((task) => ({
    task,
    series: groups(positioned, ({ cell }) => cell.source).flatMap(([source, entries]) =>
      METHODS.map(
        ({ method, colour, side }): Series => ({
          source,
          label: formatMethodLabel(method, entries[0].cell),
          colour,
          shape: "points",
          dodge: 0.17 * side,
          marks: entries
            .filter(({ cell }) => cell.task === task && cell.method === method)
            .map(({ cell, position }) => createErrorMark(position, cell)),
        }),
      ),
    ),
  }))
    .filter(({ series }) => series.some(hasValues))
    .map(({ task, series }) => ({
      title: formatPanelTitle(`${EXPERIMENTS[task]}, ${task}`),
      series: [...series, ...buildFloorSeries(task, [-0.5, names.length - 0.5])],
    }));
  const allSeries = experiments.flatMap(({ series }) => series);
  const x = axis("Mean error", "m", { range: computeErrorRange(allSeries), showgrid: true });
  const y = buildCategoryAxis(names);
  return {
    ...buildChart(
      experiments.map((plot) => ({ ...plot, x, y, isHorizontal: true })),
      {
        title: "CoT and SimLM, by model and number of examples",
        subtitle: ERROR_SUBTITLE,
        footnotes: [...footnotes, ...describeMissingIntervals(allSeries)],
        columns: experiments.length,
        panelHeight: 24 * Math.max(3, names.length),
        leftMargin: computeLabelMargin(names),
      },
    ),
    alt: `The mean error of CoT and SimLM in each experiment, for ${modelList}.`,
    rows,
  };
}
