import { checkObject, InputError } from "../core/errors.js";
import { formatPercent, roundToSignificant } from "../core/format.js";
import type { MapCells } from "./map-evaluator.js";
import { type GridAxis, getDisplayedMetric, type MapPlan, type MapSpec } from "./map-plan.js";
import { describeMap, type MapTitle } from "./map-text.js";
import { CELL_STATUSES, type CellStatus, type MapMetric, type MapSystem } from "./system.js";

/** An evaluated map, with all that its figure and its CSV require. */
export interface ParameterMap extends MapCells, MapTitle {
  x: GridAxis;
  y: GridAxis;
  metric: MapMetric;
  /** The number of cells with each status. */
  counts: Record<CellStatus, number>;
  /** The JSON from which the map can be computed again. Absent for a task or a function terrain. */
  spec?: MapSpec;
}

export function countStatuses(statuses: Uint8Array): Record<CellStatus, number> {
  const counts = new Int32Array(CELL_STATUSES.length);
  for (let i = 0; i < statuses.length; i++) if (statuses[i] !== 0) counts[statuses[i]]++;
  counts[0] = statuses.length - counts.reduce((sum, count) => sum + count);
  const entries = CELL_STATUSES.map((status, code) => [status, counts[code]]);
  return Object.fromEntries(entries);
}

export const createParameterMap = (
  plan: MapPlan,
  { values, statuses }: MapCells,
  system?: MapSystem,
): ParameterMap => ({
  ...describeMap(plan, system),
  x: plan.x,
  y: plan.y,
  metric: getDisplayedMetric(plan),
  values,
  statuses,
  counts: countStatuses(statuses),
});

/** Throws an `InputError` unless `map` has the arrays of a `ParameterMap`. */
export function checkParameterMap(map: ParameterMap): void {
  checkObject("map", map);
  if (![map.values, map.statuses, map.x?.values, map.y?.values].every(ArrayBuffer.isView))
    throw new InputError("map must be the result of `await sweepMap(options)`.");
}

export interface MapSummary {
  /** Over the cells that have a value. Absent if there are none, or if the metric is categorical. */
  min?: number;
  mean?: number;
  max?: number;
  /** The fraction of all cells in each category, or within the metric's tolerance. */
  shares: Record<string, number>;
}

/** The legend label of the cells within the metric's tolerance. */
export const formatTolerance = ({ tolerance = 0, unit }: MapMetric): string =>
  `${tolerance > 0 ? "within " : "at "}${tolerance} ${unit}`.trim();

export function summariseMap(map: ParameterMap): MapSummary {
  checkParameterMap(map);
  const { metric, values, counts } = map;
  const { categories, tolerance = Number.NaN } = metric;
  const labels = categories ?? (tolerance >= 0 ? [formatTolerance(metric)] : []);
  const labelCounts = labels.map(() => 0);
  let min = Infinity;
  let max = -Infinity;
  let sum = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (Number.isNaN(value)) continue;
    if (categories) labelCounts[value]++;
    else if (value <= tolerance) labelCounts[0]++;
    min = Math.min(min, value);
    max = Math.max(max, value);
    sum += value;
  }
  const shares = Object.fromEntries(
    labels.map((label, index) => [label, labelCounts[index] / values.length]),
  );
  return categories || counts.ok === 0 ? { shares } : { min, mean: sum / counts.ok, max, shares };
}

/** One line of statistics, such as "250 × 250 cells; min 0, mean 0.2, max 1". */
export function formatMapSummary(map: ParameterMap): string {
  const { shares, ...statistics } = summariseMap(map);
  return [
    [`${map.x.values.length} × ${map.y.values.length} cells`],
    Object.entries(statistics).map(([name, value]) =>
      `${name} ${roundToSignificant(value, 4)} ${map.metric.unit}`.trim(),
    ),
    Object.entries(shares).map(([label, share]) => `${formatPercent(share)} ${label}`),
  ]
    .flatMap((parts) => parts.join(", ") || [])
    .join("; ");
}
