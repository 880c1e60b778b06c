import fc from "fast-check";
import { expect, test } from "vitest";
import { resolveTaskSpec } from "../../lib/tasks/names.js";
import { createTask } from "../../lib/tasks/specs.js";
import { createModelPlayer, transcript } from "../../lib/trial/conversation.js";
import { createFieldsForm, parseReply } from "../../lib/trial/reply-parser.js";
import { splitThinking } from "../../lib/trial/thinking.js";

const createForm = (name) =>
  createFieldsForm(createTask(resolveTaskSpec(name, {}, "paper")).fields);
const parseText = (text, earlier = [], task = "flat") =>
  parseReply({ text }, createForm(task), earlier);
const ANSWER = { height: 12.5, horizontal_velocity: 8 };
const SIMULATED = { answer: ANSWER, outcome: { verdict: "miss" } };
const ANSWER_JSON = JSON.stringify(ANSWER);
const DRAFT_JSON = '{"height": 1, "horizontal_velocity": 2}';

test.each([
  `Some reasoning.\n${ANSWER_JSON}`,
  `\`\`\`json\n${ANSWER_JSON}\n\`\`\`\nThat's my answer.`,
  '{\n "height": 12.5, // it\'s in metres\n /* fast */ "horizontal_velocity": 8 // m/s\n}',
  '{"height": 12.5, # tall\n "horizontal_velocity": 8}',
  "{'height': 12.5, 'horizontal_velocity': 8,}",
  "{height: 12.5, horizontal_velocity: +8.}",
  "{“height”: 12.5, “horizontal_velocity”: 8}",
  '{"height": 12.5 m, "horizontal_velocity": 8 m/s}',
  '{"height": 12.5m\n"horizontal_velocity": 8m/s // about\n}',
  '{"height": "12.5 meters", "horizontal_velocity": "8"}',
  '{"Height": 1.25e1, "horizontalVelocity": 8}',
  '{"HEIGHT (m)": 12.5, "Horizontal Velocity (m/s)": 8}',
  '{"height_m": 12.5, "horizontal_velocity_mps": 8, "vertical_velocity": 0}',
  '{"h": 12.5, "v": 8}',
  `{"reasoning": "at time: 3, x", "answer": ${ANSWER_JSON}}`,
  '{"height": {"value": 12.5, "unit": "m"}, "horizontal_velocity": {"value": 8}}',
  `t = \\sqrt{\\frac{2h}{g}} and \\{x : x > 0\\}, so ${ANSWER_JSON} with v_{0}`,
  `An open brace { and then ${ANSWER_JSON}`,
  `\\boxed{${ANSWER_JSON}}`,
  '\\boxed{\\{"height": 12.5, "horizontal\\_velocity": 8\\}}',
  "$\\left\\{\\text{height}: 12.5\\,\\text{m}, \\text{horizontal\\_velocity}: 8\\right\\}$",
  `First ${DRAFT_JSON}, but better ${ANSWER_JSON}`,
  `${ANSWER_JSON} in the form {"height": <number>, "horizontal_velocity": <number>}`,
  `${DRAFT_JSON} or rather ${ANSWER_JSON.slice(0, -1)}`,
  `${DRAFT_JSON}\n\`\`\`json\n${ANSWER_JSON.slice(0, -1)}\n\`\`\`\nThat is all.`,
  `${ANSWER_JSON.slice(0, -1)}, "previous": ${DRAFT_JSON}`,
  `{"height": 3, no. Instead: ${ANSWER_JSON}`,
  `{"velocity": "higher", "answer": ${ANSWER_JSON}}`,
  `${ANSWER_JSON} for \\{v : v > 0\\} and \\text{height: 12.5 m}`,
  `${DRAFT_JSON} {"note": "${"x".repeat(30_000)}", ${ANSWER_JSON.slice(1)}`,
  '{"note": "a } and a \\"{\\"", "height": 12.5, "horizontal_velocity": 8}',
  "{'height': 12.5, 'note': 'a { b', 'horizontal_velocity': 8}",
  '{"height": **12.5** m, "horizontal_velocity": *8 m/s*}',
  '{**"height"**: `12.5`, __horizontal_velocity__: "**8**"}',
  '{**"height": 12.5**, **horizontal_velocity:** $8$}',
  "｛“height”：１２．５，「horizontal_velocity」：８｝",
  '{"height":\u00a0١٢٫٥、"horizontal_velocity": "𝟖"}',
  '{"height": 125e–1, "horizontal_velocity": 8 m·s⁻¹}',
  '{"height": 12.5~\\mathrm{m}, "horizontal_velocity": 8\\,\\mathrm{m\\,s^{-1}}}',
  '{"height": \\boxed{12.5 \\text{ m}}, "horizontal_velocity": 8 \\frac{\\text{m}}{\\text{s}}}',
  '{"height": "12.5 \\text{m}", "horizontal_velocity": "8 \\\\text{m/s}"}',
  '{"height": \\SI{12.5}{\\metre}, "horizontal_velocity": 8 \\si{\\meter\\per\\second}}',
  `<think>a</think>${ANSWER_JSON}</think>`,
  `<think>a</thinking>${ANSWER_JSON}`,
  `Here is my thought process: it falls. ${ANSWER_JSON}`,
  `<think>${DRAFT_JSON}</think>${ANSWER_JSON}<think>${DRAFT_JSON}`,
  `${DRAFT_JSON}</think>${ANSWER_JSON}`,
])("reads %s", (text) => expect(parseText(text)).toEqual({ answer: ANSWER }));

