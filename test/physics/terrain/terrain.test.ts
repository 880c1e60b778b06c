import { describe, expect, test } from "vitest";
import { InputError } from "../../../lib/core/errors.js";
import {
  formatTerrain,
  parseTerrain,
  surfaceOf,
  TERRAINS,
} from "../../../lib/physics/terrain/terrain.js";

const { sin } = Math;
const evaluateAt = (text, x) => surfaceOf(parseTerrain(text))(x);

test("the named terrains are the paper's", () => {
  const easy = 0.15 * sin(0.25 * 7);
  const hard = 0.6 * sin(0.9 * 7) + 0.15 * sin(2.25 * 7) + 0.05 * sin(4.5 * 7);
  expect(TERRAINS).toHaveLength(12);
  expect(evaluateAt("flat", 7)).toBe(0);
  expect(evaluateAt(" Sine ", 7)).toBeCloseTo(sin(7), 14);
  expect(evaluateAt("difficulty-1", 7)).toBeCloseTo(easy, 14);
  expect(evaluateAt("difficulty-4", 7)).toBeCloseTo((2 * easy + hard) / 3, 14);
  expect(evaluateAt("difficulty-10", 7)).toBeCloseTo(hard, 14);
  expect(evaluateAt("blend-0.25", 7)).toBeCloseTo((3 * easy + hard) / 4, 14);
  expect(surfaceOf({ kind: "sine", amplitude: 2, frequency: 3 })(7)).toBeCloseTo(2 * sin(21), 14);
});

test("parseTerrain inverts formatTerrain", () => {
  for (const terrain of ["sine", { kind: "blend", d: 1e-7 }, { kind: "formula", formula: "x/9" }])
    expect(parseTerrain(formatTerrain(terrain))).toEqual(terrain);
});

describe("formulas", () => {
  test.each([
    ["0.5*sin(x) + 0.02*x", 0.5 * sin(3) + 0.06],
    ["y = SIN(X)", sin(3)],
    ["x-1", 2],
    ["pi", Math.PI],
    ["-x^2", -9],
    ["(-x)^2", 9],
    ["(-x^2)", -9],
    ["2*x^2", 18],
    ["2^x^2", 512],
    ["2^-x", 0.125],
    ["2^-x^2", 2 ** -9],
    ["1 - x**2", -8],
    ["exp(-x^2/9)", 1 / Math.E],
    ["1e-1*x", 0.3],
    ["f(x) = 2·x² − π", 18 - Math.PI],
    ["np.sqrt(3*x) + Math.abs(x != 2)", 4],
    ["(-x) % 2", 1],
    ["x > 2 && x < 4 ? 5 : 0", 5],
    ["max(0, min(x, 2)) + abs(-x) + floor(x/2) + sqrt(3*x)", 9],
    ["tan(x) + atan(x) + tanh(x) + ln(x)", Math.tan(3) + Math.atan(3) + Math.tanh(3) + Math.log(3)],
  ])("%s", (formula, y) => expect(evaluateAt(formula, 3)).toBeCloseTo(y, 12));

  test.each([
    ["dificulty-3", /Did you mean "difficulty-3"/],
    ["difficulty-11", /Unknown terrain/],
    ["", /Unknown terrain/],
    ["blend-2", /at most 1/],
    ["sinn(x)", /Unknown function "sinn". Did you mean "sin"/],
    ["2*t", /Unknown name "t"/],
    ["2x", /Cannot read/],
    ["2 sin(x)", /Write \* between/],
    ["1 < x < 5", /two comparisons/],
    ["sin(x", /Expected \)/],
    ["sin(x, 2)", /takes 1 argument, not 2/],
    ["x.constructor", /one expression in x/],
    ["constructor(x)", /Unknown function/],
    ["process.exit(1)", /Cannot read/],
    ["'1' + x", /one expression in x/],
    [`${"x+".repeat(500)}x`, /may have 1000 characters/],
  ])("rejects %s", (text, message) => {
    expect(() => parseTerrain(text)).toThrow(InputError);
    expect(() => parseTerrain(text)).toThrow(message);
  });
});

describe("points", () => {
  const createPointSurface = (x, y) => surfaceOf({ kind: "points", x, y });

  test("are joined by straight lines, and a cliff's height is its top", () => {
    const surface = createPointSurface([0, 1, 1, 5], [0, 4, 2, 0]);
    expect([-1, 0, 0.5, 1, 3, 5, 6].map(surface)).toEqual([NaN, 0, 2, 4, 1, 0, NaN]);
  });

  test("may come in any order", () => {
    expect([0.5, 3].map(createPointSurface([5, 1, 1, 0], [0, 2, 4, 0]))).toEqual([2, 1]);
    expect([0.5, 3].map(createPointSurface([1, 5, 0], [4, 0, 0]))).toEqual([2, 2]);
  });

  test.each([
    [[0], [0], /from 2 to/],
    [[0, 1], [0], /same length/],
    [[0, 1], [0, null], /Point 2/],
    [[1, 1], [0, 1], /same x/],
    [[1, 0, 2, 1], [0, 0, 0, 5], /two heights at x = 1/],
  ])("rejects %j, %j", (x, y, message) => expect(() => createPointSurface(x, y)).toThrow(message));
});
