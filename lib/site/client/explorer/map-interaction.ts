import type { HTMLAttributes } from "preact";
import { useState } from "preact/hooks";
import { getPointerPosition } from "../shared/plot.js";
import type { SelectedPoint } from "./config.js";
import type { Change } from "./state.js";
import {
  clampToLimits,
  type MapView,
  movePoint,
  resetView,
  roundForRange,
  toPointState,
  zoomToBox,
  zoomView,
} from "./zoom.js";

const ARROWS = new Map<string, SelectedPoint>([
  ["ArrowLeft", { x: -1, y: 0 }],
  ["ArrowRight", { x: 1, y: 0 }],
  ["ArrowDown", { x: 0, y: -1 }],
  ["ArrowUp", { x: 0, y: 1 }],
]);

export interface MapInteraction {
  /** The pointer and keyboard handlers, which compared maps share. */
  area: HTMLAttributes<HTMLDivElement>;
  /** The hovered point, or else the selected one. */
  point?: SelectedPoint;
  dragOrigin?: SelectedPoint;
  zoom(factor: number): void;
  reset(): void;
}

export function useMapInteraction(
  view: MapView,
  selected: SelectedPoint | undefined,
  change: Change,
): MapInteraction {
  const [hovered, setHovered] = useState<SelectedPoint>();
  const [dragOrigin, setDragOrigin] = useState<SelectedPoint>();
  const [centreX, centreY] = [view.x, view.y].map(({ range }) => (range[0] + range[1]) / 2);
  const point = hovered ?? selected;
  const anchor = point ?? { x: centreX, y: centreY };
  const getPoint = (event: MouseEvent): SelectedPoint => {
    const position = getPointerPosition(event, view.x.range, view.y.range);
    const [x, y] = [view.x, view.y].map((axis, index) =>
      clampToLimits(axis, roundForRange(axis.range, position[index])),
    );
    return { x, y };
  };
  const endInteraction = (): void => {
    setDragOrigin(undefined);
    setHovered(undefined);
  };
  const zoomByFactor = (factor: number): void =>
    change(zoomView(view, anchor, factor), { isUndoable: true });
  const reset = (): void => change(resetView(view), { isUndoable: true });
  const area: HTMLAttributes<HTMLDivElement> = {
    tabIndex: 0,
    onPointerMove: (event) => setHovered(getPoint(event)),
    onPointerLeave: endInteraction,
    onPointerCancel: endInteraction,
    onPointerDown(event): void {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      setHovered(getPoint(event));
      setDragOrigin(getPoint(event));
    },
    onPointerUp(event): void {
      if (dragOrigin === undefined) return;
      endInteraction();
      const zoomed = zoomToBox(view, dragOrigin, getPoint(event));
      change(zoomed ?? toPointState(view, getPoint(event)), { isUndoable: zoomed !== undefined });
    },
    onKeyDown(event): void {
      const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
      if (ctrlKey || metaKey || altKey) return;
      const step = shiftKey ? 0.002 : 0.02;
      const arrow = ARROWS.get(key);
      if (arrow) change(movePoint(view, anchor, { x: step * arrow.x, y: step * arrow.y }));
      else if (["+", "=", "-"].includes(key)) zoomByFactor(key === "-" ? 0.5 : 2);
      else if (key === "0") reset();
      else return;
      setHovered(undefined);
      event.preventDefault();
    },
  };
  return { area, point, dragOrigin, zoom: zoomByFactor, reset };
}
