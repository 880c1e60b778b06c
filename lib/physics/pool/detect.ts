import { type Ball, MOTIONS } from "./ball.js";
import { CONSTANTS } from "./constants.js";
import { type Disc, MOUTHS, type Obstacle, RAILS } from "./obstacles.js";
import { computeClosingTime, RelativeMotion } from "./roots.js";
import { TABLE } from "./table.js";

const { R, OVERLAP_TOLERANCE } = CONSTANTS;
const { POCKETED, STATIONARY } = MOTIONS;
/** The distance (m) between the centres of touching balls, with a margin far above rounding error. */
const BROAD_PHASE_DISTANCE = 2 * R + 1e-6;
const CENTRE_X = TABLE.width / 2;
const CENTRE_Y = TABLE.length / 2;
/** A ball within these offsets (m) of the table's centre touches no obstacle. */
const MAX_OFFSET_X = CENTRE_X - R;
const MAX_OFFSET_Y = CENTRE_Y - R;

const relativeMotion = new RelativeMotion();

function setNextContact(ball: Ball, obstacle: Obstacle, timeToEvent: number): void {
  ball.timeToEvent = timeToEvent;
  ball.kind = obstacle.kind;
  ball.obstacle = obstacle;
}

/** Whether the ball's position after `t` seconds projects onto `cushion`, between its ends. */
function isWithinCushion(ball: Ball, cushion: Obstacle, t: number): boolean {
  const fraction =
    (ball.x - cushion.x + (ball.vx + 0.5 * ball.fx * t) * t) * cushion.alongX +
    (ball.y - cushion.y + (ball.vy + 0.5 * ball.fy * t) * t) * cushion.alongY;
  return fraction >= 0 && fraction <= 1;
}

function testCushion(ball: Ball, cushion: Obstacle): void {
  const { nx, ny } = cushion;
  const gap = (ball.x - cushion.x) * nx + (ball.y - cushion.y) * ny - R;
  const speed = ball.vx * nx + ball.vy * ny;
  const t = computeClosingTime(
    gap < 0 && gap > -OVERLAP_TOLERANCE ? 0 : gap,
    speed,
    ball.fx * nx + ball.fy * ny,
  );
  if (t < ball.timeToEvent && isWithinCushion(ball, cushion, t)) setNextContact(ball, cushion, t);
}

/** Whether the ball may reach a disc before its next event. */
function mayReachDisc(ball: Ball, disc: Disc): boolean {
  relativeMotion.x = ball.x - disc.x;
  relativeMotion.y = ball.y - disc.y;
  relativeMotion.contactRadius = disc.contactRadius;
  relativeMotion.time = ball.timeToEvent;
  return relativeMotion.isNear();
}

/** Tests every obstacle near the ball's trajectory. */
function searchTable(ball: Ball): void {
  relativeMotion.vx = ball.vx;
  relativeMotion.vy = ball.vy;
  relativeMotion.fx = ball.fx;
  relativeMotion.fy = ball.fy;
  for (const rail of RAILS) testCushion(ball, rail);
  for (const mouth of MOUTHS) {
    if (!mayReachDisc(ball, mouth)) continue;
    for (const facing of mouth.facings) testCushion(ball, facing);
    for (const circle of mouth.circles) {
      if (
        mayReachDisc(ball, circle) &&
        relativeMotion.findContact() &&
        relativeMotion.time < ball.timeToEvent
      )
        setNextContact(ball, circle, relativeMotion.time);
    }
  }
}

/** Returns the time at which a coordinate that starts at `offset` first reaches ±`edge`. */
function computeTimeToEdge(
  offset: number,
  speed: number,
  acceleration: number,
  edge: number,
): number {
  const sign = 1 - 2 * Number(speed < 0);
  const forwardTime = computeClosingTime(edge - sign * offset, -sign * speed, -sign * acceleration);
  if (forwardTime < Infinity) return forwardTime;
  return computeClosingTime(edge + sign * offset, sign * speed, sign * acceleration);
}

