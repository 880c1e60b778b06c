import { CONSTANTS } from "./constants.js";
import { KINDS, type Obstacle, RAILS } from "./obstacles.js";

const { R, SLIDING_DECELERATION, ROLLING_DECELERATION, SPIN_DECELERATION } = CONSTANTS;
const { TRANSITION } = KINDS;

/** A stationary ball may spin about the vertical, which has no effect until a collision. */
export const MOTIONS = { POCKETED: 0, STATIONARY: 1, ROLLING: 2, SLIDING: 3 } as const;
const { POCKETED, STATIONARY, ROLLING, SLIDING } = MOTIONS;

/**
 * A ball's state at time `t`, with the acceleration that is constant until its next event. Only the
 * balls in an event are advanced, so `t` differs between balls.
 */
export class Ball {
  motion: number = STATIONARY;
  t = 0;
  x = 0;
  y = 0;
  vx = 0;
  vy = 0;
  /** Acceleration, m/s². */
  fx = 0;
  fy = 0;
  /** Angular velocity times the radius, m/s. */
  sx = 0;
  sy = 0;
  sz = 0;
  /** The time from `t` to the next event (s), ignoring other balls, and that event's kind. */
  timeToEvent = Infinity;
  kind: number = TRANSITION;
  obstacle: Obstacle = RAILS[0];

  /** Puts the ball at rest, at time 0. */
  reset(x: number, y: number): void {
    this.x = x;
    this.y = y;
    this.t = 0;
    this.sz = 0;
    this.stop(STATIONARY);
  }

  /** Advances the state by `dt` seconds, an interval that must contain no event. */
  advance(dt: number): void {
    const dvx = this.fx * dt;
    const dvy = this.fy * dt;
    this.t += dt;
    this.x += (this.vx + 0.5 * dvx) * dt;
    this.y += (this.vy + 0.5 * dvy) * dt;
    this.vx += dvx;
    this.vy += dvy;
    // Sliding friction applies a torque opposite to the acceleration. Rolling spin tracks velocity.
    const spinFactor = this.motion === SLIDING ? 2.5 : -1;
    this.sx += spinFactor * dvy;
    this.sy -= spinFactor * dvx;
    const spinLoss = SPIN_DECELERATION * R * dt;
    this.sz =
      this.sz > spinLoss ? this.sz - spinLoss : this.sz < -spinLoss ? this.sz + spinLoss : 0;
  }

  /** Enters the sliding state, as after any contact. The slip velocity has a constant direction. */
  startSliding(): void {
    const ux = this.vx - this.sy;
    const uy = this.vy + this.sx;
    const slip = Math.sqrt(ux * ux + uy * uy);
    const scale = slip > 0 ? -SLIDING_DECELERATION / slip : 0;
    this.motion = SLIDING;
    this.fx = scale * ux;
    this.fy = scale * uy;
    this.timeToEvent = slip * (2 / (7 * SLIDING_DECELERATION));
    this.kind = TRANSITION;
  }

  startRolling(): void {
    const speed = Math.sqrt(this.vx * this.vx + this.vy * this.vy);
    const scale = speed > 0 ? -ROLLING_DECELERATION / speed : 0;
    this.motion = ROLLING;
    this.fx = scale * this.vx;
    this.fy = scale * this.vy;
    this.sx = -this.vy;
    this.sy = this.vx;
    this.timeToEvent = speed * (1 / ROLLING_DECELERATION);
    this.kind = TRANSITION;
  }

  stop(motion: typeof STATIONARY | typeof POCKETED): void {
    this.motion = motion;
    this.vx = this.vy = this.fx = this.fy = this.sx = this.sy = 0;
    this.timeToEvent = Infinity;
    this.kind = TRANSITION;
  }
}
