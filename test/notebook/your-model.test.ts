import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadRuns, results } from "../../lib/index.js";
import { Kernel } from "../../lib/notebook/execute/kernel-client.js";
import { createTemporaryDirectory, ROOT } from "../support/cli.js";
import { buildSeededCompletion } from "../support/mock-model.js";
import { readJson } from "../support/notebook.js";
import { clearProviderVariables, startServer } from "../support/server.js";

clearProviderVariables();

test("a named model is estimated, run with one progress bar, interrupted and resumed", {
  timeout: 120_000,
}, async () => {
  let onCall = async () => {};
  const server = await startServer(async (call) => {
    await onCall();
    return buildSeededCompletion(call);
  });
  const [parameters, ...cells] = readJson(join(ROOT, "notebooks", "your-model.ipynb"))
    .cells.filter(({ cell_type }) => cell_type === "code")
    .map(({ source }) => source.join("").replace('["quick", "table1"]', '["quick"]'));
  const projectDirectory = createTemporaryDirectory();
  mkdirSync(join(projectDirectory, "notebooks"));
  const kernel = new Kernel();
  onTestFinished(() => kernel.kill());
  await kernel.start(join(projectDirectory, "notebooks"), process.env);
  async function executeCells(...sources) {
    kernel.published.splice(0);
    for (const source of sources)
      expect((await kernel.execute(source)).content).toMatchObject({ status: "ok" });
    return JSON.stringify(kernel.published);
  }
  const pid = Number(/pid (\d+)/.exec(await executeCells('console.log("pid " + process.pid)'))[1]);

  const runCellIndex = cells.findIndex((source) => source.includes("await runPreset("));
  const parameterSource = parameters
    .replace('string = ""', 'string = "openai:test"')
    .replace("string = undefined", `string = "${server.url}"`)
    .replace("trials = 30", "trials = 20");
  // 40 trials of CoT with one call each, and 40 of SimLM with six.
  expect(await executeCells(parameterSource, ...cells.slice(0, runCellIndex))).toContain(">280<");
  expect(server.requests).toEqual([]);

  // Replies are delayed, so that the progress bar is updated.
  onCall = () => setTimeout(100);
  kernel.published.splice(0);
  const interrupted = kernel.execute(cells[runCellIndex]);
  const getProgressMessages = () =>
    kernel.published.filter(({ content }) => content.transient?.display_id);
  await vi.waitFor(
    () => expect(JSON.stringify(getProgressMessages())).toMatch(/ [1-9]\d* of 80 trials/),
    30_000,
  );
  process.kill(pid, "SIGINT");
  expect((await interrupted).content.status).toBe("error");
  await vi.waitFor(() => expect(getProgressMessages().at(-1).content.data).toEqual({}), 30_000);
  expect(getProgressMessages().filter(({ type }) => type === "display_data")).toHaveLength(1);
  const loadCellResults = async () =>
    results(await loadRuns(join(projectDirectory, "runs", "mine")));
  expect((await loadCellResults()).some(({ pending }) => pending > 0)).toBe(true);

  // tslab drops any cell that is submitted within 200 ms of a failure.
  await setTimeout(300);
  onCall = async () => {};
  const output = await executeCells(...cells.slice(runCellIndex));
  expect((await loadCellResults()).map(({ trials }) => trials)).toEqual([20, 20, 20, 20]);
  expect(server.requests).toHaveLength(280);
  expect(output).toMatch(/varied-target.*openai:test/);
});
