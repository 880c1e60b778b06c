import { roundToSignificant } from "../../core/format.js";
import { formatTolerance } from "../../sweep/map-result.js";
import { OUTCOMES } from "../../sweep/shot-map.js";
import { CELL_STATUSES, type CellStatus, type MapMetric } from "../../sweep/system.js";
import { COLOURS, seriesColour } from "../base/style.js";
import { type ColourStop, VIRIDIS } from "./error-scale.js";
import { OUTCOME_COLOURS } from "./shot-map.js";

export interface LegendEntry {
  label: string;
  colour: string;
}

/** The legend entry of a cell with no value. No colour scale has these colours. */
export const STATUS_LEGEND: Record<Exclude<CellStatus, "ok">, LegendEntry> = {
  "start-in-ground": { label: "starts in the ground", colour: "#8C6D46" },
  "left-terrain": { label: "left the terrain", colour: "#9A9A9A" },
  "out-of-time": { label: "reached the time limit", colour: "#000000" },
  "impossible-layout": { label: "impossible layout", colour: "#8C6D46" },
  "invalid-answer": { label: "invalid answer", colour: "#8C6D46" },
  unfinished: { label: "unfinished", colour: "#9A9A9A" },
  "not-measured": { label: "not measured", colour: "#000000" },
};

/** ColorBrewer's RdBu and Blues, and Matplotlib's magma from its light end, without its black. */
const PALETTES = {
  sequential: VIRIDIS,
  diverging: "#2166AC #4393C3 #92C5DE #D1E5F0 #F7F7F7 #FDDBC7 #F4A582 #D6604D #B2182B".split(" "),
  probability: "#F7FBFF #DEEBF7 #C6DBEF #9ECAE1 #6BAED6 #4292C6 #2171B5 #08519C #08306B".split(" "),
  log: "#FCFDBF #FEC287 #FB8761 #E55064 #B5367A #812581 #4F127B".split(" "),
};

export interface MapScale {
  /** The values at positions 0 and 1. */
  domain: [number, number];
  /** The colour bar, from position 0 to 1. Empty for a categorical metric. */
  stops: ColourStop[];
  ticks: { position: number; label: string }[];
  /** The colours outside the colour bar: categories or successes, then the statuses that occur. */
  legend: LegendEntry[];
  /** The position of `value` on the colour bar, clamped to [0, 1]. */
  getPosition(value: number): number;
  /** The index in `legend` of a cell's colour, or −1 if the colour bar gives it. */
  getLegendIndex(value: number, status: number): number;
}

/** A fitted scale clips this fraction of the values at each end, so that outliers do not flatten it. */
const CLIPPED_FRACTION = 0.01;
const MAX_SAMPLE_SIZE = 20_000;

/** The smallest of 1, 2 or 5 times a power of ten that is at least `value`. */
function roundUpToStep(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((factor) => factor * power >= value) ?? 10);
}

/** The ticks of a scale that is fitted to `values`. The first and last are its ends. */
function fitTicks({ scale }: MapMetric, values: ArrayLike<number>): number[] {
  // An irrational stride does not alias with the grid's columns.
  const stride =
    values.length > MAX_SAMPLE_SIZE ? (Math.SQRT2 * values.length) / MAX_SAMPLE_SIZE : 1;
  const sample = Float64Array.from(
    { length: values.length / stride },
    (_, i) => values[Math.floor(i * stride)],
  )
    .filter((value) => Number.isFinite(value) && (scale !== "log" || value > 0))
    .map((value) => (scale === "log" ? Math.log10(value) : value))
    .sort();
  const clippedCount = Math.floor(CLIPPED_FRACTION * sample.length);
  let low = sample.at(clippedCount) ?? 0;
  let high = sample.at(-1 - clippedCount) ?? 1;
  if (scale === "diverging") {
    high = Math.max(-low, high) || Math.max(-sample[0], sample[sample.length - 1]) || 1;
    low = -high;
  }
  const width = high - low > 1e-9 * Math.abs(high) ? high - low : Math.abs(high) || 1;
  const step = scale === "log" ? Math.ceil(width / 8) : roundUpToStep(width / 8);
  const first = Math.floor(low / step);
  const length = Math.max(1, Math.ceil(high / step) - first) + 1;
  return Array.from({ length }, (_, i) =>
    scale === "log" ? 10 ** ((first + i) * step) : (first + i) * step,
  );
}

function listValueEntries(metric: MapMetric): LegendEntry[] {
  const { categories, tolerance } = metric;
  if (tolerance !== undefined)
    return [{ label: formatTolerance(metric), colour: COLOURS.vermilion }];
  const colours =
    String(categories) === String(OUTCOMES)
      ? OUTCOME_COLOURS
      : [OUTCOME_COLOURS[0], COLOURS.vermilion, COLOURS.blue];
  return (categories ?? []).map((label, index) => ({
    label,
    colour: colours[index] ?? seriesColour(index),
  }));
}

/** The colours of a map. `metric` is from `getDisplayedMetric`; without a `domain`, it is fitted to `cells`. */
export function buildMapScale(
  metric: MapMetric,
  cells: { values: ArrayLike<number>; statuses: ArrayLike<number> },
): MapScale {
  const { scale, domain, tolerance = -Infinity } = metric;
  const { values, statuses } = cells;
  const isPresent = new Uint8Array(CELL_STATUSES.length);
  let minValue = Infinity;
  let maxValue = -Infinity;
  for (let i = 0; i < values.length; i++) {
    isPresent[statuses[i]] = 1;
    if (values[i] < minValue) minValue = values[i];
    if (values[i] > maxValue) maxValue = values[i];
  }
  const legend = listValueEntries(metric);
  const statusIndices = CELL_STATUSES.map((status, code) =>
    status !== "ok" && isPresent[code] ? legend.push(STATUS_LEGEND[status]) - 1 : -1,
  );
  const transform = scale === "log" ? (value: number) => Math.log10(Math.max(0, value)) : Number;
  const tickValues = domain
    ? [0, 1, 2, 3, 4].map((quarter) => {
        const value =
          transform(domain[0]) * (1 - quarter / 4) + (transform(domain[1]) * quarter) / 4;
        return scale === "log" ? 10 ** value : value;
      })
    : fitTicks(metric, values);
  const low = tickValues[0];
  const high = tickValues[tickValues.length - 1];
  const origin = transform(low);
  const width = transform(high) - origin;
  const getPosition = (value: number): number =>
    Math.min(1, Math.max(0, (transform(value) - origin) / width));
  const ticks = tickValues.map((value) => {
    const prefix =
      value === high && maxValue > high ? "≥ " : value === low && minValue < low ? "≤ " : "";
    const label = prefix + String(roundToSignificant(value, 10)).replace(/^-/, "−");
    return { position: getPosition(value), label };
  });
  const palette = scale === "categorical" ? [] : PALETTES[scale];
  return {
    domain: [low, high],
    stops: palette.map((colour, index) => ({ position: index / (palette.length - 1), colour })),
    ticks: scale === "categorical" ? [] : ticks,
    legend,
    getPosition,
    getLegendIndex: (value, status) =>
      status !== 0
        ? statusIndices[status]
        : scale === "categorical"
          ? value
          : value <= tolerance
            ? 0
            : -1,
  };
}
