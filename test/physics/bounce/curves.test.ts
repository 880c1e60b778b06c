import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../../lib/core/errors.js";
import { createThrower, throwBall } from "../../../lib/physics/bounce/throw.js";
import { surfaceOf } from "../../../lib/physics/terrain/terrain.js";
import { computeThrowsHash } from "../../../lib/sweep/golden.js";
import { sweepSync } from "../../../lib/sweep/throw-sweep.js";
import { loadReferenceThrows } from "../../support/reference-throws.js";
import { createNumberArbitrary } from "../../support/terrains.js";

const G = 9.81;
const createFormula = (formula) => ({ kind: "formula", formula });
const getBounceXs = ({ bounces }) => bounces.map(({ x }) => x);
const closeTo = (values, digits) => values.map((value) => expect.closeTo(value, digits));

function getPaperFormula(name) {
  if (name === "flat" || name === "sine") return name === "flat" ? "0" : "sin(x)";
  const d = (Number(name.split("-")[1]) - 1) / 9;
  return `${1 - d}*0.15*sin(0.25*x) + ${d}*(0.6*sin(0.9*x) + 0.15*sin(2.25*x) + 0.05*sin(4.5*x))`;
}

function createPaperFunction(name) {
  const { sin } = Math;
  if (name === "flat" || name === "sine") return name === "flat" ? () => 0 : sin;
  const d = (Number(name.split("-")[1]) - 1) / 9;
  return (x) =>
    (1 - d) * 0.15 * sin(0.25 * x) +
    d * (0.6 * sin(0.9 * x) + 0.15 * sin(2.25 * x) + 0.05 * sin(4.5 * x));
}

test.each([
  ["name", (name) => name],
  ["formula", (name) => createFormula(getPaperFormula(name))],
  ["function", createPaperFunction],
])("agrees with all 400 smooth reference throws to 1 µm, given a %s", (_, createTerrain) => {
  const throwers = {};
  const rows = loadReferenceThrows("smooth");
  expect(rows).toHaveLength(400);
  for (const { terrain, height, velocity, bounces } of rows) {
    throwers[terrain] ??= createThrower({ terrain: createTerrain(terrain), extent: 600 });
    const actual = getBounceXs(throwers[terrain](height, velocity));
    for (const [i, x] of bounces.entries()) expect(Math.abs(actual[i] - x)).toBeLessThan(1e-6);
  }
});

test("step 0.01 gives the same bits as version 1 of the engine", () => {
  const sweeps = [
    { terrain: "difficulty-10", size: 100, bounces: 5 },
    { terrain: "sine", size: 50 },
    { terrain: createFormula("tan(x/700) + x%3 + (x>9 && x!=12 ? -x^2/1e4 : tanh(x))"), size: 50 },
  ].map((options) => sweepSync({ ...options, velocities: [1, 20], step: 0.01 }));
  expect(computeThrowsHash(sweeps)).toBe(
    "ce1a540923f455638a7f730294a3457c456e673cc5c48e6be16beb6e9c191ce1",
  );
});

describe("the table search on sines finds the same first contact as the search on their formulas", () => {
  const starts = fc.tuple(
    createNumberArbitrary(1e-4, 1),
    createNumberArbitrary(-1, 1),
    fc.constantFrom(0.01, 3, 60),
  );
  test.each([
    [{ kind: "sine", amplitude: -2, frequency: 3 }, "-2*sin(3*x)"],
    [{ kind: "sine", amplitude: 0.01, frequency: -40 }, "0.01*sin(-40*x)"],
    ["difficulty-4", getPaperFormula("difficulty-4")],
    ["difficulty-10", getPaperFormula("difficulty-10")],
  ])("%j", (terrain, formula) => {
    const [actual, expected] = [terrain, createFormula(formula)].map((terrain) =>
      createThrower({ terrain, bounces: 2, extent: 100 }),
    );
    fc.assert(
      fc.property(starts, ([height, fraction, maxSpeed]) => {
        const start = [3 * height, fraction * maxSpeed];
        expect(getBounceXs(actual(...start))).toEqual(closeTo(getBounceXs(expected(...start)), 6));
      }),
      { seed: 5, numRuns: 1000 },
    );
  });
});

test.each(["sine", createFormula("sin(x)"), Math.sin])(
  "a graze 1 nm above %o is not a bounce, and 1 nm below is",
  (terrain) => {
    // The parabola h − c·x² is tangent to sin x at x = 1.8, just past the crest.
    const c = -Math.cos(1.8) / (2 * 1.8);
    const height = Math.sin(1.8) + c * 1.8 ** 2;
    const velocity = Math.sqrt(G / (2 * c));
    const thrower = createThrower({ terrain, extent: 50 });
    expect(thrower(height - 1e-9, velocity).bounces[0].x).toBeCloseTo(1.8, 3);
    expect(thrower(height + 1e-9, velocity).bounces[0].x).toBeGreaterThan(5);
  },
);

