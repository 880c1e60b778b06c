import type { ComponentProps, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { COLOURS } from "../../../../figures/base/style.js";
import {
  buildTableShapes,
  getBallColour,
  getBallFillColour,
  TABLE_COLOURS,
  TABLE_RANGES,
  type TableShape,
} from "../../../../figures/shared/pool-table.js";
import { cosDegrees, sinDegrees } from "../../../../physics/pool/angles.js";
import { describeBoard } from "../../../../physics/pool/describe.js";
import type { Shot } from "../../../../physics/pool/input.js";
import { POCKETS, type Point, TABLE } from "../../../../physics/pool/table.js";
import { traceShot } from "../../../../physics/pool/trace.js";
import type { PoolProblem } from "../../../../tasks/pool/task.js";
import { usePlayback } from "../../shared/hooks.js";
import { Plot } from "../../shared/plot.js";

function renderShape(shape: TableShape): VNode {
  if (shape.kind === "path") return <path d={shape.path} fill={shape.colour} />;
  if (shape.kind === "circle")
    return (
      <circle cx={shape.centre[0]} cy={shape.centre[1]} r={shape.radius} fill={shape.colour} />
    );
  const { left, right, bottom, top, colour } = shape;
  return <rect x={left} y={bottom} width={right - left} height={top - bottom} fill={colour} />;
}

const TABLE_ELEMENTS = buildTableShapes().map(renderShape);

interface TableProps extends Pick<ComponentProps<typeof Plot>, "area"> {
  problem: PoolProblem;
  /** Animated from the start whenever `replayKey` changes. */
  shot?: Shot;
  replayKey?: unknown;
  /** If false, the balls are drawn where they come to rest. Default: true. */
  isAnimated?: boolean;
  /** Direction of the aiming line (degrees). */
  heading?: number;
}

/** The pool table, with the balls at rest or animated along `shot`. */
export function PoolTable({
  problem,
  shot,
  replayKey,
  isAnimated = true,
  heading,
  area,
}: TableProps): VNode {
  const { balls, goal } = problem;
  const key = JSON.stringify([problem, shot]);
  const trace = useMemo(() => shot && traceShot({ ...problem, shot }), [key]);
  const paths = useMemo(() => trace?.paths(), [trace]);
  const time = usePlayback(isAnimated ? (trace?.duration ?? 0) : 0, replayKey);
  const states = trace?.stateAt(isAnimated ? time : trace.duration);
  const ids = Object.keys(balls);
  const getBallPosition = (id: string): Point => states?.[id].position ?? balls[id];
  const goalPockets = POCKETS.filter(({ id }) => goal.pot?.some(({ pocket }) => pocket === id));
  return (
    <div class="pool">
      <Plot
        x={{ title: "x (m)", range: TABLE_RANGES.x, ticks: [0, 0.5, 1] }}
        y={{ title: "y (m)", range: TABLE_RANGES.y, ticks: [0, 0.5, 1, 1.5, 2] }}
        aspect={(TABLE_RANGES.y[1] - TABLE_RANGES.y[0]) / (TABLE_RANGES.x[1] - TABLE_RANGES.x[0])}
        alt={`A pool table with ${describeBoard(balls)}.`}
        area={area}
      >
        {(x, y) => (
          <>
            <g transform={`matrix(${x(1) - x(0)} 0 0 ${y(1) - y(0)} ${x(0)} ${y(0)})`}>
              {TABLE_ELEMENTS}
              {goalPockets.map(({ id, centre: [cx, cy], radius }) => (
                <circle key={id} cx={cx} cy={cy} r={radius} fill={COLOURS.vermilion} />
              ))}
              {ids.map((id, index) => (
                <polyline
                  key={id}
                  points={paths?.[id].join(" ")}
                  stroke={getBallColour(id, index)}
                />
              ))}
              {ids.map((id) => (
                <circle
                  key={id}
                  class="aim"
                  cx={balls[id][0]}
                  cy={balls[id][1]}
                  r={TABLE.ballRadius}
                  fill="none"
                  stroke={COLOURS.grey}
                />
              ))}
              {heading !== undefined && (
                <path
                  class="aim"
                  d={`M${balls.cue}l${3 * cosDegrees(heading)},${3 * sinDegrees(heading)}`}
                  stroke={COLOURS.ink}
                />
              )}
              {ids.map((id, index) => (
                <circle
                  key={id}
                  class="pool-ball"
                  cx={getBallPosition(id)[0]}
                  cy={getBallPosition(id)[1]}
                  r={TABLE.ballRadius}
                  fill={getBallFillColour(id, index)}
                  stroke={COLOURS.ink}
                  opacity={states?.[id].motion === "pocketed" ? 0.4 : 1}
                />
              ))}
            </g>
            {POCKETS.map(({ id, centre }) => (
              <text key={id} x={x(centre[0])} y={y(centre[1]) + 4} fill="white">
                {id}
              </text>
            ))}
            {ids
              .filter((id) => states?.[id].motion !== "pocketed")
              .map((id) => (
                <text
                  key={id}
                  x={x(getBallPosition(id)[0])}
                  y={y(getBallPosition(id)[1] + 0.045)}
                  stroke={TABLE_COLOURS.cloth}
                  fill={COLOURS.ink}
                >
                  {id}
                </text>
              ))}
          </>
        )}
      </Plot>
    </div>
  );
}
