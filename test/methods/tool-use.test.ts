import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { buildPlan } from "../../lib/experiment/plan.js";
import { TrialFactory } from "../../lib/experiment/trial-factory.js";
import { dryRun, loadRuns, results, run, transcript, trialRows, verify } from "../../lib/index.js";
import { createModelPlayer } from "../../lib/trial/conversation.js";
import { DEFAULT_TEMPLATES } from "../../lib/trial/default-templates.js";
import { playTrial, scoreTrial } from "../../lib/trial/loop.js";
import { createTemporaryDirectory } from "../support/cli.js";
import { buildFailure, clearProviderVariables, startServer } from "../support/server.js";
import { createToolHandler, TOOL_PROVIDERS } from "../support/tool-servers.js";

clearProviderVariables();
const createThrow = (velocity, height = 10) => ({ height, horizontal_velocity: velocity });
const createCall = (input, name = "simulate") => ({
  name,
  arguments: typeof input === "string" ? input : JSON.stringify(input),
});
const createCallReply = (...toolCalls) => ({ text: "", toolCalls });
const createTextReply = (answer) => ({ text: `So: ${JSON.stringify(answer)}` });

/** Runs one trial. `createReplies` receives the trial, and its last reply repeats. */
async function runTrial(createReplies, { task = "flat", method = "tool-use" } = {}) {
  const manifest = buildPlan({ tasks: [task], methods: [method] });
  const factory = await TrialFactory.open(manifest);
  const [cell] = manifest.cells;
  const trial = factory.createTrial({ ...cell, index: 0 }, cell.policy);
  const replies = await createReplies(trial);
  const requests = [];
  const sendRequest = async (request) => replies[requests.push(request) - 1] ?? replies.at(-1);
  const player = createModelPlayer(trial, factory.getMethod(cell), cell.sampling, sendRequest);
  const attempts = await playTrial(trial, player);
  return { trial, attempts, requests, score: scoreTrial(cell.policy, attempts) };
}

const countOutcomes = (attempts) =>
  attempts.flatMap(({ toolResults = [] }) => toolResults).filter(({ outcome }) => outcome).length;

describe("a trial", () => {
  test.each(["flat", "pool"])("on %s has as many simulations as SimLM is shown", async (task) => {
    const answer = task === "flat" ? createThrow(1) : { V: 0.5, theta: 0, phi: 0, a: 0, b: 0 };
    const simlm = await runTrial(() => [createTextReply(answer)], { task, method: "simlm" });
    const feedbacks = simlm.attempts.slice(1).map(({ sent }) => sent[0].content.split("\n\n")[0]);
    const { attempts, requests, score } = await runTrial(
      () => [createCallReply(createCall(answer))],
      { task },
    );
    expect(countOutcomes(attempts)).toBe(feedbacks.length);
    expect(attempts[1].sent[0].content).toContain(feedbacks[0]);
    expect(requests[0].tools[0].parameters.required).toEqual(Object.keys(answer));
    // A model that never stops calling gets one error result that it can read, and is unanswered.
    expect(requests.map(({ toolChoice }) => toolChoice)).toEqual([
      ...feedbacks.map(() => undefined),
      "none",
      "none",
    ]);
    expect(requests.at(-1).messages.at(-1)).toMatchObject({ role: "tool", isError: true });
    expect(score).toEqual({ success: false });
  });

  test("counts parallel and malformed calls, and gives each one a result", async () => {
    const { attempts, score } = await runTrial(() => [
      createCallReply(
        createCall(createThrow(5)),
        createCall('{"height": '),
        createCall(createThrow(5), "solve"),
      ),
      createCallReply(
        createCall(createThrow(5, -1)),
        createCall(createThrow(6)),
        createCall(createThrow(7)),
      ),
      createTextReply(createThrow(8)),
    ]);
    const toolMessages = transcript(attempts).filter(({ role }) => role === "tool");
    expect(toolMessages.map(({ isError }) => Boolean(isError))).toEqual([
      false,
      true,
      true,
      true,
      false,
      true,
    ]);
    expect(toolMessages[2].content).toBe(`${DEFAULT_TEMPLATES.toolNameFault}\n\nCalls left: 2.`);
    expect(toolMessages[5].content).toContain(DEFAULT_TEMPLATES.toolBudgetFault);
    expect(countOutcomes(attempts)).toBe(2);
    expect(score.scored.answer).toEqual(createThrow(8));
  });

  test.each([
    "null",
    "[1, 2]",
    "",
    '{"height": 10}',
    '{"height": 1e999, "horizontal_velocity": 1}',
  ])("does not simulate the arguments %j", async (text) => {
    const { attempts } = await runTrial(() => [createCallReply(createCall(text))]);
    expect(attempts[0].toolResults).toEqual([
      { fault: expect.stringContaining("must be a JSON object") },
    ]);
  });

  test.each(["flat", "pool"])("on %s is not ended or scored by a successful call", async (task) => {
    const { attempts, score } = await runTrial(
      (trial) => {
        const random = trial.random("test");
        let answer = trial.task.randomAnswer(random);
        while (trial.task.simulate(trial.problem, answer).verdict !== "success")
          answer = trial.task.randomAnswer(random);
        return [
          { ...createTextReply(answer), toolCalls: [createCall(answer)] },
          { text: "Solved." },
        ];
      },
      { task },
    );
    expect(attempts[0].toolResults[0].outcome.verdict).toBe("success");
    expect(score).toEqual({ success: false });
  });

  test.each([
    '<tool_call>\n{"name": "simulate", "arguments": ARGUMENTS}\n</tool_call>',
    '{"name": "simulate", "parameters": ARGUMENTS}',
    "simulate(ARGUMENTS)",
  ])("does not score the text %j", async (template) => {
    const text = template.replace("ARGUMENTS", JSON.stringify(createThrow(5)));
    const { attempts, score } = await runTrial(() => [
      { text },
      { text: text + createTextReply(createThrow(6)).text },
    ]);
    expect(attempts[0].fault).toContain("plain text");
    expect(score.scored.answer).toEqual(createThrow(6));
  });

  test("neither simulates nor repeats the calls of a truncated reply", async () => {
    const { attempts, requests } = await runTrial(() => [
      { ...createCallReply(createCall(createThrow(5))), cut: "truncated" },
      createTextReply(createThrow(6)),
    ]);
    expect(countOutcomes(attempts)).toBe(0);
    expect(requests[1].messages.slice(2)).toEqual([
      { role: "assistant", content: "(no reply)" },
      { role: "user", content: expect.stringContaining("truncated") },
    ]);
  });
});

