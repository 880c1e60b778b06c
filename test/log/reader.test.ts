import { expect, test } from "vitest";
import { buildPlan } from "../../lib/experiment/plan.js";
import { hashAttempts } from "../../lib/log/assemble.js";
import { computeFingerprint } from "../../lib/log/fingerprint.js";
import { RunReader } from "../../lib/log/reader.js";
import { attemptSchema } from "../../lib/trial/method.js";

/** Each trial ends after two answers. */
const MANIFEST = buildPlan({ tasks: ["flat"], methods: ["simlm"], trials: 2, rounds: 1 });
const FINGERPRINT = computeFingerprint(MANIFEST, "flat", MANIFEST.cells[0]);

const createLine = (index, round, fields = {}) => ({
  task: "flat",
  method: "simlm",
  examples: 0,
  index,
  round,
  fingerprint: FINGERPRINT,
  problem: round === 0 ? { target: 50 } : undefined,
  reply: { text: `reply ${index}.${round}` },
  ...fields,
});
const serializeLines = (...lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");
const getReplyTexts = (trials) =>
  trials.map(({ attempts }) => attempts.map(({ reply }) => reply.text));

/** Each argument is the text of one file, or its chunks. */
async function readFiles(...files) {
  const reader = new RunReader("test", MANIFEST);
  for (const [index, chunks] of files.entries())
    await reader.addFile(`${index}.jsonl`, [chunks].flat());
  return reader.finish();
}

test("trials are in plan order, for any order of lines and any chunk size", async () => {
  const text = serializeLines(
    createLine(1, 1),
    createLine(1, 0),
    createLine(0, 0),
    createLine(0, 1),
  );
  for (const chunks of [text, [...text], text.replaceAll("\n", "\r\n\n"), text.trimEnd()]) {
    expect(getReplyTexts((await readFiles(chunks)).trials)).toEqual([
      ["reply 0.0", "reply 0.1"],
      ["reply 1.0", "reply 1.1"],
    ]);
  }
});

test("an attempt keeps every field of its schema", async () => {
  const outcome = { verdict: "miss", detail: null };
  const attempt = {
    sent: [],
    reply: { text: "" },
    answer: {},
    plan: {},
    done: true,
    toolResults: [],
    fault: "",
    outcome,
    decoy: { answer: {}, outcome },
  };
  expect(Object.keys(attempt)).toEqual(attemptSchema.keyof().options);
  const run = await readFiles(serializeLines(createLine(0, 0, attempt)));
  expect(run.unfinished[0].attempts).toEqual([attempt]);
});

test("a partly written last line is ignored, and its trial is unfinished", async () => {
  const run = await readFiles(serializeLines(createLine(0, 0), createLine(0, 1)).slice(0, -10));
  expect(run.trials).toEqual([]);
  expect(getReplyTexts(run.unfinished)).toEqual([["reply 0.0"]]);
});

test("a resumed line continues the execution that has its digest", async () => {
  const resumed = createLine(0, 0, { reply: { text: "other execution" } });
  const run = await readFiles(
    serializeLines(createLine(0, 0)),
    serializeLines(resumed),
    serializeLines(createLine(0, 1, { resumedFrom: hashAttempts([resumed]) })),
  );
  expect(getReplyTexts(run.trials)).toEqual([["other execution", "reply 0.1"]]);
  expect(run).toMatchObject({ surplus: [], superseded: [{ reply: { text: "reply 0.0" } }] });
});

test("a repeated line is surplus, and a failure is not an attempt", async () => {
  const failure = createLine(1, 0, { failure: "HTTP 500" });
  const run = await readFiles(
    serializeLines(createLine(0, 0), createLine(0, 1), createLine(0, 1), failure),
  );
  expect(run).toMatchObject({
    trials: [{ index: 0 }],
    unfinished: [],
    surplus: ["0.jsonl, line 3"],
    failures: [{ index: 1, failure: "HTTP 500" }],
  });
});

test.each([
  ["an unplanned trial", createLine(2, 0), "line 2 holds trial flat/simlm/0/2"],
  ["a round past the limit", createLine(0, 2), "line 2 holds round 2"],
  ["another fingerprint", createLine(1, 0, { fingerprint: "abc" }), "line 2 has fingerprint abc"],
  ["a missing round", createLine(1, 1), "lacks round 0 of trial flat/simlm/0/1"],
  ["no problem", createLine(1, 0, { problem: null }), "line 2 is not in the run format. problem"],
])("a line with %s is refused", async (_, line, message) => {
  await expect(readFiles(serializeLines(createLine(0, 0), line))).rejects.toThrow(message);
});