test.each([
  "",
  "Throw it from 10 m at 10 m/s.",
  '{"height": 10}',
  ...[
    "null",
    '""',
    "",
    "-",
    '"-"',
    "true",
    "[]",
    "[3]",
    "{}",
    '"NaN"',
    "1e999",
    "...",
    "10*2",
    "3/4",
    "2**3",
    "2*3*4",
    "10*.5",
    "**2**3",
    "10²",
    "10^{2}",
    "1½",
    "10–12",
    "1\\frac{1}{2}",
    "150 \\text{cm}",
    "45^\\circ",
    '"10-12"',
    "12,5",
    '"1,000"',
    '"150 cm"',
    "30 ft",
    '{"value": 3, "unit": "ft"}',
    '{"value": null}',
  ].flatMap((value) => [
    `{"height": ${value}, "horizontal_velocity": 8}`,
    `{"horizontal_velocity": 8, "height": ${value}}`,
    `${DRAFT_JSON} Correction: {"height": ${value}, "horizontal_velocity": 8}`,
    `${DRAFT_JSON} Correction: {"horizontal_velocity": 8, "height": ${value}`,
  ]),
  `<think>${ANSWER_JSON}</think> I give up.`,
  `<think>${ANSWER_JSON}`,
  '{"done": true}',
  `${DRAFT_JSON} Correction: {"height": 3`,
  `${DRAFT_JSON} Correction: {"height" = 3, "horizontal_velocity" = 4 = 5}`,
  `<think><thought>a</thought>${DRAFT_JSON}</think>`,
  `<reasoning>a</reasoning>${DRAFT_JSON}</think> No answer.`,
])("finds no answer in %s", (text) =>
  expect(parseText(text)).toEqual({ fault: expect.stringContaining("no complete answer") }),
);

test("done applies to the reply's answer, and a bare done to the last simulated answer", () => {
  const earlier = [
    SIMULATED,
    { answer: { height: -1 }, fault: "impossible" },
    { fault: "unreadable" },
  ];
  for (const text of [
    '{"height": 12.5, "horizontal_velocity": 8, "done": true}',
    `{"answer": ${ANSWER_JSON}, "Done": True}`,
    `${ANSWER_JSON}\n{"done": "true"}`,
    'It worked. {"done": true}',
  ]) {
    expect(parseText(text, earlier)).toEqual({ answer: ANSWER, done: true });
  }
  expect(parseText(`{"done": true} No, wait: ${ANSWER_JSON}`, earlier)).toEqual({
    answer: ANSWER,
  });
  for (const text of [
    '{"done": false}',
    '{"height": null, "horizontal_velocity": 8, "done": true}',
  ]) {
    expect(parseText(text, earlier).answer).toBeUndefined();
  }
});

