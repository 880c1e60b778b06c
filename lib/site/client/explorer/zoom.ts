import type { MapAxis } from "../../../sweep/system.js";
import type { Range } from "../shared/plot.js";
import type { SelectedPoint } from "./config.js";
import { type ExplorerState, getRangeKeys, getValueKey } from "./state.js";

type ViewAxis = Pick<MapAxis, "name" | "range" | "limits">;

/** The map's axes, whose `range` is the visible one. */
export interface MapView {
  x: ViewAxis;
  y: ViewAxis;
}

/** Below this range width, adjacent grid points approach floating-point resolution. */
const MIN_RANGE_WIDTH = 1e-9;

/** Rounds `value` to a resolution of at most 1/1000 of the range. */
export function roundForRange([low, high]: Range, value: number): number {
  const digits = Math.ceil(-Math.log10((high - low) / 1000));
  return Number(value.toFixed(Math.min(15, Math.max(0, digits))));
}

export const clampToLimits = ({ limits }: ViewAxis, value: number): number =>
  limits ? Math.min(limits[1], Math.max(limits[0], value)) : value;

export const toPointState = (view: MapView, point: SelectedPoint): ExplorerState => ({
  [getValueKey(view.x.name)]: String(clampToLimits(view.x, point.x)),
  [getValueKey(view.y.name)]: String(clampToLimits(view.y, point.y)),
});

/** Shifts `range` into the axis's limits, and clips it if it is wider than they are. */
function toRangeState(axis: ViewAxis, range: Range): ExplorerState {
  const [low, high] = range;
  const shift = clampToLimits(axis, low) - low + (clampToLimits(axis, high) - high);
  return Object.fromEntries(
    getRangeKeys(axis.name).map((key, index) => {
      const isClipped = axis.limits && high - low >= axis.limits[1] - axis.limits[0];
      const bound = isClipped ? axis.limits?.[index] : roundForRange(range, range[index] + shift);
      return [key, String(clampToLimits(axis, bound as number))];
    }),
  );
}

/** The state update for these ranges; empty if either is narrower than `MIN_RANGE_WIDTH`. */
export function toViewState(view: MapView, xRange: Range, yRange: Range): ExplorerState {
  if ([xRange, yRange].some(([low, high]) => high - low < MIN_RANGE_WIDTH)) return {};
  return { ...toRangeState(view.x, xRange), ...toRangeState(view.y, yRange) };
}

/** Restores the default range of both axes. */
export const resetView = ({ x, y }: MapView): ExplorerState =>
  Object.fromEntries(
    [x, y].flatMap(({ name }) => getRangeKeys(name).map((key) => [key, undefined])),
  );

/** Zooms by `factor`, keeping `anchor` fixed on screen, or centring it if it is outside the view. */
export function zoomView(view: MapView, anchor: SelectedPoint, factor: number): ExplorerState {
  const scaleRange = ([low, high]: Range, value: number): Range => {
    const fraction = value < low || value > high ? 0.5 : (value - low) / (high - low);
    const width = (high - low) / factor;
    return [value - fraction * width, value + (1 - fraction) * width];
  };
  return toViewState(view, scaleRange(view.x.range, anchor.x), scaleRange(view.y.range, anchor.y));
}

/** A drag smaller than this fraction of the view, along either axis, counts as a click. */
const MIN_DRAG_FRACTION = 0.015;

/** Zooms to the box between two corners, and selects its centre. `undefined` for a click. */
export function zoomToBox(
  view: MapView,
  from: SelectedPoint,
  to: SelectedPoint,
): ExplorerState | undefined {
  const ranges = (["x", "y"] as const).map((axis): Range | undefined => {
    const [low, high] = view[axis].range;
    if (Math.abs(to[axis] - from[axis]) < MIN_DRAG_FRACTION * (high - low)) return undefined;
    return [Math.min(from[axis], to[axis]), Math.max(from[axis], to[axis])];
  });
  if (!ranges[0] || !ranges[1]) return undefined;
  const [x, y] = (ranges as Range[]).map((range) =>
    roundForRange(range, (range[0] + range[1]) / 2),
  );
  return { ...toViewState(view, ranges[0], ranges[1]), ...toPointState(view, { x, y }) };
}

/** Moves the point by `step`, in fractions of the view, and pans the view if the point leaves it. */
export function movePoint(view: MapView, from: SelectedPoint, step: SelectedPoint): ExplorerState {
  const [x, y] = (["x", "y"] as const).map((key) => {
    const axis = view[key];
    const [low, high] = axis.range;
    const value = clampToLimits(
      axis,
      roundForRange(axis.range, from[key] + step[key] * (high - low)),
    );
    const shift = Math.max(0, value - high) + Math.min(0, value - low);
    return { value, update: shift === 0 ? {} : toRangeState(axis, [low + shift, high + shift]) };
  });
  return { ...toPointState(view, { x: x.value, y: y.value }), ...x.update, ...y.update };
}