describe.each([
  ["formula", createFormula],
  ["function", (formula) => surfaceOf(createFormula(formula))],
])("a %s", (_, createTerrain) => {
  const createShortThrower = (formula, setup = {}) =>
    createThrower({ terrain: createTerrain(formula), extent: 40, ...setup });

  test.each([
    "0.5*sin(100*pi*x)",
    "20*exp(-((x - 5.003)/0.001)^2)",
    "sqrt(abs(x - 3))",
    "sqrt(max(0, 25 - (x - 12)^2))",
    "1/(1 + exp(-30*(x - 5)))",
    "tan(x/30) + atan(x) - tanh(x - 4) + ln(2 + cos(x))",
    "min(1, 2^(x/9)) + abs(x - 1)^1.5/50",
    "x % 1.5",
  ])("%s has its first bounce where a 0.1 mm polyline has", (formula) => {
    const setup = { bounces: 1, extent: 10 };
    const actual = createShortThrower(formula, setup);
    const expected = createShortThrower(formula, { ...setup, step: 1e-4 });
    for (let velocity = -6.1; velocity < 9; velocity += 0.37)
      expect(getBounceXs(actual(7, velocity))).toEqual(
        closeTo(getBounceXs(expected(7, velocity)), 3),
      );
  });

  test.each([
    "tan(x/30)",
    "atan(x/3)",
    "tanh(x/5)",
    "ln(2 + cos(x))",
    "sqrt(9 + x^2)/3",
    "2^(x/9)",
    "(x + 50)^(x/90)",
    "x/(3 + x*x)",
    "max(-x/9, sin(x))",
    "-abs(x - 1)/9",
  ])("%s reflects the ball about its normal", (formula) => {
    const surface = surfaceOf(createFormula(formula));
    const [first, second] = createShortThrower(formula)(6, 2.5).bounces;
    const slope = (surface(first.x + 1e-5) - surface(first.x - 1e-5)) / 2e-5;
    const expectedVx = 0.9 * (2.5 + (2 * slope * (-G * first.t - 2.5 * slope)) / (1 + slope ** 2));
    expect((second.x - first.x) / (second.t - first.t)).toBeCloseTo(expectedVx, 6);
  });

  test.each([
    [
      "x > 5.001 && x < 5.009 ? 20 : 0",
      [-40, 5.001, 5.001, 5.009, 5.009, 40],
      [0, 0, 20, 20, 0, 0],
    ],
    ["2*sign(x - 3) + (x <= -4)", [-40, -4, -4, 3, 3, 40], [-1, -1, -2, -2, 2, 2]],
    ["x < 0 ? 1 : 0", [-40, 0, 0, 40], [1, 1, 0, 0]],
    ["abs(x)", [-40, 0, 40], [40, 0, 40]],
  ])("%s equals the same outline as points", (formula, x, y) => {
    const actual = createShortThrower(formula);
    const expected = createThrower({ terrain: { kind: "points", x, y } });
    for (let velocity = -12; velocity <= 12; velocity += 0.75)
      expect(getBounceXs(actual(2.9, velocity))).toEqual(
        closeTo(getBounceXs(expected(2.9, velocity)), 6),
      );
  });

  test.each([
    ["tan(x)", /pole at x = -39\.2699/],
    ["1/(x*x - 2)^2", /pole at x = -1\.41421/],
    ["ln(abs(x*x - 2))", /pole at x = -1\.41421/],
    ["1/x", /x = 0 is Infinity/],
    ["sqrt((x - 5.005)^2 - 1e-6)", /x = 5\.00\d+ is NaN/],
  ])("%s is rejected", (formula, message) => {
    expect(() => createShortThrower(formula)).toThrow(InputError);
    expect(() => createShortThrower(formula)).toThrow(message);
  });

  test.each([
    ["0.5*sin(100*pi*x)", /narrower than this engine's step of 0.1 m/],
    ["x > 5.001 && x < 5.009 ? 20 : 0", /peak or trough at x = 5.001/],
    ["tan(x)", /pole/],
  ])("%s is rejected by pymunk unless step is set", (formula, message) => {
    expect(() => createShortThrower(formula, { engine: "pymunk" })).toThrow(message);
    expect(createShortThrower(formula, { engine: "pymunk", step: 0.1 })(50, 1).bounces).not.toEqual(
      [],
    );
  });
});

test("a formula's wall is found at any thickness", () => {
  const terrain = createFormula("abs(x - 5.0003) < 1e-9 ? 20 : 0");
  expect(throwBall({ terrain, height: 10, velocity: 10 }).bounces[0].x).toBeCloseTo(5.0003, 8);
});

test("a function that is noise is rejected", () => {
  let callCount = 0;
  const getNoiseHeight = () => (callCount++ % 7) / 7;
  expect(() => createThrower({ terrain: getNoiseHeight })).toThrow(/too many oscillations|pole/);
});

test("a nearly horizontal flight inside the ground's range of heights ends at its edge", () => {
  const start = { terrain: "difficulty-5", height: 0.37, velocity: 1e9, gravity: 1e-6 };
  expect(Math.abs(throwBall(start).landing)).toBeLessThanOrEqual(1000.001);
});
