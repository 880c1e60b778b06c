import { norm } from "./angles.js";
import { getLowestBitIndex } from "./engine.js";
import { type Goal, mayPotCue } from "./goal.js";
import { KINDS, type Obstacle } from "./obstacles.js";

const { POCKET } = KINDS;

export type GoalViolation =
  | "cue potted"
  | "wrong pocket"
  | "displaced"
  | "wrong ball first"
  | "too many cushions"
  | "too few cushions"
  | "no ball hit"
  | "not potted"
  | "outside region"
  | "event limit";

/**
 * Checks a shot against a goal, for both `judge` and the search. It receives contacts as they
 * occur, so that a search can stop at the first violation. Sets of balls are bit masks.
 */
export class GoalChecker {
  /** The first violated condition, and the index of the ball involved. */
  violation: GoalViolation | undefined = undefined;
  violatingBallIndex = 0;
  /** The number of rail contacts of the ball `goal.cushions.ball`. */
  cushionCount = 0;
  /** The number of balls of `goal.pot` that are in their required pockets. */
  pottedCount = 0;
  /** The distance from the cue ball's final position to `goal.cueStopsIn` (m). */
  regionDistance = 0;

  private hasHit = false;
  private remainingPotMask = 0;
  private readonly cue: number;
  private readonly pockets: (string | undefined)[];
  private readonly requiredPotMask: number;
  private readonly untouched: number;
  private readonly hitFirst: number;
  private readonly cushionBallIndex: number;
  private readonly minCushionCount: number;
  private readonly maxCushionCount: number;
  private readonly mayPotCue: boolean;
  private readonly region: Goal["cueStopsIn"];

  constructor(goal: Goal, ids: string[]) {
    const { pot = [], untouched = [], hitFirst = "", cushions, cueStopsIn } = goal;
    const toMask = (balls: string[]): number =>
      balls.reduce((bits, id) => bits | (1 << ids.indexOf(id)), 0);
    this.cue = ids.indexOf("cue");
    this.pockets = ids.map((id) => pot.find(({ ball }) => ball === id)?.pocket);
    this.requiredPotMask = toMask(pot.map(({ ball }) => ball));
    this.untouched = toMask(untouched);
    this.hitFirst = ids.indexOf(hitFirst);
    this.cushionBallIndex = ids.indexOf(cushions?.ball ?? "");
    this.minCushionCount = cushions?.min ?? 0;
    this.maxCushionCount = cushions?.max ?? Infinity;
    this.mayPotCue = mayPotCue(goal) && !cueStopsIn;
    this.region = cueStopsIn;
  }

  start(): void {
    this.violation = undefined;
    this.hasHit = false;
    this.remainingPotMask = this.requiredPotMask;
    this.cushionCount = this.pottedCount = 0;
  }

  onBallCollision(first: number, second: number): void {
    if (!this.hasHit) {
      this.hasHit = true;
      const hit = first === this.cue ? second : first;
      if (this.hitFirst >= 0 && hit !== this.hitFirst)
        this.recordViolation("wrong ball first", hit);
      if (this.cushionBallIndex === this.cue) this.checkCushions();
    }
    if (this.untouched & (1 << first)) this.recordViolation("displaced", first);
    if (this.untouched & (1 << second)) this.recordViolation("displaced", second);
  }

  onObstacleContact(ball: number, obstacle: Obstacle): void {
    if (obstacle.kind === POCKET) {
      const pocket = this.pockets[ball];
      if (pocket === "any" || pocket === obstacle.id) {
        this.remainingPotMask &= ~(1 << ball);
        this.pottedCount++;
      } else if (pocket !== undefined) this.recordViolation("wrong pocket", ball);
      else if (ball === this.cue && !this.mayPotCue) this.recordViolation("cue potted", ball);
    } else if (
      ball === this.cushionBallIndex &&
      obstacle.isRail &&
      !(ball === this.cue && this.hasHit)
    ) {
      if (++this.cushionCount > this.maxCushionCount)
        this.recordViolation("too many cushions", ball);
    }
  }

  /** Whether the shot met the goal, given where the cue ball ended. */
  finish(cue: { x: number; y: number }, hitEventLimit: boolean): boolean {
    if (hitEventLimit) this.recordViolation("event limit", this.cue);
    const needsHit = this.hitFirst >= 0 || (this.remainingPotMask & ~(1 << this.cue)) !== 0;
    if (needsHit && !this.hasHit) this.recordViolation("no ball hit", this.cue);
    if (this.remainingPotMask !== 0)
      this.recordViolation("not potted", getLowestBitIndex(this.remainingPotMask));
    this.checkCushions();
    if (this.region) {
      this.regionDistance = norm(cue.x - this.region.x, cue.y - this.region.y) - this.region.radius;
      if (this.regionDistance > 0) this.recordViolation("outside region", this.cue);
    }
    return this.violation === undefined;
  }

  private checkCushions(): void {
    if (this.cushionCount < this.minCushionCount)
      this.recordViolation("too few cushions", this.cushionBallIndex);
  }

  private recordViolation(violation: GoalViolation, ball: number): void {
    if (this.violation !== undefined) return;
    this.violation = violation;
    this.violatingBallIndex = ball;
  }
}
