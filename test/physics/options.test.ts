import { expect, test } from "vitest";
import { InputError } from "../../lib/core/errors.js";
import { shotAnimation } from "../../lib/figures/pool/animation.js";
import { shotFigure, tableFigure } from "../../lib/figures/pool/shot.js";
import { shotMapFigure } from "../../lib/figures/pool/shot-map.js";
import { heatmapsFigure, sweepFigure } from "../../lib/figures/throw/heatmaps.js";
import { throwsFigure } from "../../lib/figures/throw/throws.js";
import { countRandomShots } from "../../lib/parallel/shots.js";
import { sweep } from "../../lib/parallel/sweep.js";
import { createThrower, throwBall } from "../../lib/physics/bounce/index.js";
import {
  describeEvents,
  goalTester,
  judge,
  partialCredit,
  SEVEN_BALL,
  simulateShot,
  solve,
  traceShot,
} from "../../lib/physics/pool/index.js";
import { parseTerrain, terrainFromCsv } from "../../lib/physics/terrain/index.js";
import { shotMap } from "../../lib/sweep/shot-map.js";
import { successShare, sweepErrors, sweepSync } from "../../lib/sweep/throw-sweep.js";

const setup = { terrain: "flat" };
const start = { height: 10, velocity: 10 };
const map = sweepSync({ ...setup, size: 2 });
const shot = { V: 1, theta: 0, phi: 90, a: 0, b: 0 };
const input = { balls: SEVEN_BALL.balls, shot };
const smallGrid = { ...SEVEN_BALL, size: [2, 2] };

test.each([
  [
    '"restitutoin". Did you mean "restitution"',
    () => throwBall({ ...setup, ...start, restitutoin: 0.5 }),
  ],
  ["throwBall options must be an object, not undefined", () => throwBall()],
  ['path must be a boolean, not "yes"', () => throwBall({ ...setup, ...start, path: "yes" })],
  [
    'sine terrain option "amplitud"',
    () => createThrower({ terrain: { kind: "sine", amplitud: 2 } }),
  ],
  ['createThrower option "gravty"', () => createThrower({ ...setup, gravty: 1 })],
  ['createThrower options must be an object, not "sine"', () => createThrower("sine")],
  ['thrower option "paths"', () => createThrower(setup)(10, 10, { paths: true })],
  ["parseTerrain requires a string", () => parseTerrain(3)],
  ["terrainFromCsv requires a string", () => terrainFromCsv(new Uint8Array(1))],
  ['sweep option "height". Did you mean "heights"', () => sweep({ ...setup, height: 5 })],
  ["heights must be two numbers", () => sweep({ ...setup, heights: "12" })],
  ["onProgress must be a function", () => sweep({ ...setup, onProgress: true })],
  ["signal must be an AbortSignal", () => sweep({ ...setup, signal: new AbortController() })],
  ['successShare option "tolerence"', () => successShare(map, { tolerence: 2 })],
  ["sweep.landings must be an array", () => successShare(Promise.resolve(map))],
  ["sweepErrors options must be an object, not 40", () => sweepErrors(map, 40)],
  ['sweepFigure option "targt"', () => sweepFigure(map, { targt: 40 })],
  ["maps must be an array", () => heatmapsFigure({ setup, sweep: map })],
  [
    'heatmapsFigure option "hexagon"',
    () => heatmapsFigure([{ setup, sweep: map }], { hexagon: 9 }),
  ],
  ['starts[0] option "velocty"', () => throwsFigure(setup, [{ height: 1, velocty: 1 }])],
  ['setup option "engin"', () => throwsFigure({ ...setup, engin: "pymunk" }, [start])],
  ['Unknown source "mine"', () => throwsFigure(setup, [start], { source: "mine" })],
  ['"phyiscs". Did you mean "physics"', () => simulateShot({ ...input, phyiscs: "paper" })],
  ['shot option "ball"', () => traceShot({ ball: input.balls, shot })],
  ['shot option "physic"', () => partialCredit({ ...input, physic: "paper" }, "7", "any")],
  ["result.events must be an array", () => judge(SEVEN_BALL.goal, input)],
  ["result must be an object, not an array", () => describeEvents(simulateShot(input).events)],
  ['solve option "budgt"', () => solve({ ...SEVEN_BALL, budgt: 1 })],
  ['robust must be a boolean, not "false"', () => solve({ ...SEVEN_BALL, robust: "false" })],
  ['goalTester option "seed"', () => goalTester({ ...SEVEN_BALL, seed: 1 })],
  ["size must be two numbers", () => shotMap({ ...SEVEN_BALL, size: 10 })],
  ["phi must be two numbers", () => shotMap({ ...SEVEN_BALL, phi: 90 })],
  ['stroke option "thta"', () => shotMap({ ...smallGrid, stroke: { thta: 5 } })],
  ['countRandomShots option "maxv"', () => countRandomShots({ ...SEVEN_BALL, shots: 1, maxv: 1 })],
  ['tableFigure option "titel"', () => tableFigure(input.balls, { titel: "" })],
  ["title must be a string, not 7", () => shotFigure({ ...input, title: 7 })],
  ['option "titel"', () => shotAnimation({ ...input, titel: "" })],
  ["map.outcomes must be an array", () => shotMapFigure(smallGrid)],
])("invalid options are rejected: %s", async (message, call) => {
  const error = await Promise.resolve()
    .then(call)
    .catch((reason) => reason);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
});

test("a stored problem and a result can be spread into the pool functions", () => {
  const problem = { ...SEVEN_BALL, physics: "paper", request: "Pot the 7-ball." };
  const result = simulateShot({ ...input, physics: "paper" });
  expect(simulateShot({ ...problem, shot })).toEqual(result);
  expect(simulateShot({ ...input, ...result })).toEqual(result);
  expect(solve({ ...problem, budget: 1 }).physics).toBe("paper");
  expect(shotMap({ ...problem, size: [2, 2], stroke: shot }).physics).toBe("paper");
});

test("the options of a sweep are a valid setup for its figures", async () => {
  const options = { ...setup, heights: [1, 5], size: 2, threads: 1, target: 5 };
  expect(heatmapsFigure([{ setup: options, sweep: await sweep(options) }]).rows).toHaveLength(1);
  expect(throwsFigure(options, [start]).rows).toHaveLength(1);
});
