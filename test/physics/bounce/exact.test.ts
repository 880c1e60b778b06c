import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createRandom, sampleUniform } from "../../../lib/core/random.js";
import { createThrower, throwBall } from "../../../lib/physics/bounce/throw.js";
import { surfaceOf, TERRAINS } from "../../../lib/physics/terrain/terrain.js";
import { countReferenceMatches } from "../../support/reference-throws.js";
import { createNumberArbitrary, createPointTerrainArbitrary } from "../../support/terrains.js";

const G = 9.81;
const getBounceXs = ({ bounces }) => bounces.map(({ x }) => x);

/** The paper's equations, solved on every segment in turn with the quadratic formula. */
function simulateByBruteForce({ x: xs, y: ys }, height, velocity) {
  let x = 0;
  let y = height;
  let vx = velocity;
  let vy = 0;
  const actual = [];
  while (actual.length < 3) {
    let first = { t: Infinity, nx: 0, ny: 0 };
    for (let i = 0; i + 1 < xs.length; i++) {
      const dx = xs[i + 1] - xs[i];
      const dy = ys[i + 1] - ys[i];
      const length = Math.sqrt(dx * dx + dy * dy);
      const nx = -dy / length;
      const ny = dx / length;
      const a = G * ny;
      const b = vx * nx + vy * ny;
      const c = (x - xs[i]) * nx + (y - ys[i]) * ny;
      const t = a === 0 ? (b < 0 ? -c / b : -1) : (b + Math.sqrt(b * b + 2 * a * c)) / a;
      const projection = (x + vx * t - xs[i]) * ny - (y + vy * t - (G * t * t) / 2 - ys[i]) * nx;
      if (t > 0 && t < first.t && projection >= 0 && projection <= length) first = { t, nx, ny };
    }
    const { t, nx, ny } = first;
    if (t === Infinity) break;
    [x, y, vy] = [x + vx * t, y + vy * t - (G * t * t) / 2, vy - G * t];
    const normalSpeed = vx * nx + vy * ny;
    [vx, vy] = [0.9 * (vx - 2 * normalSpeed * nx), 0.9 * (vy - 2 * normalSpeed * ny)];
    actual.push(x);
  }
  return actual;
}

function expectCloseValues(actual, expected) {
  expect(actual).toHaveLength(expected.length);
  for (const [n, x] of expected.entries()) expect(actual[n]).toBeCloseTo(x, 4);
}

test("agrees with all 400 polyline reference throws to 0.1 mm at step 0.01", () => {
  expect(countReferenceMatches("exact", 1e-4, (start) => throwBall({ ...start, step: 0.01 }))).toBe(
    400,
  );
});

test("follows the closed form on flat ground", () => {
  const starts = [
    createNumberArbitrary(0.01, 50),
    createNumberArbitrary(-30, 30),
    createNumberArbitrary(5, 30),
    createNumberArbitrary(0, 1),
  ];
  fc.assert(
    fc.property(...starts, (height, velocity, gravity, fraction) => {
      const e = Math.min(fraction, 1);
      const { landing } = throwBall({ terrain: "flat", height, velocity, gravity, restitution: e });
      const first = velocity * Math.sqrt((2 * height) / gravity);
      expect(landing).toBeCloseTo(first * (1 + 2 * e ** 2 + 2 * e ** 4), 6);
    }),
    { seed: 1, numRuns: 300 },
  );
});

describe("a throw aimed exactly at a vertex", () => {
  test.each(["flat", "sine", "difficulty-10"])("bounces there once, on %s", (terrain) => {
    const thrower = createThrower({ terrain, step: 0.01, bounces: 2 });
    const surface = surfaceOf(terrain);
    const random = createRandom("vertices");
    for (let n = 0; n < 3000; n++) {
      // The trajectory is steep enough to clear every earlier peak, with no grazing contact.
      const x = Math.round(sampleUniform(random, 1, 1000)) * 0.01 * (n % 2 ? 1 : -1);
      const height = sampleUniform(random, 20, 50);
      const velocity = x / Math.sqrt((2 * (height - surface(x))) / G);
      const [first, second] = thrower(height, velocity).bounces;
      expect(first.x).toBeCloseTo(x, 9);
      expect(second.t - first.t).toBeGreaterThan(0.001);
    }
  });

  test("bounces off the segment that it arrives over, or the right-hand one if it falls straight", () => {
    // With g = 2 a fall of 4 m takes exactly 2 s.
    const createPeakSetup = (peak) => ({
      terrain: { kind: "points", x: [peak - 100, peak, peak + 100], y: [-50, 0, -50] },
      gravity: 2,
      height: 4,
    });
    expect(getBounceXs(throwBall({ ...createPeakSetup(1), velocity: 0.5 }))[1]).toBeLessThan(1);
    expect(getBounceXs(throwBall({ ...createPeakSetup(-1), velocity: -0.5 }))[1]).toBeGreaterThan(
      -1,
    );
    expect(getBounceXs(throwBall({ ...createPeakSetup(0), velocity: 0 }))[1]).toBeGreaterThan(1);
  });
});

