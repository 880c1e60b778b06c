import type { Curve } from "./curve.js";
import type { Ground } from "./ground.js";

export type EngineName = "exact" | "pymunk" | "planck";

/** Why a throw can end before its last bounce. */
export const END_REASONS = ["left-terrain", "out-of-time"] as const;
export type EndReason = (typeof END_REASONS)[number];

export type Bounce = {
  /** The contact point (m) and time (s). */
  x: number;
  y: number;
  t: number;
  /** The contact was with the floor that `pymunk` has below the terrain. */
  floor?: true;
};

/** The result of a throw, as plain JSON. */
export type Throw = {
  bounces: Bounce[];
  /** The x of the last requested bounce, or of the ball if the throw ended early (m). */
  landing: number;
  /** The reason that there are fewer bounces than requested. */
  ended?: EndReason;
  /** The penetration exceeded Pymunk's collision slop. Pymunk corrects that; `pymunk` does not. */
  overlap?: true;
  /** The trajectory of the ball's centre, if requested. */
  path?: { t: number[]; x: number[]; y: number[] };
};

/** A validated setup with its ground built. It can be sent to a worker. */
export interface Scene {
  engine: EngineName;
  gravity: number;
  restitution: number;
  bounces: number;
  friction: number;
  radius: number;
  ground: Ground;
  /** For `exact` with no `step`: the surface itself. `ground` then only gives the range of x. */
  curve?: Curve;
  /** While the ball's centre is above this, the ball cannot touch the ground. */
  clearance: Ground;
}

/** An engine reads `gravity`, `restitution` and `friction` from its scene at each throw. */
export interface BounceEngine {
  /** Set by `simulateThrow`: why that throw ended before its last bounce, if it did. */
  readonly endReason: EndReason | undefined;
  /** Set by `simulateThrow`, if that throw finished: the time of its last bounce (s). */
  readonly flightTime: number;
  /** Returns an error message if `height` is not a valid initial height. */
  describeInvalidStart(height: number): string | undefined;
  /** Returns the landing (m). Bounces and the path are written to `record`, which a sweep omits. */
  simulateThrow(height: number, velocity: number, record?: Throw): number;
}

/** The time step (s) of `pymunk` and `planck`. `MAX_STEPS` of them make the 100 s time limit. */
export const DT = 0.001;
export const MAX_STEPS = 100_000;

const POINTS_PER_ARC = 48;

/** Appends the parabola from `t` to `t + duration` to `path`, without its first point. */
export function traceArc(
  path: NonNullable<Throw["path"]>,
  { x, y, vx, vy, gravity }: { x: number; y: number; vx: number; vy: number; gravity: number },
  t: number,
  duration: number,
): void {
  const pointCount = Math.min(POINTS_PER_ARC, Math.ceil(duration / DT));
  for (let pointIndex = 1; pointIndex <= pointCount; pointIndex++) {
    const elapsed = duration * (pointIndex / pointCount);
    path.t.push(t + elapsed);
    path.x.push(x + vx * elapsed);
    path.y.push(y + elapsed * (vy - 0.5 * gravity * elapsed));
  }
}

/**
 * Appends one time step to `path`, unless the ball has moved less than 1 mm since the last point.
 */
export function traceStep(
  path: NonNullable<Throw["path"]>,
  { x, y }: { x: number; y: number },
  step: number,
): void {
  const lastIndex = path.t.length - 1;
  if (Math.abs(x - path.x[lastIndex]) + Math.abs(y - path.y[lastIndex]) < 0.001) return;
  path.t.push(step * DT);
  path.x.push(x);
  path.y.push(y);
}
