import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { computeRange, sampleProfile } from "../../../figures/shared/terrain-profile.js";
import type { Throw } from "../../../physics/bounce/engine.js";
import type { BounceSetup } from "../../../physics/bounce/setup.js";
import type { Aim } from "../../../sweep/throw-sweep.js";
import { typesetMetres } from "../../format.js";
import { buildLinePath, Plot, type Range } from "./plot.js";

interface SideViewProps {
  setup: BounceSetup;
  aim: Required<Aim>;
  /** The terrain's x range (m). */
  ends?: Range;
  /** The y (m) of the engine's floor, if it has one. */
  floorY?: number;
  flight?: Throw;
  /** Other side views' contents, which the axes also cover so that the views share one scale. */
  sharedWith?: Pick<SideViewProps, "setup" | "aim" | "ends" | "flight">[];
  /** Previous attempts, drawn with reduced opacity. */
  earlier?: Throw[];
  /** Playback time (s). Default: the end of the flight. */
  time?: number;
  aspect: number;
}

/** Axis ranges are rounded up to these steps (m), so that they stay stable while the pointer moves. */
const AXIS_STEP = { x: 40, y: 10 };

function computeSteppedRange(values: number[], step: number): Range {
  const [low, high] = computeRange(values);
  const top = Math.ceil(high / step) * step;
  return [Math.min(low, -0.04 * top), top];
}

/** The path up to `time` (s), with its last point interpolated. */
function truncatePath(
  { t, x, y }: NonNullable<Throw["path"]>,
  time: number,
): { x: number[]; y: number[] } {
  const next = t.findIndex((sampleTime) => sampleTime > time);
  if (next < 1) return { x, y };
  const fraction = (time - t[next - 1]) / (t[next] - t[next - 1]);
  const truncateValues = (values: number[]): number[] => [
    ...values.slice(0, next),
    values[next - 1] + fraction * (values[next] - values[next - 1]),
  ];
  return { x: truncateValues(x), y: truncateValues(y) };
}

export function describeFlight(flight: Throw, { target }: Required<Aim>): string {
  const { landing, ended, bounces } = flight;
  const landingText = bounces.at(-1)?.floor ? "Lands on pymunk's floor" : "Lands";
  const endLabel = ended ? `Ends early (${ended.replaceAll("-", " ")})` : landingText;
  return `${endLabel} at ${typesetMetres(landing)}, ${typesetMetres(Math.abs(landing - target))} from the target.`;
}

/** Side view of the terrain, the target and a trajectory. */
export function SideView(props: SideViewProps): VNode {
  const { aim, floorY, flight, sharedWith = [], earlier = [], time = Infinity, aspect } = props;
  const path = flight?.path ?? { t: [], x: [], y: [] };
  const views = [props, ...sharedWith];
  const [left, right] = computeSteppedRange(
    views.flatMap((view) => [0, view.aim.target, ...(view.flight?.path?.x ?? [])]),
    AXIS_STEP.x,
  );
  const grounds = useMemo(
    () =>
      views.map(({ setup, ends = [-Infinity, Infinity] }) =>
        sampleProfile(setup, [Math.max(left, ends[0]), Math.min(right, ends[1])]),
      ),
    [left, right, JSON.stringify(views.map(({ setup, ends }) => [setup.terrain, ends]))],
  );
  const [ground] = grounds;
  const heights = computeSteppedRange(
    views.flatMap((view, index) => [0, 1, ...grounds[index].y, ...(view.flight?.path?.y ?? [])]),
    AXIS_STEP.y,
  );
  const { x: xs, y: ys } = truncatePath(path, time);
  const bounces = flight?.bounces.filter(({ t }) => t <= time) ?? [];
  return (
    <Plot
      x={{ title: "Distance (m)", range: [left, right] }}
      y={{ title: "Height (m)", range: heights }}
      aspect={aspect}
      alt={`The ground from the side. ${flight ? describeFlight(flight, aim) : ""}`}
    >
      {(x, y) => (
        <>
          <path
            class="target"
            d={`M${x(aim.target - aim.tolerance)},-2H${x(aim.target + aim.tolerance)}V9999H${x(aim.target - aim.tolerance)}Z`}
          />
          <text x={x(aim.target + aim.tolerance) + 5} y={12}>
            target
          </text>
          {ground.x.length > 0 && (
            <path
              class="ground"
              d={`${buildLinePath(ground.x, ground.y, x, y)}V9999H${x(ground.x[0])}Z`}
            />
          )}
          {floorY !== undefined && floorY > heights[0] && (
            <>
              <path class="ground floor" d={`M-2,${y(floorY)}H9999V9999H-2Z`} />
              <text x={4} y={y(floorY) - 4}>
                pymunk's floor
              </text>
            </>
          )}
          {earlier.map(
            ({ path }, index) =>
              path && (
                <path key={index} class="path faded" d={buildLinePath(path.x, path.y, x, y)} />
              ),
          )}
          <path class="path" d={buildLinePath(xs, ys, x, y)} />
          {bounces.map((bounce) => (
            <circle key={bounce.t} class="bounce" cx={x(bounce.x)} cy={y(bounce.y)} r={3} />
          ))}
          {xs.length > 0 && (
            <circle class="ball" cx={x(xs[xs.length - 1])} cy={y(ys[ys.length - 1])} r={5} />
          )}
        </>
      )}
    </Plot>
  );
}