test("a dropped ball bounces in place on flat ground, and downhill on a slope", () => {
  const { bounces } = throwBall({ terrain: "flat", height: 5, velocity: 0 });
  const fallTime = Math.sqrt(10 / G);
  expect(getBounceXs({ bounces })).toEqual([0, 0, 0]);
  expect(bounces[2].t).toBeCloseTo(fallTime * (1 + 2 * 0.9 + 2 * 0.81), 12);
  // At 45° the ball rebounds horizontally at 0.9 of its speed, and hits the slope after 4·e²·h.
  const slope = throwBall({ terrain: (x) => x, height: 5, velocity: 0 });
  expect(slope.bounces[1].x).toBeCloseTo(-4 * 0.81 * 5, 6);
});

test("a ball rebounds from a cliff", () => {
  const terrain = { kind: "points", x: [-50, 5, 5, 50], y: [0, 0, 20, 20] };
  const [wallBounce, groundBounce] = throwBall({ terrain, height: 10, velocity: 10 }).bounces;
  expect(wallBounce).toEqual({ x: 5, y: expect.closeTo(10 - G / 8, 12), t: 0.5 });
  const vy = 0.9 * G * 0.5;
  expect(groundBounce.x).toBeCloseTo(
    5 - (9 * (Math.sqrt(vy * vy + 2 * G * wallBounce.y) - vy)) / G,
    9,
  );
});

test("a throw that passes the end reports left-terrain, and lands at the end", () => {
  const result = throwBall({ terrain: "flat", height: 10, velocity: -400 });
  expect(result).toMatchObject({ ended: "left-terrain", landing: expect.closeTo(-1000, 9) });
  expect(result.bounces).toHaveLength(1);
});

describe("the accelerated search equals a brute-force search", () => {
  test.each(TERRAINS)("on %s", (terrain) => {
    const x = Array.from({ length: 12_001 }, (_, i) => (i - 6000) * 0.01);
    const points = { x, y: x.map(surfaceOf(terrain)) };
    const thrower = createThrower({ terrain, step: 0.01, extent: 60 });
    fc.assert(
      fc.property(
        createNumberArbitrary(0.05, 6),
        createNumberArbitrary(-25, 25),
        (height, velocity) =>
          expectCloseValues(
            getBounceXs(thrower(height, velocity)),
            simulateByBruteForce(points, height, velocity),
          ),
      ),
      { seed: 2, numRuns: 100 },
    );
  });

  test("on uneven, noisy ground with cliffs", () => {
    const starts = fc.array(
      fc.tuple(createNumberArbitrary(0.01, 10), createNumberArbitrary(-20, 20)),
      {
        minLength: 8,
      },
    );
    fc.assert(
      fc.property(createPointTerrainArbitrary(), starts, (terrain, throws) => {
        const thrower = createThrower({ terrain });
        const groundHeight = surfaceOf(terrain)(0);
        for (const [heightOffset, velocity] of throws)
          expectCloseValues(
            getBounceXs(thrower(groundHeight + heightOffset, velocity)),
            simulateByBruteForce(terrain, groundHeight + heightOffset, velocity),
          );
      }),
      { seed: 3, numRuns: 300 },
    );
  });
});

test("no path point is below the ground", () => {
  fc.assert(
    fc.property(
      createPointTerrainArbitrary(),
      createNumberArbitrary(0.01, 10),
      createNumberArbitrary(-20, 20),
      (terrain, heightOffset, velocity) => {
        const surface = surfaceOf(terrain);
        const height = surface(0) + heightOffset;
        const { path, landing } = throwBall({ terrain, height, velocity, bounces: 12, path: true });
        // On a cliff's face the ball is above the lower side.
        const depths = path.x.map(
          (x, i) => Math.min(surface(x - 1e-9), surface(x + 1e-9)) - path.y[i],
        );
        expect(depths.filter((depth) => depth > 1e-6)).toEqual([]);
        expect(path.x.at(-1)).toBeCloseTo(landing, 9);
      },
    ),
    { seed: 4, numRuns: 300 },
  );
});

test("a million points give the same bounces as their formula", () => {
  const x = Array.from({ length: 1_000_001 }, (_, i) => (i - 500_000) * 0.002);
  const fromPoints = createThrower({ terrain: { kind: "points", x, y: x.map(Math.sin) } });
  const fromFormula = createThrower({ terrain: "sine", step: 0.002 });
  for (let n = 1; n < 50; n++)
    expectCloseValues(getBounceXs(fromPoints(n, 50 - n)), getBounceXs(fromFormula(n, 50 - n)));
});
