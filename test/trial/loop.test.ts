import { describe, expect, test } from "vitest";
import { ghostBall, results, simulateShot, solve, throwBall, trialRows } from "../../lib/index.js";
import {
  computeFlatVelocity,
  formatThrowReply,
  getRound,
  runWithMockModel,
} from "../support/mock-model.js";

const HIT_VELOCITY = computeFlatVelocity(50);
const respondInSequence = (...replies) => {
  let call = 0;
  return () => replies[Math.min(call++, replies.length - 1)];
};
const getLastMessage = (request) => request.messages.at(-1).content;

describe("throws", () => {
  test("cot is one call, scored by the closed form", async () => {
    const { requests, cells } = await runWithMockModel(() => formatThrowReply(10), {
      methods: ["cot"],
    });
    expect(requests).toHaveLength(1);
    expect(JSON.stringify(requests[0].messages)).not.toMatch(/0\.9|restitution|simulator/);
    expect(cells[0]).toMatchObject({
      trials: 1,
      answered: 1,
      successes: 0,
      meanError: expect.closeTo(6.145647, 6),
    });
  });

  test.each([
    ["paper", 6],
    ["released", 7],
  ])("under %s, simlm gives %i answers and the last counts", async (protocol, calls) => {
    const { requests, cells } = await runWithMockModel(
      respondInSequence(formatThrowReply(HIT_VELOCITY), formatThrowReply(20)),
      { protocol },
    );
    expect(requests.map(({ messages }) => messages.length)).toEqual(
      Array.from({ length: calls }, (_, round) => 2 + 2 * round),
    );
    expect(getLastMessage(requests[1])).toContain("succeeded");
    expect(cells[0].successes).toBe(0);
    expect(cells[0].bestError).toBeLessThan(1.1);
  });

  test("done ends a trial only after feedback, even if the answer is a miss", async () => {
    const { requests, cells } = await runWithMockModel(
      respondInSequence(formatThrowReply(10, { done: true }), '{"done": true}'),
    );
    expect(requests).toHaveLength(2);
    expect(getLastMessage(requests[1])).toMatch(/14\.28 m.*37\.41 m.*56\.15 m.*6\.15 m beyond/);
    expect(requests.map(({ schema }) => schema.required.includes("done"))).toEqual([false, true]);
    expect(cells[0].meanError).toBeCloseTo(6.145647, 6);
  });

  test.each([
    ["the same answer", [formatThrowReply(10), formatThrowReply(10, { done: true })], 2],
    [
      "a new answer, then that one",
      [formatThrowReply(10), formatThrowReply(HIT_VELOCITY, { done: true })],
      3,
    ],
    [
      "an earlier answer",
      [formatThrowReply(10), formatThrowReply(20), formatThrowReply(10, { done: true })],
      4,
    ],
    ["an answer that follows no simulation", ["Hmm.", formatThrowReply(10, { done: true })], 3],
    [
      "the answer before an unreadable reply",
      [formatThrowReply(10), "Hmm.", formatThrowReply(10, { done: true })],
      3,
    ],
  ])("done sent with %s stops only once that answer was shown", async (_, replies, callCount) => {
    for (const method of ["simlm", "shuffled", "self-critique"]) {
      const { requests } = await runWithMockModel(respondInSequence(...replies), {
        methods: [method],
      });
      expect(requests).toHaveLength(callCount);
    }
  });

  test.each([
    ["out-of-time", { height: 60000, horizontal_velocity: 0.5 }, { protocol: "released" }],
    [
      "left-terrain",
      { height: 10, horizontal_velocity: 100 },
      { tasks: ["custom"], terrain: { kind: "points", x: [-10, 50], y: [0, 0] } },
    ],
  ])(
    "a throw that ends %s at the target is a miss with no error",
    async (cause, answer, options) => {
      const { stored, requests } = await runWithMockModel(() => JSON.stringify(answer), options);
      const { detail, ...outcome } = stored.trials[0].attempts[0].outcome;
      expect(detail.landing).toBeCloseTo(50, 3);
      expect(outcome).toEqual({ verdict: "miss", unfinished: cause });
      expect(getLastMessage(requests[1])).toMatch(/never bounced.*before a third bounce.*missed/);
    },
  );

  test("best-of-n prefers any finished throw to an unfinished one", async () => {
    const { cells } = await runWithMockModel(
      respondInSequence(formatThrowReply(900), formatThrowReply(20), formatThrowReply(900)),
      {
        methods: ["best-of-n"],
      },
    );
    expect(cells[0].meanError).toBeCloseTo(2 * 56.145647 - 50, 5);
  });

  test("an unreadable or impossible answer is explained, and never clamped", async () => {
    const { requests, stored, cells } = await runWithMockModel(
      respondInSequence(
        "Hmm.",
        formatThrowReply(HIT_VELOCITY, { height: -2, done: true }),
        formatThrowReply(HIT_VELOCITY),
        "No idea.",
      ),
    );
    expect(getLastMessage(requests[1])).toContain("no complete answer");
    expect(getLastMessage(requests[2])).toMatch(/impossible.*-2/);
    expect(trialRows(stored)[0]).toMatchObject({
      answered: false,
      cause: "unreadable",
      success: false,
      error: null,
      cappedError: 100,
    });
    expect(cells[0]).toMatchObject({
      trials: 1,
      answered: 0,
      meanError: null,
      unanswered: "1 unreadable",
      unusableCalls: "1 impossible, 4 unreadable",
    });
  });

  test.each([
    ["overflow", 1],
    ["refused", 6],
    ["truncated", 6],
  ])("a reply that is %s is recorded as its trial's failure cause", async (cut, calls) => {
    const { requests, cells } = await runWithMockModel(() => ({ text: "", cut }));
    expect(requests).toHaveLength(calls);
    expect(
      requests.flatMap(({ messages }) => messages).every(({ content }) => content !== ""),
    ).toBe(true);
    expect(cells[0].unanswered).toBe(`1 ${cut}`);
  });

  test("an outlier dominates the mean, but not the capped error", async () => {
    const { cells } = await runWithMockModel(
      respondInSequence(formatThrowReply(HIT_VELOCITY), formatThrowReply(100), "?"),
      {
        methods: ["cot"],
        trials: 3,
        concurrency: 1,
      },
    );
    expect(cells[0]).toMatchObject({
      answered: 2,
      successRate: 1 / 3,
      meanError: expect.closeTo(511.45647 / 2, 4),
      cappedError: expect.closeTo(200 / 3, 6),
    });
  });

  test("self-critique sees no simulation", async () => {
    const { requests } = await runWithMockModel(() => formatThrowReply(10), {
      methods: ["self-critique"],
    });
    expect(requests).toHaveLength(6);
    expect(JSON.stringify(requests.at(-1).messages)).not.toMatch(/simulat|56\.15|missed/i);
  });

  test("shuffled gets simlm's feedback for a random throw, and is scored on its own answer", async () => {
    const { requests, stored, cells } = await runWithMockModel(() => formatThrowReply(10), {
      methods: ["simlm", "shuffled"],
      concurrency: 1,
    });
    const { height, horizontal_velocity: velocity } = stored.trials[1].attempts[0].decoy.answer;
    expect(requests[6].messages).toEqual(requests[0].messages);
    expect(getLastMessage(requests[7])).toContain(
      `${Number(throwBall({ terrain: "flat", height, velocity }).landing.toFixed(2))} m`,
    );
    expect(getLastMessage(requests[7])).not.toContain("56.15");
    expect(cells[1].meanError).toBeCloseTo(6.145647, 6);
  });

  test("best-of-n clears its history, stops at a success and keeps the best", async () => {
    const { requests, stored, cells } = await runWithMockModel(
      respondInSequence(formatThrowReply(10), formatThrowReply(30), formatThrowReply(HIT_VELOCITY)),
      {
        methods: ["best-of-n"],
      },
    );
    expect(requests.map(({ messages }) => messages)).toEqual(Array(3).fill(requests[0].messages));
    expect(new Set(requests.map(({ seed }) => seed)).size).toBe(3);
    expect(cells[0].successes).toBe(1);
    expect(results(stored, { allowed: 2 })[0].meanError).toBeCloseTo(6.145647, 6);
  });

  test("options apply to the physics and the question, and label the cell", async () => {
    const options = { gravity: 2, restitution: 0.5, target: 30, tolerance: 4, rounds: 2 };
    const { requests, cells } = await runWithMockModel(() => formatThrowReply(5), options);
    expect(requests).toHaveLength(3);
    expect(JSON.stringify(requests[0].messages)).toMatch(
      /Gravity is 2 .*within 4 m of the target at x = 30 m/,
    );
    expect(cells[0].meanError).toBeCloseTo(30 - 5 * Math.sqrt(10) * (1 + 2 * 0.25 + 2 * 0.0625), 6);
    expect(cells[0].variant.split(" ").sort()).toEqual(
      Object.entries(options)
        .map((entry) => entry.join("="))
        .sort(),
    );
  });

  test("the varied track draws targets from 10 to 100 m, the same for each method", async () => {
    const { stored } = await runWithMockModel(() => formatThrowReply(10), {
      tasks: ["flat-varied"],
      methods: ["cot", "constant"],
      trials: 600,
    });
    const [targets, others] = ["cot", "constant"].map((name) =>
      trialRows(stored)
        .filter(({ method }) => method === name)
        .map(({ target }) => target),
    );
    expect([Math.min(...targets), Math.max(...targets)]).toEqual([10, 100]);
    expect(others).toEqual(targets);
  });
});

