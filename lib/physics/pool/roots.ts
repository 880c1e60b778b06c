import { CONSTANTS } from "./constants.js";

const { CONTACT_TOLERANCE } = CONSTANTS;

/** Returns the time at which gap + speed·t + acceleration·t²/2 falls to 0, or Infinity. */
export function computeClosingTime(gap: number, speed: number, acceleration: number): number {
  const discriminant = speed * speed - 2 * acceleration * gap;
  if (discriminant < 0) return Infinity;
  if (speed < 0) return gap < 0 ? Infinity : (2 * gap) / (Math.sqrt(discriminant) - speed);
  return acceleration < 0 ? -(Math.sqrt(discriminant) + speed) / acceleration : Infinity;
}

/**
 * A point that moves as (x, y) + vτ + ½fτ² for τ up to `time`, and a circle of radius `contactRadius` at
 * the origin. These are fields because V8 allocates for each number passed to a large function.
 */
export class RelativeMotion {
  x = 0;
  y = 0;
  vx = 0;
  vy = 0;
  fx = 0;
  fy = 0;
  contactRadius = 0;
  time = 0;

  /** Broad phase: tests the trajectory's bounding box, then a band around its chord. */
  isNear(): boolean {
    const { x, y, fx, fy } = this;
    const contactRadius = this.contactRadius + CONTACT_TOLERANCE;
    const halfTime = 0.5 * this.time;
    const dx = (this.vx + fx * halfTime) * halfTime;
    const dy = (this.vy + fy * halfTime) * halfTime;
    // The chord is 2(dx, dy), and the trajectory deviates from it by at most f × sagitta.
    const sagitta = 0.5 * halfTime * halfTime;
    if (Math.abs(x + dx) - Math.abs(dx) - Math.abs(fx) * sagitta > contactRadius) return false;
    if (Math.abs(y + dy) - Math.abs(dy) - Math.abs(fy) * sagitta > contactRadius) return false;
    const chordDeviation = 0.5 * sagitta * (dy * fx - dx * fy);
    const chordDistance = Math.abs(dx * y - dy * x + chordDeviation) - Math.abs(chordDeviation);
    return (
      chordDistance * Math.abs(chordDistance) <= contactRadius * contactRadius * (dx * dx + dy * dy)
    );
  }

  /**
   * Whether the point reaches the circle from outside. If so, sets `time` to the contact time.
   *
   * That is a quartic's root. But the point must first cross the tangent that faces it, which is a
   * quadratic's. Steps from tangent to tangent converge as Newton's do, and never pass a contact.
   */
  findContact(): boolean {
    const { vx, vy, fx, fy, contactRadius, time } = this;
    for (let t = 0; t <= time; ) {
      const x = this.x + (vx + 0.5 * fx * t) * t;
      const y = this.y + (vy + 0.5 * fy * t) * t;
      const distance = Math.sqrt(x * x + y * y);
      // The gap and its rates are all scaled by the distance, which saves two divisions.
      const speed = x * (vx + fx * t) + y * (vy + fy * t);
      const gap = distance - contactRadius;
      // For touching balls that separate tangentially, any closing speed is rounding error.
      if (gap <= CONTACT_TOLERANCE && speed < -CONTACT_TOLERANCE) {
        this.time = t;
        return true;
      }
      t += computeClosingTime(Math.max(gap, CONTACT_TOLERANCE) * distance, speed, x * fx + y * fy);
    }
    return false;
  }
}