test("a bare done allows other keys, but not a partial answer", () => {
  expect(parseText('{"critique": "It landed.", "done": true}', [SIMULATED])).toEqual({
    answer: ANSWER,
    done: true,
  });
  expect(parseText('{"height": 3, "done": true}', [SIMULATED]).answer).toBeUndefined();
});

test("reads a pool shot in degrees, and not in radians", () => {
  expect(
    parseText('{"v": 2 m/s, "θ": 0, "Phi": 45°, "a": −0.5, "b": 0}', [], "pool").answer,
  ).toEqual({
    V: 2,
    theta: 0,
    phi: 45,
    a: -0.5,
    b: 0,
  });
  expect(
    parseText('{"V": 2, "theta": 0, "phi": "1.57 rad", "a": 0, "b": 0}', [], "pool").answer,
  ).toBeUndefined();
});

test("any two finite numbers round-trip after any prose", () => {
  const value = fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0);
  fc.assert(
    fc.property(fc.string(), value, value, (prose, height, horizontal_velocity) => {
      expect(
        parseText(`${prose}\n${JSON.stringify({ height, horizontal_velocity })}`).answer,
      ).toEqual({
        height,
        horizontal_velocity,
      });
    }),
    { seed: 1 },
  );
});

test("parses long replies of repeated braces, quotes or markers", () => {
  for (const fragment of ["{", "}", '{"a":', "{:}", '"', "{:1 ", "\\text{", "<think>"]) {
    const noise = fragment.repeat(400_000 / fragment.length) + "}".repeat(50_000);
    expect(parseText(`${noise}</think>${ANSWER_JSON}`).answer).toEqual(ANSWER);
    expect(parseText(noise).answer).toBeUndefined();
  }
  expect(parseText(" ".repeat(1_000_000) + ANSWER_JSON).fault).toContain("limit");
});

test("done does not apply to a draft, or to an answer with done: false", () => {
  for (const text of [
    `Was ${ANSWER_JSON}. Change only v: {"horizontal_velocity": 8.9, "done": true}`,
    `${ANSWER_JSON} {"height": 10, "horizontal_velocity": 10*50/56, "done": true}`,
  ]) {
    expect(parseText(text, [SIMULATED])).toEqual({ fault: expect.any(String) });
  }
  const conditional = `${ANSWER_JSON.slice(0, -1)}, "done": false} If it lands: {"done": true}.`;
  expect(parseText(conditional, [SIMULATED])).toEqual({ answer: ANSWER });
  for (const text of ['{"done": true, "error": 0.3}', '\\text{error: 0.3 m} so {"done": true}']) {
    expect(parseText(text, [SIMULATED])).toEqual({ answer: ANSWER, done: true });
  }
});

test("reads LaTeX degrees and keys, and Unicode minus signs", () => {
  for (const degrees of ["45^\\circ", "45^{\\circ}", "$45\\degree$", '"45^\\\\circ"', "45º"]) {
    const text = `\\boxed{\\{"V": 2, "\\theta": 0, \\phi: ${degrees}, "a": –0.5, "b": "‑0.1"\\}}`;
    expect(parseText(text, [], "pool").answer).toEqual({
      V: 2,
      theta: 0,
      phi: 45,
      a: -0.5,
      b: -0.1,
    });
  }
});

