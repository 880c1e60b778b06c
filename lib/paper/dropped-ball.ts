import { referenceRun } from "../analysis/reference.js";
import type { PlanOptions } from "../experiment/plan-options.js";
import type { Run } from "../log/reader.js";
import { simulateAnswer } from "../trial/loop.js";
import type { Solver } from "../trial/method.js";

/** In metres. The drop is low, since on a slope a high one would bounce far from x = 0. */
const DROP_HEIGHTS = Array.from({ length: 14 }, (_, exponent) => 2 ** exponent);
/** In m/s. Under `released`, a throw on flat ground with no velocity never finishes. */
const DROP_VELOCITIES = [0, 0.01, 0.1, 1];

/** Releases the ball at the lowest height, and then the lowest velocity, whose throw finishes. */
export const DROP_SOLVER: Solver = {
  name: "drop",
  kind: "throw",
  answers: 1,
  move(trial) {
    const answers = DROP_HEIGHTS.flatMap((height) =>
      DROP_VELOCITIES.map((horizontal_velocity) => ({ height, horizontal_velocity })),
    );
    return {
      answer: answers.find((answer) => simulateAnswer(trial, answer).outcome?.error !== undefined),
    };
  },
};

/** A reference run of the method `drop`. It is the baseline that a model must outperform. */
export const droppedBallRun = (options: PlanOptions): Promise<Run> =>
  referenceRun({
    ...options,
    methods: [DROP_SOLVER.name],
    plugins: [...(options.plugins ?? []), { methods: [DROP_SOLVER] }],
  });
