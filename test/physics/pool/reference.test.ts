import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readJsonLines } from "../../../lib/core/jsonl.js";
import { computeShotsHash } from "../../../lib/physics/pool/golden.js";
import {
  type ShotInput,
  type ShotResult,
  simulateShot,
  traceShot,
} from "../../../lib/physics/pool/index.js";

// Simulated by the authors' fork of PoolTool 0.2.1: see docs/pool.md.
const text = readFileSync(new URL("../../reference/pool-shots.jsonl", import.meta.url), "utf8");
const SHOTS = [
  ...readJsonLines(text, (line): ShotInput & ShotResult => ({
    ...(line as ShotInput & ShotResult),
    physics: "paper",
  })),
];
const R = 0.028575;

test("all 600 reference shots have PoolTool's events, and all but one rest within 0.1 mm", () => {
  const getEventSequence = ({ events }: ShotResult) =>
    events.map(({ type, ids }) => [type, ...ids]);
  const mismatchedLines = SHOTS.flatMap((reference, i) => {
    const result = simulateShot(reference);
    expect(getEventSequence(result), `line ${i + 1}`).toEqual(getEventSequence(reference));
    const positionErrors = Object.entries(reference.final).map(([id, expected]) => {
      const actual = result.final[id];
      if (typeof expected === "string" || typeof actual === "string")
        return expected === actual ? 0 : 1;
      return Math.hypot(expected[0] - actual[0], expected[1] - actual[1]);
    });
    const timeErrors = reference.events.map(({ t }, n) => Math.abs(t - result.events[n].t));
    return Math.max(...positionErrors) > 1e-4 || Math.max(...timeErrors) > 1e-3 ? [i + 1] : [];
  });
  expect(SHOTS).toHaveLength(600);
  // PoolTool's own root is inexact on this line.
  expect(mismatchedLines).toEqual([570]);
});

const EXAMPLE: ShotInput = {
  physics: "paper",
  balls: { cue: [0.5, 1], red: [0.55, 0.6] },
  shot: { V: 1, theta: 20, phi: 280, a: 0.4, b: -0.3 },
};

test("states just after events are PoolTool's", () => {
  const { events } = simulateShot(EXAMPLE);
  const trace = traceShot(EXAMPLE);
  const expected = [
    [0, "cue", [0.5, 1, 0.289892, -1.644057, -74.1118, -2.2719, -29.2112]],
    [events[1].t, "cue", [0.565677, 0.654958, 0.533274, -0.152123, -32.1144, 1.6893, -26.5325]],
    [events[1].t, "red", [0.55, 0.6, -0.288659, -1.011904, 0, 0, 0]],
    [0.398985, "red", [0.512086, 0.467091, -0.206185, -0.722789, 25.2944, -7.2156, 0]],
    [events[2].t, "red", [0.386994, 0.028575, -0.119978, 0.535352, 1.989, -4.925, 5.8101]],
  ] as const;
  for (const [t, id, values] of expected) {
    const { position, velocity, spin } = trace.stateAt(t)[id];
    expect([...position, ...velocity, ...spin]).toEqual(
      values.map((value) => expect.closeTo(value, 3)),
    );
  }
});

test("an event's position is the contact point", () => {
  const [, hit, cushion] = simulateShot(EXAMPLE).events;
  expect(hit.at).toEqual([expect.closeTo(0.557839, 5), expect.closeTo(0.627479, 5)]);
  expect(cushion.at).toEqual([expect.closeTo(0.386994, 5), expect.closeTo(0, 8)]);
  for (const input of SHOTS.slice(0, 100)) {
    const trace = traceShot(input);
    for (const { type, ids, t, at } of simulateShot(input).events) {
      const [x, y] = trace.stateAt(t)[ids[0]].position;
      expect(Math.hypot(x - at[0], y - at[1])).toBeCloseTo(
        type === "stick" || type === "pocket" ? 0 : R,
        8,
      );
    }
  }
});

test.each([
  ["paper", (2 * (0.567 / 0.170097)) / (3.5 + 0.170097 / 0.567)],
  ["corrected", 2 / (1 + 0.170097 / 0.567)],
] as const)("a level centre hit slides and rolls as in the closed form: %s", (physics, ratio) => {
  const input: ShotInput = {
    balls: { cue: [0.5, 0.2] },
    shot: { V: 0.3, theta: 0, phi: 90, a: 0, b: 0 },
    physics,
  };
  const v = 0.3 * ratio;
  const distance = (12 * v * v) / (49 * 0.2 * 9.81) + ((5 * v) / 7) ** 2 / (2 * 0.01 * 9.81);
  expect(simulateShot(input)).toMatchObject({
    physics,
    final: { cue: [0.5, expect.closeTo(0.2 + distance, 12)] },
  });
  expect(traceShot(input).duration).toBeCloseTo((2 * v) / (7 * 1.962) + (5 * v) / 7 / 0.0981, 12);
});

test("a ball passes through its motions in order", () => {
  const trace = traceShot({
    balls: { cue: [0.5, 1] },
    shot: { V: 0.05, theta: 35, phi: 0, a: 1, b: -1 },
  });
  const motions = Array.from({ length: 2000 }, (_, ms) => trace.stateAt(ms / 1000).cue.motion);
  expect([...new Set(motions)]).toEqual(["sliding", "rolling", "spinning", "stationary"]);
});

test("the golden hash is unchanged: after an intended change, increment POOL_VERSION", () => {
  expect(computeShotsHash()).toBe(
    "a9f45e45ca0b4ef52abc1ad90b4698725b439389cb74a4681083e791a205f4e5",
  );
});
