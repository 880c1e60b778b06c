import { describe, expect, test } from "vitest";
import { sweepMap } from "../../lib/parallel/sweep.js";
import { loadEngine } from "../../lib/physics/bounce/engines.js";
import { throwBall } from "../../lib/physics/bounce/throw.js";
import { judge, partialCredit } from "../../lib/physics/pool/judge.js";
import { simulateShot } from "../../lib/physics/pool/simulate.js";
import { MapEvaluator } from "../../lib/sweep/map-evaluator.js";
import { getCellSettings, planMap } from "../../lib/sweep/map-plan.js";
import { describeMap } from "../../lib/sweep/map-text.js";
import { CELL_STATUSES } from "../../lib/sweep/system.js";

const PUZZLE = {
  balls: { cue: [0.5, 1], red: [0.4, 0.6] },
  goal: { pot: [{ ball: "red", pocket: "lb" }] },
};

/** Evaluates a map, and lists each cell with its coordinates and its settings. */
function listCells(spec) {
  const plan = planMap({ size: [4, 3], ...spec });
  const { values, statuses } = new MapEvaluator(plan).evaluateRows();
  return Array.from(values, (value, index) => {
    const x = plan.x.values[index % plan.x.values.length];
    const y = plan.y.values[Math.floor(index / plan.x.values.length)];
    const point = { [plan.x.name]: x, [plan.y.name]: y };
    return {
      value,
      status: CELL_STATUSES[statuses[index]],
      point,
      getSettings: () => getCellSettings(plan, x, y),
    };
  });
}

const listPairs = (names) =>
  names.flatMap((x) => names.filter((y) => y !== x).map((y) => ({ x, y })));

describe("the closed form on flat ground", () => {
  const settings = { height: 7, velocity: 4, restitution: 0.8, gravity: 12, target: 30 };
  const computeFallTime = ({ height, gravity }) => Math.sqrt((2 * height) / gravity);
  const computeLanding = (p) =>
    p.velocity * computeFallTime(p) * (1 + 2 * p.restitution ** 2 + 2 * p.restitution ** 4);
  const closedForms = {
    landing: computeLanding,
    "signed-error": (p) => computeLanding(p) - p.target,
    error: (p) => Math.abs(computeLanding(p) - p.target),
    "flight-time": (p) => computeFallTime(p) * (1 + 2 * p.restitution + 2 * p.restitution ** 2),
    // The square root is concave, so a lower height changes the landing more than a greater one.
    sensitivity: (p) =>
      computeLanding(p) * Math.max(0.1 / p.velocity, 1 - Math.sqrt(1 - 0.1 / p.height)),
  };

  test.each(Object.keys(closedForms))("gives %s on every pair of its axes", (metric) => {
    for (const axes of listPairs(Object.keys(settings)))
      for (const { value, point } of listCells({ settings, metric, ...axes }))
        expect(value).toBeCloseTo(closedForms[metric]({ ...settings, ...point }), 9);
  });

  test("gives the probability of success under uniform noise in the velocity", () => {
    const noise = { height: 0, velocity: 0.5 };
    const spec = { settings, noise, metric: "probability", samples: 200, size: [40, 3] };
    const cells = listCells({
      ...spec,
      x: { name: "velocity", range: [7, 12] },
      y: { name: "height", range: [6, 8] },
    });
    for (const { value, point } of cells) {
      const slope = computeLanding({ ...settings, ...point, velocity: 1 });
      const overlap =
        Math.min(31 / slope, point.velocity + 0.5) - Math.max(29 / slope, point.velocity - 0.5);
      // Only the two strata at the ends of the interval are uncertain.
      expect(Math.abs(value - Math.max(0, overlap))).toBeLessThanOrEqual(2 / 200);
    }
    expect(cells.filter(({ value }) => value > 0.5).length).toBeGreaterThan(5);
  });

  test("gives the difference under versus, as that setting minus the map's own", () => {
    for (const { value, point } of listCells({
      settings,
      metric: "landing",
      versus: { name: "gravity", value: 3 },
    }))
      expect(value).toBeCloseTo(computeLanding({ ...settings, ...point }), 9);
  });
});

