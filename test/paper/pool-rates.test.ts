import { expect, test } from "vitest";
import { createRandom } from "../../lib/core/random.js";
import {
  InputError,
  loadPublished,
  publishedPoolRates,
  randomPoolRates,
  referenceRun,
} from "../../lib/index.js";
import { createVerdictOnlyTask } from "../../lib/paper/pool-rates.js";
import { createPoolTask } from "../../lib/tasks/pool/task.js";

test.each([
  { protocol: "paper", physics: "paper", verdicts: ["miss", "success"] },
  { protocol: "paper", physics: "corrected", verdicts: ["miss", "success"] },
  { protocol: "released", physics: "paper", verdicts: ["fatal", "miss", "success"] },
])(
  "the verdict-only task agrees with the full task: $protocol, $physics physics",
  async ({ verdicts, ...options }) => {
    const run = await referenceRun({
      ...options,
      tasks: ["pool"],
      methods: ["random"],
      trials: 1500,
    });
    const task = createVerdictOnlyTask(run.manifest.tasks[0]);
    const expected = run.trials.flatMap(({ attempts }) =>
      attempts.map(({ outcome }) => outcome.verdict),
    );
    const actual = run.trials.flatMap(({ problem, attempts }) =>
      attempts.map(({ answer }) => task.simulate(problem, answer).verdict),
    );
    expect(actual).toEqual(expected);
    expect([...new Set(actual)].sort()).toEqual(verdicts);
  },
);

test("a cue ball potted after the red enters a wrong pocket is fatal", async () => {
  const run = await referenceRun({
    tasks: ["pool"],
    methods: ["random"],
    trials: 3000,
    protocol: "released",
  });
  const task = createVerdictOnlyTask(run.manifest.tasks[0]);
  const listPottedBalls = ({ outcome }) =>
    outcome.detail.events.filter(({ type }) => type === "pocket").map(({ ids }) => ids[0]);
  const verdicts = run.trials.flatMap(({ problem, attempts }) =>
    attempts
      .filter((attempt) => listPottedBalls(attempt).join() === "red,cue")
      .map(({ answer }) => task.simulate(problem, answer).verdict),
  );
  expect(new Set(verdicts)).toEqual(new Set(["fatal"]));
});

test.each(["paper", "released"])(
  "row k counts the trials that succeed within k shots: %s",
  async (protocol) => {
    const trialCount = 600;
    const shotCount = 20;
    const { manifest } = await referenceRun({
      tasks: ["pool"],
      methods: ["random"],
      trials: 1,
      protocol,
    });
    const task = createPoolTask(manifest.tasks[0]);
    // Replays the same random stream on the full task, without the trial loop.
    const random = createRandom("random pool", 0);
    const expected = Array(shotCount).fill(0);
    for (let index = 0; index < trialCount; index++) {
      const problem = task.draw(random, { index, warmUp: false });
      let verdict = "miss";
      for (let shot = 0; shot < shotCount; shot++) {
        if (verdict === "miss") verdict = task.simulate(problem, task.randomAnswer(random)).verdict;
        if (verdict === "success") expected[shot]++;
      }
    }
    expect(new Set(expected).size).toBeGreaterThan(2);
    const rates = randomPoolRates({ protocol, trials: trialCount, shots: shotCount });
    expect(rates.map(({ successes }) => successes)).toEqual(expected);
  },
);

test("the defaults follow the protocol, and overrides appear in the variant", () => {
  expect(randomPoolRates({ trials: 1 })).toHaveLength(1);
  expect(
    randomPoolRates({ trials: 1, protocol: "released", physics: "corrected", maxV: 5 }).at(-1),
  ).toMatchObject({ allowed: 4, variant: "physics=corrected maxV=5", source: "reference" });
});

test.each([{ trials: 0 }, { shots: 1.5 }, { maxV: 6 }, { protocol: "relased" }, { seed: "x" }])(
  "%o is rejected",
  (options) => expect(() => randomPoolRates(options)).toThrow(InputError),
);

test("published rates become counts, with the shots that the text and the code allow", () => {
  const rates = publishedPoolRates(loadPublished());
  expect(rates.filter(({ model }) => ["PaLM-2", "none"].includes(model))).toMatchObject([
    { method: "cot", successes: 14, allowed: "1 or 4" },
    { method: "simlm", successes: 20, allowed: "4" },
    { method: "random", successes: 4, allowed: "1 or 4" },
  ]);
});
