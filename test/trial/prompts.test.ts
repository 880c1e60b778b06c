import { expect, test } from "vitest";
import { buildPlan } from "../../lib/experiment/plan.js";
import { TrialFactory } from "../../lib/experiment/trial-factory.js";
import { createModelPlayer, transcript } from "../../lib/trial/conversation.js";
import { playTrial } from "../../lib/trial/loop.js";
import { formatExample } from "../../lib/trial/prompts.js";
import { getToolOptions } from "../../lib/trial/tool-calls.js";

const GENERAL_METHODS = ["cot", "simlm", "self-critique", "shuffled", "best-of-n"];
const SHOT = { V: 2, theta: 0, phi: 90, a: 0, b: 0 };

/** In order: a valid answer, an impossible one, a second valid one, no answer, and a truncated reply. */
const createReplies = (valid, impossible, revised) => [
  { text: `First reasoning. ${JSON.stringify(valid)}` },
  { text: JSON.stringify(impossible) },
  { text: `A critique. ${JSON.stringify(revised)}` },
  { text: "No answer." },
  { text: "An incomplete", cut: "truncated" },
  { text: JSON.stringify(valid) },
];
const createThrow = (height, velocity) => ({ height, horizontal_velocity: velocity });
const createGuess = (gravity, restitution) => ({ gravity, restitution });
const createGoal = (ball, pocket) => ({ pot: [{ ball, pocket }] });
const createToolCall = (input, name = "simulate") => ({ name, arguments: JSON.stringify(input) });
/** In order: valid, impossible and malformed calls, a call as text, the budget's end, and the answer. */
const createToolReplies = (valid, impossible) => [
  {
    text: "First reasoning.",
    toolCalls: [valid, impossible, {}].map((input) => createToolCall(input)),
  },
  { text: `simulate(${JSON.stringify(valid)})` },
  {
    text: "",
    toolCalls: ["solve", "simulate", "simulate"].map((name) => createToolCall(valid, name)),
  },
  { text: JSON.stringify(valid) },
];
const REPLIES = {
  flat: createReplies(createThrow(10, 5), createThrow(-1, 5), createThrow(10, 12)),
  pool: createReplies(SHOT, { ...SHOT, V: 50 }, { ...SHOT, phi: 270 }),
  "aim-easy": createReplies(createThrow(10, 5), createThrow(-1, 5), createThrow(10, 12)),
  "identify-easy": createReplies(createGuess(10, 0.8), createGuess(10, 2), createGuess(12, 0.7)),
  planner: createReplies(
    createGoal("red", "rt"),
    createGoal("blue", "lb"),
    createGoal("red", "lt"),
  ),
};

const formatMessages = (messages) =>
  messages.map(({ role, content }) => `[${role}]\n${content}\n`).join("\n");

/** The zero-shot conversation, then the opening of a trial that has it as both of its examples. */
async function renderPrompts(
  task,
  methodName,
  protocol = "paper",
  replies = REPLIES[methodName] ?? REPLIES[task] ?? REPLIES.flat,
) {
  const manifest = buildPlan({ tasks: [task], methods: [methodName], protocol, rounds: 5 });
  const factory = await TrialFactory.open(manifest);
  const [cell] = manifest.cells;
  const method = factory.getMethod(cell);
  function runTrial(trial) {
    const queue = [...replies];
    const sendRequest = async () => queue.shift();
    return playTrial(trial, createModelPlayer(trial, method, cell.sampling, sendRequest));
  }
  const trial = factory.createTrial({ ...cell, index: 0 }, cell.policy);
  const attempts = await runTrial(trial);
  const scored = attempts.findLast(({ outcome }, round) => outcome && round < 3) ?? attempts.at(-1);
  const example = { text: formatExample(trial, attempts, scored) };
  const [fewShot] = await runTrial({ ...trial, examples: [example, example] });
  return {
    zeroShot: transcript(attempts),
    fewShot: fewShot.sent,
    tools: getToolOptions(trial, []).tools,
  };
}

// A change to these files changes what models are sent, so it must increment PROMPT_VERSION.
test.each([
  { task: "flat", methods: GENERAL_METHODS },
  { task: "pool", methods: [...GENERAL_METHODS, "planner"] },
  { task: "aim-easy", methods: ["simlm"] },
  { task: "identify-easy", methods: ["simlm"] },
])("the prompts of $methods on $task match the snapshot", async ({ task, methods }) => {
  let text = "";
  for (const method of methods) {
    const { zeroShot, fewShot } = await renderPrompts(task, method);
    text += `===== ${method}, zero-shot\n${formatMessages(zeroShot)}`;
    text += `===== ${method}, few-shot\n${formatMessages(fewShot)}`;
  }
  await expect(text).toMatchFileSnapshot(`snapshots/prompts-${task}.txt`);
});

test("the opening of each other kind of task matches the snapshot", async () => {
  let text = "";
  for (const [task, protocol] of [
    ["sine-varied", "paper"],
    ["difficulty-4", "paper"],
    ["seven-ball", "paper"],
    ["flat", "released"],
    ["pool", "released"],
    ["aim-medium", "paper"],
    ["aim-hard", "paper"],
    ["identify-medium", "paper"],
    ["identify-hard", "paper"],
  ]) {
    const { zeroShot } = await renderPrompts(task, "simlm", protocol);
    text += `===== ${task}, ${protocol}\n${formatMessages(zeroShot.slice(0, 2))}`;
  }
  await expect(text).toMatchFileSnapshot("snapshots/prompts-openings.txt");
});

test.each([
  { task: "flat", replies: createToolReplies(createThrow(10, 5), createThrow(-1, 5)) },
  { task: "pool", replies: createToolReplies(SHOT, { ...SHOT, V: 50 }) },
  { task: "aim-easy", replies: createToolReplies(createThrow(10, 5), createThrow(-1, 5)) },
])("the prompts of tool-use on $task match the snapshot", async ({ task, replies }) => {
  const { zeroShot, fewShot, tools } = await renderPrompts(task, "tool-use", "paper", replies);
  const text = `===== tools\n${JSON.stringify(tools)}\n===== zero-shot\n${formatMessages(zeroShot)}===== few-shot\n${formatMessages(fewShot)}`;
  await expect(text).toMatchFileSnapshot(`snapshots/prompts-tool-use-${task}.txt`);
});
