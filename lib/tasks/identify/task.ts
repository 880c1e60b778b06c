import { mean } from "d3-array";
import { z } from "zod";
import { cos, ln } from "../../core/math.js";
import { type Random, sampleInteger } from "../../core/random.js";
import type { MetricSpec } from "../../trial/metrics.js";
import type { Field, Outcome, Task } from "../../trial/task.js";
import { baseSpecSchema } from "../family.js";
import {
  drawHiddenParameters,
  HIDDEN_RANGES,
  type HiddenParameters,
  type Observation,
  OffsetSimulator,
  roundPosition,
  sampleRange,
  type ValueRange,
} from "../hidden/physics.js";
import { checkLimits, describePhysics, formatPositions, formatRange } from "../hidden/prompts.js";

export const identifySpecSchema = baseSpecSchema.extend({
  kind: z.literal("identify"),
  difficulty: z.int().min(1).max(10),
  /** The standard deviation (m) of an observed position. */
  noise: z.number().nonnegative(),
});
export type IdentifySpec = z.infer<typeof identifySpecSchema>;

export interface IdentifyProblem {
  difficulty: number;
  observations: Observation[];
  hidden: HiddenParameters;
}

/** All that the feedback shows: the x (m) of each bounce of each throw, simulated with the guess. */
export interface IdentifyDetail {
  replays: number[][];
}

export const IDENTIFY_LIMITS = {
  gravity: HIDDEN_RANGES.gravity,
  restitution: HIDDEN_RANGES.restitution,
};
/** An answer succeeds if both errors are within these. Gravity is in m/s². */
export const IDENTIFY_TOLERANCES = { gravity: 0.25, restitution: 0.01 };

/** Each cap is the width of the parameter's range, which is the largest error of a valid answer. */
const METRICS: MetricSpec[] = [
  { name: "gravityError", unit: "m/s²", reduce: "scored", cap: 16 },
  { name: "restitutionError", unit: "", reduce: "scored", cap: 0.35 },
];

const FIELDS: Field[] = [
  {
    name: "gravity",
    aliases: ["g", "gravitational_acceleration"],
    units: ["m/s²", "m/s^2", "m/s2", "m/s/s", "m s^-2", "N/kg"],
  },
  { name: "restitution", aliases: ["e", "coefficient_of_restitution", "restitution_coefficient"] },
];

const THROW_COUNT = 3;
/** The observed throws have integer heights (m) and velocities (m/s) in these ranges. */
const HEIGHTS = { min: 5, max: 15 };
const VELOCITIES = { min: 5, max: 15 };

const sampleIntegerInRange = (random: Random, { min, max }: ValueRange): number =>
  min + sampleInteger(random, max - min + 1);

/** The Box–Muller transform, with portable functions so that every runtime draws the same problems. */
const sampleStandardNormal = (random: Random): number =>
  Math.sqrt(-2 * ln(1 - random())) * cos(2 * Math.PI * random());

/** The root mean square (m) of the differences between replayed and observed positions. */
function computeRmsDifference(observations: Observation[], replays: number[][]): number {
  const differences = observations.flatMap(({ positions }, throwIndex) =>
    positions.map((x, bounceIndex) => replays[throwIndex][bounceIndex] - x),
  );
  return Math.sqrt(mean(differences, (difference) => difference * difference) ?? 0);
}

/** Estimate gravity and restitution from noisy bounces on a terrain with a hidden offset. */
export const createIdentifyTask = ({
  name,
  difficulty,
  noise,
}: IdentifySpec): Task<IdentifyProblem, IdentifyDetail> => ({
  name,
  briefing:
    `${describePhysics(difficulty)} You are given the first three bounces of ${THROW_COUNT} throws. ` +
    `Each observed position has independent Gaussian noise with a standard deviation of ${noise} m. ` +
    `You estimate gravity (${formatRange(IDENTIFY_LIMITS.gravity)} m/s^2) and the restitution (${formatRange(IDENTIFY_LIMITS.restitution)}). ` +
    "A simulation replays the throws with your two values, on the true ground and without noise. " +
    "It does not say whether you succeeded.",
  fields: FIELDS,
  metrics: METRICS,
  draw(random): IdentifyProblem {
    const hidden = drawHiddenParameters(random);
    const simulator = new OffsetSimulator(difficulty, hidden);
    const observations = Array.from({ length: THROW_COUNT }, () => {
      const height = sampleIntegerInRange(random, HEIGHTS);
      const velocity = sampleIntegerInRange(random, VELOCITIES);
      const positions = simulator
        .computePositions({ height, velocity })
        .map((x) => roundPosition(x + noise * sampleStandardNormal(random)));
      return { height, velocity, positions };
    });
    return { difficulty, observations, hidden };
  },
  question: ({ observations }) =>
    [
      ...observations.map(
        ({ height, velocity, positions }, index) =>
          `Throw ${index + 1}, from ${height} m at ${velocity} m/s, bounced at ${formatPositions(positions)}.`,
      ),
      `What are gravity, to within ${IDENTIFY_TOLERANCES.gravity} m/s^2, and the restitution, to within ${IDENTIFY_TOLERANCES.restitution}?`,
    ].join("\n"),
  simulate({ observations, hidden }, answer): Outcome<IdentifyDetail> {
    checkLimits(answer, IDENTIFY_LIMITS);
    const { gravity, restitution } = answer;
    const { offset } = hidden;
    const simulator = new OffsetSimulator(difficulty, { gravity, restitution, offset });
    const replays = observations.map((launch) =>
      simulator.computePositions(launch).map(roundPosition),
    );
    const gravityError = Math.abs(gravity - hidden.gravity);
    const restitutionError = Math.abs(restitution - hidden.restitution);
    const isSuccess =
      gravityError <= IDENTIFY_TOLERANCES.gravity &&
      restitutionError <= IDENTIFY_TOLERANCES.restitution;
    return {
      verdict: isSuccess ? "success" : "miss",
      metrics: { gravityError, restitutionError },
      detail: { replays },
    };
  },
  // The verdict and the metrics depend on the hidden parameters, so the feedback omits them.
  feedback({ observations }, { detail: { replays } }): string {
    const throws = replays.map(
      (positions, index) => `throw ${index + 1} bounced at ${formatPositions(positions)}`,
    );
    const difference = roundPosition(computeRmsDifference(observations, replays));
    return `With your values, ${throws.join("; ")}. The root mean square difference from the observations is ${difference} m.`;
  },
  getTrueValues: ({ hidden: { gravity, restitution } }) => ({ gravity, restitution }),
  randomAnswer: (random) => ({
    gravity: sampleRange(random, IDENTIFY_LIMITS.gravity),
    restitution: sampleRange(random, IDENTIFY_LIMITS.restitution),
  }),
});
