import { checkOptionNames } from "../../core/errors.js";
import { PoolEngine } from "./engine.js";
import { type Goal, parseGoal } from "./goal.js";
import { GoalChecker } from "./goal-checker.js";
import {
  type Balls,
  type Layout,
  type Physics,
  PROBLEM_OPTION_NAMES,
  parseLayout,
  parsePhysics,
  parseShot,
  type Shot,
} from "./input.js";
import { KINDS } from "./obstacles.js";

const { TRANSITION, BALL_BALL } = KINDS;

/** A layout and a goal. */
export type Puzzle = {
  balls: Balls;
  goal: Goal;
  /** Default: `isCorrected`. */
  physics?: Physics;
};

const engine = new PoolEngine();

/** Tests shots against a goal. It stores no events, and stops a shot at its first violation. */
export class GoalTester {
  /** May be replaced by a layout with the same `ids`. */
  layout: Layout;
  readonly goal: Goal;
  readonly physics: Physics;
  readonly checker: GoalChecker;
  /** Shots simulated so far. */
  shotCount = 0;

  constructor({ balls, goal, physics }: Puzzle) {
    this.layout = parseLayout(balls);
    this.goal = parseGoal(goal, balls);
    this.physics = parsePhysics(physics);
    this.checker = new GoalChecker(this.goal, this.layout.ids);
  }

  /** Whether `shot`, which must already be validated, meets the goal. */
  meets(shot: Shot): boolean {
    const { layout, checker } = this;
    this.shotCount++;
    checker.start();
    engine.start(layout, shot, this.physics);
    while (engine.step()) {
      if (engine.kind === TRANSITION) continue;
      if (engine.kind === BALL_BALL) checker.onBallCollision(engine.first, engine.second);
      else checker.onObstacleContact(engine.first, engine.obstacle);
      if (checker.violation !== undefined) return false;
    }
    return checker.finish(engine.balls[layout.cue], engine.hitEventLimit);
  }
}

/**
 * Returns a predicate that equals `judge(…).met` for a shot, but is faster and stores no events.
 */
export function goalTester(puzzle: Puzzle): (shot: Shot) => boolean {
  checkOptionNames("goalTester", puzzle, PROBLEM_OPTION_NAMES);
  const tester = new GoalTester(puzzle);
  return (shot) => tester.meets(parseShot(shot));
}
