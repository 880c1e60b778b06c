import { InputError } from "../../core/errors.js";
import type { JsonObject } from "../../core/json.js";
import { createIterativePolicy } from "../../methods/methods.js";
import { type Goal, parseGoal } from "../../physics/pool/goal.js";
import { solve } from "../../physics/pool/solve.js";
import { POCKET_IDS } from "../../physics/pool/table.js";
import type { Method, Move, ReplyForm, Trial } from "../../trial/method.js";
import type { PoolProblem } from "./task.js";

/** The maximum number of shots that the search simulates for one goal. */
const SEARCH_BUDGET = 50_000;

/** The search's shot for a problem, or why there is none. */
export function searchShot({ balls, goal, physics }: PoolProblem): Move {
  const { shot, tried } = solve({ balls, goal, physics, budget: SEARCH_BUDGET, robust: false });
  return shot
    ? { answer: shot }
    : { fault: `The search tried ${tried} shots, and found none for that goal.` };
}

/** A model often repeats a goal that cannot be met, and that search can take a second. */
const moveCache = new WeakMap<PoolProblem, Map<string, Move>>();

function searchShotCached(problem: PoolProblem, goal: Goal): Move {
  const moves = moveCache.get(problem) ?? new Map<string, Move>();
  const key = JSON.stringify(goal);
  const move = moves.get(key) ?? searchShot({ ...problem, goal });
  moveCache.set(problem, moves.set(key, move));
  return move;
}

function createGoalForm(trial: Trial): ReplyForm {
  const problem = trial.problem as PoolProblem;
  const ball = { enum: Object.keys(problem.balls) };
  const createObjectSchema = (
    properties: JsonObject,
    required = Object.keys(properties),
  ): JsonObject => ({
    type: "object",
    properties,
    required,
  });
  const number = { type: "number" };
  const integer = { type: "integer", minimum: 0 };
  const properties = {
    pot: {
      type: "array",
      items: createObjectSchema({ ball, pocket: { enum: [...POCKET_IDS, "any"] } }),
      maxItems: ball.enum.length,
    },
    untouched: { type: "array", items: ball, maxItems: ball.enum.length },
    hitFirst: ball,
    cushions: createObjectSchema({ ball, min: integer, max: integer }, ["ball", "min"]),
    cueStopsIn: createObjectSchema({ x: number, y: number, radius: number }),
  };
  return {
    instructions:
      'the goal as a JSON object: {"pot": [{"ball": <name>, "pocket": <id of the pocket, or "any">}]}. ' +
      'Only if the request asks for them, add "untouched": [<names of balls that must not move>], "hitFirst": <name>, ' +
      '"cushions": {"ball": <name>, "min": <count>, "max": <count>} or "cueStopsIn": {"x": <m>, "y": <m>, "radius": <m>}.',
    properties,
    required: ["pot"],
    read({ done: _, ...plan }: JsonObject): Move | undefined {
      if (!Object.keys(plan).some((key) => Object.hasOwn(properties, key))) return undefined;
      try {
        return { plan, ...searchShotCached(problem, parseGoal(plan, problem.balls)) };
      } catch (error) {
        if (error instanceof InputError)
          return { plan, fault: `That goal is impossible. ${error.message}` };
        throw error;
      }
    },
  };
}

/** The model states a goal and the search computes the shot, which is scored against the task's goal. */
export const PLANNER: Method = {
  name: "planner",
  policy: (rules) => createIterativePolicy(rules, "simulation"),
  advice:
    "You do not aim this shot yourself. State its goal, and a search will find the five parameters.",
  form: createGoalForm,
};
