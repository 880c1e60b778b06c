import { expect, test } from "vitest";
import { loadRuns, results, trialRows } from "../../lib/index.js";
import { editManifest, formatThrowReply, runWithMockModel } from "../support/mock-model.js";

const text = formatThrowReply(3);

test("rows have the reasoning and cached tokens, and the cost at the stored price", async () => {
  const usage = { input: 1000, output: 200, reasoning: 150, cached: 600 };
  const { stored, cells } = await runWithMockModel(() => ({ text, usage, servedModel: "v2" }), {
    methods: ["simlm", "random"],
    rounds: 1,
    trials: 3,
    price: { input: 2, output: 10 },
  });
  // Each call costs 1000 × 2e-6 + 200 × 10e-6, and a trial has two.
  expect(trialRows(stored)[0]).toMatchObject({
    reasoningTokens: 300,
    cachedTokens: 1200,
    cost: expect.closeTo(0.008, 12),
    temperature: 0.4,
    servedModel: "v2",
    modelLabel: "scripted",
    promptLabel: "default",
  });
  expect(cells).toMatchObject([
    { reasoningTokens: 900, cachedTokens: 3600, cost: expect.closeTo(0.024, 12), settings: "{}" },
    { reasoningTokens: null, cost: null, temperature: null, modelLabel: "none" },
  ]);
});

test("a dropped temperature, an unreported count and a missing price are null", async () => {
  const { cells } = await runWithMockModel(() => ({
    text,
    usage: { input: 1, output: 1 },
    dropped: ["temperature"],
  }));
  expect(cells).toMatchObject([{ temperature: null, reasoningTokens: null, cost: null }]);
});

test("labels come from the manifest, and are outside the fingerprint", async () => {
  const { out } = await runWithMockModel(() => text);
  editManifest(out, (manifest) => {
    manifest.labels = { model: "small", prompt: "brief" };
  });
  expect(results(await loadRuns(out))).toMatchObject([
    { model: "scripted", modelLabel: "small", promptLabel: "brief", trials: 1 },
  ]);
});
