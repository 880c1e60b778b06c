import { ghostBall } from "../../physics/pool/aim.js";
import type { Move, Solver, Trial } from "../../trial/method.js";
import { searchShot } from "./planner.js";
import type { PoolProblem } from "./task.js";

function aimAtGhostBall({ problem }: Trial): Move {
  const { balls, goal } = problem as PoolProblem;
  const pot = goal.pot?.find(({ ball }) => ball !== "cue");
  return pot
    ? { answer: ghostBall(balls, pot.ball, pot.pocket) }
    : { fault: "The goal has no ball to aim at." };
}

export const POOL_SOLVERS: Solver[] = [
  { name: "ghost-ball", answers: 1, move: aimAtGhostBall },
  { name: "search", answers: 1, move: ({ problem }) => searchShot(problem as PoolProblem) },
];
