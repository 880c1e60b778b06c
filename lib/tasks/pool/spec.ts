import { z } from "zod";
import { InputError } from "../../core/errors.js";
import { createObjectSchema } from "../../core/schema.js";
import { type Goal, parseGoal } from "../../physics/pool/goal.js";
import { type Balls, type Physics, parseLayout, parsePhysics } from "../../physics/pool/input.js";
import { SEVEN_BALL } from "../../physics/pool/seven-ball.js";
import type { ProtocolName, Rules } from "../../trial/rules.js";
import { baseSpecSchema, type TaskContext } from "../family.js";

const puzzleSchema = z.object({
  balls: createObjectSchema<Balls>(),
  goal: createObjectSchema<Goal>(),
  /** The goal in natural language. Default: generated from `goal`. */
  request: z.string().optional(),
});
export type PoolPuzzle = z.infer<typeof puzzleSchema>;

export const poolSpecSchema = baseSpecSchema.extend({
  kind: z.literal("pool"),
  /** A protocol's random layouts, which cycle through the pockets; or one puzzle for every trial. */
  layout: z.union([z.enum(["centre", "circle"]), puzzleSchema]),
  /** The simulator validates this field. */
  physics: z.custom<Physics>((value) => typeof value === "string"),
  cuePotted: z.enum(["miss", "fatal"]),
  /** The maximum stick speed of a random answer, in m/s. */
  randomSpeed: z.number(),
});
export type PoolSpec = z.infer<typeof poolSpecSchema>;

export interface PoolOptions {
  /** The pool physics. Default: the protocol's. */
  physics?: Physics;
  /** The balls and goal of the task `goal`. */
  puzzle?: PoolPuzzle;
}

export interface PoolDefaults
  extends Rules,
    Pick<PoolSpec, "physics" | "cuePotted" | "randomSpeed"> {
  layout: "centre" | "circle";
  /** The number of shots of the random baseline in the paper's Table 2. */
  randomShots: number;
  /** The number of examples in the paper's Table 2. */
  examples: number;
}

const SHARED_RULES = {
  answers: 4,
  simulations: 4,
  forReal: true,
  temperature: 0.7,
  proseTokens: 256,
};

export const POOL_DEFAULTS: Record<ProtocolName, PoolDefaults> = {
  paper: {
    ...SHARED_RULES,
    baselineAnswers: 1,
    physics: "paper",
    layout: "centre",
    cuePotted: "miss",
    randomSpeed: 5,
    randomShots: 1,
    examples: 3,
  },
  released: {
    ...SHARED_RULES,
    baselineAnswers: 4,
    physics: "paper",
    layout: "circle",
    cuePotted: "fatal",
    randomSpeed: 2.5,
    randomShots: 4,
    examples: 2,
  },
};

const SEVEN_BALL_REQUEST =
  "Is it possible to pot the 7-ball without displacing any other ball? If so, play the shot. Do not pot the cue ball.";

function parsePuzzle({ balls, goal, request }: PoolPuzzle): PoolPuzzle {
  parseLayout(balls);
  if (request !== undefined && typeof request !== "string")
    throw new InputError("puzzle.request must be a string.");
  return { balls, goal: parseGoal(goal, balls), request };
}

function resolveLayout(name: string, context: TaskContext<PoolOptions>): PoolSpec["layout"] {
  const { puzzle } = context.options;
  if (name === "goal" && puzzle) return parsePuzzle(puzzle);
  if (name === "seven-ball") return { ...SEVEN_BALL, request: SEVEN_BALL_REQUEST };
  return POOL_DEFAULTS[context.protocol].layout;
}

export function resolvePoolSpec(name: string, context: TaskContext<PoolOptions>): PoolSpec {
  const { physics, cuePotted, randomSpeed } = POOL_DEFAULTS[context.protocol];
  return {
    kind: "pool",
    name,
    experiment: "pool",
    layout: resolveLayout(name, context),
    physics: parsePhysics(context.options.physics ?? physics),
    cuePotted,
    randomSpeed,
  };
}
