import fc from "fast-check";
import { createRandom } from "../../lib/core/random.js";

export const createNumberArbitrary = (min, max) =>
  fc.integer({ min: 0, max: 1e9 }).map((n) => min + ((max - min) * n) / 1e9 + 1e-7 * Math.PI);

/** Points from about −60 to 60 m: waves, with or without uneven spacing, noise and cliffs. */
export const createPointTerrainArbitrary = (steps = [0.01, 0.05, 0.5, 3]) =>
  fc
    .record({
      seed: fc.nat(),
      step: fc.constantFrom(...steps),
      amplitude: createNumberArbitrary(0, 2),
      frequency: createNumberArbitrary(0.1, 3),
      tilt: createNumberArbitrary(-0.2, 0.2),
      isUneven: fc.boolean(),
      noise: fc.constantFrom(0, 0, 0.001, 0.3),
      hasCliffs: fc.boolean(),
    })
    .map(({ seed, step, amplitude, frequency, tilt, isUneven, noise, hasCliffs }) => {
      const random = createRandom(seed);
      const x = [];
      const y = [];
      for (
        let position = -60, cliffOffset = 0;
        position < 60;
        position += isUneven ? step * (0.2 + 3 * random() ** 3) : step
      ) {
        const height =
          amplitude * Math.sin(frequency * position) + tilt * position + noise * random();
        x.push(position);
        y.push(height + cliffOffset);
        if (hasCliffs && random() < step / 8) {
          cliffOffset = 4 * random() - 2;
          x.push(position);
          y.push(height + cliffOffset);
        }
      }
      return { kind: "points", x, y };
    });
