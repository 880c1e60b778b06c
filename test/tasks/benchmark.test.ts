import { deviation, extent, mean, range } from "d3-array";
import { describe, expect, test } from "vitest";
import { buildPlan } from "../../lib/experiment/plan.js";
import { BENCHMARK_TASKS } from "../../lib/experiment/presets.js";
import { TrialFactory } from "../../lib/experiment/trial-factory.js";
import { referenceRun, results, throwBall } from "../../lib/index.js";
import { AIM_TASKS } from "../../lib/tasks/aim/family.js";
import { CONSTANT_RULE } from "../../lib/tasks/aim/solvers.js";
import { OffsetSimulator } from "../../lib/tasks/hidden/physics.js";
import { IDENTIFY_TASKS } from "../../lib/tasks/identify/family.js";
import { buildNextMessages } from "../../lib/trial/conversation.js";
import { playTrialSync, simulateAnswer } from "../../lib/trial/loop.js";
import { formatExample, formatFeedback } from "../../lib/trial/prompts.js";

/** The first `count` trials of one cell. */
async function createTrials(task, methodName, count, seed = 7) {
  const manifest = buildPlan({ tasks: [task], methods: [methodName], seed });
  const factory = await TrialFactory.open(manifest);
  const [cell] = manifest.cells;
  const trials = range(count).map((index) => factory.createTrial({ ...cell, index }, cell.policy));
  return { trials, method: factory.getMethod(cell), sampling: cell.sampling };
}

/** A copy of `object` that throws when one of `keys` is read. */
function poison(object, ...keys) {
  const copy = { ...object };
  for (const key of keys) {
    Object.defineProperty(copy, key, {
      enumerable: true,
      get() {
        throw new Error(`${key} was read`);
      },
    });
  }
  return copy;
}

/** Makes the fields that a model is not shown throw when read. Only `aim` reports the verdict and the error. */
function hideSecrets(trial, attempts) {
  const secretKeys = trial.task.metrics ? ["verdict", "metrics"] : [];
  return {
    trial: {
      ...trial,
      problem: poison(trial.problem, "hidden"),
      task: poison(trial.task, "simulate"),
    },
    attempts: attempts.map((attempt) =>
      attempt.outcome ? { ...attempt, outcome: poison(attempt.outcome, ...secretKeys) } : attempt,
    ),
  };
}

describe("the hidden parameters", () => {
  test.for(BENCHMARK_TASKS)("of %s are read by no prompt, feedback or example", async (task) => {
    const { trials, method, sampling } = await createTrials(task, "simlm", 1);
    const [trial] = trials;
    const attempts = playTrialSync(trial, ({ length }) => ({
      answer: trial.task.randomAnswer(trial.random("answer", length)),
    }));
    function renderText(view) {
      return [
        range(attempts.length).map((count) =>
          buildNextMessages(view.trial, method, sampling, view.attempts.slice(0, count)),
        ),
        view.attempts.map((attempt) => formatFeedback(view.trial, attempt)),
        formatExample(view.trial, view.attempts, view.attempts[2]),
      ];
    }
    expect(renderText(hideSecrets(trial, attempts))).toEqual(renderText({ trial, attempts }));
  });

  test.for([
    ["aim-medium", "constant"],
    ["aim-medium", "secant"],
    ["aim-medium", "least-squares"],
    ["identify-medium", "constant"],
    ["identify-medium", "flat-ground"],
    ["identify-medium", "least-squares"],
  ])("of %s are not read by the solver %s", async ([task, solverName]) => {
    const { trials, method } = await createTrials(task, solverName, 3);
    for (const trial of trials) {
      const blindAttempts = playTrialSync(trial, (attempts) => {
        const view = hideSecrets(trial, attempts);
        return method.move(view.trial, view.attempts);
      });
      expect(blindAttempts).toEqual(
        playTrialSync(trial, (attempts) => method.move(trial, attempts)),
      );
    }
  });

  test.for([
    ["aim-hard", { height: 0.5, horizontal_velocity: 5 }, "height must be from 1 to 20, not 0.5."],
    [
      "aim-hard",
      { height: 5, horizontal_velocity: 31 },
      "horizontal_velocity must be from 1 to 30, not 31.",
    ],
    ["identify-hard", { gravity: 3, restitution: 0.7 }, "gravity must be from 4 to 20, not 3."],
    [
      "identify-hard",
      { gravity: 9, restitution: Number.NaN },
      "restitution must be from 0.6 to 0.95, not NaN.",
    ],
  ])("of %s do not affect the refusal of %j", async ([task, answer, message]) => {
    const { trials } = await createTrials(task, "simlm", 5);
    for (const trial of trials)
      expect(simulateAnswer(trial, answer)).toEqual({
        fault: `That answer is impossible. ${message}`,
      });
  });

  test("cover the ranges that the prompt states", async () => {
    const { trials } = await createTrials("aim-easy", "simlm", 300);
    for (const [name, min, max] of [
      ["gravity", 4, 20],
      ["restitution", 0.6, 0.95],
      ["offset", 0, 125],
    ]) {
      expect(trials[0].task.briefing).toContain(`(${min} to ${max}`);
      const [low, high] = extent(
        trials,
        ({ problem }) => (problem.hidden[name] - min) / (max - min),
      );
      expect([low >= 0, low < 0.03, high > 0.97, high <= 1], name).toEqual([
        true,
        true,
        true,
        true,
      ]);
    }
  });
});

