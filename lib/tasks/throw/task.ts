import { formatMetres } from "../../core/format.js";
import { sampleInteger, sampleUniform } from "../../core/random.js";
import type { Throw } from "../../physics/bounce/engine.js";
import { createThrower, type Thrower } from "../../physics/bounce/throw.js";
import { formatTerrain, type Terrain } from "../../physics/terrain/terrain.js";
import type { Field, Outcome, Task } from "../../trial/task.js";
import type { ThrowSpec } from "./spec.js";

export interface ThrowProblem {
  target: number;
}

/** Targets are integers (m) in these ranges. */
const VARIED_TARGETS = [10, 100];
const WARM_UP_TARGETS = [1, 100];

export const THROW_FIELDS: Field[] = [
  {
    name: "height",
    aliases: ["h", "h0", "initial_height"],
    units: ["m", "meter", "meters", "metre", "metres"],
  },
  {
    name: "horizontal_velocity",
    aliases: [
      "velocity",
      "v",
      "v0",
      "vx",
      "initial_velocity",
      "initial_horizontal_velocity",
      "horizontal_speed",
      "speed",
    ],
    units: [
      "m/s",
      "mps",
      "m/sec",
      "m s^-1",
      "meters per second",
      "metres per second",
      "meters/second",
    ],
  },
];

/** As in the authors' code, experiment C gives its difficulty and not its formula. */
function describeTerrain(terrain: Terrain): string {
  if (terrain === "flat") return "The ground is flat.";
  if (terrain === "sine")
    return "The ground is a sine wave, y = sin(x), with amplitude 1 m and frequency 1.";
  if (typeof terrain === "string")
    return `The ground is rough, difficulty ${terrain.split("-")[1]} of 10.`;
  if (terrain.kind === "blend")
    return `The ground is rough, difficulty ${terrain.d} on a scale from 0 to 1.`;
  if (terrain.kind !== "points") return `The ground has the shape y = ${formatTerrain(terrain)}.`;
  const formatRange = (values: number[]): string =>
    [Math.min, Math.max]
      .map((select) => formatLength(values.reduce((a, b) => select(a, b))))
      .join(" to ");
  return `The ground is uneven. It runs from x = ${formatRange(terrain.x)}, at heights from ${formatRange(terrain.y)}.`;
}

const formatLength = (length: number): string => formatMetres(length, "compact");

function describeBounces({ bounces }: Throw): string {
  const positions = bounces.map(
    ({ x, floor }) => `x = ${formatLength(x)}${floor ? " (on the floor below the ground)" : ""}`,
  );
  return positions.length > 0
    ? `The ball hit the ground at ${positions.join(", then ")}.`
    : "The ball never bounced.";
}

const UNFINISHED_CAUSES: Record<NonNullable<Throw["ended"]>, string> = {
  "left-terrain": "It passed the end of the ground",
  "out-of-time": "The simulation reached its time limit",
};

/** Only format 1 scores an unfinished throw, so that sentence has its wording. */
function describeLanding({ ended, landing }: Throw): string {
  if (!ended) return "The third bounce landed";
  const cause = ended === "left-terrain" ? UNFINISHED_CAUSES[ended] : "Time ran out";
  return `${cause} before a third bounce, so the throw is scored at x = ${formatLength(landing)}. That was`;
}

/** Experiments A, B and C: land the third bounce near a target. */
export function createThrowTask({
  name,
  setup,
  target,
  tolerance,
  range,
  unfinished,
}: ThrowSpec): Task<ThrowProblem, Throw> {
  let thrower: Thrower | undefined;
  let terrainText: string | undefined;
  return {
    name,
    briefing:
      "You solve physics problems about a bouncing ball. x is the horizontal distance along the ground. " +
      "The ball starts at x = 0, at a height that you choose (in m), " +
      "moving horizontally with a velocity that you choose (in m/s). " +
      `Gravity is ${setup.gravity ?? 9.81} m/s^2 and there is no air resistance. The ball loses some speed at each bounce.`,
    fields: THROW_FIELDS,
    problemCount: target === "varied" ? VARIED_TARGETS[1] - VARIED_TARGETS[0] + 1 : 1,
    draw(random, { warmUp }): ThrowProblem {
      if (!warmUp && target !== "varied") return { target };
      const [from, to] = warmUp ? WARM_UP_TARGETS : VARIED_TARGETS;
      return { target: from + sampleInteger(random, to - from + 1) };
    },
    question(problem): string {
      terrainText ??= describeTerrain(setup.terrain);
      return (
        `${terrainText} From what height and with what horizontal velocity should the ball be thrown, ` +
        `so that its third bounce lands within ${tolerance} m of the target at x = ${problem.target} m?`
      );
    },
    simulate(problem, answer): Outcome<Throw> {
      thrower ??= createThrower(setup);
      const detail = thrower(answer.height, answer.horizontal_velocity);
      if (detail.ended && unfinished !== "scored")
        return { verdict: "miss", unfinished: detail.ended, detail };
      const error = Math.abs(detail.landing - problem.target);
      return { verdict: error <= tolerance ? "success" : "miss", error, detail };
    },
    feedback(problem, { verdict, detail }): string {
      const bounces = describeBounces(detail);
      if (detail.ended && unfinished !== "scored")
        return `${bounces} ${UNFINISHED_CAUSES[detail.ended]} before a third bounce, so the throw missed.`;
      const overshoot = detail.landing - problem.target;
      const offset = `${formatLength(Math.abs(overshoot))} ${overshoot < 0 ? "short of" : "beyond"} the target at x = ${problem.target} m`;
      const result =
        verdict === "success"
          ? `which is within ${tolerance} m: the throw succeeded`
          : "so the throw missed";
      return `${bounces} ${describeLanding(detail)} ${offset}, ${result}.`;
    },
    randomAnswer: (random) => ({
      height: sampleUniform(random, ...range),
      horizontal_velocity: sampleUniform(random, ...range),
    }),
    target: (problem) => problem.target,
  };
}
