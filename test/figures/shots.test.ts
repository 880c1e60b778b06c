import { expect, test } from "vitest";
import { shotAnimation, shotFigure, shotMapFigure, tableFigure } from "../../lib/figures/index.js";
import { shotMap } from "../../lib/sweep/shot-map.js";
import { expectSnapshot } from "./snapshot.js";

const balls = { cue: [0.5, 1], red: [0.4, 0.6] };
const shot = { V: 0.8, theta: 0, phi: 258.5, a: 0, b: 0 };

test("a shot and its event list fit a journal's single column", async () => {
  const figure = shotFigure({ balls, shot });
  expect(figure.width).toBeLessThanOrEqual(345);
  await expectSnapshot(figure, "shot");
});

test("the table and the animation's first frame match their snapshots", async () => {
  await expectSnapshot(tableFigure(balls), "table");
  await expectSnapshot(shotAnimation({ balls, shot }), "shot-animation");
});

test("a shot map matches its snapshot", async () => {
  const goal = { pot: [{ ball: "red", pocket: "any" }] };
  await expectSnapshot(shotMapFigure(shotMap({ balls, goal, size: [30, 10] })), "shot-map");
});
