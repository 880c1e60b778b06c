import type { HTMLAttributes, VNode } from "preact";
import { useState } from "preact/hooks";
import { computeRange } from "../../../figures/shared/terrain-profile.js";
import { Button } from "../shared/controls.js";
import { buildLinePath, getPointerPosition, Plot, type Range } from "../shared/plot.js";
import type { SelectedPoint } from "./config.js";
import {
  insertVertex,
  MAX_EDITABLE_VERTICES,
  moveVertex,
  removeVertex,
  type Vertices,
} from "./terrain-points.js";

/** A press within this distance of a vertex selects it (CSS pixels). */
const PICK_RADIUS = 18;
/** The distance (m) that an arrow key moves a vertex. */
const KEY_STEP = 0.5;
const ARROWS = new Map<string, SelectedPoint>([
  ["ArrowLeft", { x: -KEY_STEP, y: 0 }],
  ["ArrowRight", { x: KEY_STEP, y: 0 }],
  ["ArrowDown", { x: 0, y: -KEY_STEP }],
  ["ArrowUp", { x: 0, y: KEY_STEP }],
]);

interface EditorProps {
  vertices: Vertices;
  aspect: number;
  onChange(vertices: Vertices): void;
}

/** A side view in which the pointer or keyboard adds, moves and removes the terrain's vertices. */
export function TerrainEditor({ vertices, aspect, onChange }: EditorProps): VNode {
  const [selectedIndex, select] = useState(0);
  // The axes are frozen during a drag, or the vertex would move away from the pointer.
  const [dragRanges, setDragRanges] = useState<{ x: Range; y: Range }>();
  const ranges = dragRanges ?? {
    x: computeRange(vertices.x),
    y: computeRange([-5, 10, ...vertices.y]),
  };
  const count = vertices.x.length;
  const index = Math.min(selectedIndex, count - 1);
  const getPoint = (event: MouseEvent): SelectedPoint => {
    const [x, y] = getPointerPosition(event, ranges.x, ranges.y);
    return { x, y };
  };
  const addVertex = (point: SelectedPoint): boolean => {
    if (count >= MAX_EDITABLE_VERTICES) return false;
    const inserted = insertVertex(vertices, point);
    select(inserted.index);
    onChange(inserted.vertices);
    return true;
  };
  const addMidpoint = (): boolean => {
    const first = Math.min(index, count - 2);
    const [x, y] = [vertices.x, vertices.y].map(
      (values) => (values[first] + values[first + 1]) / 2,
    );
    return addVertex({ x, y });
  };
  const area: HTMLAttributes<HTMLDivElement> = {
    tabIndex: 0,
    onPointerDown(event): void {
      if (event.button !== 0) return;
      const point = getPoint(event);
      const { clientWidth, clientHeight } = event.currentTarget;
      const distances = vertices.x.map((x, vertex) =>
        Math.hypot(
          ((x - point.x) * clientWidth) / (ranges.x[1] - ranges.x[0]),
          ((vertices.y[vertex] - point.y) * clientHeight) / (ranges.y[1] - ranges.y[0]),
        ),
      );
      const minDistance = Math.min(...distances);
      if (minDistance <= PICK_RADIUS) select(distances.indexOf(minDistance));
      else if (!addVertex(point)) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      setDragRanges(ranges);
    },
    onPointerMove: (event) => dragRanges && onChange(moveVertex(vertices, index, getPoint(event))),
    onLostPointerCapture: () => setDragRanges(undefined),
    onKeyDown(event): void {
      const { key, ctrlKey, metaKey, altKey } = event;
      if (ctrlKey || metaKey || altKey) return;
      const step = ARROWS.get(key);
      if (step) {
        const to = { x: vertices.x[index] + step.x, y: vertices.y[index] + step.y };
        onChange(moveVertex(vertices, index, to));
      } else if (key === " ") select((index + 1) % count);
      else if (key === "Delete" || key === "Backspace") onChange(removeVertex(vertices, index));
      else return;
      event.preventDefault();
    },
  };
  return (
    <figure class="terrain-editor">
      <Plot
        x={{ title: "Distance (m)", range: ranges.x }}
        y={{ title: "Height (m)", range: ranges.y }}
        aspect={aspect}
        alt="Terrain editor. Space selects the next point, arrow keys move it and Delete removes it."
        area={area}
      >
        {(x, y) => (
          <>
            <path
              class="ground"
              d={`${buildLinePath(vertices.x, vertices.y, x, y)}V9999H${x(vertices.x[0])}Z`}
            />
            {vertices.x.map((value, vertex) => (
              <circle
                key={vertex}
                class={vertex === index ? "ball" : "bounce"}
                cx={x(value)}
                cy={y(vertices.y[vertex])}
                r={6}
              />
            ))}
          </>
        )}
      </Plot>
      <figcaption class="row">
        <p>
          <span aria-live="polite">
            Point {index + 1} of {count}: ({vertices.x[index]}, {vertices.y[index]}) m.
          </span>{" "}
          Drag a point, or press elsewhere to add one.{" "}
          <span class="keys">
            <kbd>Space</kbd> next, <kbd>←↑↓→</kbd> move
          </span>
        </p>
        <div class="buttons">
          <Button onClick={addMidpoint} disabled={count >= MAX_EDITABLE_VERTICES}>
            Add point
          </Button>
          <Button
            onClick={() => onChange(removeVertex(vertices, index))}
            disabled={removeVertex(vertices, index) === vertices}
          >
            Remove point
          </Button>
        </div>
      </figcaption>
    </figure>
  );
}
