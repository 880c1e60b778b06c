import { expect, test } from "vitest";
import { copyExampleRun, createRandom, results, trialRows, verify } from "../../lib/index.js";
import { drawExamples, resolveWarmUpRule } from "../../lib/trial/examples.js";
import {
  computeFlatVelocity,
  formatThrowReply,
  getTarget,
  respondWithSeededHits,
  runWithMockModel,
} from "../support/mock-model.js";

const solveExactly = (request) =>
  formatThrowReply(computeFlatVelocity(getTarget(request)), { done: true });
const FEW_SHOT = { methods: ["cot"], examples: [2], trials: 30, concurrency: 1 };
const getWarmUpTrials = ({ trials }) => trials.filter(({ warmUp }) => warmUp);
const getScoredTrials = ({ trials }) => trials.filter(({ warmUp }) => !warmUp);

test("the warm-up stops at 40 examples, and its trials are excluded from scores", async () => {
  const { stored, requests, cells } = await runWithMockModel(solveExactly, FEW_SHOT);
  expect(getWarmUpTrials(stored)).toHaveLength(40);
  expect(cells[0].trials).toBe(30);
  expect(requests.at(-1).messages[1].content.match(/Solved example \d/g)).toHaveLength(2);
  expect(getScoredTrials(stored).every(({ shown }) => new Set(shown).size === 2)).toBe(true);
});

test("with few successes it stops at its trial count, or continues to the minimum example count", async () => {
  const solveOnly =
    (...indices) =>
    (request) =>
      indices.includes(Number(request.conversation.split("warm-up-")[1]))
        ? solveExactly(request)
        : formatThrowReply(99);
  const countWarmUpTrials = async (respond, minExamples) =>
    getWarmUpTrials(
      (await runWithMockModel(respond, { ...FEW_SHOT, warmUp: { minExamples } })).stored,
    ).length;
  expect(await countWarmUpTrials(solveOnly(3, 9, 250), 0)).toBe(200);
  expect(await countWarmUpTrials(solveOnly(3, 250), 0)).toBe(251);
  expect(await countWarmUpTrials(solveOnly(3, 9, 210, 220, 230), 4)).toBe(221);

  const warmUp = { minExamples: 0, trials: 10, maxTrials: 40 };
  const short = { ...FEW_SHOT, examples: [1, 2], warmUp };
  const { out, report, cells, stored } = await runWithMockModel(solveOnly(3, 50), short);
  expect(getWarmUpTrials(stored)).toHaveLength(40);
  expect(report).toMatchObject({ lacking: ["flat/cot/2"], pending: 0 });
  expect(cells).toMatchObject([
    { trials: 30, lacksExamples: false },
    { trials: 0, lacksExamples: true },
  ]);
  expect((await runWithMockModel(solveExactly, { ...short, out })).requests).toEqual([]);

  const longer = await runWithMockModel(solveOnly(3, 50), {
    ...short,
    out,
    warmUp: { ...warmUp, maxTrials: 60 },
  });
  expect(longer.cells).toMatchObject([{ trials: 30 }, { trials: 30, lacksExamples: false }]);
  expect((await verify(out))[0].findings).toEqual([]);
});

test("no example that would solve its trial is shown", async () => {
  const { stored } = await runWithMockModel(solveExactly, {
    ...FEW_SHOT,
    tasks: ["flat-varied"],
    tolerance: 15,
    trials: 100,
  });
  expect(getScoredTrials(stored)).toHaveLength(100);
  for (const { problem, shown } of getScoredTrials(stored)) {
    expect(shown).toHaveLength(2);
    for (const index of shown)
      expect(
        Math.abs(getWarmUpTrials(stored)[index].problem.target - problem.target),
      ).toBeGreaterThanOrEqual(15);
  }
});

test("results depend neither on concurrency nor on the order in which cells were added", async () => {
  const respondSlowly = async (request) => {
    await new Promise((resolve) => setTimeout(resolve, request.seed % 3));
    return respondWithSeededHits(request);
  };
  const options = { methods: ["simlm"], trials: 8 };
  const singleRun = await runWithMockModel(respondSlowly, {
    ...options,
    examples: [1, 25],
    concurrency: 32,
  });
  const { out } = await runWithMockModel(respondWithSeededHits, {
    ...options,
    examples: [1],
    concurrency: 1,
  });
  const extendedRun = await runWithMockModel(respondWithSeededHits, {
    ...options,
    examples: [25],
    concurrency: 3,
    out,
  });
  expect(getScoredTrials(extendedRun.stored)).toEqual(getScoredTrials(singleRun.stored));
});