/** Two parallel calls, then one that scales the velocity by the reported bounce, then that answer. */
function createTurn({ turnIndex, results }) {
  if (turnIndex === 0)
    return { calls: [5, 6].map((velocity) => ({ input: createThrow(velocity) })) };
  const distance = Number(results[0].match(/-?\d+\.\d+/g)[2]);
  const input = createThrow((5 * 50) / distance);
  return turnIndex === 1 ? { text: "Scaling.", calls: [{ input }] } : createTextReply(input);
}

const OPTIONS = { tasks: ["flat"], methods: ["tool-use"], trials: 2, concurrency: 1 };

async function startRun(provider, handler = createToolHandler(provider, createTurn)) {
  const { url } = await startServer(handler);
  return { ...OPTIONS, model: `${provider}:m`, baseUrl: url, out: createTemporaryDirectory() };
}

describe("a run", () => {
  test.each(TOOL_PROVIDERS)(
    "on %s resumes with its signatures, and repeats no call",
    async (provider) => {
      const spy = vi.fn(createTurn);
      const handler = createToolHandler(provider, spy);
      let isAvailable = false;
      const options = await startRun(provider, (call) =>
        isAvailable || spy.mock.calls.length < 2 ? handler(call) : buildFailure(401, "Expired"),
      );
      await expect(run(options)).rejects.toThrow("Expired");
      isAvailable = true;
      await run(options);
      expect(spy.mock.calls.map(([{ turnIndex }]) => turnIndex).sort()).toEqual([0, 0, 1, 1, 2, 2]);
      expect(trialRows(await loadRuns(options.out))).toMatchObject(
        Array(2).fill({ success: true, attempts: 3, simulationsUsed: 3 }),
      );
    },
  );

  test("verifies, unless a tool result is forged", async () => {
    const options = await startRun("openai");
    await run(options);
    expect(await verify(options.out)).toMatchObject([{ verified: true, attempts: 6 }]);
    const path = join(options.out, "trials.jsonl");
    const original = readFileSync(path, "utf8").trim();
    const forgeries = [
      (lines) => Object.assign(lines[0].toolResults[1].outcome, { error: 0 }),
      (lines) => Object.assign(lines[0].toolResults[1].answer, { height: 11 }),
      (lines) => Object.assign(lines[0].reply.toolCalls[1], createCall(createThrow(7))),
      (lines) => lines[0].toolResults.pop(),
      (lines) => Object.assign(lines[1].sent[0], { content: "Use 9 m/s." }),
    ];
    for (const forge of forgeries) {
      const lines = original.split("\n").map((line) => JSON.parse(line));
      forge(lines);
      writeFileSync(path, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
      const [{ verified, findings }] = await verify(options.out);
      expect(verified).toBe(false);
      expect(findings[0].what).toMatch(/^(toolResults|sent)/);
    }
  });

  test("limited to k answers counts the trials that answered within k − 1 tool calls", async () => {
    const options = await startRun("openai");
    await run(options);
    const runs = await loadRuns(options.out);
    expect([1, 2, 3, 4, 6].map((allowed) => trialRows(runs, { allowed })[0])).toMatchObject([
      { answered: false, cause: "tool-call", simulationsUsed: 0 },
      { answered: false, cause: "tool-call", simulationsUsed: 0 },
      { answered: false, cause: "tool-call", simulationsUsed: 2 },
      { success: true, simulationsUsed: 3 },
      { success: true, simulationsUsed: 3 },
    ]);
    expect(results(runs)).toMatchObject([{ allowed: 6, meanSimulationsUsed: 3 }]);
  });

  test("is estimated at SimLM's calls, and bounded by one more in each trial", async () => {
    const options = await startRun(
      "openai",
      createToolHandler("openai", () => ({ calls: [{ input: createThrow(5) }] })),
    );
    expect(await dryRun(options)).toMatchObject({ calls: 12, mostCalls: 14 });
    await run(options);
    expect(trialRows(await loadRuns(options.out))).toMatchObject(
      Array(2).fill({ attempts: 7, cause: "tool-call", simulationsUsed: 5 }),
    );
  });

  test("is rejected before any call if the model has no tools", async () => {
    const complete = vi.fn();
    const plugins = [{ models: { mine: () => ({ complete }) } }];
    for (const model of ["local:missing.gguf", "mine:m", { name: "m", complete }]) {
      const options = {
        ...OPTIONS,
        methods: ["cot", "tool-use"],
        model,
        plugins,
        out: createTemporaryDirectory(),
      };
      await expect(run(options)).rejects.toThrow(/tool-use requires tool calling.*simlm/);
      expect(readdirSync(options.out)).toEqual([]);
    }
    await expect(dryRun({ ...OPTIONS, model: "local:missing.gguf" })).rejects.toThrow(
      "llama-server",
    );
    expect(complete).not.toHaveBeenCalled();
  });
});