describe("aim", () => {
  test.for(AIM_TASKS)("%s simulates the ground that its prompt states", async (task) => {
    const { trials } = await createTrials(task, "simlm", 2);
    for (const trial of trials) {
      const { gravity, restitution, offset } = trial.problem.hidden;
      const [, profile] = /f\(u\) = (.*?)\. Three/.exec(trial.task.briefing);
      const substitute = (u) => `(${profile.replaceAll("u", `(${u})`)})`;
      const formula = `${substitute(`x + ${offset}`)} - ${substitute(offset)}`;
      // A formula has its own contact search, which shares no table with the task's.
      const setup = { terrain: { kind: "formula", formula }, extent: 200, gravity, restitution };
      const { bounces } = throwBall({ ...setup, height: 6, velocity: 7 });
      const { detail } = trial.task.simulate(trial.problem, { height: 6, horizontal_velocity: 7 });
      expect(detail.positions).toEqual(bounces.map(({ x }) => Number(x.toFixed(2))));
    }
  });

  test.for(AIM_TASKS)("every target of %s is reachable within the limits", async (task) => {
    const { trials, method } = await createTrials(task, "search", 200);
    for (const trial of trials)
      expect(simulateAnswer(trial, method.move(trial, []).answer).outcome.verdict).toBe("success");
  });

  test("the most energetic throw has three bounces, at every offset", () => {
    for (const difficulty of [2, 4, 7]) {
      for (const offset of range(0, 125, 0.25)) {
        const simulator = new OffsetSimulator(difficulty, {
          gravity: 4,
          restitution: 0.95,
          offset,
        });
        expect(simulator.computePositions({ height: 20, velocity: 30 })).toHaveLength(3);
      }
    }
  });

  test("no rule on a coarse grid significantly outperforms the constant rule", async () => {
    const cells = await Promise.all(AIM_TASKS.map((task) => createTrials(task, "constant", 700)));
    const problems = cells.flatMap(({ trials }) =>
      trials.map(({ problem }) => ({
        ...problem,
        simulator: new OffsetSimulator(problem.difficulty, problem.hidden),
      })),
    );
    const measureRule = ({ height, velocityPerMetre }) =>
      mean(problems, ({ simulator, target }) => {
        const velocity = Math.min(30, velocityPerMetre * target);
        return Number(Math.abs(simulator.computeLanding({ height, velocity }) - target) <= 1);
      });
    const rates = [1, 5, 10, 20].flatMap((height) =>
      [0.5, 0.9, 1.3].map((scale) =>
        measureRule({ height, velocityPerMetre: scale / Math.sqrt(height) }),
      ),
    );
    // Two standard errors of a difference between two rates of 4%.
    expect(measureRule(CONSTANT_RULE)).toBeGreaterThan(Math.max(...rates) - 0.012);
  });
});

