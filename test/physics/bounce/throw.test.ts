import { beforeAll, describe, expect, test } from "vitest";
import { InputError } from "../../../lib/core/errors.js";
import type { Throw } from "../../../lib/physics/bounce/engine.js";
import { ENGINES, loadEngine } from "../../../lib/physics/bounce/engines.js";
import { createThrower, throwBall } from "../../../lib/physics/bounce/throw.js";

beforeAll(() => loadEngine("planck"));

const collectNumbers = (value) =>
  typeof value === "object"
    ? Object.values(value).flatMap(collectNumbers)
    : typeof value === "number"
      ? [value]
      : [];

describe.each(ENGINES)("%s", (engine) => {
  const cliffs = { kind: "points", x: [-9, 0, 0, 3, 3, 9], y: [0, 0, -1, -1, 4, 4] };
  const heights = [-1e300, -1, 0, 5e-324, 1e-300, 1, 1e5, 1e9, 1e300];
  const velocities = [-1e300, -1e9, -3, -1e-300, 0, 5e-324, 1e-90, 2000, 1e9];

  test.each([
    { terrain: "sine" },
    { terrain: "flat" },
    { terrain: "difficulty-10", restitution: 0 },
    { terrain: { kind: "formula", formula: "floor((x + 1)/3) % 2 + sqrt(abs(x))/9" } },
    { terrain: cliffs },
    { terrain: cliffs, restitution: 0 },
  ])("any finite start gives finite values or an InputError: %#", (setup) => {
    const thrower = createThrower({ ...setup, engine });
    let validCount = 0;
    for (const height of heights)
      for (const velocity of velocities) {
        let result: Throw;
        try {
          result = thrower(height, velocity, { path: true });
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
          continue;
        }
        validCount++;
        expect(collectNumbers(result).every(Number.isFinite), `${height}, ${velocity}`).toBe(true);
        expect(result.bounces.length < 3).toBe(result.ended !== undefined);
      }
    expect(validCount).toBeGreaterThanOrEqual(18);
  });

  test("a path runs from the start through each bounce, and changes no result", () => {
    const start = { terrain: "difficulty-6", engine, height: 8, velocity: 9, bounces: 4 };
    const { path, ...rest } = throwBall({ ...start, path: true });
    expect(rest).toEqual(throwBall(start));
    expect([path.t[0], path.x[0], path.y[0]]).toEqual([0, 0, 8]);
    expect(path.t).toEqual(path.t.toSorted((a, b) => a - b));
    expect(rest.landing).toBe(rest.bounces[3].x);
    for (const { x, y, t } of rest.bounces) {
      const i = path.t.findIndex((time) => time >= t - 1e-9);
      expect(Math.hypot(path.x[i] - x, path.y[i] - y)).toBeLessThan(0.23);
    }
  });
});

test.each([
  [{ height: -1 }, /height must be greater than 0 m, .* not -1 m/],
  [{ height: 0 }, /height must be greater than 0 m/],
  [{ height: Number.NaN }, /height must be a finite number/],
  [{ velocity: Infinity }, /velocity must be a finite number/],
  [{ terrain: "sin" }, /Unknown terrain "sin". Did you mean "sine"/],
  [{ terrain: undefined }, /A terrain is a name/],
  [{ terrain: { kind: "blend", d: 1.5 } }, /at most 1/],
  [{ terrain: Math.sqrt }, /height at x = -1000 is NaN/],
  [{ terrain: { kind: "points", x: [1, 2], y: [0, 0] } }, /starts at x = 0/],
  [{ engine: "plank" }, /Did you mean "planck"/],
  [{ restitution: 1.1 }, /restitution must be at most 1/],
  [{ gravity: -9.81 }, /gravity must be at least/],
  [{ bounces: 2.5 }, /must be an integer/],
  [{ friction: 0.5 }, /planck engine/],
  [{ step: 1e-5 }, /10000000 points/],
])("rejects %o", (change, message) => {
  const throwWithChange = () => throwBall({ terrain: "sine", height: 10, velocity: 10, ...change });
  expect(throwWithChange).toThrow(InputError);
  expect(throwWithChange).toThrow(message);
});

test("function and point terrains are not cached", () => {
  let level = 0;
  const points = { kind: "points", x: [-99, 99], y: [0, 0] };
  const getHeight = () => level;
  const getBounceHeights = () =>
    [getHeight, points].map(
      (terrain) => throwBall({ terrain, height: 5, velocity: 1 }).bounces[0].y,
    );
  getBounceHeights();
  level = 2;
  points.y.fill(2);
  expect(getBounceHeights()).toEqual([expect.closeTo(2), expect.closeTo(2)]);
});
