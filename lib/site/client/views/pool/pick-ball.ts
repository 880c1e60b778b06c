import { InputError } from "../../../../core/errors.js";
import { norm } from "../../../../physics/pool/angles.js";
import { type Balls, parseLayout, type Shot } from "../../../../physics/pool/input.js";
import type { Point } from "../../../../physics/pool/table.js";
import { traceShot } from "../../../../physics/pool/trace.js";
import type { PoolProblem } from "../../../../tasks/pool/task.js";

/** A press within this distance (m) of a ball's centre selects it. Larger than a ball, for touch. */
const PICK_RADIUS = 0.07;

function findNearestBall(balls: Balls, [x, y]: Point): string | undefined {
  const getDistance = (id: string): number => norm(balls[id][0] - x, balls[id][1] - y);
  const [nearest] = Object.keys(balls).sort((a, b) => getDistance(a) - getDistance(b));
  return getDistance(nearest) <= PICK_RADIUS ? nearest : undefined;
}

function isValidLayout(balls: Balls): boolean {
  try {
    parseLayout(balls);
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/**
 * The ball that a press at `point` (m) selects, and the layout in which its drag starts. After
 * `shot`, a ball is drawn where it stopped, with an outline at its start. Pressing the ball keeps the
 * final layout, with pocketed balls back at their starts. Pressing an outline restores the first.
 */
export function pickBall(
  problem: PoolProblem,
  shot: Shot | undefined,
  point: Point,
): { id: string; balls: Balls } | undefined {
  if (shot) {
    const trace = traceShot({ ...problem, shot });
    const states = Object.entries(trace.stateAt(trace.duration));
    const drawn = Object.fromEntries(states.map(([id, { position }]) => [id, position]));
    const id = findNearestBall(drawn, point);
    const balls = { ...drawn };
    for (const [other, { motion }] of states)
      if (motion === "pocketed") balls[other] = problem.balls[other];
    if (id !== undefined) return { id, balls: isValidLayout(balls) ? balls : problem.balls };
  }
  const id = findNearestBall(problem.balls, point);
  return id === undefined ? undefined : { id, balls: problem.balls };
}
