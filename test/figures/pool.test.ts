import { expect, test } from "vitest";
import { shotAnimation } from "../../lib/figures/pool/animation.js";
import { shotFigure } from "../../lib/figures/pool/shot.js";
import { shotMapFigure } from "../../lib/figures/pool/shot-map.js";
import { SEVEN_BALL, type ShotInput, simulateShot, TABLE } from "../../lib/physics/pool/index.js";
import { shotMap } from "../../lib/sweep/shot-map.js";

const input: ShotInput = {
  balls: { cue: [0.5, 1], blue: [0.2, 1.8], red: [0.55, 0.6] },
  shot: { V: 1, theta: 20, phi: 280, a: 0.4, b: -0.3 },
};
const { final } = simulateShot(input);

test("a shot's paths run from where the balls start to where they stop", () => {
  const red = shotFigure(input)
    .rows.filter(({ ball }) => ball === "red")
    .map(({ x, y }) => [x, y]);
  expect([red[0], red.at(-1)]).toEqual([input.balls.red, final.red]);
});

test("an animation moves only the balls that move, to scale, to where they stop", () => {
  const { data, frames = [] } = shotAnimation(input);
  const last = frames[frames.length - 1];
  expect(last.traces?.map((traceIndex) => data[traceIndex].name)).toEqual(["cue", "red"]);
  expect(last.data?.[1]).toMatchObject({
    x: expect.arrayContaining(
      [-1, 1].map((side) => expect.closeTo(Number(final.red[0]) + side * TABLE.ballRadius, 3)),
    ),
  });
});

test("a map's rows count every shot", () => {
  const { rows } = shotMapFigure(shotMap({ ...SEVEN_BALL, size: [30, 10] }));
  expect(rows.reduce((sum, { shots }) => sum + Number(shots), 0)).toBe(300);
});
