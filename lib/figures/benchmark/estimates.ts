import { groups } from "d3-array";
import type { ParameterEstimate } from "../../analysis/parameter-estimates.js";
import { InputError } from "../../core/errors.js";
import { buildChart, formatPanelTitle, type Plot } from "../base/chart.js";
import type { Figure } from "../base/figure.js";
import { axis, COLOURS } from "../base/style.js";
import { computeRange } from "../shared/terrain-profile.js";
import { groupByPlayer } from "./players.js";

/** Estimated against true values, with a row of panels for each parameter and a column for each task. */
export function estimatesFigure(estimates: readonly ParameterEstimate[]): Figure {
  if (estimates.length === 0)
    throw new InputError("estimatesFigure requires at least one estimate.");
  const tasks = [...new Set(estimates.map(({ task }) => task))];
  const { players, footnotes } = groupByPlayer(estimates);
  const plots = groups(estimates, ({ parameter }) => parameter).flatMap(
    ([parameter, parameterRows]) => {
      const [{ unit }] = parameterRows;
      const range = computeRange(
        parameterRows.flatMap(({ trueValue, estimate }) => [trueValue, estimate ?? trueValue]),
      );
      const line = { color: COLOURS.grey, width: 0.8 };
      return tasks.map(
        (task): Plot => ({
          title: formatPanelTitle(task),
          x: axis(`True ${parameter}`, unit, { range }),
          y: axis("Estimate", unit, { range }),
          traces: [
            {
              type: "scatter",
              mode: "lines",
              x: range,
              y: range,
              line,
              showlegend: false,
              hoverinfo: "skip",
            },
          ],
          series: players.map(({ rows, ...style }) => ({
            ...style,
            shape: "points",
            marks: rows
              .filter((row) => row.task === task && row.parameter === parameter)
              .map(({ trueValue, estimate }) => ({
                x: trueValue,
                value: estimate,
                low: null,
                high: null,
              })),
          })),
        }),
      );
    },
  );
  const unansweredNote = estimates.some(({ estimate }) => estimate === null)
    ? ["An unanswered trial has no point."]
    : [];
  return {
    ...buildChart(plots, {
      title: "True against estimated parameters",
      subtitle:
        "One point for each trial's scored answer. A correct estimate lies on the diagonal.",
      footnotes: [...footnotes, ...unansweredNote],
      columns: tasks.length,
      panelHeight: 165,
    }),
    alt: `Scatter plots of estimated against true values, for ${players.length} players on ${tasks.length} tasks.`,
    rows: estimates.map((row) => ({ ...row })),
  };
}
