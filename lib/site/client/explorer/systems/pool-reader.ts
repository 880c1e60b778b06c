import { checkObject, InputError, requireOneOf } from "../../../../core/errors.js";
import { parseGoal } from "../../../../physics/pool/goal.js";
import type { Puzzle } from "../../../../physics/pool/goal-tester.js";
import { PHYSICS, parseLayout } from "../../../../physics/pool/input.js";
import { SEVEN_BALL } from "../../../../physics/pool/seven-ball.js";
import type { PoolProblem } from "../../../../tasks/pool/task.js";
import type { ExplorerState } from "../state.js";
import type { SystemReader } from "./system-reader.js";

export const PUZZLES: Record<string, Puzzle> = {
  "two-balls": {
    balls: { cue: [0.5, 1], red: [0.4, 0.6] },
    goal: { pot: [{ ball: "red", pocket: "lb" }] },
  },
  "seven-ball": SEVEN_BALL,
};

/** Parses a name in `PUZZLES`, or a JSON object with `balls` and `goal`. */
function parsePuzzle(text: string): Puzzle {
  if (!text.startsWith("{")) return PUZZLES[requireOneOf("puzzle", text, Object.keys(PUZZLES))];
  let puzzle: Puzzle;
  try {
    puzzle = JSON.parse(text);
  } catch {
    throw new InputError("puzzle must be a name, or a JSON object with balls and goal.");
  }
  checkObject("puzzle.goal", puzzle.goal);
  parseLayout(puzzle.balls);
  return { balls: puzzle.balls, goal: parseGoal(puzzle.goal, puzzle.balls) };
}

/** Selects a puzzle, and clears the keys that refer to the previous puzzle's balls. */
export function selectPuzzle(state: ExplorerState, puzzle: string): ExplorerState {
  const isBallKey = (text = ""): boolean => /\.[xy][012]?$/.test(text);
  const keys = Object.keys(state).filter(
    (key) => isBallKey(key) || (["x", "y", "versus"].includes(key) && isBallKey(state[key])),
  );
  return { ...Object.fromEntries(keys.map((key) => [key, undefined])), puzzle, pocket: "" };
}

export const POOL_READER: SystemReader = {
  readOptions(reader, side) {
    const { balls, goal } = reader.read("puzzle", parsePuzzle, PUZZLES["two-balls"]);
    const replacePocket = (pocket: string): Puzzle["goal"] => {
      if (pocket === "" || !goal.pot?.length) return goal;
      const [first, ...others] = goal.pot;
      return parseGoal({ ...goal, pot: [{ ...first, pocket }, ...others] }, balls);
    };
    return {
      balls,
      goal: reader.read("pocket", replacePocket, goal),
      physics: reader.readChoice(`physics${side}`, "physics", PHYSICS),
    };
  },

  getGeometryKey: () => "puzzle",

  getTrialState(_spec, problem) {
    const { balls, goal, physics } = problem as PoolProblem;
    const ballKeys = Object.keys(balls).flatMap((id) => [`${id}.x`, `${id}.y`]);
    return {
      ...Object.fromEntries(ballKeys.map((key) => [key, undefined])),
      puzzle: JSON.stringify({ balls, goal }),
      pocket: "",
      physics,
    };
  },

  getCoordinates: (answer) => ({ ...answer, phi: ((answer.phi % 360) + 360) % 360 }),
};
