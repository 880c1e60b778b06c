import { expect, test } from "vitest";
import {
  describeEvents,
  type Goal,
  goalTester,
  judge,
  type ShotInput,
  simulateShot,
  traceShot,
} from "../../../lib/physics/pool/index.js";

/** Spin pushes the cue ball straight into a ball that it touches. */
const PUSH_SHOT: ShotInput = {
  physics: "paper",
  balls: { cue: [0.5, 0.5], red: [0.5, 0.44285] },
  shot: { V: 5, theta: 90, phi: 90, a: 0, b: 0 },
};

test("reaching the event limit is a named outcome, which meets no goal", () => {
  const goal: Goal = { hitFirst: "red", allowCuePot: true };
  const result = simulateShot(PUSH_SHOT);
  expect(result.ended).toBe("event-limit");
  expect(judge(goal, result)).toMatchObject({
    met: false,
    why: expect.stringContaining("event limit"),
  });
  expect(goalTester({ ...PUSH_SHOT, goal })(PUSH_SHOT.shot)).toBe(false);
  expect(traceShot(PUSH_SHOT).stateAt(100).red.position).toEqual(result.final.red);
  expect(describeEvents(result).at(-1)).toContain("event limit");
});

test("thousands of contacts are described in fewer than 10 sentences", () => {
  const result = simulateShot({ ...PUSH_SHOT, shot: { ...PUSH_SHOT.shot, V: 0.5 } });
  const sentences = describeEvents(result);
  const counts = sentences.map((sentence) => Number(/(\d+) times/.exec(sentence)?.[1] ?? 1));
  expect(result.events.length).toBeGreaterThan(1000);
  expect(sentences.length).toBeLessThan(10);
  expect(counts.reduce((sum, count) => sum + count)).toBe(result.events.length);
});
