import { expect, test } from "vitest";
import { createRandom } from "../../lib/core/random.js";
import {
  claimsLedger,
  comparisons,
  difference,
  feedbackEffects,
  loadPublished,
  modelClaims,
  referenceRun,
  summariseFindings,
  trialRows,
} from "../../lib/index.js";
import { evaluateReplicationClaim } from "../../lib/paper/claims/models.js";
import { findPaperModel } from "../../lib/paper/claims/paper-models.js";
import { decideVerdicts } from "../../lib/paper/claims/rules.js";
import {
  testLowerError,
  testLowerRatio,
  testPublishedMean,
  testRateBelow,
} from "../../lib/paper/claims/trial-tests.js";
import { aimAt, runInMemory } from "../support/in-memory-run.js";
import {
  computeFlatVelocity,
  formatThrowReply,
  getRound,
  runWithMockModel,
} from "../support/mock-model.js";

const published = loadPublished();
const ledger = await claimsLedger(published, { trials: 10, poolTrials: 100 });
const selectClaim = (rows, id) => rows.filter((row) => row.id === id);
const formatFindings = (run) =>
  summariseFindings(ledger, modelClaims(run), feedbackEffects(run))
    .map(({ text }) => text)
    .join(" ");

/** A mock whose revisions add `step` m/s to a velocity that is 3 m/s too high. */
const createRevisingScript = (step) => (request) =>
  formatThrowReply(
    computeFlatVelocity(50) + 3 + (request.seed % 10) / 20 + step * Math.sign(getRound(request)),
  );

/** A run under the name `name`, whose errors (m) come from `getError(trial, id)`. */
async function createRun(name, options, getError) {
  const run = await runInMemory(options, (trial, id) => aimAt(50 + getError(trial, id)));
  return {
    ...run,
    manifest: { ...run.manifest, model: { name, constrained: false, settings: {} } },
  };
}

test.each([
  {
    step: -2,
    trials: 12,
    shows: "holds",
    headline: /beats CoT in 1 of 1 .* loses 0.*lower in 1 of 1 testable cells and higher in 0/,
  },
  {
    step: 2,
    trials: 12,
    shows: "fails",
    headline: /beats CoT in 0 of 1 .* loses 1.*lower in 0 of 1 testable cells and higher in 1/,
  },
  {
    step: -2,
    trials: 5,
    shows: "inconclusive",
    headline: /0 of 1 .* loses 0, with 1 inconclusive/,
  },
])(
  "revisions that add $step m/s, in $trials trials: $shows",
  async ({ step, trials, shows, headline }) => {
    const { stored } = await runWithMockModel(createRevisingScript(step), {
      methods: ["cot", "simlm"],
      trials,
    });
    const rows = modelClaims(stored, published);
    expect(selectClaim(rows, "simlm-beats-cot")).toMatchObject([
      {
        shows,
        trials: 2 * trials,
        source: "measured",
        model: "scripted",
        cells: "flat/simlm/0 flat/cot/0",
      },
    ]);
    expect(selectClaim(rows, "pool-is-hard")).toMatchObject([{ shows: "not run" }]);
    expect(selectClaim(rows, "table-1")).toEqual([]);
    expect(rows.filter(({ id }) => !ledger.some((claim) => claim.id === id))).toEqual([]);
    expect(formatFindings(stored)).toMatch(headline);
  },
);

test("a solver-only run and a run of one method give no comparison", async () => {
  const solverRun = await referenceRun({ tasks: ["flat"], methods: ["random"] });
  expect(modelClaims(solverRun)).toEqual([]);
  const { stored } = await runWithMockModel(createRevisingScript(0), {
    methods: ["cot", "simlm"],
    trials: 3,
  });
  for (const method of ["cot", "simlm", "neither"]) {
    const partialRun = {
      ...stored,
      trials: stored.trials.filter((trial) => trial.method === method),
    };
    expect(selectClaim(modelClaims(partialRun), "simlm-beats-cot")).toMatchObject([
      { shows: "not run" },
    ]);
    expect(formatFindings([solverRun, partialRun])).toContain("Not run");
  }
});

test("a gap that is significant only before correction is inconclusive, as in comparisons", async () => {
  // On flat ground, errors alternate 10 m either side of their means, which differ by 7 m.
  const getError = (_, { task, method, index }) =>
    20 + (index % 2 ? 10 : -10) + (task === "flat" && method === "cot" ? 7 : 0);
  const run = await createRun("mock", { tasks: ["flat", "sine"], trials: 20 }, getError);
  const rows = selectClaim(modelClaims(run), "simlm-beats-cot");
  expect(rows[0].p).toBeLessThan(0.05);
  expect(rows[0].shows).toBe("inconclusive");
  expect(rows.map(({ holmP }) => holmP)).toEqual(comparisons(run).map((row) => row.errorHolmP));
  const otherRun = { ...run, name: "other" };
  expect(selectClaim(modelClaims([run, otherRun]), "simlm-beats-cot").slice(0, 2)).toEqual(rows);
});

