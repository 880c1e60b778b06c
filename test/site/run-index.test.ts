import { expect, test } from "vitest";
import { trialRows } from "../../lib/index.js";
import {
  DEFAULTS,
  filterTrials,
  findMatchIndex,
  getMatchKey,
  listFacetValues,
} from "../../lib/site/client/transcripts/filter.js";
import { buildRunIndex, packRunIndex, unpackRunIndex } from "../../lib/site/run-index.js";
import { readRun } from "../../lib/store/run-directory.js";
import { respondWithSeededHits, runWithMockModel } from "../support/mock-model.js";

const respond = (request) => (request.seed % 7 === 0 ? "No idea." : respondWithSeededHits(request));

async function createFixture() {
  const { out, stored } = await runWithMockModel(respond, {
    tasks: ["flat", "sine"],
    methods: ["cot"],
    trials: 60,
  });
  const chunks = [];
  const runIndex = await buildRunIndex(
    (filterTrial) => readRun(out, filterTrial),
    (chunkIndex, json) => {
      chunks[chunkIndex] = JSON.parse(json);
    },
  );
  return { runIndex, chunks, rows: trialRows(stored) };
}

const cache = {};
/** Indexes a run of 120 trials, once for the whole file. */
function loadFixture() {
  cache.fixture ??= createFixture();
  return cache.fixture;
}

test("each entry has its row's score, and the index of the chunk with its text", async () => {
  const { runIndex, chunks, rows } = await loadFixture();
  expect(chunks.map(({ length }) => length)).toEqual([100, 20]);
  const entries = runIndex.cells.flatMap(({ entries }) => entries);
  expect(entries.map(({ distance }) => distance)).toEqual(rows.map((row) => row.cappedError));
  for (const { label, entries } of runIndex.cells)
    for (const { chunkIndex, trialIndex } of entries) {
      const trial = chunks[chunkIndex].find(
        ({ task, index }) => task === label.task && index === trialIndex,
      );
      expect(trial.attempts[0].reply.text).toMatch(/^(No idea|Some thought)/);
    }
});

test("an index survives packing and JSON", async () => {
  const { runIndex } = await loadFixture();
  expect(unpackRunIndex(JSON.parse(JSON.stringify(packRunIndex(runIndex))))).toEqual(runIndex);
});

test.for([
  [{ task: "flat,sine" }, () => true],
  [{ task: "sine", first: "5" }, (row) => row.task === "sine" && row.trial < 5],
  [{ outcome: "success", examples: "0" }, (row) => row.success],
  [{ outcome: "miss" }, (row) => row.answered && !row.success],
  [{ outcome: "unanswered" }, (row) => !row.answered],
])("the filter %j selects the matching rows", async ([filters, predicate]) => {
  const { runIndex, rows } = await loadFixture();
  const expectedKeys = rows
    .filter(predicate)
    .map(({ task, trial }) => `${runIndex.name}/${task}/cot/0/${trial}`);
  expect(expectedKeys.length).toBeGreaterThan(0);
  expect(filterTrials([runIndex], { ...DEFAULTS, ...filters }).map(getMatchKey)).toEqual(
    expectedKeys,
  );
});

test("a key identifies one trial, and a facet lists only values that occur", async () => {
  const { runIndex } = await loadFixture();
  const matches = filterTrials([runIndex], DEFAULTS);
  expect(findMatchIndex(matches, `${runIndex.name}/sine/cot/0/3`)).toBe(63);
  expect(findMatchIndex(matches, "other/sine/cot/0/3")).toBe(-1);
  expect(filterTrials([runIndex], { ...DEFAULTS, task: "fla" })).toEqual([]);
  const cells = [runIndex.cells[0], { ...runIndex.cells[1], entries: [] }];
  expect(listFacetValues([{ ...runIndex, cells }], "task")).toEqual(["flat"]);
});