describe("pool", () => {
  const formatShotReply = (shot) =>
    JSON.stringify({ V: 0.1, theta: 0, phi: 0, a: 0, b: 0, ...shot });

  test.each([
    ["paper", "cot", 1],
    ["released", "cot", 4],
    ["paper", "simlm", 4],
    ["paper", "best-of-n", 4],
    ["paper", "shuffled", 4],
  ])("under %s, %s has %i shots", async (protocol, method, calls) => {
    const { requests, cells } = await runWithMockModel(() => formatShotReply({ done: true }), {
      tasks: ["pool"],
      methods: [method],
      protocol,
    });
    expect(requests).toHaveLength(calls);
    expect(requests[0]).toMatchObject({ temperature: 0.7, proseTokens: 256 });
    expect(getLastMessage(requests[0])).toContain("Pot the red ball into the back left pocket");
    expect(cells[0]).toMatchObject({ successes: 0, cappedError: null, hitRate: 0, pottedRate: 0 });
  });

  test("a trial ends at its first pot, and earlier shots receive partial credit", async () => {
    const puzzle = {
      balls: { cue: [0.5, 1], red: [0.3, 0.5] },
      goal: { pot: [{ ball: "red", pocket: "lb" }] },
    };
    const slowShot = { ...ghostBall(puzzle.balls, "red", "lb"), V: 0.35 };
    const { requests, stored } = await runWithMockModel(
      respondInSequence(
        formatShotReply(slowShot),
        formatShotReply(solve({ ...puzzle, physics: "paper" }).shot),
      ),
      {
        tasks: ["goal"],
        puzzle,
      },
    );
    expect(requests).toHaveLength(2);
    expect(getLastMessage(requests[1])).toMatch(
      /Ball cue collided with ball red at position.*back where they started/s,
    );
    expect(trialRows(stored, { allowed: 1 })[0]).toMatchObject({
      success: false,
      hit: true,
      potted: false,
    });
    expect(trialRows(stored)[0]).toMatchObject({
      success: true,
      potted: true,
      nearest: expect.closeTo(0, 6),
    });
  });

  test.each([
    ["paper", 4],
    ["released", 1],
  ])("under %s, potting the cue ball leaves %i shots in all", async (protocol, calls) => {
    const puzzle = {
      balls: { cue: [0.5, 0.9906], red: [0.5, 0.3] },
      goal: { pot: [{ ball: "red", pocket: "lb" }] },
    };
    const { requests } = await runWithMockModel(() => formatShotReply({ V: 1, phi: 180 }), {
      tasks: ["goal"],
      puzzle,
      protocol,
    });
    expect(requests).toHaveLength(calls);
  });

  test("the planner's shot meets the model's goal, and is scored against the task's", async () => {
    const pockets = ["zz", "rt", "back left"];
    const respondWithGoal = (request) =>
      JSON.stringify({ pot: [{ ball: "red", pocket: pockets[getRound(request)] }] });
    const { stored, cells } = await runWithMockModel(respondWithGoal, {
      tasks: ["pool"],
      methods: ["planner"],
    });
    const [{ problem, attempts }] = stored.trials;
    expect(attempts[0].fault).toContain('Unknown pocket "zz"');
    expect(simulateShot({ ...problem, shot: attempts[1].answer }).final.red).toBe("rt");
    expect(attempts.map(({ outcome }) => outcome?.verdict)).toEqual([undefined, "miss", "success"]);
    expect(cells[0].successes).toBe(1);
  });

  test("seven-ball runs as a task", async () => {
    const goal = { pot: [{ ball: 7, pocket: "any" }], untouched: [1, 2, 3, 4, 5, 6, 8] };
    const { requests, cells } = await runWithMockModel(() => JSON.stringify({ goal }), {
      tasks: ["seven-ball"],
      methods: ["planner"],
    });
    expect(getLastMessage(requests[0])).toContain(
      "Is it possible to pot the 7-ball without displacing any other ball?",
    );
    expect(cells[0].successes).toBe(1);
  });
});
