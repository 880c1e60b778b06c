import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { leaderboard, loadRuns, results, verify } from "../../lib/index.js";
import { createTemporaryDirectory } from "../support/cli.js";
import { editLines, respondWithSeededHits, runWithMockModel } from "../support/mock-model.js";

const FIXTURE = "test/fixtures/format-1";
const RELEASED_RESULTS = JSON.parse(readFileSync(`${FIXTURE}-results.json`, "utf8"));

function copyFixture() {
  const directory = createTemporaryDirectory();
  cpSync(FIXTURE, directory, { recursive: true });
  return directory;
}

test("a format-1 run has the counts and errors that its release reported", async () => {
  const createCloseMatcher = (value) => (value === null ? null : expect.closeTo(value, 9));
  expect(results(await loadRuns(FIXTURE))).toMatchObject(
    RELEASED_RESULTS.map((row) => ({
      ...row,
      meanError: createCloseMatcher(row.meanError),
      cappedError: createCloseMatcher(row.cappedError),
    })),
  );
});

test("a format-1 run verifies, unless an outcome was edited", async () => {
  expect(await verify(FIXTURE)).toMatchObject([
    { verified: true, trials: 30, attempts: 51, findings: [] },
  ]);
  const directory = copyFixture();
  editLines(directory, (lines) => {
    lines.find(({ task, outcome }) => task === "sine" && outcome).outcome.error += 0.01;
  });
  expect((await verify(directory))[0].verified).toBe(false);
});

test.each([
  ["the system message", ({ round }) => round === 0, 0],
  ["a zero-shot question", ({ round, examples }) => round === 0 && examples === 0, 1],
  ["a few-shot question", ({ round, examples }) => round === 0 && examples > 0, 1],
  ["a follow-up", ({ round }) => round > 0, 0],
])("a format-1 run fails verification with a hint in %s", async (_, predicate, messageIndex) => {
  const directory = copyFixture();
  editLines(directory, (lines) => {
    lines.find((line) => line.sent && predicate(line)).sent[messageIndex].content += " Try 7.9.";
  });
  expect((await verify(directory))[0].findings).toMatchObject([
    { kind: "failure", what: expect.stringContaining("sent") },
  ]);
});

test("migrated cells state the earlier rules in their variant, and are not ranked", async () => {
  const variants = results(await loadRuns(FIXTURE)).map(({ task, variant }) => [task, variant]);
  expect(Object.fromEntries(variants)).toEqual({
    flat: "step=0.01 stop=any-done unfinished=scored",
    sine: "step=0.01 stop=any-done unfinished=scored",
    pool: "stop=any-done",
  });
  expect((await leaderboard(FIXTURE)).unranked).toEqual(["format-1"]);
});

test("a format-1 run is not extended, and its files stay unchanged", async () => {
  const out = copyFixture();
  await expect(runWithMockModel(respondWithSeededHits, { out })).rejects.toThrow(
    "has run format 1",
  );
  for (const name of ["manifest.json", "trials.jsonl", "warm-up.jsonl"])
    expect(readFileSync(join(out, name))).toEqual(readFileSync(join(FIXTURE, name)));
});

test("format-1 lines are refused in a format-2 run", async () => {
  const { out } = await runWithMockModel(respondWithSeededHits, { methods: ["cot"] });
  cpSync(join(FIXTURE, "trials.jsonl"), join(out, "trials-2-of-2.jsonl"));
  await expect(loadRuns(out)).rejects.toThrow("line 1 has fingerprint none");
});
