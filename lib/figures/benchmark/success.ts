import type { CellResult } from "../../analysis/results.js";
import { InputError } from "../../core/errors.js";
import { buildCategoryAxis, buildChart, computeLabelMargin } from "../base/chart.js";
import type { Figure } from "../base/figure.js";
import { computeDodge, describeMissingIntervals, type Series } from "../base/series.js";
import { axis, COLOURS } from "../base/style.js";
import { groupByPlayer } from "./players.js";

const toPercent = (rate: number | null): number | null => rate && 100 * rate;

/** The success rate of each player on each task. Cells with no trials are omitted. */
export function successFigure(allCells: readonly CellResult[]): Figure {
  const cells = allCells.filter(({ trials }) => trials > 0);
  if (cells.length === 0) throw new InputError("successFigure requires a cell with trials.");
  const tasks = [...new Set(cells.map(({ task }) => task))];
  const { players, footnotes } = groupByPlayer(cells);
  const series = players.map(
    ({ rows, ...style }, index): Series => ({
      ...style,
      shape: "points",
      dodge: computeDodge(index, players.length, 0.7),
      marks: rows.map((row) => ({
        x: tasks.indexOf(row.task),
        value: toPercent(row.successRate),
        low: toPercent(row.successRateLow),
        high: toPercent(row.successRateHigh),
      })),
    }),
  );
  const x = axis("Trials that succeed", "%", { range: [-3, 103], showgrid: true });
  const y = { ...buildCategoryAxis(tasks), showgrid: false };
  const separators = tasks.slice(1).map((_, index) => ({
    type: "line" as const,
    xref: "x domain" as const,
    x0: 0,
    x1: 1,
    y0: index + 0.5,
    y1: index + 0.5,
    line: { color: COLOURS.faint, width: 1 },
  }));
  return {
    ...buildChart([{ x, y, series, isHorizontal: true, shapes: separators }], {
      title: "Success on each task",
      subtitle: "With 95% intervals",
      footnotes: [...footnotes, ...describeMissingIntervals(series)],
      columns: 1,
      panelHeight: tasks.length * Math.max(30, 10 * players.length),
      leftMargin: computeLabelMargin(tasks),
    }),
    alt: `The success rates of ${players.length} players on ${tasks.length} tasks, each with its 95% interval.`,
    rows: cells.map((cell) => {
      const { source, run, model, protocol, variant, task, method, examples, trials } = cell;
      const { successRate, successRateLow, successRateHigh } = cell;
      return {
        source,
        run,
        model,
        protocol,
        variant,
        task,
        method,
        examples,
        trials,
        successRate,
        successRateLow,
        successRateHigh,
      };
    }),
  };
}
