import { expect, test } from "vitest";
import { computeHexagonMeans } from "../../lib/figures/base/hexbin.js";
import { buildErrorMapTraces } from "../../lib/figures/throw/error-map.js";
import { heatmapsFigure, sweepFigure } from "../../lib/figures/throw/heatmaps.js";
import { sweep } from "../../lib/parallel/sweep.js";
import { type Sweep, sweepSync } from "../../lib/sweep/throw-sweep.js";
import { expectSnapshot } from "./snapshot.js";

const AIM = { target: 50, tolerance: 1 };
const computeFlatLanding = (h, v) =>
  v * Math.sqrt((2 * h) / 9.81) * (1 + 2 * 0.9 ** 2 + 2 * 0.9 ** 4);
const createTerrainMap = (terrain) => ({
  setup: { terrain },
  sweep: sweepSync({ terrain, size: 24 }),
});

test("each cell is drawn at its own height and velocity", () => {
  const sweep = sweepSync({ terrain: "flat", size: 20, heights: [2, 9], velocities: [5, 30] });
  const { z, x0, dx, y0, dy } = buildErrorMapTraces(sweep, AIM) as never as Record<string, never>;
  for (const [row, cells] of (z as number[][]).entries())
    for (const [column, error] of cells.entries()) {
      const landing = computeFlatLanding(y0 + row * dy, x0 + column * dx);
      expect(error).toBeCloseTo(Math.min(100, Math.abs(landing - 50)), 2);
    }
});

test("an invalid start is blank, and an error just above the tolerance is a failure", () => {
  const landings = Float64Array.of(Number.NaN, 51, 51.000001, 50);
  const { z } = buildErrorMapTraces({ ...sweepSync({ terrain: "flat", size: 2 }), landings }, AIM);
  expect(z).toEqual([
    [null, 1],
    [1.001, 0],
  ]);
});

test("a 5,000 by 5,000 sweep is subsampled for the image, but fully counted", () => {
  const side = Float64Array.from({ length: 5000 }, (_, index) => index);
  const landings = new Float64Array(5000 ** 2);
  landings[1] = 50;
  landings[10 * 5000 + 15] = 57;
  const sweep: Sweep = {
    terrain: "t",
    engine: "exact",
    bounces: 3,
    heights: side,
    velocities: side,
    landings,
  };
  const { data, rows } = sweepFigure(sweep);
  expect(data[0]).toMatchObject({ dx: 5, dy: 5, z: { length: 1000, 2: { length: 1000, 3: 7 } } });
  expect(rows[0].successShare).toBe(1 / 5000 ** 2);
});

test("a hexagonal bin holds the cells that are nearest its centre", () => {
  // With these sizes no cell is equally near two centres.
  const size = 62;
  const rows = 60;
  const binColumnCount = 7;
  const binRowCount = 4;
  const centres = [];
  for (let y = 0; y <= binRowCount; y += 0.5)
    for (let x = y % 1; x <= binColumnCount; x++) centres.push([x, y]);
  const cells = Array.from({ length: size * rows }, (_, index) => {
    const x = ((index % size) * binColumnCount) / (size - 1);
    const y = (Math.floor(index / size) * binRowCount) / (rows - 1);
    const distances = centres.map(([a, b]) => Math.hypot(x - a, Math.sqrt(3) * (y - b)));
    return { value: (index * 7919) % 101, bin: distances.indexOf(Math.min(...distances)) };
  });
  const grid = Array.from({ length: rows }, (_, row) =>
    cells.slice(row * size, (row + 1) * size).map(({ value }) => value),
  );
  const means = centres.map((_, bin) => {
    const members = cells.filter((cell) => cell.bin === bin);
    return members.reduce((sum, { value }) => sum + value, 0) / members.length;
  });
  expect(computeHexagonMeans(grid, binColumnCount).flat()).toEqual(
    cells.map(({ bin }) => means[bin]),
  );
});

test("the figures match their snapshots", async () => {
  const maps = ["flat", "sine", "difficulty-6"].map(createTerrainMap);
  await expectSnapshot(sweepFigure(maps[2].sweep, { target: 40, tolerance: 3 }), "sweep");
  await expectSnapshot(heatmapsFigure(maps), "heatmaps");
  await expectSnapshot(heatmapsFigure(maps, { hexagons: 5 }), "hexagons");
});

test.for([1, 3, 4, 6, 7])(
  "%i maps fit a double column, in panels that do not overlap",
  async (mapCount) => {
    const setup = { terrain: "flat" } as const;
    const map = { setup, sweep: await sweep({ ...setup, size: 4 }) };
    const { width, layout } = heatmapsFigure(Array(mapCount).fill(map));
    expect(width).toBeLessThanOrEqual(700);
    const boxes = Array.from({ length: 2 * mapCount }, (_, index) =>
      ["xaxis", "yaxis"].map((name) => layout[`${name}${index === 0 ? "" : index + 1}`].domain),
    );
    const isOverlapping = (first, second) =>
      first.every(([low, high], axis) => low < second[axis][1] && second[axis][0] < high);
    for (const box of boxes) {
      expect(box.flat().every((edge) => edge >= 0 && edge <= 1)).toBe(true);
      expect(boxes.filter((other) => isOverlapping(box, other))).toEqual([box]);
    }
  },
);
