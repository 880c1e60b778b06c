import { expect, test } from "vitest";
import { computeStandings } from "../../lib/analysis/leaderboard.js";
import { DEFAULT_TEMPLATES, dryRun, loadRuns, run, verify } from "../../lib/index.js";
import { createTemporaryDirectory } from "../support/cli.js";
import {
  computeFlatVelocity,
  createMockModel,
  editManifest,
  formatThrowReply,
  getRound,
  readLines,
  runWithMockModel,
} from "../support/mock-model.js";

const UNLIMITED = { instruction: "Think as long as you need." };
const respondWithMiss = () => formatThrowReply(3);

test("a replaced instruction removes every length request, and keeps the answer format", async () => {
  const respond = (request) => (getRound(request) === 1 ? "No answer." : respondWithMiss());
  const model = { ...createMockModel(respond), supportsTools: true };
  const methods = ["cot", "simlm", "self-critique", "tool-use"];
  const out = createTemporaryDirectory();
  await run({ tasks: ["flat"], methods, trials: 1, model, out, templates: UNLIMITED });
  expect(model.requests).toHaveLength(14);
  for (const { messages, isProseUnlimited } of model.requests) {
    expect(JSON.stringify(messages)).not.toMatch(/words|brief|paragraph/);
    expect(messages[1].content).toMatch(
      /\n\nThink as long as you need\. Then .*"height": <number>/,
    );
    expect(isProseUnlimited).toBe(true);
  }
});

test("an instruction with {{words}} keeps the limit", async () => {
  const templates = { instruction: "At most {{ words }} words." };
  const { requests } = await runWithMockModel(respondWithMiss, { templates });
  expect(requests[0].messages[1].content).toContain("At most 80 words. Then give");
  expect(requests[0].isProseUnlimited).toBeUndefined();
});

test("every text that a model is sent comes from a template", async () => {
  // Each template becomes its name and its placeholders, so any other word would be hard-coded.
  const templates = Object.fromEntries(
    Object.entries(DEFAULT_TEMPLATES).map(([name, text]) => [
      name,
      [`<${name}>`, ...(text.match(/\{\{\w+\}\}/g) ?? [])].join(" "),
    ]),
  );
  Object.assign(templates, {
    briefing: "<briefing>",
    question: "<question> {{problem.target}}",
    feedback: "<feedback> {{outcome.error}}",
    format: "<format>",
    impossibleFault: "<impossibleFault>",
  });
  const createCall = (name, input) => ({ name, arguments: JSON.stringify(input) });
  const faultyReplies = [
    "",
    '{"height": -1, "horizontal_velocity": 1}',
    ...["truncated", "refused", "degenerate"].map((cut) => ({ text: "", cut })),
    { text: "", toolCalls: [createCall("other", {})] },
  ];
  const model = createMockModel((request) => {
    const { messages, tools, conversation } = request;
    const round = getRound(request);
    const target = Number([...messages[1].content.matchAll(/<question> (\d+)/g)].at(-1)[1]);
    const hit = { height: 10, horizontal_velocity: computeFlatVelocity(target) };
    if (!tools) {
      if (!conversation.includes("warm-up") && round < faultyReplies.length)
        return faultyReplies[round];
      return `1 ${JSON.stringify(round === 0 ? { ...hit, height: 1 } : { ...hit, done: true })}`;
    }
    const validCall = createCall("simulate", hit);
    const toolReplies = [
      'simulate({"height": 1})',
      { text: "", toolCalls: [validCall, createCall("other", {}), createCall("simulate", {})] },
      { text: "", toolCalls: Array(6).fill(validCall) },
    ];
    return toolReplies[round] ?? JSON.stringify(hit);
  });
  const out = createTemporaryDirectory();
  await run({
    tasks: ["flat"],
    methods: ["simlm", "self-critique", "tool-use"],
    examples: [1],
    warmUp: { examples: 2 },
    rounds: 7,
    trials: 1,
    model: { ...model, supportsTools: true },
    out,
    templates,
  });
  const text = model.requests
    .flatMap(({ messages, tools = [] }) => [
      ...messages.flatMap(({ role, content }) =>
        role === "assistant" && !content.startsWith("<") ? [] : content,
      ),
      ...tools.map(({ description }) => description),
    ])
    .join(" ");
  expect(text.replace(/<\w+>|height|horizontal_velocity/g, "")).not.toMatch(/[a-z]{2}/i);
  // Only pool uses the first template. The other two end a trial or require a million-character reply.
  expect(Object.keys(templates).filter((name) => !text.includes(`<${name}>`))).toEqual([
    "newAttemptRule",
    "overflowFault",
    "lengthFault",
  ]);
  expect(await verify(out)).toMatchObject([{ verified: true, findings: [] }]);
});

test("a changed prompt is a variant that is fingerprinted, never ranked and never mixed", async () => {
  const options = { tasks: ["flat-varied", "sine-varied"], methods: ["cot"], trials: 20 };
  const { out, stored, cells } = await runWithMockModel(respondWithMiss, {
    ...options,
    templates: UNLIMITED,
  });
  expect(cells[0].variant).toMatch(/^prompt=\w{12}$/);
  expect(cells[0].promptLabel).toBe("custom");
  const track = { name: "track", tasks: options.tasks, rankedBy: "primaryMetric", solvers: {} };
  const { stored: standard } = await runWithMockModel(respondWithMiss, options);
  expect(await computeStandings([stored, standard], [track])).toMatchObject([
    { run: standard.name },
  ]);
  await expect(runWithMockModel(respondWithMiss, { ...options, out })).rejects.toThrow(
    /template\.instruction: manifest\.json has "Think as long/,
  );
  editManifest(out, (manifest) => delete manifest.templates);
  await expect(loadRuns(out)).rejects.toThrow(/has fingerprint/);
});

test("templates equal to the defaults store the same lines as none", async () => {
  const first = await runWithMockModel(respondWithMiss);
  const second = await runWithMockModel(respondWithMiss, { templates: DEFAULT_TEMPLATES });
  expect(readLines(second.out)).toEqual(readLines(first.out));
  expect(second.cells[0].variant).toBe("");
});

test("an empty system template omits the message, and JSON in a template stays text", async () => {
  const templates = { system: "", instruction: "", format: '{"a": {"b": 1}} $& {{fields}}' };
  const { requests } = await runWithMockModel(respondWithMiss, { templates });
  expect(requests[0].messages).toHaveLength(1);
  expect(requests[0].messages[0].content).toContain(
    '?\n\nThen give {"a": {"b": 1}} $& height, horizontal_velocity',
  );
});

test.each([
  [{ instrution: "a" }, 'Did you mean "instruction"?'],
  [{ instruction: "{{word}}" }, 'Did you mean "words"?'],
  [{ question: "{question}" }, "Write it as {{question}}"],
  [{ checkRule: "{{words}}" }, "takes no placeholder"],
  [{ question: "{{problem.targt}}" }, "The fields of problem are: target."],
  [{ feedback: "{{outcome.constructor}}" }, "which the task flat does not define"],
  [{ user: " " }, "must not be empty"],
  [{ user: 3 }, "must be a string"],
])("the templates %j are rejected", async (templates, message) => {
  await expect(dryRun({ tasks: ["flat"], templates })).rejects.toThrow(message);
});