/** Replaces a moving ball's next event with its first obstacle contact, if that is earlier. */
export function predictObstacleContact(ball: Ball): void {
  const { vx, vy, fx, fy } = ball;
  const x = ball.x - CENTRE_X;
  const y = ball.y - CENTRE_Y;
  // Fast path: most trajectories stay inside the rails' rectangle, or leave it at a rail.
  if (Math.abs(x) <= MAX_OFFSET_X && Math.abs(y) <= MAX_OFFSET_Y) {
    const timeToSide = computeTimeToEdge(x, vx, fx, MAX_OFFSET_X);
    const timeToEnd = computeTimeToEdge(y, vy, fy, MAX_OFFSET_Y);
    const t = Math.min(timeToSide, timeToEnd);
    if (t >= ball.timeToEvent) return;
    const isRight = Number(x + (vx + 0.5 * fx * t) * t > 0);
    const isFar = Number(y + (vy + 0.5 * fy * t) * t > 0);
    const rail = RAILS[(timeToSide < timeToEnd ? 2 * isRight : 4) + isFar];
    if (isWithinCushion(ball, rail, t)) {
      setNextContact(ball, rail, t);
      return;
    }
  }
  searchTable(ball);
}

/**
 * Broad phase. Returns a bit mask of the `balls` that `ball` may hit before its next event: those
 * that move, and those at rest in the bounding box of its trajectory.
 */
export function findCollisionCandidates(ball: Ball, balls: Ball[], ballCount: number): number {
  if (ball.motion === POCKETED) return 0;
  const halfTime = ball.motion === STATIONARY ? 0 : 0.5 * ball.timeToEvent;
  // The box is that of `RelativeMotion.isNear`.
  const dx = (ball.vx + ball.fx * halfTime) * halfTime;
  const dy = (ball.vy + ball.fy * halfTime) * halfTime;
  const sagitta = 0.5 * halfTime * halfTime;
  const centreX = ball.x + dx;
  const centreY = ball.y + dy;
  const halfWidth = Math.abs(dx) + Math.abs(ball.fx) * sagitta + BROAD_PHASE_DISTANCE;
  const halfLength = Math.abs(dy) + Math.abs(ball.fy) * sagitta + BROAD_PHASE_DISTANCE;
  let mask = 0;
  for (let j = 0; j < ballCount; j++) {
    const { motion, x, y } = balls[j];
    // Bitwise operators, because the processor would mispredict these branches.
    const isInBox =
      Number(Math.abs(x - centreX) <= halfWidth) & Number(Math.abs(y - centreY) <= halfLength);
    mask |= ((isInBox & Number(motion === STATIONARY)) | Number(motion > STATIONARY)) << j;
  }
  return mask;
}

/**
 * Whether `ball` collides with `other` before either has another event. If so, writes the time to
 * `times[index]`. `ball.t` must be the current time.
 */
export function predictCollision(
  ball: Ball,
  other: Ball,
  times: Float64Array,
  index: number,
): boolean {
  const timeOffset = ball.t - other.t;
  relativeMotion.time = Math.min(ball.timeToEvent, other.timeToEvent - timeOffset);
  relativeMotion.x = ball.x - other.x - (other.vx + 0.5 * other.fx * timeOffset) * timeOffset;
  relativeMotion.y = ball.y - other.y - (other.vy + 0.5 * other.fy * timeOffset) * timeOffset;
  relativeMotion.vx = ball.vx - other.vx - other.fx * timeOffset;
  relativeMotion.vy = ball.vy - other.vy - other.fy * timeOffset;
  relativeMotion.fx = ball.fx - other.fx;
  relativeMotion.fy = ball.fy - other.fy;
  relativeMotion.contactRadius = 2 * R;
  const hasContact =
    relativeMotion.time < Infinity && relativeMotion.isNear() && relativeMotion.findContact();
  if (hasContact) times[index] = ball.t + relativeMotion.time;
  return hasContact;
}
