import { cosDegrees, sinDegrees } from "./angles.js";
import type { Ball } from "./ball.js";
import { CONSTANTS } from "./constants.js";
import type { Shot } from "./input.js";
import { KINDS, type Obstacle } from "./obstacles.js";

const { R, BALL_MASS, STICK_MASS, TIP_SCALE, SEPARATION } = CONSTANTS;
const { CUSHION_RESTITUTION, CUSHION_FRICTION, SIN_GAMMA, COS_GAMMA } = CONSTANTS;
const { JAW } = KINDS;

/**
 * Applies the stick's impulse to a ball at rest, after Leckie and Greenspan (2006). The table
 * absorbs the vertical component.
 */
export function resolveStrike(
  ball: Ball,
  { V, theta, phi, a, b }: Shot,
  isCorrected: boolean,
): void {
  const A = TIP_SCALE * a;
  const B = TIP_SCALE * b;
  const C = Math.sqrt(1 - A * A - B * B);
  const cosTheta = cosDegrees(theta);
  const sinTheta = sinDegrees(theta);
  const dx = cosDegrees(phi);
  const dy = sinDegrees(phi);
  const lever = B * cosTheta - C * sinTheta;
  // The paper's simulator has cos θ for sin θ in the lever's C² term, and the stick's mass for the
  // ball's in the impulse.
  const leverSquared = isCorrected
    ? lever * lever
    : (B * B + C * C) * cosTheta * cosTheta - 2 * B * C * cosTheta * sinTheta;
  const impulseNumerator = 2 * V * (isCorrected ? 1 : STICK_MASS / BALL_MASS);
  const impulse = impulseNumerator / (1 + BALL_MASS / STICK_MASS + 2.5 * (A * A + leverSquared));
  const topSpin = 2.5 * impulse * lever;
  const swerve = -2.5 * impulse * A * sinTheta;
  ball.vx = impulse * cosTheta * dx;
  ball.vy = impulse * cosTheta * dy;
  ball.sx = swerve * dx - topSpin * dy;
  ball.sy = swerve * dy + topSpin * dx;
  ball.sz = -2.5 * impulse * A * cosTheta;
  ball.startSliding();
}

/** Resolves an elastic, frictionless collision: the balls exchange their normal velocities. */
export function resolveBallCollision(first: Ball, second: Ball): void {
  const dx = second.x - first.x;
  const dy = second.y - first.y;
  const distance = Math.sqrt(dx * dx + dy * dy);
  const nx = dx / distance;
  const ny = dy / distance;
  const shift = 0.5 * (2 * R + SEPARATION - distance);
  const closingSpeed = (first.vx - second.vx) * nx + (first.vy - second.vy) * ny;
  first.x -= shift * nx;
  first.y -= shift * ny;
  first.vx -= closingSpeed * nx;
  first.vy -= closingSpeed * ny;
  second.x += shift * nx;
  second.y += shift * ny;
  second.vx += closingSpeed * nx;
  second.vy += closingSpeed * ny;
  first.startSliding();
  second.startSliding();
}

/** Resolves a contact with a cushion or jaw, after Han (2005). n points into it, and t along it. */
export function resolveCushionContact(ball: Ball, obstacle: Obstacle, isCorrected: boolean): void {
  const dx = obstacle.x - ball.x;
  const dy = obstacle.y - ball.y;
  let nx = -obstacle.nx;
  let ny = -obstacle.ny;
  if (obstacle.kind === JAW) {
    const distance = Math.sqrt(dx * dx + dy * dy);
    nx = dx / distance;
    ny = dy / distance;
  }
  const shift = obstacle.contactRadius + SEPARATION - (dx * nx + dy * ny);
  ball.x -= shift * nx;
  ball.y -= shift * ny;

  const vn = ball.vx * nx + ball.vy * ny;
  const vt = ball.vy * nx - ball.vx * ny;
  const slipDown = vn * SIN_GAMMA + (ball.sy * nx - ball.sx * ny);
  const slipAlong = (ball.sx * nx + ball.sy * ny) * SIN_GAMMA - ball.sz * COS_GAMMA - vt;
  // Impulses are per unit mass. (j1, j2) starts as the friction that would end the slip.
  const normalImpulse = (1 + CUSHION_RESTITUTION) * COS_GAMMA * vn;
  let j1 = (2 / 7) * slipDown;
  let j2 = (2 / 7) * slipAlong;
  // In the paper's simulator the contact sticks up to the full normal impulse. Above that, its
  // friction follows the ball's velocity instead of the slip, which can add energy.
  const maxStickingImpulse = isCorrected ? CUSHION_FRICTION * normalImpulse : normalImpulse;
  if (j1 * j1 + j2 * j2 > maxStickingImpulse * maxStickingImpulse) {
    if (!isCorrected) {
      j1 = vn;
      j2 = vt;
    }
    const scale =
      normalImpulse > 0 ? (CUSHION_FRICTION * normalImpulse) / Math.sqrt(j1 * j1 + j2 * j2) : 0;
    j1 *= scale;
    j2 *= scale;
  }
  const dvn = -j1 * SIN_GAMMA - normalImpulse * COS_GAMMA;
  const dsn = -2.5 * SIN_GAMMA * j2;
  const dst = -2.5 * j1;
  ball.vx += dvn * nx - j2 * ny;
  ball.vy += dvn * ny + j2 * nx;
  ball.sx += dsn * nx - dst * ny;
  ball.sy += dsn * ny + dst * nx;
  ball.sz += 2.5 * COS_GAMMA * j2;
  ball.startSliding();
}
