import { appendFileSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { InputError, loadRuns, results, verify } from "../../lib/index.js";
import { readState } from "../../lib/runner/state.js";
import { stageRunData } from "../../lib/site/build/run-data.js";
import { choosePartitionCount, processPartitions } from "../../lib/store/partitions.js";
import { readResults } from "../../lib/store/results.js";
import { findRuns, readManifest, readRun } from "../../lib/store/run-directory.js";
import { createTemporaryDirectory } from "../support/cli.js";
import { editLines, respondWithSeededHits, runWithMockModel } from "../support/mock-model.js";

vi.mock("../../lib/store/partitions.js", { spy: true });
vi.mock("../../lib/store/run-directory.js", { spy: true });

const PLAN = {
  tasks: ["flat-varied"],
  methods: ["cot", "simlm", "random"],
  examples: [0, 1],
  trials: 5,
  warmUp: { examples: 6 },
};

const READERS = {
  results: (directory) => readResults(directory),
  verify: (directory) => verify(directory),
  async resume(directory) {
    const manifest = readManifest(directory);
    const { trialFactory, ...state } = await readState(directory, manifest);
    return {
      ...state,
      successes: manifest.warmUps.map((plan) => trialFactory.countSuccesses(plan)),
    };
  },
};

/** Expects each reader to give one result on 1 and 2 threads. Returns those that did not fall back. */
async function compareThreadCounts(directory) {
  const parallelReaders = [];
  for (const [name, read] of Object.entries(READERS)) {
    vi.mocked(choosePartitionCount).mockReturnValue(1);
    const expected = await read(directory).catch(String);
    vi.mocked(choosePartitionCount).mockReturnValue(2);
    expect(await read(directory).catch(String)).toEqual(expected);
    if (await vi.mocked(processPartitions).mock.results.at(-1).value) parallelReaders.push(name);
  }
  vi.mocked(choosePartitionCount).mockReturnValue(1);
  return parallelReaders;
}

const createRun = async () => (await runWithMockModel(respondWithSeededHits, PLAN)).out;

test("an interrupted run reads the same on two threads, in any key order", async () => {
  const out = await createRun();
  editLines(out, (lines) =>
    lines
      .filter(({ method, index, round }) => method !== "simlm" || index < 3 || round < 2)
      .map(({ task, ...fields }, index) => (index % 2 ? { ...fields, task } : { task, ...fields })),
  );
  const failure = { task: "flat-varied", method: "simlm", examples: 0, index: 3, failure: "503" };
  appendFileSync(join(out, "trials.jsonl"), `${JSON.stringify(failure)}\n{"task":"flat-v`);
  expect(await compareThreadCounts(out)).toEqual(["results", "verify", "resume"]);
  expect(await readResults(out)).toEqual(results(await loadRuns(out)));
});

function editJournal(directory, edit) {
  const path = join(directory, "trials.jsonl");
  writeFileSync(path, edit(readFileSync(path, "utf8")));
}

test.each([
  ["an invalid line", (out) => editJournal(out, (text) => `${text}{"task":1}\n`), []],
  [
    "a finding",
    (out) => editJournal(out, (text) => text.replace('"height":10,', '"height":11,')),
    ["results", "resume"],
  ],
  [
    "a surplus line",
    (out) => editLines(out, (lines) => [...lines, lines[0]]),
    ["results", "resume"],
  ],
  [
    "a key that is repeated with another value",
    (out) => editJournal(out, (text) => text.replace('"index":1,', '"index":0,"index":1,')),
    ["results"],
  ],
  [
    "a served model for each partition",
    (out) =>
      editLines(out, (lines) => {
        for (const { reply, index } of lines) if (reply) reply.servedModel = `model-${index % 2}`;
      }),
    [],
  ],
  [
    "a warm-up that is read last",
    (out) => renameSync(join(out, "warm-up.jsonl"), join(out, "a.jsonl")),
    ["resume"],
  ],
])("a run with %s is read again on one thread", async (_, edit, expectedParallelReaders) => {
  const out = await createRun();
  edit(out);
  expect(await compareThreadCounts(out)).toEqual(expectedParallelReaders);
});

test("the site's data is the same from a worker, and so is the error of an invalid run", async () => {
  const out = await createRun();
  async function stageWithPartitionCount(count) {
    vi.mocked(choosePartitionCount).mockReturnValueOnce(count);
    const stagingDirectory = createTemporaryDirectory();
    const runIndexes = await stageRunData({ stagingDirectory, runs: findRuns(out) });
    const paths = ["files.js", "runs.js", "run-0/0.js", "files/0.js"];
    const texts = paths.map((path) => readFileSync(join(stagingDirectory, "data", path), "utf8"));
    return { runIndexes, texts };
  }
  vi.mocked(readRun).mockClear();
  const workerResult = await stageWithPartitionCount(2);
  // A failed worker would give the same result, by reading the run on this thread.
  expect(readRun).not.toHaveBeenCalled();
  expect(workerResult).toEqual(await stageWithPartitionCount(1));
  expect(readRun).toHaveBeenCalledOnce();
  appendFileSync(join(out, "trials.jsonl"), "{\n");
  await expect(stageWithPartitionCount(2)).rejects.toBeInstanceOf(InputError);
});
