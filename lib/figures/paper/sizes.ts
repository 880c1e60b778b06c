import { groups, sort } from "d3-array";
import { getOriginKey } from "../../analysis/select.js";
import { EXAMPLE_COUNTS, EXPERIMENTS, METHOD_NAMES, type Table1Cell } from "../../paper/table-1.js";
import { buildChart, formatPanelTitle } from "../base/chart.js";
import type { Figure } from "../base/figure.js";
import { computeDodge, describeMissingIntervals, hasValues, type Series } from "../base/series.js";
import { axis } from "../base/style.js";
import {
  computeErrorRange,
  createErrorMark,
  ERROR_SUBTITLE,
  isComputed,
  METHODS,
  selectErrorCells,
} from "./error-cells.js";

/** Filled, like every measured mark. */
const SYMBOLS = ["circle", "triangle-up", "diamond", "triangle-down", "cross", "star"] as const;
/** In billions of parameters. */
const SIZE_TICKS = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000];

/**
 * Error against model size (section 6.4). `sizes` gives billions of parameters, by a published
 * model's name or a measured one's run. A model that has no size is omitted.
 */
export function sizeFigure(cells: readonly Table1Cell[], sizes: Record<string, number>): Figure {
  const getSize = (name: unknown): number => sizes[String(name)];
  const getPosition = (cell: Table1Cell): number =>
    Math.log10(getSize(isComputed(cell) ? cell.run : cell.model));
  const sizedCells = cells.filter((cell) => Number.isFinite(getPosition(cell)));
  const { models, getLabel, footnotes, modelList, rows, buildFloorSeries } = selectErrorCells([
    ...sort(sizedCells, getPosition),
    ...cells.filter((cell) => cell.source === "reference" && !sizedCells.includes(cell)),
  ]);
  // Only the published models are of one family, so only they are joined by a line.
  const families = groups(models.flat(), (cell) =>
    isComputed(cell) ? getOriginKey(cell) : "",
  ).map(([, familyCells]) => familyCells);
  const positions = families.map(([cell]) => getPosition(cell));
  const allPositions = models.flat().map(getPosition);
  const range: [number, number] = [
    Math.min(...allPositions) - 0.3,
    Math.max(...allPositions) + 0.3,
  ];

  function buildFamilySeries(task: string, examples: number, index: number): Series[] {
    const [first] = families[index];
    const name = isComputed(first) ? getLabel(first) : first.model.replace(/-\d+b\b/, "");
    const equalSizes = [...positions.keys()].filter(
      (other) => positions[other] === positions[index],
    );
    return METHODS.map(({ method, colour, side }) => ({
      source: first.source,
      label: `${METHOD_NAMES[method]}, ${name}`,
      colour,
      ...(isComputed(first) && {
        shape: "points",
        dodge: 0.03 * side + computeDodge(equalSizes.indexOf(index), equalSizes.length, 0.24),
        symbol: SYMBOLS[index % SYMBOLS.length],
      }),
      marks: families[index]
        .filter(
          (cell) => cell.task === task && cell.method === method && cell.examples === examples,
        )
        .map((cell) => createErrorMark(getPosition(cell), cell)),
    }));
  }
  const plots = Object.entries(EXPERIMENTS).flatMap(([task, letter]) =>
    EXAMPLE_COUNTS.flatMap((examples) => {
      const series = families.flatMap((_, index) => buildFamilySeries(task, examples, index));
      if (!series.some(hasValues)) return [];
      return {
        title: formatPanelTitle(`${letter}, ${task}, ${examples}-shot`),
        series: [...series, ...buildFloorSeries(task, range)],
      };
    }),
  );
  const allSeries = plots.flatMap(({ series }) => series);
  const x = axis("Parameters", "billions", {
    tickvals: SIZE_TICKS.map(Math.log10),
    ticktext: SIZE_TICKS.map(String),
    tickangle: 0,
    range,
  });
  const y = axis("Mean error", "m", { range: computeErrorRange(allSeries) });
  return {
    ...buildChart(
      plots.map((plot) => ({ ...plot, x, y })),
      {
        title: "Error against model size",
        subtitle: ERROR_SUBTITLE,
        footnotes: [...footnotes, ...describeMissingIntervals(allSeries)],
        columns: Math.min(plots.length, EXAMPLE_COUNTS.length),
        panelHeight: 160,
      },
    ),
    alt: `Mean error of CoT and SimLM against the number of parameters, for ${modelList}.`,
    rows: rows.map((row) => ({ billions: getSize(row.run ?? row.model), ...row })),
  };
}