test.each([
  { engine: "exact", names: ["amplitude", "frequency", "height", "gravity"] },
  { engine: "exact", names: ["difficulty", "velocity", "restitution"] },
  { engine: "pymunk", names: ["difficulty", "gravity"] },
  { engine: "pymunk", names: ["amplitude", "restitution"] },
  { engine: "planck", names: ["friction", "radius"], extent: 100 },
  { engine: "planck", names: ["gravity", "restitution"], extent: 100 },
])(
  "each cell over $names equals that single throw with $engine",
  async ({ names, ...settings }) => {
    await loadEngine(settings.engine);
    for (const axes of listPairs(names)) {
      const times = listCells({ settings, metric: "flight-time", ...axes });
      for (const [index, cell] of listCells({ settings, metric: "landing", ...axes }).entries()) {
        const { landing, bounces, ended } = throwBall(cell.getSettings());
        expect([cell.status, cell.value, times[index].value]).toEqual(
          ended ? [ended, Number.NaN, Number.NaN] : ["ok", landing, bounces[2].t],
        );
      }
    }
  },
);

test("the difficulty axis passes through the paper's ten terrains", () => {
  for (const { value, point } of listCells({ x: "difficulty", metric: "landing", size: [10, 2] })) {
    const { difficulty, height } = point;
    expect(value).toBe(
      throwBall({ terrain: `difficulty-${difficulty}`, height, velocity: 10 }).landing,
    );
  }
});

test.each(["landing", "sensitivity", "probability"])(
  "a cell of %s with no value has a status",
  (metric) => {
    const settings = { terrain: { kind: "points", x: [-10, 50], y: [0, 0] } };
    const cells = listCells({ settings, metric, y: { name: "height", range: [-1, 9] }, size: 2 });
    const lastStatus = metric === "probability" ? "ok" : "left-terrain";
    expect(cells.map(({ status }) => status)).toEqual([
      "start-in-ground",
      "start-in-ground",
      "ok",
      lastStatus,
    ]);
    for (const { value, status } of cells) expect(Number.isNaN(value)).toBe(status !== "ok");
  },
);

describe("pool", () => {
  const spec = { system: "pool", settings: { ...PUZZLE, phi: 258.9, b: -0.5 } };

  test("each cell's outcome and nearest approach equal those of that single shot", () => {
    const outcomes = new Set();
    for (const axes of listPairs(["V", "theta", "phi", "a", "b", "red.x", "cue.y"])) {
      const distances = listCells({ ...spec, ...axes, metric: "nearest" });
      for (const [index, { value, getSettings }] of listCells({ ...spec, ...axes }).entries()) {
        const { balls, goal, physics, ...shot } = getSettings();
        expect(value === 3).toBe(judge(goal, simulateShot({ balls, shot, physics })).met);
        expect(distances[index].value).toBe(
          partialCredit({ balls, shot, physics }, "red", "lb").nearest,
        );
        outcomes.add(value);
      }
    }
    expect(outcomes.size).toBe(4);
  });

  test("a ball that overlaps another or is off the table is an impossible layout", () => {
    const axes = {
      x: { name: "red.x", range: [-0.1, 0.5] },
      y: { name: "red.y", range: [0.6, 1] },
    };
    const isPossible = listCells({ ...spec, ...axes, size: [3, 2] }).map(
      ({ status }) => status !== "impossible-layout",
    );
    expect(isPossible).toEqual([false, true, true, false, true, false]);
  });

  test("without noise, the probability is whether the goal is met", () => {
    const noise = { V: 0, theta: 0, phi: 0, a: 0, b: 0 };
    const slice = { ...spec, x: { name: "phi", range: [257, 261] }, size: 8 };
    const expected = listCells(slice).map(({ value }) => Number(value === 3));
    expect(
      listCells({ ...slice, metric: "probability", noise, samples: 2 }).map(({ value }) => value),
    ).toEqual(expected);
    expect(new Set(expected).size).toBe(2);
  });
});

