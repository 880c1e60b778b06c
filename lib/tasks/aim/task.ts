import { z } from "zod";
import { type Random, sampleInteger } from "../../core/random.js";
import type { Answer, Outcome, Task } from "../../trial/task.js";
import { baseSpecSchema } from "../family.js";
import {
  drawHiddenParameters,
  type HiddenParameters,
  type Launch,
  OffsetSimulator,
  roundPosition,
  sampleRange,
} from "../hidden/physics.js";
import { checkLimits, describePhysics, formatPositions, formatRange } from "../hidden/prompts.js";
import { THROW_FIELDS } from "../throw/task.js";

export const aimSpecSchema = baseSpecSchema.extend({
  kind: z.literal("aim"),
  difficulty: z.int().min(1).max(10),
});
export type AimSpec = z.infer<typeof aimSpecSchema>;

export interface AimProblem {
  difficulty: number;
  /** In metres. */
  target: number;
  hidden: HiddenParameters;
}

/** All that the feedback shows: the x (m) of each bounce. */
export interface AimDetail {
  positions: number[];
}

/** In m and m/s. */
export const AIM_LIMITS = { height: { min: 1, max: 20 }, horizontal_velocity: { min: 1, max: 30 } };
/** In metres. Targets are integers. */
export const AIM_TARGETS = { min: 20, max: 80 };
export const AIM_TOLERANCE = 1;

/** A target is redrawn if none of this many random throws hits it. */
const REACHABILITY_THROWS = 2000;

export const toLaunch = (answer: Answer): Launch => ({
  height: answer.height,
  velocity: answer.horizontal_velocity,
});

export const sampleAimAnswer = (random: Random): Answer => ({
  height: sampleRange(random, AIM_LIMITS.height),
  horizontal_velocity: sampleRange(random, AIM_LIMITS.horizontal_velocity),
});

/** Draws a target that some throw within `AIM_LIMITS` is known to hit. */
function drawTarget(random: Random, simulator: OffsetSimulator): number {
  for (;;) {
    const target = AIM_TARGETS.min + sampleInteger(random, AIM_TARGETS.max - AIM_TARGETS.min + 1);
    for (let count = 0; count < REACHABILITY_THROWS; count++) {
      const landing = simulator.computeLanding(toLaunch(sampleAimAnswer(random)));
      if (Math.abs(landing - target) <= AIM_TOLERANCE) return target;
    }
  }
}

/** Land the third bounce on a target, with hidden gravity, restitution and terrain offset. */
export const createAimTask = ({ name, difficulty }: AimSpec): Task<AimProblem, AimDetail> => ({
  name,
  briefing:
    `${describePhysics(difficulty)} You choose the height (${formatRange(AIM_LIMITS.height)} m) ` +
    `and the horizontal velocity (${formatRange(AIM_LIMITS.horizontal_velocity)} m/s).`,
  fields: THROW_FIELDS,
  draw(random): AimProblem {
    const hidden = drawHiddenParameters(random);
    const target = drawTarget(random, new OffsetSimulator(difficulty, hidden));
    return { difficulty, target, hidden };
  },
  question: ({ target }) =>
    "From what height and with what horizontal velocity should the ball be thrown, " +
    `so that its third bounce lands within ${AIM_TOLERANCE} m of the target at x = ${target} m?`,
  simulate({ target, hidden }, answer): Outcome<AimDetail> {
    checkLimits(answer, AIM_LIMITS);
    const simulator = new OffsetSimulator(difficulty, hidden);
    const positions = simulator.computePositions(toLaunch(answer)).map(roundPosition);
    const error = roundPosition(Math.abs(positions[2] - target));
    return { verdict: error <= AIM_TOLERANCE ? "success" : "miss", error, detail: { positions } };
  },
  feedback({ target }, { verdict, error, detail: { positions } }): string {
    const side = positions[2] < target ? "short of" : "beyond";
    const result =
      verdict === "success"
        ? `which is within ${AIM_TOLERANCE} m: the throw succeeded`
        : "so the throw missed";
    return (
      `The ball hit the ground at ${formatPositions(positions)}. ` +
      `The third bounce landed ${error} m ${side} the target at x = ${target} m, ${result}.`
    );
  },
  randomAnswer: sampleAimAnswer,
  target: ({ target }) => target,
});
