import fc from "fast-check";
import { expect, test } from "vitest";
import { buildClearance } from "../../../lib/physics/bounce/clearance.js";
import { createEngine } from "../../../lib/physics/bounce/engines.js";
import { buildGround } from "../../../lib/physics/bounce/ground.js";
import { prepareScene } from "../../../lib/physics/bounce/setup.js";
import { throwBall } from "../../../lib/physics/bounce/throw.js";
import { interpolateHeight, toPolyline } from "../../../lib/physics/terrain/polyline.js";
import { TERRAINS } from "../../../lib/physics/terrain/terrain.js";
import { countReferenceMatches } from "../../support/reference-throws.js";
import { createNumberArbitrary, createPointTerrainArbitrary } from "../../support/terrains.js";

const engine = "pymunk";

test("agrees with at least 97% of Pymunk's 2,400 throws to 1 mm", () => {
  expect(countReferenceMatches(engine, 1e-3, throwBall)).toBeGreaterThanOrEqual(0.97 * 2400);
});

test("squares the restitution, and applies it to the normal component only", () => {
  const { bounces } = throwBall({
    terrain: "flat",
    engine,
    height: 10.4,
    velocity: 7,
    restitution: 0.7,
  });
  const first = 7 * Math.sqrt(20 / 9.81);
  expect(bounces[0].x).toBeCloseTo(first, 1);
  expect(bounces[1].x).toBeCloseTo(first * (1 + 2 * 0.49), 1);
});

test("skipping free flight equals simulating every step", () => {
  // No ball is above this clearance, so no step is skipped.
  const unreachableClearance = buildGround(toPolyline({ x: [-1e6, 1e6], y: [1e6, 1e6] }));
  const terrains = fc.oneof(
    fc.constantFrom(...TERRAINS),
    createPointTerrainArbitrary([0.05, 0.5, 3]),
  );
  fc.assert(
    fc.property(
      terrains,
      createNumberArbitrary(1, 20),
      createNumberArbitrary(-40, 40),
      (terrain, heightOffset, velocity) => {
        const scene = prepareScene({ terrain, engine, bounces: 2 });
        const height = interpolateHeight(scene.clearance, 0) + heightOffset;
        const stepped = createEngine({ ...scene, clearance: unreachableClearance }).simulateThrow(
          height,
          velocity,
        );
        expect(createEngine(scene).simulateThrow(height, velocity)).toBeCloseTo(stepped, 5);
      },
    ),
    { seed: 5, numRuns: 300 },
  );
});

test("the clearance bounds every point within the contact distance of the ground", () => {
  fc.assert(
    fc.property(
      createPointTerrainArbitrary([0.05, 0.5, 3]),
      createNumberArbitrary(0.03, 2),
      (terrain, distance) => {
        const clearance = buildClearance(toPolyline(terrain), distance);
        let maxExcess = -Infinity;
        for (const [i, x] of terrain.x.entries())
          for (let angle = 0.01; angle < Math.PI; angle += 0.13) {
            const top = terrain.y[i] + distance * Math.sin(angle);
            maxExcess = Math.max(
              maxExcess,
              top - interpolateHeight(clearance, x + distance * Math.cos(angle)),
            );
          }
        expect(maxExcess).toBeLessThan(0);
      },
    ),
    { seed: 6, numRuns: 60 },
  );
});

test("marks bounces on the floor beyond the terrain's end", () => {
  const { bounces } = throwBall({ terrain: "difficulty-1", engine, height: 50, velocity: 50 });
  expect(bounces.map(({ floor }) => floor === true)).toEqual(bounces.map(({ x }) => x > 250));
  expect(bounces[2].y).toBeCloseTo(-49.8, 0);
});

test("the floor does not cut through a deep terrain", () => {
  const terrain = { kind: "formula", formula: "-80" };
  const [first] = throwBall({ terrain, engine, height: 1, velocity: 5 }).bounces;
  expect(first).toEqual({
    x: expect.any(Number),
    y: expect.closeTo(-79.8, 1),
    t: expect.any(Number),
  });
});

test("a ball dropped on flat ground counts one bounce, then reaches the time limit", () => {
  const result = throwBall({ terrain: "flat", engine, height: 5, velocity: 0, path: true });
  expect(result).toMatchObject({
    ended: "out-of-time",
    landing: expect.closeTo(0, 6),
    bounces: [{ x: expect.closeTo(0, 6) }],
  });
  expect(result.path.t.length).toBeLessThan(2000);
});

test("sets overlap only for an impact that exceeds the collision slop", () => {
  const hasOverlap = (height) =>
    throwBall({ terrain: "flat", engine, height, velocity: 1 }).overlap;
  expect([3000, 3100, 3200, 3300].some(hasOverlap)).toBe(true);
  expect([10, 50, 200, 450].some(hasOverlap)).toBe(false);
});

test("rejects a start within 0.4 m of the ground, and reports the minimum height", () => {
  const createThrowCall = (height) => () =>
    throwBall({ terrain: "sine", engine, height, velocity: 5 });
  expect(createThrowCall(-1)).toThrow(/below or in contact with the ground/);
  expect(createThrowCall(0.5)).toThrow(/height must be at least 0\.56.*not 0\.5 m/);
  expect(createThrowCall(0.57)).not.toThrow();
});
