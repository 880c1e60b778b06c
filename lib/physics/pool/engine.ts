import { LIMITS } from "../../core/limits.js";
import { Ball, MOTIONS } from "./ball.js";
import { CONSTANTS } from "./constants.js";
import { findCollisionCandidates, predictCollision, predictObstacleContact } from "./detect.js";
import type { Layout, Physics, Shot } from "./input.js";
import { KINDS, type Obstacle, RAILS } from "./obstacles.js";
import { resolveBallCollision, resolveCushionContact, resolveStrike } from "./resolve.js";

const { EVENT_LIMIT } = CONSTANTS;
const { TRANSITION, BALL_BALL, POCKET } = KINDS;
const { POCKETED, STATIONARY, SLIDING } = MOTIONS;
const MAX_BALL_COUNT = LIMITS.balls;

export const getLowestBitIndex = (mask: number): number => 31 - Math.clz32(mask & -mask);

/**
 * Simulates a shot by events: call `start`, then `step` until it returns false. An instance is
 * reusable and allocates nothing, which keeps searches fast.
 */
export class PoolEngine {
  readonly balls = Array.from({ length: MAX_BALL_COUNT }, () => new Ball());
  /** The last resolved event: its kind, its ball, and the other ball or the obstacle. */
  kind: number = TRANSITION;
  first = 0;
  second = 0;
  obstacle: Obstacle = RAILS[0];
  /** Whether the simulation stopped at `EVENT_LIMIT`. */
  hitEventLimit = false;

  private ballCount = 0;
  private eventCount = 0;
  private isCorrected = false;
  /** The collision time of balls i < j, at index i × `MAX_BALL_COUNT` + j. */
  private readonly collisionTimes = new Float64Array(MAX_BALL_COUNT * MAX_BALL_COUNT);
  /** Bit j of entry i is set if balls i < j collide. Only then is their collision time valid. */
  private readonly collisionMasks = new Int32Array(MAX_BALL_COUNT);

  start({ positions, cue }: Layout, shot: Shot, physics: Physics): void {
    const ballCount = positions.length;
    this.ballCount = ballCount;
    this.eventCount = 0;
    this.hitEventLimit = false;
    this.isCorrected = physics === "corrected";
    for (let i = 0; i < ballCount; i++) {
      this.balls[i].reset(positions[i][0], positions[i][1]);
      this.collisionMasks[i] = 0;
    }
    if (shot.V === 0) return;
    resolveStrike(this.balls[cue], shot, this.isCorrected);
    predictObstacleContact(this.balls[cue]);
    this.updateCollisionTimes(cue, cue);
  }

  /** Resolves the next event. Returns false if there is none. */
  step(): boolean {
    const { balls, ballCount, collisionTimes, collisionMasks } = this;
    let time = Infinity;
    let kind: number = TRANSITION;
    let first = 0;
    let second = 0;
    for (let i = 0; i < ballCount; i++) {
      const eventTime = balls[i].t + balls[i].timeToEvent;
      if (eventTime < time || (eventTime === time && balls[i].kind < kind)) {
        time = eventTime;
        kind = balls[i].kind;
        first = i;
      }
    }
    if (time === Infinity) return false;
    for (let i = 0; i < ballCount - 1; i++) {
      for (let mask = collisionMasks[i]; mask !== 0; mask &= mask - 1) {
        const j = getLowestBitIndex(mask);
        const eventTime = collisionTimes[i * MAX_BALL_COUNT + j];
        if (eventTime < time || (eventTime === time && BALL_BALL < kind)) {
          time = eventTime;
          kind = BALL_BALL;
          first = i;
          second = j;
        }
      }
    }
    if (++this.eventCount > EVENT_LIMIT) {
      this.hitEventLimit = true;
      for (let i = 0; i < ballCount; i++) balls[i].advance(time - balls[i].t);
      return false;
    }

    const ball = balls[first];
    this.kind = kind;
    this.first = first;
    this.second = second;
    if (kind === BALL_BALL) {
      const other = balls[second];
      ball.advance(time - ball.t);
      other.advance(time - other.t);
      ball.t = other.t = time;
      resolveBallCollision(ball, other);
      predictObstacleContact(ball);
      predictObstacleContact(other);
      this.updateCollisionTimes(first, first);
      this.updateCollisionTimes(second, first);
      return true;
    }
    this.obstacle = ball.obstacle;
    ball.advance(ball.timeToEvent);
    if (kind === POCKET) ball.stop(POCKETED);
    else if (kind !== TRANSITION) resolveCushionContact(ball, ball.obstacle, this.isCorrected);
    else if (ball.motion === SLIDING) ball.startRolling();
    else ball.stop(STATIONARY);
    if (ball.motion > STATIONARY) predictObstacleContact(ball);
    this.updateCollisionTimes(first, first);
    return true;
  }

  /** Recomputes the collisions of ball `i` with every other ball except `skippedIndex` ≤ `i`. */
  private updateCollisionTimes(i: number, skippedIndex: number): void {
    const { balls, ballCount, collisionTimes, collisionMasks } = this;
    const ball = balls[i];
    collisionMasks[i] = 0;
    for (let j = 0; j < i; j++) collisionMasks[j] &= ~(Number(j !== skippedIndex) << i);
    let mask = findCollisionCandidates(ball, balls, ballCount) & ~((1 << i) | (1 << skippedIndex));
    for (; mask !== 0; mask &= mask - 1) {
      const j = getLowestBitIndex(mask);
      const low = Math.min(i, j);
      const high = Math.max(i, j);
      if (predictCollision(ball, balls[j], collisionTimes, low * MAX_BALL_COUNT + high))
        collisionMasks[low] |= 1 << high;
    }
  }
}