test("each method has its own example pool, which experiment C's terrains share", async () => {
  const options = {
    tasks: ["difficulty-2", "difficulty-9"],
    methods: ["cot", "simlm"],
    examples: [1],
    tolerance: 20,
  };
  const { stored, requests } = await runWithMockModel(solveExactly, options);
  expect(stored.manifest.warmUps.map(({ experiment, method }) => [experiment, method])).toEqual([
    ["C", "cot"],
    ["C", "simlm"],
  ]);
  expect(new Set(getWarmUpTrials(stored).map(({ task }) => task)).size).toBe(10);
  const getPrompt = (key) =>
    requests.find(({ conversation }) => conversation === key).messages[1].content;
  expect(getPrompt("difficulty-2/cot/1/0")).toMatch(
    /Reasoning: Some thought\.\nAnswer: \{[^\n]*\}\n\nNow/,
  );
  expect(getPrompt("difficulty-2/simlm/1/0")).toMatch(/Answer: .*\nSimulation: .*succeeded/);
});

test("examples are drawn evenly over buckets of targets, whatever their sizes", () => {
  const examplePool = [5, 91, 92, 93, 94, 95, 96, 97, 98, 99].map((target) => ({
    problem: target,
  }));
  const drawOne = (seed) =>
    drawExamples(
      { task: { target: (problem) => problem }, random: () => createRandom(seed) },
      examplePool,
      1,
    )[0];
  expect(
    Array.from({ length: 2000 }, (_, seed) => drawOne(seed)).filter(({ problem }) => problem === 5)
      .length / 2000,
  ).toBeCloseTo(0.5, 1);
});

test("copy-example repeats the nearest example that the model saw, and has no success rate", async () => {
  const { stored, cells } = await runWithMockModel(solveExactly, {
    ...FEW_SHOT,
    methods: ["cot", "copy-example"],
  });
  const distances = getScoredTrials(stored)
    .filter(({ method }) => method === "cot")
    .map(({ shown }) =>
      Math.min(
        ...shown.map((index) => Math.abs(getWarmUpTrials(stored)[index].problem.target - 50)),
      ),
    );
  const copied = trialRows(stored).filter(({ method }) => method === "copy-example:cot");
  expect(copied.map(({ error }) => error)).toEqual(
    distances.map((distance) => expect.closeTo(distance, 6)),
  );
  expect(cells[1]).toMatchObject({ source: "reference", successRate: null });
  expect(results(await copyExampleRun(stored))).toEqual([cells[1]]);
});

test("pool tasks support few-shot examples", async () => {
  const respond = ({ messages }) => {
    const pocket = [...messages[1].content.matchAll(/into the (\w+ \w+) pocket/g)].at(-1)[1];
    return JSON.stringify({ pot: [{ ball: "red", pocket }] });
  };
  const { out, requests, cells } = await runWithMockModel(respond, {
    preset: "table2",
    tasks: undefined,
    methods: ["planner"],
    trials: 6,
  });
  expect(cells).toMatchObject([{ task: "pool", examples: 3, successes: 6 }]);
  expect(requests.at(-1).messages[1].content.match(/Solved example/g)).toHaveLength(3);
  expect((await verify(out))[0].findings).toEqual([]);
});

test("a higher limit on the warm-up cannot change an example pool that is in use", async () => {
  const { out } = await runWithMockModel(respondWithSeededHits, {
    ...FEW_SHOT,
    warmUp: { minExamples: 0, maxTrials: 15 },
  });
  await expect(
    runWithMockModel(respondWithSeededHits, {
      ...FEW_SHOT,
      out,
      warmUp: { minExamples: 0, maxTrials: 100 },
    }),
  ).rejects.toThrow("warm-up.trials: manifest.json has 15");
  expect(
    (
      await runWithMockModel(respondWithSeededHits, {
        ...FEW_SHOT,
        out,
        warmUp: { minExamples: 0, trials: 15, maxTrials: 100 },
      })
    ).requests,
  ).toEqual([]);
});

test("a smaller example count lowers the default minimum, and an unreachable minimum is refused", () => {
  expect(resolveWarmUpRule({}, 1e6).minExamples).toBe(30);
  expect(resolveWarmUpRule({ examples: 6 }, 1e6).minExamples).toBe(6);
  expect(resolveWarmUpRule({ examples: 6, minExamples: 9 }, 1e6).minExamples).toBe(9);
  expect(() => resolveWarmUpRule({ maxTrials: 15 }, 1e6)).toThrow("requires 30 examples");
});
