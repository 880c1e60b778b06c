import { expect, test } from "vitest";
import { throwsFigure } from "../../lib/figures/throw/throws.js";
import { expectSnapshot } from "./snapshot.js";

const STARTS = [
  { height: 10, velocity: 10 },
  { height: -3, velocity: 1 },
  { height: 5, velocity: 20 },
];

test("throws keep their numbers, including an invalid one", async () => {
  const figure = throwsFigure({ terrain: "sine" }, STARTS, { source: "measured" });
  expect(figure.rows).toMatchObject([
    { throw: 1, landing: expect.closeTo(19.140656, 5), source: "measured" },
    { throw: 2, landing: undefined },
    { throw: 3 },
  ]);
  await expectSnapshot(figure, "throws");
});

test("an outlier does not set the axis range", () => {
  const { layout } = throwsFigure({ terrain: "flat" }, [
    ...STARTS,
    { height: 9000, velocity: 900 },
  ]);
  expect(Math.max(layout.xaxis.range[1], layout.yaxis.range[1])).toBeLessThan(250);
});

test("with no throws, the terrain and the target are still in view", () => {
  const [left, right] = throwsFigure({ terrain: "flat" }, [], { target: 80 }).layout.xaxis.range;
  expect([left < 0, right > 81]).toEqual([true, true]);
});
