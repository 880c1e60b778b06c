import { appendFileSync, cpSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { VERSIONS } from "../../lib/experiment/versions.js";
import { leaderboard, loadRuns, throwBall, verify } from "../../lib/index.js";
import { POOL_FAMILY } from "../../lib/tasks/pool/family.js";
import { createTemporaryDirectory, runCli } from "../support/cli.js";
import {
  computeFlatVelocity,
  createMockModel,
  editLines,
  editManifest,
  formatThrowReply,
  getRound,
  getTarget,
  readScores,
  respondWithSeededHits,
  runWithMockModel,
} from "../support/mock-model.js";

const PLAN = {
  tasks: ["flat-varied"],
  methods: ["simlm", "shuffled", "random"],
  examples: [0, 1],
  trials: 2,
  concurrency: 1,
};

const assignFields = (object, values) => void Object.assign(object, values);

function forgeAnswer([line]) {
  const velocity = computeFlatVelocity(line.problem.target, 5);
  line.answer = { height: 5, horizontal_velocity: velocity };
  line.outcome = {
    verdict: "success",
    error: 0,
    detail: throwBall({ terrain: "flat", height: 5, velocity }),
  };
}

test.each([
  ["an answer", ([line]) => assignFields(line.answer, { height: 10.001 }), "outcome"],
  [
    "an error",
    ([line]) => assignFields(line.outcome, { error: line.outcome.error + 0.001 }),
    "outcome.error",
  ],
  [
    "a verdict",
    ([{ outcome }]) =>
      assignFields(outcome, { verdict: outcome.verdict === "miss" ? "success" : "miss" }),
    "outcome.verdict",
  ],
  ["an answer with its outcome", forgeAnswer, "answer.height"],
  [
    "a reply",
    ([line]) => assignFields(line.reply, { text: formatThrowReply(3) }),
    "answer.horizontal_velocity",
  ],
  [
    "a prompt",
    ([line]) => assignFields(line.sent[1], { content: "Try 8.9 m/s." }),
    "sent.1.content",
  ],
  ["a target", ([line]) => assignFields(line.problem, { target: 5 }), "problem.target"],
  ["an early stop", ([, line]) => assignFields(line, { done: true }), "done"],
  [
    "the examples",
    (lines) =>
      assignFields(
        lines.find(({ shown }) => shown?.length),
        { shown: [999] },
      ),
    "shown",
  ],
  [
    "a solver's answer",
    (lines) => forgeAnswer(lines.filter(({ method }) => method === "random")),
    "answer.height",
  ],
  ["a duplicate execution", (lines) => [...lines, lines[0]], "repeats"],
  [
    "a missing problem",
    ([line]) => assignFields(line, { problem: undefined }),
    "line 1 is not in the run format. problem",
  ],
  [
    "a field's type",
    ([line]) => assignFields(line.answer, { height: "ten" }),
    "line 1 is not in the run format. answer.height",
  ],
])("editing %s fails verification", async (_, edit, expectedText) => {
  const { out } = await runWithMockModel(respondWithSeededHits, PLAN);
  expect((await verify(out))[0]).toMatchObject({ verified: true, findings: [] });
  editLines(out, edit);
  const [{ verified, findings }] = await verify(out);
  expect(verified).toBe(false);
  expect(findings.map(({ what }) => what).join("\n")).toContain(expectedText);
});

test("scoring a cell by another rule fails, and the command exits 1", async () => {
  const { out } = await runWithMockModel(respondWithSeededHits);
  editManifest(out, ({ cells }) => (cells[0].policy.scored = "best"));
  expect(await runCli(["verify", out])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("policy.scored"),
  });
});

test("a reply that an older parser read differently is drift, and that run is not resumed", async () => {
  const { out } = await runWithMockModel(respondWithSeededHits, { methods: ["cot"] });
  editLines(out, forgeAnswer);
  VERSIONS.parser++;
  onTestFinished(() => void VERSIONS.parser--);
  expect((await verify(out))[0]).toMatchObject({ verified: true, findings: [{ kind: "drift" }] });
  await expect(runWithMockModel(respondWithSeededHits, { out })).rejects.toThrow(/version.parser/);
});

test.each([
  ["parser: the run has version 1, but format 2", (versions) => (versions.parser = 1)],
  ["prompts: the run has version 1, but format 2", (versions) => (versions.prompts = 1)],
  ["parser: the run has version 99, but this simlm", (versions) => (versions.parser = 99)],
  ["exact: the run has version 99, but this simlm", (versions) => (versions.engines.exact = 99)],
  ["exact: the run has version none", (versions) => (versions.engines = {})],
])("an edited version fails with: %s", async (message, edit) => {
  const { out } = await runWithMockModel(respondWithSeededHits, { methods: ["cot"] });
  editManifest(out, ({ versions }) => edit(versions));
  expect((await verify(out))[0]).toMatchObject({
    verified: false,
    findings: [{ what: expect.stringContaining(message) }],
  });
});

test("a run resumes after a change to an engine that it does not use", async () => {
  const { out } = await runWithMockModel(respondWithSeededHits, { methods: ["cot"] });
  POOL_FAMILY.version++;
  onTestFinished(() => void POOL_FAMILY.version--);
  const { cells } = await runWithMockModel(respondWithSeededHits, {
    methods: ["cot"],
    trials: 2,
    out,
  });
  expect(cells[0].trials).toBe(2);
});