const MARKERS = [
  ["<think>", "</think>"],
  ["<seed:think>", "</seed:think>"],
  ["<mm:think>", "</mm:think>"],
  ["<ifm|think_fast>", "</ifm|think_fast>"],
  ["[THINK]", "[/THINK]"],
  ["◁think▷", "◁/think▷"],
  ["<|open|>think<|sep|>", "<|close|>think<|sep|><|open|>response<|sep|>"],
  ["<|channel>thought\n", "<channel|>"],
  ["<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"],
  ["<|inner_prefix|>", "<|inner_suffix|>"],
  ["<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"],
  ["to=self<|message|>", "<|eom|><|start|>assistant to=user<|message|>"],
  ["<|content_thinking|>", "<|end_message|><|message_model|><|content_text|>"],
];

test.each(MARKERS)("splits a closed, template-opened or unclosed %s block", (open, close) => {
  for (const text of [`${open}${DRAFT_JSON}${close}Reply`, `${DRAFT_JSON}${close}Reply`]) {
    expect(splitThinking({ text })).toEqual({ text: "Reply", reasoning: DRAFT_JSON });
    expect(parseText(text).answer).toBeUndefined();
    expect(transcript([{ reply: { text } }])).toEqual([{ role: "assistant", content: "Reply" }]);
  }
  expect(splitThinking({ text: open + DRAFT_JSON })).toEqual({ text: "", reasoning: DRAFT_JSON });
});

test("splits Granite's phrases, and gpt-oss output without special tokens", () => {
  for (const text of [
    "Here's my thought process: a Here is my response: b",
    "analysisa.assistantfinalb",
  ]) {
    expect(splitThinking({ text }).text).toBe("b");
  }
});

test("splitThinking is idempotent", () => {
  const fragments = [
    ...MARKERS.flat(),
    "<thi",
    "nk>",
    "a",
    " ",
    "Here is my thought process:",
    "Here is my response:",
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...fragments)), (parts) => {
      const reply = splitThinking({ text: parts.join("") });
      expect(splitThinking(reply)).toEqual(reply);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a model player stores thinking after the provider's reasoning, and never sends it", async () => {
  const task = createTask(resolveTaskSpec("flat", {}, "paper"));
  const trial = { task, policy: { history: "cleared" }, random: () => () => 0.5 };
  const reply = { text: `<think>inline</think>${ANSWER_JSON}`, reasoning: "separate" };
  const move = await createModelPlayer(trial, {}, {}, async () => reply)([{ sent: [] }]);
  expect(move.reply).toEqual({ text: ANSWER_JSON, reasoning: "separate\ninline" });
  expect(transcript([move])).toEqual([{ role: "assistant", content: ANSWER_JSON }]);
});

test.each(["truncated", "refused", "overflow", "degenerate"])(
  "a reply with cut %s has an answer only at its end",
  (cut) => {
    const readAnswer = (text) => parseReply({ text, cut }, createForm("flat"), [SIMULATED]).answer;
    for (const suffix of ["", "\n```\n", "}$", "</answer>", ' {"done": true}']) {
      expect(readAnswer(ANSWER_JSON + suffix)).toEqual(ANSWER);
    }
    for (const suffix of [" No, so", " {", ' {"error": 3}', "<think>No", DRAFT_JSON.slice(0, -1)]) {
      expect(readAnswer(ANSWER_JSON + suffix)).toBeUndefined();
    }
    expect(readAnswer('{"done": true}')).toEqual(ANSWER);
    expect(readAnswer('{"done": true} would be')).toBeUndefined();
  },
);

test("the fault names truncation or a tool call as the cause", () => {
  const getFault = (reply) => parseReply({ text: "", ...reply }, createForm("flat"), []).fault;
  expect(getFault({ cut: "truncated" })).toContain("truncated");
  expect(getFault({ toolCalls: [{ name: "f", arguments: "{}" }] })).toContain("tool call");
});

test.each(["{", '{"hei', '{\n  "reason": "a higher', '{"reason": "x", "height'])(
  "a draft before the unclosed final object %j is not the answer",
  (suffix) => {
    expect(parseText(`${DRAFT_JSON} Final answer: ${suffix}`).answer).toBeUndefined();
    expect(parseText(`${suffix}\n\nI start again. ${ANSWER_JSON}`).answer).toEqual(ANSWER);
  },
);
