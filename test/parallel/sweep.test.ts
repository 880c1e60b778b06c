import { expect, test } from "vitest";
import { sweep } from "../../lib/parallel/sweep.js";
import { throwBall } from "../../lib/physics/bounce/throw.js";
import { generateSweepCsv } from "../../lib/sweep/csv.js";
import { computeThrowsHash, GOLDEN_SWEEPS } from "../../lib/sweep/golden.js";
import { successShare, sweepErrors, sweepSync } from "../../lib/sweep/throw-sweep.js";
import { GOLDEN_HASH } from "../support/golden.js";

test("the golden hash holds with no threads", () => {
  expect(computeThrowsHash()).toBe(GOLDEN_HASH);
});

test.each([1, 2, 5])("the golden hash holds on %i threads", async (threads) => {
  const sweeps = [];
  for (const options of GOLDEN_SWEEPS) sweeps.push(await sweep({ ...options, threads }));
  expect(computeThrowsHash(sweeps)).toBe(GOLDEN_HASH);
});

// These sweeps are large enough that the workers start before the calling thread finishes.
test.each([
  { engine: "exact", size: 300, bounces: 5 },
  { engine: "pymunk", size: 600 },
  { engine: "planck", size: 20 },
])(
  "workers return bit-identical landings with $engine, on a terrain that is a function",
  async (setup) => {
    const options = { ...setup, terrain: (x) => Math.sin(x) / 2, heights: [0, 20] };
    const computeLandingBytes = async (threads) =>
      Buffer.from((await sweep({ ...options, threads })).landings.buffer);
    expect((await computeLandingBytes(3)).equals(await computeLandingBytes(1))).toBe(true);
  },
);

test.each(["exact", "pymunk"])("each cell is that throw's landing with %s", (engine) => {
  const setup = { terrain: "difficulty-7", engine, bounces: 2, gravity: 5, restitution: 0.8 };
  const map = sweepSync({ ...setup, heights: [-2, 6], velocities: [-10, 30], size: 5 });
  expect([...map.heights]).toEqual([-2, 0, 2, 4, 6]);
  expect([...map.velocities]).toEqual([-10, 0, 10, 20, 30]);
  const expected = [...map.heights].flatMap((height) =>
    [...map.velocities].map((velocity) =>
      height > 0 ? throwBall({ ...setup, height, velocity }).landing : Number.NaN,
    ),
  );
  expect([...map.landings]).toEqual(expected);
});

test("a row range equals those rows of the full sweep", () => {
  const options = { terrain: "sine", size: 20 };
  const band = sweepSync(options, [5, 8]);
  const fullSweep = sweepSync(options);
  expect(band.heights).toEqual(fullSweep.heights.slice(5, 8));
  expect(band.landings).toEqual(fullSweep.landings.slice(100, 160));
});

test("errors and successes follow from the target, and a refused throw fails", () => {
  const landings = Float64Array.of(49, 50.5, 53, Number.NaN);
  expect([...sweepErrors({ landings })]).toEqual([1, 0.5, 3, Number.NaN]);
  expect(successShare({ landings })).toBe(0.5);
  expect(successShare({ landings }, { target: 52, tolerance: 3 })).toBe(0.75);
});

test.each([
  [{ size: 5001 }, /size must be at most 5000/],
  [{ size: 1 }, /size must be at least 2/],
  [{ heights: [5, 1] }, /must be in ascending order/],
  [{ velocities: [1] }, /two numbers/],
  [{ threads: 0 }, /threads must be at least 1/],
])("refuses %o", (change, message) =>
  expect(sweep({ terrain: "flat", ...change })).rejects.toThrow(message),
);

test("a signal stops a sweep in progress", async () => {
  const controller = new AbortController();
  const fractions = [];
  const onProgress = (fraction) =>
    controller.abort(new Error(`Stopped ${fractions.push(fraction)}`));
  const options = {
    terrain: "sine",
    size: 4000,
    threads: 2,
    signal: controller.signal,
    onProgress,
  };
  await expect(sweep(options)).rejects.toThrow("Stopped 1");
  expect(fractions).toHaveLength(1);
});

test.each([1, 3])(
  "an unfinished throw fails and is counted by cause, on %i threads",
  async (threads) => {
    const terrain = { kind: "points", x: [-10, 50], y: [0, 0] };
    const map = await sweep({ terrain, size: 100, threads });
    const expected = [...map.heights].flatMap((height) =>
      [...map.velocities].map(
        (velocity) => velocity * Math.sqrt((2 * height) / 9.81) * (1 + 2 * 0.9 ** 2 + 2 * 0.9 ** 4),
      ),
    );
    const leftCount = expected.filter((x) => x > 50).length;
    expect(map.unfinished).toEqual({ "left-terrain": leftCount, "out-of-time": 0 });
    expect(successShare(map)).toBe(expected.filter((x) => x >= 49 && x <= 50).length / 10_000);
    expect(map.landings.at(-1)).toBe(Infinity);
    expect([...generateSweepCsv(map)].at(-1)).toMatch(/\n50,50,,\n$/);
  },
);

test("a throw that reaches the time limit above the target fails", () => {
  const map = sweepSync({
    terrain: "flat",
    engine: "pymunk",
    heights: [60_000, 70_000],
    velocities: [0.5, 0.5],
    size: 2,
  });
  expect(map.unfinished).toEqual({ "left-terrain": 0, "out-of-time": 4 });
  expect(successShare(map)).toBe(0);
});
