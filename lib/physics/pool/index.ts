export { ghostBall, randomShot } from "./aim.js";
export { describeBoard, describeEvents, describePockets } from "./describe.js";
export { describeGoal, type Goal, parseGoal } from "./goal.js";
export { goalTester, type Puzzle } from "./goal-tester.js";
export type { Balls, Physics, Shot } from "./input.js";
export { judge, type PartialCredit, partialCredit, type Verdict } from "./judge.js";
export { SEVEN_BALL } from "./seven-ball.js";
export {
  type Board,
  type PoolEvent,
  type ShotInput,
  type ShotResult,
  simulateShot,
} from "./simulate.js";
export { type Solution, type SolveOptions, solve } from "./solve.js";
export { POCKETS, type PocketId, TABLE } from "./table.js";
export { type BallState, type ShotTrace, traceShot } from "./trace.js";
