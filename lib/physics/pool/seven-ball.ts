import type { Puzzle } from "./goal-tester.js";

/**
 * The paper's closing question, "Is it possible to pot the 7-ball without displacing any other
 * ball?", on a layout of our own. The 8-ball blocks every straight shot at the 7-ball.
 */
export const SEVEN_BALL: Puzzle = {
  balls: {
    cue: [0.32, 0.48],
    1: [0.2, 1.62],
    2: [0.76, 0.36],
    3: [0.14, 0.24],
    4: [0.47, 1.76],
    5: [0.52, 0.18],
    6: [0.24, 1.2],
    7: [0.74, 1.56],
    8: [0.53, 1.02],
  },
  goal: { pot: [{ ball: "7", pocket: "any" }], untouched: ["1", "2", "3", "4", "5", "6", "8"] },
};
