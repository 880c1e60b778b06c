// A task with its own simulator: fire a cannon at a target.
//   simlm run --plugin examples/task.mjs --task cannon --method random
import { InputError } from "simlm";

const GRAVITY = 9.81;

/** @type {import("simlm").Task<{ target: number }, { range: number }>} */
const cannon = {
  name: "cannon",
  briefing: "You fire a cannon on level ground, at a speed in m/s and an angle in degrees.",
  fields: [
    { name: "speed", units: ["m/s"] },
    { name: "angle", units: ["°", "degrees"] },
  ],
  draw: (random) => ({ target: Math.round(10 + 90 * random()) }),
  question: ({ target }) => `Land the ball within 2 m of a target ${target} m away.`,
  simulate({ target }, { speed, angle }) {
    if (angle < 0 || angle > 90) throw new InputError("The angle must be from 0 to 90 degrees.");
    const range = (speed ** 2 * Math.sin((angle * Math.PI) / 90)) / GRAVITY;
    const error = Math.abs(range - target);
    return { verdict: error <= 2 ? "success" : "miss", error, detail: { range } };
  },
  feedback: (_, { detail }) => `The ball landed ${detail.range.toFixed(1)} m away.`,
  randomAnswer: (random) => ({ speed: 40 * random(), angle: 90 * random() }),
  target: ({ target }) => target,
};

export default { tasks: [cannon] };
