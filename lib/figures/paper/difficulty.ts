import { groups } from "d3-array";
import { getOriginKey } from "../../analysis/select.js";
import { InputError } from "../../core/errors.js";
import { DIFFICULTY_GROUPS, type DifficultyRatio } from "../../paper/difficulty-ratios.js";
import { ERROR_METRIC } from "../../trial/metrics.js";
import { buildChart, computeTicks, formatPanelTitle } from "../base/chart.js";
import type { Figure } from "../base/figure.js";
import { createModelLabels } from "../base/model-labels.js";
import {
  computeDodge,
  createMark,
  describeMissingIntervals,
  listValues,
  type Series,
} from "../base/series.js";
import { axis, COLOURS, seriesColour } from "../base/style.js";

const PANELS = [
  { name: "ratio", heading: "Total", detail: "SimLM's last answer / CoT" },
  { name: "beforeRatio", heading: "= Before feedback", detail: "SimLM's first answer / CoT" },
  { name: "feedbackRatio", heading: "× Added by feedback", detail: "last answer / first answer" },
] as const;

const RATIO_TICKS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100];
const SYMBOLS = ["circle", "triangle-up", "square", "triangle-down"] as const;

/**
 * The paper's Figure 3: error ratios by difficulty. If `ratios` have factors, each has a panel. The
 * paper's text gives no values, so none is drawn.
 */
export function difficultyFigure(ratios: readonly DifficultyRatio[]): Figure {
  const rows = ratios.filter(({ ratio }) => ratio !== null);
  if (rows.length === 0) throw new InputError("ratios has no row with trials in both samples.");
  const [{ by, measure }] = rows;
  const names = Object.keys(DIFFICULTY_GROUPS[by]);
  const { getLabel, footnotes } = createModelLabels(rows);
  const curves = groups(rows, (row) => `${getOriginKey(row)}/${row.examples}`);
  const hasFactors = rows.some(({ beforeRatio }) => beforeRatio !== null);
  const plots = PANELS.slice(0, hasFactors ? undefined : 1).map(({ name, heading, detail }) => ({
    title: hasFactors ? formatPanelTitle(heading, detail) : undefined,
    series: curves.flatMap(([, curve], index): Series[] => {
      const [first] = curve;
      const isReference = first.source === "reference";
      if (isReference && name === "beforeRatio") return [];
      const series: Series = {
        source: first.source,
        label: isReference ? "random, best / first" : `${getLabel(first)}, ${first.examples}-shot`,
        colour: isReference ? COLOURS.grey : seriesColour(index),
        symbol: isReference ? undefined : SYMBOLS[index % SYMBOLS.length],
        dodge: computeDodge(index, curves.length, 0.4),
        // The solver's baseline is its own first answer, so the simulator causes its whole ratio.
        marks: curve.map((row) =>
          createMark(names.indexOf(row.difficulty), row, isReference ? "ratio" : name),
        ),
      };
      return [series];
    }),
  }));
  const allSeries = plots.flatMap(({ series }) => series);
  const exponents = [0.5, 2, ...listValues(allSeries).filter((value) => value > 0)].map(Math.log10);
  const x = axis("Difficulty", undefined, computeTicks(names));
  const y = axis("Error ratio", undefined, {
    type: "log",
    range: [Math.min(...exponents) - 0.05, Math.max(...exponents) + 0.05],
    tickvals: RATIO_TICKS,
    ticktext: RATIO_TICKS.map(String),
  });
  const statistic =
    measure === "meanError"
      ? "raw mean errors of finished throws"
      : `mean errors capped at ${ERROR_METRIC.cap} m`;
  return {
    ...buildChart(
      plots.map((plot) => ({ ...plot, x, y, nullValue: 1 })),
      {
        title: `SimLM's error over CoT's, by ${by === "band" ? "difficulty" : "terrain"}`,
        subtitle: `Ratios of ${statistic}, with 95% intervals, on a logarithmic scale. Lower favours SimLM.`,
        footnotes: [...footnotes, ...describeMissingIntervals(allSeries)],
        columns: by === "band" ? plots.length : 1,
        columnWidth: by === "band" && !hasFactors ? "single" : "double",
        panelHeight: by === "band" ? 190 : 140,
      },
    ),
    alt: `The ratio of SimLM's error to CoT's on the terrains of experiment C, by ${by}, with 95% intervals.`,
    rows: rows.map((row) => ({ ...row })),
  };
}
