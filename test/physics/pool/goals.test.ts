import { expect, test } from "vitest";
import { createRandom } from "../../../lib/core/random.js";
import {
  type Balls,
  describeGoal,
  type Goal,
  ghostBall,
  goalTester,
  judge,
  POCKETS,
  parseGoal,
  partialCredit,
  randomShot,
  SEVEN_BALL,
  type ShotResult,
  simulateShot,
  solve,
  TABLE,
} from "../../../lib/physics/pool/index.js";
import { shotMap } from "../../../lib/sweep/shot-map.js";
import { createPaperLayout, createRandomLayout } from "../../support/pool-layouts.js";

const balls: Balls = { cue: [0.5, 1], red: [0.3, 0.5], blue: [0.7, 1.5] };
const potRed: Goal = { pot: [{ ball: "red", pocket: "lb" }] };

test.each([
  [{}, "goal has no conditions"],
  [{ pots: [] }, 'Did you mean "pot"'],
  [{ pot: "red" }, 'pot must be an array, not "red".'],
  [{ pot: [{ ball: "redd" }] }, 'Did you mean "red"'],
  [{ pot: [{ ball: "red", pocket: "top" }] }, 'Unknown pocket "top"'],
  [{ pot: [{ ball: "red" }, { ball: "red" }] }, 'pot lists ball "red" more than once'],
  [{ ...potRed, untouched: ["red"] }, 'untouched must not list ball "red"'],
  [{ hitFirst: "cue" }, 'hitFirst must be a ball other than "cue"'],
  [{ cushions: { min: 2, max: 1 } }, "cushions.max must be at least 2"],
  [{ cueStopsIn: { x: 3, y: 1, radius: 0.1 } }, "cueStopsIn.x"],
  [{ ...potRed, allowCuePot: "yes" }, "true or false"],
])("the goal %j is rejected", (goal, message) => {
  expect(() => parseGoal(goal, balls)).toThrow(message);
});

test("parseGoal normalizes a model's goal, and describeGoal formats it", () => {
  const modelGoal = {
    pot: [{ ball: "red", pocket: "back left" }],
    untouched: [],
    hitFirst: null,
    cushions: { min: 0 },
    allowCuePot: false,
  };
  expect(parseGoal(modelGoal, balls)).toStrictEqual(potRed);
  expect(describeGoal(potRed)).toBe(
    "Pot the red ball into the back left pocket. Do not pot the cue ball.",
  );
  expect(
    describeGoal({
      hitFirst: "7",
      untouched: ["red", "blue"],
      cushions: { ball: "cue", min: 2, max: 2 },
      allowCuePot: true,
    }),
  ).toBe(
    "Hit the 7-ball first. Make the cue ball meet exactly 2 cushions before it hits a ball. Do not displace the red ball or the blue ball.",
  );
});

const getBallCollisions = ({ events }: ShotResult) =>
  events.filter(({ type }) => type === "ball-ball");
const countRailContacts = ({ events }: ShotResult, ball: string, before = Infinity) =>
  events.filter(
    ({ type, ids, t }) =>
      type === "cushion" && ids[0] === ball && Number(ids[1]) % 3 === 0 && t < before,
  ).length;
const isCueOnTable = ({ final }: ShotResult) => typeof final.cue !== "string";

test.each<[Goal, (result: ShotResult) => boolean]>([
  [potRed, (r) => r.final.red === "lb" && isCueOnTable(r)],
  [
    { pot: [{ ball: "red", pocket: "any" }], allowCuePot: true },
    (r) => typeof r.final.red === "string",
  ],
  [{ pot: [{ ball: "cue", pocket: "rt" }] }, (r) => r.final.cue === "rt"],
  [
    { untouched: ["blue"] },
    (r) => isCueOnTable(r) && getBallCollisions(r).every(({ ids }) => !ids.includes("blue")),
  ],
  [{ hitFirst: "blue" }, (r) => isCueOnTable(r) && getBallCollisions(r)[0]?.ids[1] === "blue"],
  [
    { cushions: { ball: "cue", min: 2, max: 2 } },
    (r) => isCueOnTable(r) && countRailContacts(r, "cue", getBallCollisions(r)[0]?.t) === 2,
  ],
  [
    { cushions: { ball: "red", min: 2 } },
    (r) => isCueOnTable(r) && countRailContacts(r, "red") >= 2,
  ],
  [
    { cueStopsIn: { x: 0.1, y: 0.1, radius: 0.3 }, allowCuePot: true },
    ({ final: { cue } }) =>
      typeof cue !== "string" && Math.hypot(cue[0] - 0.1, cue[1] - 0.1) <= 0.3,
  ],
])("judge and goalTester match an independent predicate for %j", (goal, predicate) => {
  const random = createRandom("judge");
  const meets = goalTester({ balls, goal });
  const shots = Array.from({ length: 3000 }, () => randomShot(random));
  const results = shots.map((shot) => simulateShot({ balls, shot }));
  const expected = results.map(predicate);
  expect(new Set(expected).size).toBe(2);
  expect(results.map((result) => judge(goal, result).met)).toEqual(expected);
  expect(shots.map(meets)).toEqual(expected);
});

test("the ghost ball pots an easy ball, and a failure is explained", () => {
  const shot = ghostBall(balls, "red", "lb");
  const result = simulateShot({ balls, shot });
  expect(result.final.red).toBe("lb");
  expect(ghostBall(balls, "red", "any")).toEqual(shot);
  expect(partialCredit({ balls, shot }, "red", "lb")).toEqual({
    hit: true,
    potted: true,
    nearest: 0,
  });
  expect(judge({ pot: [{ ball: "red", pocket: "rt" }] }, result).why).toBe(
    "The red ball fell into the back left pocket, which is the wrong one.",
  );
  expect(judge({ hitFirst: "blue" }, result).why).toBe("The cue ball hit the red ball first.");
  expect(
    judge(potRed, { ...result, final: { ...result.final }, events: result.events.slice(0, 1) }).why,
  ).toBe("The cue ball hit no ball.");
  const nearest = expect.closeTo(Math.hypot(0.330264, 0.530264) - 0.062, 5);
  expect(partialCredit({ balls, shot: { ...shot, V: 0.01 } }, "red", "lb")).toEqual({
    hit: false,
    potted: false,
    nearest,
  });
});

