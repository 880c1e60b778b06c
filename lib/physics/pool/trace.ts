import { requireFinite, requireOneOf } from "../../core/errors.js";
import { norm } from "./angles.js";
import { Ball, MOTIONS } from "./ball.js";
import { CONSTANTS } from "./constants.js";
import { type ShotInput, type ShotResult, simulateWithObserver } from "./simulate.js";
import { getPocket, POCKET_IDS, type PocketId, type Point } from "./table.js";

const { R } = CONSTANTS;
/** The largest error (m) of a path from sampling, and again from `removeClosePoints`. */
const PATH_TOLERANCE = 1e-4;

export type BallState = {
  motion: "sliding" | "rolling" | "spinning" | "stationary" | "pocketed";
  /** In metres. A pocketed ball stays where it dropped. */
  position: Point;
  /** In m/s. */
  velocity: Point;
  /** Angular velocity about x, y and the vertical, rad/s. */
  spin: [number, number, number];
};

/** The continuous motion of a shot. */
export interface ShotTrace {
  /** The result of `simulateShot`. */
  result: ShotResult;
  /** Seconds until the last ball stops moving. One may spin in place for longer. */
  duration: number;
  /** Every ball at `t` seconds from the strike; at an event, just after it. */
  stateAt(t: number): Record<string, BallState>;
  /** The polyline of each ball's centre, to 0.2 mm. A ball that never moves has one point. */
  paths(): Record<string, Point[]>;
  /** The minimum distance from the ball's centre to the pocket's circle (m): 0 if potted there. */
  nearestApproach(ball: string, pocket: PocketId): number;
}

/** An interval of constant acceleration: the ball's initial state and the duration (s). */
type MotionSegment = { start: Ball; duration: number };

function advanceCopy(start: Ball, dt: number): Ball {
  const ball = Object.assign(new Ball(), start);
  ball.advance(dt);
  return ball;
}

function getBallState({ motion, x, y, vx, vy, sx, sy, sz }: Ball): BallState {
  const spinZ = motion === MOTIONS.POCKETED ? 0 : sz / R;
  const names = [
    "pocketed",
    spinZ === 0 ? "stationary" : "spinning",
    "rolling",
    "sliding",
  ] as const;
  return {
    motion: names[motion],
    position: [x, y],
    velocity: [vx, vy],
    spin: [sx / R, sy / R, spinZ],
  };
}

function samplePath({ start, duration }: MotionSegment): Point[] {
  // A chord over dt deviates from a parabola by at most f dt² / 8. A rolling ball goes straight.
  const acceleration = start.motion === MOTIONS.SLIDING ? norm(start.fx, start.fy) : 0;
  const chordCount = Math.max(
    1,
    Math.ceil(duration * Math.sqrt(acceleration / (8 * PATH_TOLERANCE))),
  );
  return Array.from(
    { length: chordCount },
    (_, i) => getBallState(advanceCopy(start, (duration * i) / chordCount)).position,
  );
}

/** Removes each point within `PATH_TOLERANCE` of the last retained one. */
function removeClosePoints(points: Point[]): Point[] {
  const retained = [points[0]];
  for (let i = 1; i < points.length; i++) {
    const [x, y] = retained[retained.length - 1];
    const isApart = norm(points[i][0] - x, points[i][1] - y) > PATH_TOLERANCE;
    if (isApart || i === points.length - 1) retained.push(points[i]);
  }
  return retained;
}

/** Returns the minimum distance from the ball's centre to a point during one segment. */
function computeMinDistance({ start, duration }: MotionSegment, [cx, cy]: Point): number {
  const { vx, vy, fx, fy } = start;
  const getOffsetX = (t: number): number => start.x - cx + (vx + 0.5 * fx * t) * t;
  const getOffsetY = (t: number): number => start.y - cy + (vy + 0.5 * fy * t) * t;
  const isApproaching = (t: number): boolean =>
    getOffsetX(t) * (vx + fx * t) + getOffsetY(t) * (vy + fy * t) < 0;
  // The squared distance's slope is a cubic. Between its turning points it has at most one zero.
  const a = 1.5 * (fx * fx + fy * fy);
  const b = 1.5 * (vx * fx + vy * fy);
  const root = Math.sqrt(b * b - a * (vx * vx + vy * vy + getOffsetX(0) * fx + getOffsetY(0) * fy));
  const turningTimes = [(-b - root) / a, (-b + root) / a].filter((t) => t > 0 && t < duration);
  const bounds = [0, ...turningTimes, duration];
  const candidates = [...bounds];
  for (let i = 1; i < bounds.length; i++) {
    let low = bounds[i - 1];
    let high = bounds[i];
    if (!isApproaching(low) || isApproaching(high)) continue;
    for (let iteration = 0; iteration < 50; iteration++) {
      const middle = 0.5 * (low + high);
      if (isApproaching(middle)) low = middle;
      else high = middle;
    }
    candidates.push(low);
  }
  return Math.min(...candidates.map((t) => norm(getOffsetX(t), getOffsetY(t))));
}

/** Simulates a shot as `simulateShot` does, and also records the motion between events. */
export function traceShot(input: ShotInput): ShotTrace {
  const segmentsByBall: MotionSegment[][] = [];
  const result = simulateWithObserver(input, (i, ball) => {
    const start = advanceCopy(ball, 0);
    segmentsByBall[i] ??= [];
    const previous = segmentsByBall[i].at(-1);
    if (previous) previous.duration = start.t - previous.start.t;
    segmentsByBall[i].push({ start, duration: 0 });
  });
  const ids = Object.keys(input.balls);
  const hitEventLimit = result.ended !== undefined;
  const duration = Math.max(
    ...segmentsByBall.map((segments) => segments[segments.length - 1].start.t),
  );
  const mapBalls = <T>(transform: (segments: MotionSegment[]) => T): Record<string, T> =>
    Object.fromEntries(ids.map((id, i) => [id, transform(segmentsByBall[i])]));
  return {
    result,
    duration,
    stateAt(t: number): Record<string, BallState> {
      const time = Math.min(requireFinite("The time", t, 0), hitEventLimit ? duration : Infinity);
      return mapBalls((segments) => {
        const { start } = segments[segments.findLastIndex((segment) => segment.start.t <= time)];
        return getBallState(advanceCopy(start, time - start.t));
      });
    },
    paths: () => mapBalls((segments) => removeClosePoints(segments.flatMap(samplePath))),
    nearestApproach(ball: string, pocket: PocketId): number {
      const segments = segmentsByBall[ids.indexOf(requireOneOf("ball", ball, ids))];
      const { centre, radius } = getPocket(requireOneOf("pocket", pocket, POCKET_IDS));
      const { motion, obstacle } = segments[segments.length - 1].start;
      if (motion === MOTIONS.POCKETED && obstacle.id === pocket) return 0;
      const minDistance = segments.reduce(
        (best, segment) => Math.min(best, computeMinDistance(segment, centre)),
        Infinity,
      );
      return Math.max(0, minDistance - radius);
    },
  };
}
