import { expect, test } from "vitest";
import { InputError } from "../../lib/core/errors.js";
import { sweepMap } from "../../lib/parallel/sweep.js";
import { listTaskNames } from "../../lib/tasks/names.js";

const RECTANGLE_TASK = {
  name: "rectangle",
  briefing: "Choose a rectangle of the given area.",
  fields: [{ name: "width", units: ["m"] }, { name: "depth" }],
  draw: (_, { index }) => ({ area: 6 + index }),
  question: ({ area }) => `The area is ${area}.`,
  simulate({ area }, { width, depth }) {
    if (width < 0) throw new InputError("width must not be negative.");
    if (depth > 100) return { verdict: "miss", unfinished: "too-deep" };
    const error = Math.abs(width * depth - area);
    return {
      verdict: error < 0.5 ? "success" : "miss",
      error,
      metrics: { excess: width * depth - area },
    };
  },
  feedback: () => "",
  randomAnswer: (random) => ({ width: 4 * random(), depth: 1 + 2 * random() }),
};
const OPTIONS = { task: "rectangle", plugins: [{ tasks: [RECTANGLE_TASK] }], size: [3, 2] };

const createFamilyPlugins = (declaration) => [
  {
    families: [
      {
        kind: "plugin:shapes",
        listTaskNames: () => ["rectangle"],
        resolveSpec: (name) => ({ kind: "plugin:shapes", name, experiment: name }),
        createTask: () => RECTANGLE_TASK,
        declareMap: () => declaration,
      },
    ],
  },
];

test("a plugin's task is mapped over its answer fields, in the range of its random answers", async () => {
  const { x, y, values } = await sweepMap({ ...OPTIONS, problem: 2, threads: 2 });
  expect([x.name, x.unit, ...x.values, y.name, ...y.values]).toEqual([
    "width",
    "m",
    0,
    2,
    4,
    "depth",
    1,
    3,
  ]);
  expect([...values]).toEqual([8, 6, 4, 8, 2, 4]);
  const probability = await sweepMap({ ...OPTIONS, metric: "probability" });
  expect([...probability.values]).toEqual([0, 0, 0, 0, 1, 0]);
});

test("a rejected answer and an unfinished simulation have no value", async () => {
  const axes = { x: { name: "width", range: [-1, 1] }, y: { name: "depth", range: [1, 200] } };
  const { counts } = await sweepMap({ ...OPTIONS, ...axes });
  expect(counts).toMatchObject({ ok: 2, "invalid-answer": 2, unfinished: 2 });
});

test("a family declares an axis of the problem and a metric of its own", async () => {
  const plugins = createFamilyPlugins({
    axes: [
      { name: "problem.area", range: [1, 2] },
      { name: "depth", value: 5 },
    ],
    metrics: [{ name: "excess", unit: "m²", scale: "diverging" }],
  });
  const map = await sweepMap({ ...OPTIONS, plugins, y: "problem.area", metric: "excess" });
  expect([...map.values]).toEqual([-1, 9, 19, -2, 8, 18]);
  expect(map.metric).toMatchObject({ unit: "m²", scale: "diverging" });
  await expect(
    sweepMap({ ...OPTIONS, plugins: createFamilyPlugins({ axes: [{ name: "widht" }] }) }),
  ).rejects.toThrow('Did you mean "width"?');
});

test.each(
  listTaskNames().filter((name) => /^(sine|flat-varied|pool|seven-ball|\w+-easy)$/.test(name)),
)("the built-in task %s has a value in every cell", async (task) => {
  for (const metric of [undefined, "probability"])
    expect((await sweepMap({ task, metric, size: 3, samples: 2 })).counts.ok).toBe(9);
});