test.each([
  ["an unreadable reply", "No idea."],
  ["an impossible answer", formatThrowReply(5, { height: -1 })],
])("a hint inserted into the fault of %s fails verification", async (_, reply) => {
  const { out } = await runWithMockModel(() => reply);
  expect((await verify(out))[0].verified).toBe(true);
  editLines(out, ([first, second]) => {
    second.sent[0].content = second.sent[0].content.replace(first.fault, "Try 8.9 m/s.");
    first.fault = "Try 8.9 m/s.";
  });
  expect((await verify(out))[0].findings).toMatchObject([
    { kind: "failure", what: expect.stringContaining("fault is stored as") },
  ]);
});

test("warm-up lines are found in any file and spelling, and not by a reply's text", async () => {
  const respond = (request) =>
    `${getRound(request) === 1 ? "warmUp" : ""} ${respondWithSeededHits(request)}`;
  const { out, stored } = await runWithMockModel(respond, {
    examples: [1],
    warmUp: { examples: 3 },
  });
  const warmUpPath = join(out, "warm-up.jsonl");
  const escapedText = readFileSync(warmUpPath, "utf8").replaceAll('"warmUp"', '"warm\\u0055p"');
  appendFileSync(join(out, "trials.jsonl"), escapedText);
  rmSync(warmUpPath);
  expect(await verify(out)).toMatchObject([{ findings: [], trials: stored.trials.length }]);
});

test("a warm-up with another policy fails verification", async () => {
  const { out } = await runWithMockModel(respondWithSeededHits, {
    examples: [1],
    methods: ["cot"],
  });
  editManifest(out, ({ warmUps }) => (warmUps[0].policy.answers = 9));
  expect((await verify(out))[0].findings).toContainEqual(
    expect.objectContaining({ where: "warm-up of flat/cot/1", kind: "failure" }),
  );
});

test.each([
  ["model", { model: { ...createMockModel(), name: "other" } }],
  ["model settings", { model: { ...createMockModel(), settings: { quantisation: "Q4_0" } } }],
  ["seed", { seed: 1 }],
  ["temperature", { temperature: 1 }],
  ["tolerance", { tolerance: 9 }],
])("a shard with another %s cannot be merged", async (_, options) => {
  const runShard = async (index, rest) =>
    (
      await runWithMockModel(respondWithSeededHits, {
        trials: 2,
        shard: { index, count: 2 },
        ...rest,
      })
    ).out;
  const first = await runShard(1);
  const matchingShard = await runShard(2);
  const other = await runShard(2, options);
  const file = "trials-2-of-2.jsonl";
  cpSync(join(matchingShard, file), join(first, file));
  expect((await verify(first))[0]).toMatchObject({ verified: true, trials: 2 });
  cpSync(join(other, file), join(first, file));
  expect((await verify(first))[0].verified).toBe(false);
  await expect(loadRuns(first)).rejects.toThrow("another model or other settings");
});

test("a trial stored twice counts once, and a newer format is refused", async () => {
  const { out } = await runWithMockModel(respondWithSeededHits, { trials: 3 });
  const before = await readScores(out);
  cpSync(join(out, "trials.jsonl"), join(out, "trials (copy).jsonl"));
  expect(await readScores(out)).toEqual(before);
  editManifest(out, (manifest) => (manifest.format = 3));
  await expect(loadRuns(out)).rejects.toThrow("Upgrade simlm");
});

test("the leaderboard ranks verified standard runs, with ties, by protocol", async () => {
  const root = createTemporaryDirectory();
  const addRun = async (name, offset, options = {}) => {
    mkdirSync(join(root, name));
    const respond = (request) =>
      formatThrowReply(
        offset === "outlier" ? 150 : computeFlatVelocity(getTarget(request) + offset),
      );
    return (
      await runWithMockModel(respond, {
        preset: "quick",
        tasks: undefined,
        methods: ["cot"],
        trials: 40,
        out: join(root, name),
        ...options,
      })
    ).out;
  };
  await addRun("exact", 0, { gravity: 9.81 });
  await addRun("tied", 0.01);
  await addRun("outlier", "outlier");
  await addRun("released", 0, { protocol: "released" });
  await addRun("large-tolerance", 0, { tolerance: 50 });
  editManifest(await addRun("edited-variant", 0, { tolerance: 50 }), ({ cells }) =>
    cells.map((cell) => (cell.variant = "")),
  );
  editLines(await addRun("missing-trial", 0), (lines) => lines.filter(({ index }) => index !== 4));
  editLines(await addRun("forged", 9), forgeAnswer);

  const { rows, rejected, unranked } = await leaderboard(root);
  const getRanking = (protocol) =>
    rows
      .filter((row) => row.source === "measured" && row.protocol === protocol)
      .map(({ run, rank, tied, trials }) => [run, rank, tied, trials])
      .sort();
  expect(getRanking("paper")).toEqual([
    ["exact", 1, true, 80],
    ["outlier", 3, false, 80],
    ["tied", 1, true, 80],
  ]);
  expect(getRanking("released")).toEqual([["released", 1, false, 80]]);
  expect([rejected.map(({ run }) => run), unranked]).toEqual([
    ["edited-variant", "forged"],
    ["large-tolerance", "missing-trial"],
  ]);
  expect(rows.find(({ method }) => method === "secant")).toMatchObject({
    source: "reference",
    rank: null,
  });
});
