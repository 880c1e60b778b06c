// A custom terrain: a staircase that descends 0.5 m every 10 m.
//   simlm run --plugin examples/terrain.mjs --task stairs --method random,secant

const steps = Array.from({ length: 60 }, (_, step) => step - 10);

/** @type {import("simlm").Plugin} */
export default {
  terrains: {
    stairs: {
      kind: "points",
      // Two points at one x make a vertical segment.
      x: steps.flatMap((step) => [10 * step - 5, 10 * step + 5]),
      y: steps.flatMap((step) => [-0.5 * step, -0.5 * step]),
    },
  },
};
