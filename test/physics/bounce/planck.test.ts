import { Settings } from "planck";
import { expect, test } from "vitest";
import { createRandom, sampleUniform } from "../../../lib/core/random.js";
import { loadEngine } from "../../../lib/physics/bounce/engines.js";
import { createThrower, throwBall } from "../../../lib/physics/bounce/throw.js";

const engine = "planck";
const G = 9.81;

test("throws an error before loadEngine is called", async () => {
  expect(() => createThrower({ terrain: "flat", engine })).toThrow(/loadEngine/);
  await loadEngine(engine);
});

test("agrees with exact on flat ground, where planck's e is the paper's e squared", async () => {
  await loadEngine(engine);
  for (const [height, velocity] of [
    [10, 10],
    [3, -20],
    [45, 30],
    [0.03, 1],
  ]) {
    const start = { terrain: "flat", velocity };
    const { landing } = throwBall({ ...start, engine, height: height + 0.2, restitution: 0.81 });
    // The last throw bounces at under 1 m/s, where planck by default would not bounce at all.
    const tolerance = Math.abs(velocity) * (height < 1 ? 0.05 : 0.01);
    expect(Math.abs(landing - throwBall({ ...start, height }).landing)).toBeLessThan(tolerance);
  }
  expect(Settings.velocityThreshold).toBe(1);
});

test.each(["difficulty-1", "difficulty-6", "sine"])(
  "agrees with exact on %s for a small, perfectly elastic ball",
  async (terrain) => {
    await loadEngine(engine);
    const setup = { terrain, restitution: 1, bounces: 2, step: 0.01 };
    const throwWithPlanck = createThrower({ ...setup, engine, radius: 0.02 });
    const throwWithExact = createThrower(setup);
    const random = createRandom("planck");
    const differences = Array.from({ length: 60 }, () => {
      const start = [sampleUniform(random, 3, 10), sampleUniform(random, 1, 6)];
      const actual = throwWithPlanck(...start).bounces;
      const expected = throwWithExact(...start).bounces;
      expect(Math.abs(actual[0].x - expected[0].x)).toBeLessThan(0.1);
      return Math.abs(actual[1].x - expected[1].x);
    });
    // A slope magnifies the centimetre by which the first bounces differ.
    expect(differences.sort((a, b) => a - b)[30]).toBeLessThan(0.2);
  },
);

test("high friction makes a disc roll at two thirds of its initial speed", async () => {
  await loadEngine(engine);
  const [first, second] = throwBall({
    terrain: "flat",
    engine,
    height: 10,
    velocity: 9,
    friction: 1,
  }).bounces;
  expect((second.x - first.x) / (second.t - first.t)).toBeCloseTo(6, 1);
});

test("a larger radius gives an earlier first contact", async () => {
  await loadEngine(engine);
  const [first] = throwBall({ terrain: "flat", engine, height: 5, velocity: 4, radius: 2 }).bounces;
  expect(first.t).toBeCloseTo(Math.sqrt(6 / G), 2);
  expect(first.y).toBeCloseTo(0, 1);
});

test("a ball rebounds from a cliff", async () => {
  await loadEngine(engine);
  const terrain = { kind: "points", x: [-50, 5, 5, 50], y: [0, 0, 20, 20] };
  const [wallBounce, groundBounce] = throwBall({
    terrain,
    engine,
    height: 10,
    velocity: 10,
  }).bounces;
  expect(wallBounce.x).toBeCloseTo(5, 1);
  expect(groundBounce.x).toBeCloseTo(4.8 - 9 * (Math.sqrt(19.6 / G) - 0.48), 1);
});

test.each([
  ["flat", 0],
  ["flat", 2],
  ["sine", 2],
])("conserves energy at restitution 1 on %s at %d m/s", async (terrain, velocity) => {
  await loadEngine(engine);
  const start = { terrain, engine, height: 2, velocity, restitution: 1, bounces: 40, path: true };
  const { path, bounces } = throwBall(start);
  expect(bounces).toHaveLength(40);
  const maxHeight = terrain === "flat" ? 2 : 2 + velocity ** 2 / (2 * G);
  expect(Math.max(...path.y)).toBeLessThan(maxHeight + 1e-4);
  if (terrain === "flat") expect(Math.max(...path.y.slice(-100))).toBeCloseTo(2, 2);
});
