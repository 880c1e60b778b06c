import type { HTMLAttributes } from "preact";
import { TABLE_RANGES } from "../../../../figures/shared/pool-table.js";
import { computeHeading } from "../../../../physics/pool/angles.js";
import { MAX_V } from "../../../../physics/pool/input.js";
import type { Point } from "../../../../physics/pool/table.js";
import type { FormField } from "../../shared/form.js";
import { getPointerPosition } from "../../shared/plot.js";

export const SHOT_FIELDS: FormField[] = [
  { name: "V", label: "Speed V (m/s)", initialValue: "1", min: 0, max: MAX_V },
  { name: "phi", label: "Heading phi (°)", initialValue: "90" },
  { name: "theta", label: "Elevation theta (°)", initialValue: "0", min: 0, max: 90 },
  { name: "a", label: "Side spin a", initialValue: "0", min: -1, max: 1 },
  { name: "b", label: "Top spin b", initialValue: "0", min: -1, max: 1 },
];

export const formatHeading = (cue: Point, [x, y]: Point): string =>
  computeHeading(x - cue[0], y - cue[1]).toFixed(1);

/** Drag handlers for the table. `onPress` returns the callback for each position (m) of the drag. */
export function createDragHandlers(
  onPress: (point: Point) => (point: Point) => void,
): HTMLAttributes<HTMLDivElement> {
  return {
    class: "area draggable",
    onPointerDown(event): void {
      const area = event.currentTarget;
      const onMove = onPress(getPointerPosition(event, TABLE_RANGES.x, TABLE_RANGES.y));
      area.setPointerCapture(event.pointerId);
      area.onpointermove = (moveEvent): void =>
        onMove(getPointerPosition(moveEvent, TABLE_RANGES.x, TABLE_RANGES.y));
      area.onlostpointercapture = (): void => {
        area.onpointermove = null;
      };
      onMove(getPointerPosition(event, TABLE_RANGES.x, TABLE_RANGES.y));
    },
  };
}
