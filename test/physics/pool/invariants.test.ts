import { describe, expect, test } from "vitest";
import { createRandom, sampleUniform } from "../../../lib/core/random.js";
import {
  type BallState,
  POCKETS,
  randomShot,
  type ShotInput,
  simulateShot,
  TABLE,
  traceShot,
} from "../../../lib/physics/pool/index.js";
import { PHYSICS, parseLayout } from "../../../lib/physics/pool/input.js";
import { createRackLayout, createRandomLayout } from "../../support/pool-layouts.js";

const R = TABLE.ballRadius;

/** Throws if balls overlap each other or the table, at an event or between two, or the shot never ends. */
function checkInvariants(input: ShotInput) {
  const { events, ended } = simulateShot(input);
  const trace = traceShot(input);
  const stride = Math.ceil(events.length / 50);
  const times = events.filter((_, i) => i % stride === 0).map(({ t }) => t);
  for (let i = 0; i <= 30; i++) times.push(trace.duration * (i / 30) ** 2);
  try {
    if (ended) throw new Error(ended);
    for (const t of times) {
      const ballsOnTable = Object.values(trace.stateAt(t)).filter(
        ({ motion }) => motion !== "pocketed",
      );
      for (const [
        i,
        {
          position: [x, y],
        },
      ] of ballsOnTable.entries()) {
        parseLayout({ cue: [x, y] });
        if (
          ballsOnTable
            .slice(0, i)
            .some(({ position }) => Math.hypot(x - position[0], y - position[1]) < 2 * R - 1e-7)
        )
          throw new Error(`overlap at ${t} s`);
      }
    }
  } catch (error) {
    throw new Error(`${error}: ${JSON.stringify(input)}`);
  }
}

/** The total kinetic energy per unit mass (J/kg). */
const computeEnergy = (states: Record<string, BallState>) =>
  Object.values(states).reduce(
    (sum, { velocity, spin }) =>
      sum + Math.hypot(...velocity) ** 2 / 2 + (R * Math.hypot(...spin)) ** 2 / 5,
    0,
  );

/** The greatest ratio of the energy after a contact to the energy before it. */
function computeMaxEnergyRatio(input: ShotInput) {
  const trace = traceShot(input);
  const contacts = simulateShot(input).events.slice(1, 60);
  return Math.max(
    0,
    ...contacts.map(
      ({ t }) =>
        computeEnergy(trace.stateAt(t)) / computeEnergy(trace.stateAt(Math.max(0, t - 1e-12))),
    ),
  );
}

describe.each(PHYSICS)("%s physics", (physics) => {
  test.each([
    [2, 0, 1500],
    [4, 0.7, 600],
    [16, 0.5, 40],
  ])("%i balls, %f of them frozen, stay apart and on the table", (count, frozen, shots) => {
    const random = createRandom("invariants", count);
    for (let i = 0; i < shots; i++) {
      const shot = randomShot(random);
      // Headings parallel and perpendicular to a rail are the edge cases.
      if (i % 4 === 0) shot.phi = 90 * Math.floor(shot.phi / 90);
      checkInvariants({ balls: createRandomLayout(random, count, frozen), shot, physics });
    }
  });

  test("a break on a rack with no gaps causes no overlap", () => {
    const random = createRandom("rack");
    for (let i = 0; i < 20; i++)
      checkInvariants({
        balls: createRackLayout(),
        shot: { ...randomShot(random), theta: 0, phi: i ? sampleUniform(random, 88, 92) : 90 },
        physics,
      });
  });

  test("a steep stroke does not drive the cue ball through a cushion", () => {
    checkInvariants({
      balls: { cue: [0.4953, 0.4953], red: [0.4953, 0.9906] },
      shot: { V: 3, theta: 75, phi: 270, a: 0, b: 0 },
      physics,
    });
  });
});

test("no corrected contact adds energy, where the paper's often do", () => {
  const random = createRandom("energy");
  const inputs = Array.from({ length: 1500 }, () => ({
    balls: createRandomLayout(random, 2),
    shot: randomShot(random),
  }));
  const countEnergyGains = (physics: ShotInput["physics"]) =>
    inputs.filter((input) => computeMaxEnergyRatio({ ...input, physics }) > 1 + 1e-9).length;
  expect(countEnergyGains("corrected")).toBe(0);
  expect(countEnergyGains("paper") / inputs.length).toBeGreaterThan(0.15);
});

test("a corrected strike conserves energy, apart from the vertical component", () => {
  const random = createRandom("strike");
  const ratio = 0.567 / 0.170097;
  for (let i = 0; i < 500; i++) {
    const shot = randomShot(random);
    const states = traceShot({ balls: { cue: [0.5, 1] }, shot, physics: "corrected" }).stateAt(0);
    const theta = (shot.theta * Math.PI) / 180;
    const impulse = Math.hypot(...states.cue.velocity) / Math.cos(theta);
    const stickLoss = (ratio * (shot.V ** 2 - (shot.V - impulse / ratio) ** 2)) / 2;
    const verticalEnergy = (impulse * Math.sin(theta)) ** 2 / 2;
    expect(computeEnergy(states) + verticalEnergy).toBeCloseTo(stickLoss, 8);
  }
});

test("paths and nearest approaches agree with the states, finely sampled", () => {
  const random = createRandom("trace");
  for (let i = 0; i < 18; i++) {
    const input = { balls: createRandomLayout(random, 2), shot: randomShot(random, 1.5) };
    const trace = traceShot(input);
    const points = Array.from(
      { length: 5001 },
      (_, n) => trace.stateAt(trace.duration * (n / 5000) ** 2).cue.position,
    );
    const { id, centre, radius } = POCKETS[i % 6];
    const sampled =
      Math.min(...points.map(([x, y]) => Math.hypot(x - centre[0], y - centre[1]))) - radius;
    const nearest = trace.nearestApproach("cue", id);
    expect(nearest).toBeLessThanOrEqual(sampled + 1e-9);
    expect(nearest).toBeGreaterThan(sampled - 2e-3);
    const path = trace.paths().cue;
    expect([path[0], path.at(-1)]).toEqual([input.balls.cue, points[5000]]);
  }
});
