import type { Data, MarkerSymbol } from "plotly.js-dist";
import type { WithInterval } from "../../analysis/results.js";
import type { Interval } from "../../stats/intervals.js";
import { type Source, sourced } from "./style.js";

/** A value at position `x`, with its 95% interval. */
export interface Mark extends Interval {
  x: number;
}

export interface Series {
  source: Source;
  label: string;
  colour: string;
  marks: Mark[];
  /** Default `lines`. A `rule` is a line without markers. */
  shape?: "lines" | "points" | "rule";
  /** Overrides the source's symbol. */
  symbol?: MarkerSymbol;
  /** Overrides the source's dash pattern. */
  dash?: "dot" | "dash" | "dashdot" | "longdash" | "longdashdot";
  /** An offset added to each position, so that neighbouring intervals do not overlap. */
  dodge?: number;
}

const MODES = { lines: "lines+markers", points: "markers", rule: "lines" } as const;

export const createMark = <Name extends string>(
  x: number,
  row: WithInterval<Name>,
  name: Name,
): Mark => ({ x, value: row[name], low: row[`${name}Low`], high: row[`${name}High`] });

/** The `dodge` of series `index` of `count`, which together span less than `span`. */
export const computeDodge = (index: number, count: number, span: number): number =>
  ((index - (count - 1) / 2) * span) / count;

export const hasValues = ({ marks }: Series): boolean => marks.some(({ value }) => value !== null);

/** Every value and interval bound of `series`. */
export const listValues = (series: Series[]): number[] =>
  series
    .flatMap(({ marks }) => marks.flatMap(({ value, low, high }) => [value, low, high]))
    .filter((value) => value !== null);

/** A footnote, if a measured value has no interval. */
export const describeMissingIntervals = (series: Series[]): string[] =>
  series.some(
    ({ source, marks }) =>
      source === "measured" && marks.some(({ value, low }) => value !== null && low === null),
  )
    ? ["A measured value with no interval has too few trials or distinct examples."]
    : [];

/** @param isHorizontal Puts the values on the x axis, and the positions on the y axis. */
export function buildSeriesTrace(series: Series, isHorizontal = false): Data {
  const { source, label, colour, marks, shape = "lines", dodge = 0, symbol } = series;
  const { name, line, marker } = sourced(source, label, colour);
  const getDistances = (bound: "low" | "high"): number[] =>
    marks.map((mark) => Math.abs((mark[bound] ?? mark.value ?? 0) - (mark.value ?? 0)));
  const positions = marks.map(({ x }) => x + dodge);
  const values = marks.map(({ value }) => value);
  const errorBars = {
    visible: marks.some(({ low }) => low !== null),
    type: "data" as const,
    symmetric: false,
    array: getDistances("high"),
    arrayminus: getDistances("low"),
    color: colour,
    thickness: 1,
    width: 0,
  };
  return {
    type: "scatter",
    name,
    legendgroup: name,
    ...(isHorizontal
      ? { x: values, y: positions, error_x: errorBars, hovertemplate: "%{x:.2f}" }
      : { x: positions, y: values, error_y: errorBars, hovertemplate: "%{y:.2f}" }),
    mode: MODES[shape],
    line: { ...line, dash: series.dash ?? line.dash, width: 1.3 },
    marker: {
      color: colour,
      size: 6,
      line: { color: colour, width: 1 },
      // Plotly's two types for a symbol disagree, so the cast names one member of both.
      symbol: (symbol ?? marker.symbol) as "circle",
    },
  };
}