test.each([
  ["ollama:llama2:7b-chat", "Llama-2-7b-chat"],
  ["ollama:llama2:70b-chat-q4_K_M", "Llama-2-70b-chat"],
  ["ollama:llama2", "Llama-2-7b-chat"],
  ["openai:meta-llama/Llama-2-13b-chat-hf", "Llama-2-13b-chat"],
  ["local:llama-2-7b-chat.Q4_K_M.gguf", "Llama-2-7b-chat"],
  ["gpt-3.5-turbo", "GPT-3.5-turbo"],
  ["openai:gpt-3.5-turbo-0613", "GPT-3.5-turbo"],
  ["openai:chat-bison@001", "PaLM-2"],
  ["openai:gpt-3.5-turbo-instruct", undefined],
  ["openai:meta-llama/Llama-2-13b-hf", undefined],
  ["ollama:llama2:7b-text", undefined],
  ["ollama:llama2-uncensored:7b-chat", undefined],
  ["local:SmolLM3-3B-Q4_0.gguf", undefined],
])("%s is the paper's %s", (name, expected) => expect(findPaperModel(name)).toBe(expected));

test.each([
  { meanError: 42, shows: "holds", verdict: "supported" },
  { meanError: 20, shows: "fails", verdict: "contradicted" },
  { meanError: 50, shows: "inconclusive", verdict: "inconclusive" },
])(
  "Llama-2 7B at $meanError m against its published 41.95 m: $shows",
  async ({ meanError, shows, verdict }) => {
    const options = { methods: ["cot"], trials: 20, protocol: "released" };
    // On flat ground, Pymunk's landings are within 1 m of the closed form's.
    const getError = (_, { index }) => meanError + (index % 2 ? 8 : -8);
    const run = await createRun("ollama:llama2:7b-chat", options, getError);
    const [row] = selectClaim(modelClaims(run, published), "table-1");
    expect(row).toMatchObject({ shows, trials: 20, test: expect.stringContaining("41.95 m") });
    expect(evaluateReplicationClaim(run, published)).toMatchObject({ verdict, source: "measured" });
  },
);

test.each([
  { name: "mock", options: { protocol: "released" } },
  { name: "gpt-3.5-turbo", options: { protocol: "paper" } },
  { name: "gpt-3.5-turbo", options: { protocol: "released", target: 30 } },
])("$name with $options does not decide Table 1", async ({ name, options }) => {
  const run = await createRun(name, { ...options, trials: 12 }, () => 1);
  expect(evaluateReplicationClaim(run, published).verdict).toBe("not testable");
});

const [templateRow] = trialRows(await createRun("mock", { trials: 1 }, () => 5));
const createRows = (count, getFields) =>
  Array.from({ length: count }, (_, trial) => ({ ...templateRow, trial, ...getFields(trial) }));

test("the test of a rate is the exact binomial test", () => {
  const getP = (successCount, limit) =>
    testRateBelow(
      createRows(20, (trial) => ({ success: trial < successCount })),
      limit,
    ).p;
  expect(getP(0, 0.05)).toBeCloseTo(2 * 0.95 ** 20, 10);
  expect(getP(1, 0.5)).toBeCloseTo((2 * 21) / 2 ** 20, 10);
  expect(getP(19, 0.5)).toBeCloseTo((2 * 21) / 2 ** 20, 10);
});

test("with no effect, about 5% of tests or fewer give a verdict", () => {
  const random = createRandom("no effect");
  const sampleRows = () =>
    createRows(30, () => {
      const error = 100 * random() ** 2;
      return { error, cappedError: error };
    });
  const tests = Array.from({ length: 200 }, () => {
    const samples = Array.from({ length: 4 }, sampleRows);
    const first = difference(samples[0], samples[1]);
    return [
      testLowerError(samples, first),
      testLowerRatio(samples, first, difference(samples[2], samples[3])),
      // The true mean, 100/3 m, is on the edge of the equivalence margin.
      testPublishedMean(samples[0], 100 / 3 / 1.2),
    ];
  });
  for (const index of [0, 1, 2]) {
    const decided = tests.filter(
      (row) => decideVerdicts([row[index]])[0].verdict !== "inconclusive",
    );
    // The 99th percentile of Binomial(200, 0.05) is 18.
    expect(decided.length).toBeLessThanOrEqual(18);
    expect(decided.length).toBeGreaterThan(0);
  }
});