describe("identify", () => {
  test.for(IDENTIFY_TASKS)("%s has the noise that its prompt states", async (task) => {
    const { trials } = await createTrials(task, "simlm", 200);
    const noise = Number(/standard deviation of ([\d.]+) m/.exec(trials[0].task.briefing)[1]);
    const residuals = trials.flatMap(({ task, problem }) => {
      const { replays } = task.simulate(problem, task.getTrueValues(problem)).detail;
      return problem.observations.flatMap(({ positions }, throwIndex) =>
        positions.map((x, index) => (x - replays[throwIndex][index]) / noise),
      );
    });
    expect(mean(residuals)).toBeCloseTo(0, 1);
    expect(deviation(residuals)).toBeCloseTo(1, 1);
  });

  test.for([
    [0.24, -0.009, "success"],
    [-0.26, 0, "miss"],
    [0, 0.011, "miss"],
  ])("errors of %d m/s² and %d are a %s", async ([gravityShift, restitutionShift, verdict]) => {
    const [{ task, problem }] = (await createTrials("identify-easy", "simlm", 1)).trials;
    const hidden = { gravity: 10, restitution: 0.8, offset: 3 };
    const answer = { gravity: 10 + gravityShift, restitution: 0.8 + restitutionShift };
    expect(task.simulate({ ...problem, hidden }, answer)).toMatchObject({
      verdict,
      metrics: {
        gravityError: expect.closeTo(Math.abs(gravityShift), 9),
        restitutionError: expect.closeTo(Math.abs(restitutionShift), 9),
      },
    });
  });

  test("least-squares is scored on its final answer, not on the one nearest the truth", () => {
    const { cells } = buildPlan({ tasks: ["identify-hard"], methods: ["least-squares"] });
    expect(cells[0].policy.scored).toBe("final");
  });
});

describe("the reference solvers", () => {
  const measureSuccess = async (tasks, method, trials) =>
    results(await referenceRun({ tasks, methods: [method], trials, seed: 7 })).map(
      ({ successRate }) => successRate,
    );

  test("constant stays below 8% on every task", async () => {
    for (const rate of await measureSuccess(BENCHMARK_TASKS, "constant", 300))
      expect(rate).toBeLessThan(0.08);
  });

  test("least-squares reaches 85% on aim-medium", async () => {
    const [rate] = await measureSuccess(["aim-medium"], "least-squares", 100);
    expect(rate).toBeGreaterThanOrEqual(0.85);
  });

  test.for([
    ["secant", AIM_TASKS, 200],
    ["flat-ground", IDENTIFY_TASKS, 300],
    ["least-squares", IDENTIFY_TASKS, 30],
  ])("the success rate of %s decreases from easy to hard", async ([solver, tasks, trials]) => {
    const [easy, medium, hard] = await measureSuccess(tasks, solver, trials);
    expect(easy).toBeGreaterThan(medium);
    expect(medium).toBeGreaterThan(hard);
  });

  // A change here invalidates stored runs, so it must increment the family's version.
  test("the problems and answers of version 1 do not change", async () => {
    const { trials } = await referenceRun({
      preset: "benchmark",
      methods: ["least-squares"],
      trials: 1,
    });
    expect(
      trials.map(
        ({ task, problem, attempts }) =>
          `${task} ${JSON.stringify([problem.hidden, attempts.at(-1).answer])}`,
      ),
    ).toMatchInlineSnapshot(`
      [
        "aim-easy [{"gravity":11.872961949814396,"restitution":0.7667563089164464,"offset":12.231005041555761},{"height":1,"horizontal_velocity":20.9}]",
        "aim-medium [{"gravity":15.527381969819642,"restitution":0.9153422545234282,"offset":103.80236362919752},{"height":7,"horizontal_velocity":14}]",
        "aim-hard [{"gravity":13.81997901243182,"restitution":0.6737307507469773,"offset":57.55980791799503},{"height":10,"horizontal_velocity":26.4}]",
        "identify-easy [{"gravity":7.423780001172707,"restitution":0.6100695093456739,"offset":103.01365473945462},{"gravity":7.441,"restitution":0.6092}]",
        "identify-medium [{"gravity":12.141806368942179,"restitution":0.8189648855364966,"offset":69.01872228766545},{"gravity":14.593,"restitution":0.908}]",
        "identify-hard [{"gravity":13.99351331600164,"restitution":0.6485669107658173,"offset":8.999752564935445},{"gravity":15.498,"restitution":0.7434}]",
      ]
    `);
  });
});
