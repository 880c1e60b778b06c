import { groups, max, range } from "d3-array";
import { getOrigin, getOriginKey } from "../../analysis/select.js";
import { InputError } from "../../core/errors.js";
import { DROP_SOLVER } from "../../paper/dropped-ball.js";
import type { FeedbackEffect } from "../../paper/feedback-effects.js";
import type { ResultBySimulations } from "../../paper/simulations.js";
import { ERROR_METRIC } from "../../trial/metrics.js";
import {
  buildCategoryAxis,
  buildChart,
  computeLabelMargin,
  computeTicks,
  formatPanelTitle,
} from "../base/chart.js";
import type { Figure } from "../base/figure.js";
import { createModelLabels } from "../base/model-labels.js";
import {
  computeDodge,
  createMark,
  describeMissingIntervals,
  hasValues,
  listValues,
  type Series,
} from "../base/series.js";
import { axis, COLOURS } from "../base/style.js";
import { buildFloorRule, computeErrorRange } from "./error-cells.js";

const METHOD_STYLES = new Map<string, Pick<Series, "colour" | "symbol">>([
  ["cot", { colour: COLOURS.orange, symbol: "square" }],
  ["simlm", { colour: COLOURS.blue }],
  ["self-critique", { colour: COLOURS.green, symbol: "triangle-down" }],
  ["shuffled", { colour: COLOURS.purple, symbol: "triangle-up" }],
  ["best-of-n", { colour: COLOURS.sky, symbol: "cross" }],
  ["random", { colour: COLOURS.grey }],
  ["secant", { colour: COLOURS.ink, symbol: "x-thin-open" }],
]);

const getMethodStyle = (method: string): Pick<Series, "colour" | "symbol"> =>
  METHOD_STYLES.get(method) ?? { colour: COLOURS.vermilion };

const SCORING_NAMES = { final: "last answer", best: "best answer" };
/** Above this many simulations, Plotly chooses the ticks. */
const MAX_TICKS = 8;

/** Capped error against the number of simulations: a panel for each run, task and scoring rule. */
export function feedbackFigure(results: readonly ResultBySimulations[]): Figure {
  const rows = results.filter(({ cappedError }) => cappedError !== null);
  if (rows.length === 0) throw new InputError("results has no row with trials.");
  const { getLabel, footnotes } = createModelLabels(rows);
  const maxSimulations = max(rows, ({ simulations }) => simulations) ?? 0;
  const ticks = computeTicks(range(maxSimulations + 1));
  const x = axis(
    "Simulations",
    undefined,
    maxSimulations > MAX_TICKS ? { range: ticks.range } : ticks,
  );
  const plots = groups(rows, ({ run, task }) => `${run}/${task}`).flatMap(([, taskRows]) => {
    const [first] = taskRows;
    const name = first.source === "measured" ? getLabel(first) : "Solvers only";
    const floors = taskRows.filter(({ method }) => method === DROP_SOLVER.name);
    const methodRows = taskRows.filter((row) => !floors.includes(row));
    return groups(methodRows, ({ scored }) => scored).map(([scored, panelRows]) => ({
      title: formatPanelTitle(name, `${first.task}, ${SCORING_NAMES[scored]}`),
      series: [
        ...groups(panelRows, ({ method }) => method).map(
          ([method, curve], index, { length }): Series => ({
            source: curve[0].source,
            label: method,
            ...getMethodStyle(method),
            shape: curve.length > 1 ? "lines" : "points",
            dodge: computeDodge(index, length, 0.6),
            marks: curve.map((row) => createMark(row.simulations, row, "cappedError")),
          }),
        ),
        ...floors.map((row) => buildFloorRule(row.cappedError, [-0.5, maxSimulations + 0.5])),
      ],
    }));
  });
  const allSeries = plots.flatMap(({ series }) => series);
  const [, top] = computeErrorRange(allSeries);
  const y = axis("Capped error", "m", { range: [-0.04 * top, top] });
  const hasSelfCritique = rows.some(({ method }) => method === "self-critique");
  return {
    ...buildChart(
      plots.map((plot) => ({ ...plot, x, y })),
      {
        title: `Error against the number of simulations, ${rows[0].examples}-shot`,
        subtitle: `Mean errors capped at ${ERROR_METRIC.cap} m, with 95% intervals. Within a panel, every method has the same scoring rule.`,
        footnotes: [
          ...footnotes,
          ...describeMissingIntervals(allSeries),
          ...(hasSelfCritique ? ["self-critique sees no simulation: x counts its revisions."] : []),
        ],
        columns: plots.length > 4 ? 4 : Math.min(2, plots.length),
        panelHeight: 150,
      },
    ),
    alt: "Capped error against the number of simulations, for SimLM, its controls and the reference solvers.",
    rows: rows.map((row) => ({
      ...getOrigin(row),
      ...Object.fromEntries(
        Object.entries(row).filter(([key]) =>
          /^(task|method|examples|scored|simulations|trials|cappedError|successRate)/.test(key),
        ),
      ),
    })),
  };
}

const EFFECT_PANELS = [
  { name: "change", heading: "Last answer less first" },
  { name: "effect", heading: "Less the change under shuffled" },
] as const;

/** The rows of `feedbackEffects`, with a line for each model, task and number of examples. */
export function feedbackEffectsFigure(effects: readonly FeedbackEffect[]): Figure {
  if (effects.length === 0) throw new InputError("effects is empty: no trial revised its answer.");
  const { getLabel, footnotes } = createModelLabels(effects);
  const categories = groups(effects, (row) => `${getOriginKey(row)}/${row.task}/${row.examples}`);
  const names = categories.map(
    ([, [row]]) => `${getLabel(row)}, ${row.task}, ${row.examples}-shot`,
  );
  const methods = [...new Set(effects.map(({ method }) => method))];
  const plots = EFFECT_PANELS.map(({ name, heading }) => ({
    title: formatPanelTitle(heading),
    series: methods.map(
      (method): Series => ({
        source: "measured",
        label: method,
        ...getMethodStyle(method),
        shape: "points",
        marks: categories.flatMap(([, rows], position) =>
          rows.flatMap((row, index) =>
            row.method === method
              ? createMark(position + computeDodge(index, rows.length, 0.8), row, name)
              : [],
          ),
        ),
      }),
    ),
  })).filter(({ series }) => series.some(hasValues));
  const allSeries = plots.flatMap(({ series }) => series);
  const limit = 1.06 * Math.max(1, ...listValues(allSeries).map(Math.abs));
  const x = axis("Change in capped error", "m", { range: [-limit, limit], showgrid: true });
  const y = buildCategoryAxis(names);
  return {
    ...buildChart(
      plots.map((plot) => ({ ...plot, x, y, isHorizontal: true, nullValue: 0 })),
      {
        title: "What feedback changed",
        subtitle: `Mean paired changes in the error capped at ${ERROR_METRIC.cap} m, with 95% intervals. Negative is an improvement.`,
        footnotes: [...footnotes, ...describeMissingIntervals(allSeries)],
        columns: plots.length,
        panelHeight: 26 * Math.max(3, names.length),
        leftMargin: computeLabelMargin(names),
      },
    ),
    alt: "The change in capped error from a trial's first answer to its last, by model, task and method.",
    rows: effects.map((row) => ({ ...row })),
  };
}