test("the search solves the paper's layouts and uniformly random ones", () => {
  const random = createRandom("solve");
  for (let i = 0; i < 360; i++) {
    const layout = i < 240 ? createPaperLayout(random, i < 120) : createRandomLayout(random, 2);
    const pocket = POCKETS[i % 6].id;
    const { shot } = solve({
      balls: layout,
      goal: { pot: [{ ball: "red", pocket }] },
      robust: i % 20 === 0,
    });
    expect(shot && simulateShot({ balls: layout, shot }).final).toEqual({
      cue: expect.any(Array),
      red: pocket,
    });
  }
});

test("the robust shot tolerates more perturbations than the first, at the reported rate", () => {
  const random = createRandom("robust");
  const sampleError = (maxError: number) => maxError * (2 * random() - 1);
  const totals = { first: 0, robust: 0 };
  for (let i = 0; i < 12; i++) {
    const puzzle = {
      balls: createPaperLayout(random, false),
      goal: { pot: [{ ball: "red", pocket: POCKETS[i % 6].id }] },
    };
    const meets = goalTester(puzzle);
    for (const kind of ["first", "robust"] as const) {
      const { shot, robustness } = solve({ ...puzzle, robust: kind === "robust" });
      if (!shot) throw new Error("unsolved");
      const perturbValue = (value: number, maxError: number, low: number, high: number) =>
        Math.min(high, Math.max(low, value + sampleError(maxError)));
      const perturbedShots = Array.from({ length: 1000 }, () => ({
        V: perturbValue(shot.V, 0.05, 0, 5),
        theta: perturbValue(shot.theta, 0.5, 0, 90),
        phi: shot.phi + sampleError(0.25),
        a: perturbValue(shot.a, 0.02, -1, 1),
        b: perturbValue(shot.b, 0.02, -1, 1),
      }));
      const share = perturbedShots.filter(meets).length / 1000;
      totals[kind] += share;
      if (kind === "robust") expect(Math.abs(share - Number(robustness))).toBeLessThan(0.1);
    }
  }
  expect(totals.robust).toBeGreaterThan(1.5 * totals.first);
});

test("solve stays within its budget, and is deterministic for a seed", () => {
  for (const budget of [1, 50, 500, 2000])
    expect(solve({ balls, goal: potRed, budget }).tried).toBeLessThanOrEqual(budget);
  expect(
    solve({ balls, goal: { cushions: { ball: "blue", min: 1e6 } }, budget: 300 }),
  ).toMatchObject({ shot: null, tried: 300 });
  const [first, other, repeated] = [1, 2, 1].map((seed) => solve({ balls, goal: potRed, seed }));
  expect(repeated).toEqual(first);
  expect(other.shot).not.toEqual(first.shot);
});

test.each<Goal>([
  {
    pot: [
      { ball: "red", pocket: "lb" },
      { ball: "blue", pocket: "any" },
    ],
  },
  { ...potRed, cushions: { ball: "red", min: 1, max: 1 }, untouched: ["blue"] },
  { ...potRed, cueStopsIn: { x: 0.5, y: 1.5, radius: 0.05 } },
  { ...potRed, hitFirst: "blue" },
  { pot: [{ ball: "cue", pocket: "lc" }], untouched: ["red", "blue"] },
  { cueStopsIn: { x: 0.2, y: 1.7, radius: 0.002 }, untouched: ["red", "blue"] },
])("the search meets %j", (goal) => {
  const { shot } = solve({ balls, goal });
  expect(shot && judge(goal, simulateShot({ balls, shot })).met).toBe(true);
});

test.each(["paper", "corrected"] as const)("the 7-ball can be potted alone: %s", (physics) => {
  const { shot } = solve({ ...SEVEN_BALL, physics });
  const final = shot && simulateShot({ ...SEVEN_BALL, shot, physics }).final;
  expect(final).toEqual({ ...SEVEN_BALL.balls, cue: expect.any(Array), 7: expect.any(String) });
});

test("every straight line from the cue ball to the 7-ball meets the 8-ball first", () => {
  const { cue, 7: seven, 8: eight } = SEVEN_BALL.balls;
  const [far, near] = [seven, eight].map(([x, y]) => ({
    bearing: Math.atan2(y - cue[1], x - cue[0]),
    halfWidth: Math.asin((2 * TABLE.ballRadius) / Math.hypot(x - cue[0], y - cue[1])),
  }));
  expect(Math.abs(far.bearing - near.bearing) + far.halfWidth).toBeLessThan(near.halfWidth);
});

test("each cell of shotMap matches judge on that shot", () => {
  const map = shotMap({
    balls,
    goal: potRed,
    phi: [240, 256],
    size: [40, 10],
    stroke: { b: -0.5 },
  });
  const met = map.V.map((V) =>
    map.phi.map(
      (phi) =>
        judge(potRed, simulateShot({ balls, shot: { V, phi, theta: 0, a: 0, b: -0.5 } })).met,
    ),
  );
  expect(map.outcomes.map((row) => row.map((outcome) => outcome === 3))).toEqual(met);
  expect(map.share).toBe(met.flat().filter(Boolean).length / 400);
  expect(map.share).toBeGreaterThan(0);
});
