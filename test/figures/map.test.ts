import { expect, test } from "vitest";
import { mapFigure } from "../../lib/figures/map/map.js";
import { buildMapScale } from "../../lib/figures/shared/map-scale.js";
import { sweepFigure } from "../../lib/figures/throw/heatmaps.js";
import { sweep, sweepMap } from "../../lib/parallel/sweep.js";
import { expectSnapshot } from "./snapshot.js";

const buildScale = (scale, values) =>
  buildMapScale(
    { name: "m", label: "M", unit: "", scale },
    { values, statuses: values.map(() => 0) },
  );

test("a diverging scale is centred on 0, and a log scale spans whole decades", () => {
  expect(buildScale("diverging", [-3, 38]).domain).toEqual([-40, 40]);
  const scale = buildScale("log", [0, 0.02, 70]);
  expect(scale.ticks.map(({ label }) => label)).toEqual(["≤ 0.01", "0.1", "1", "10", "100"]);
  expect([0, 1, 1e9].map(scale.getPosition)).toEqual([0, 0.5, 1]);
});

test.each(["sequential", "diverging", "log"])(
  "a %s scale of constant or missing values has a width",
  (kind) => {
    for (const values of [[0, 0], [5, 5], [Number.NaN]]) {
      const [low, high] = buildScale(kind, values).domain;
      expect(high).toBeGreaterThan(low);
    }
  },
);

test("successes and cells with no value are drawn at their coordinates, each with a legend entry", async () => {
  const settings = { restitution: 0, gravity: 4, target: 5, extent: 8 };
  const axes = { x: { name: "velocity", range: [1, 9] }, y: { name: "height", range: [-2, 2] } };
  const { data } = mapFigure(await sweepMap({ settings, ...axes, size: [3, 2] }));
  const grid = { x0: 1, dx: 4, y0: -2, dy: 4 };
  const blank = [null, null, null];
  expect(data).toMatchObject([
    { ...grid, z: [blank, [4, 0, null]] },
    { ...grid, z: [blank, [null, 1, null]] },
    { ...grid, z: [[1, 1, 1], blank] },
    { ...grid, z: [blank, [null, null, 1]] },
    { name: "within 1 m" },
    { name: "starts in the ground" },
    { name: "left the terrain" },
  ]);
});

test("both figures name a whole formula, the difficulty, and every changed setting", async () => {
  const formula = Array.from({ length: 20 }, (_, k) => `0.01*sin(${k}*x/9)`).join("+");
  const settings = {
    terrain: { kind: "formula", formula },
    gravity: 3,
    restitution: 0.5,
    extent: 50,
  };
  const figures = [
    sweepFigure(await sweep({ ...settings, size: 2 })),
    mapFigure(await sweepMap({ settings, size: 2 })),
  ];
  for (const { layout } of figures) {
    const lines = [layout.title.text, ...layout.title.subtitle.text.split("<br>")].map((line) =>
      line.replace(/<.*?>/g, ""),
    );
    expect(lines.join("")).toContain(formula);
    expect(lines.join(" ")).toContain("extent 50 m, restitution 0.5, gravity 3 m/s²");
    expect(Math.max(...lines.map(({ length }) => length))).toBeLessThan(92);
  }
  const blend = await sweep({ terrain: { kind: "blend", d: 2 / 9 }, size: 2 });
  expect(sweepFigure(blend).layout.title.text).toBe("Bounce 3 on difficulty 3, exact engine");
});

test.each([
  ["map-signed-error", { settings: { difficulty: 1 }, metric: "signed-error" }],
  ["map-sensitivity", { x: "difficulty", y: "velocity", metric: "sensitivity" }],
  [
    "map-probability",
    { x: "difficulty", y: { name: "height", range: [0, 20] }, metric: "probability" },
  ],
  ["map-outcome", { task: "pool" }],
])("%s matches its snapshot", async (name, options) =>
  expectSnapshot(mapFigure(await sweepMap({ ...options, size: 12 })), name),
);