describe("determinism", () => {
  const spec = {
    x: "difficulty",
    y: { name: "velocity", range: [5, 15] },
    metric: "probability",
    size: [80, 100],
  };

  test("threads and bands of rows give identical probabilities, and the seed changes them", async () => {
    const { values } = await sweepMap({ ...spec, threads: 3 });
    const plan = planMap(spec);
    const bands = [
      [70, 100],
      [0, 70],
    ].map((rows) => [...new MapEvaluator(plan).evaluateRows(...rows).values]);
    expect([...values]).toEqual(bands.reverse().flat());
    const reseeded = new MapEvaluator(planMap({ ...spec, seed: 1 })).evaluateRows(0, 70);
    expect([...reseeded.values]).not.toEqual(bands[0]);
  });

  test("a signal stops a map in progress", async () => {
    const controller = new AbortController();
    const onProgress = () => controller.abort(new Error("Stopped"));
    const options = { ...spec, size: 3000, threads: 2, signal: controller.signal, onProgress };
    await expect(sweepMap(options)).rejects.toThrow("Stopped");
  });
});

test("the title names the terrain, every setting that is not a default, the difference and the noise", () => {
  const settings = { difficulty: 3, gravity: 1.62, restitution: 0.9, tolerance: 2, bounces: 4 };
  const versus = { name: "engine", value: "pymunk" };
  expect(
    describeMap(
      planMap({ settings, y: "target", metric: "probability", noise: { height: 0.5 }, versus }),
    ),
  ).toEqual({
    title: "Difference in probability of success: bounce 4 on difficulty 3",
    details: [
      "exact engine, tolerance 2 m, height 10 m, gravity 1.62 m/s²",
      "Difference: pymunk engine minus exact engine",
      "Uniform noise: height ±0.5 m, velocity ±0.1 m/s; 50 samples per cell, seed 0",
    ],
  });
});

test.each([
  [
    { x: "gravty" },
    /Did you mean "gravity"\? Choose from: height, velocity, restitution, gravity, target\./,
  ],
  [{ x: "gravity", y: "gravity" }, /both "gravity".*: height, velocity, restitution, target\./],
  [{ x: "friction" }, /requires the planck engine\. Choose from: height/],
  [{ x: "amplitude", y: "difficulty" }, /requires the sine terrain\. Choose from: .*difficulty/],
  [
    { x: "difficulty", versus: { name: "terrain", value: "sine" } },
    /^versus: .*requires a difficulty terrain/,
  ],
  [{ versus: { name: "height", value: 2 } }, /"height" is an axis/],
  [{ versus: { name: "engin", value: "pymunk" } }, /Did you mean "engine"/],
  [{ x: { name: "restitution", range: [0, 2] } }, /at most 1, not 2/],
  [{ x: { name: "target", range: [-1e308, 1e308] } }, /finite/],
  [{ metric: "outcome" }, /Choose from: error, signed-error/],
  [{ noise: { gravity: 1 } }, /Choose from: height, velocity\./],
  [{ settings: { height: "tall" } }, /height must be a finite number/],
  [{ settings: { terrain: "flat", amplitude: 2 } }, /amplitude is not a parameter of flat ground/],
  [{ settings: { engine: "pymunk" }, x: { name: "frequency", range: [1, 20] } }, /narrower than/],
  [{ size: [10, 5001] }, /size must be at most 5000/],
  [{ system: "pool", settings: PUZZLE, x: "blue.x" }, /Choose from: V, theta, phi, a, b, cue\.x/],
  [{ system: "pool", settings: { ...PUZZLE, V: 6 }, x: "a", y: "b" }, /V must be at most 5/],
])("refuses %j", (spec, message) => expect(() => planMap(spec)).toThrow(message));
