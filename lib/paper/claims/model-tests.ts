import { group } from "d3-array";
import { difference } from "../../analysis/compare.js";
import { comparisons } from "../../analysis/comparisons.js";
import { type TrialRow, trialRows } from "../../analysis/rows.js";
import { onlyCells } from "../../analysis/select.js";
import { formatMetres } from "../../core/format.js";
import { getCellKey } from "../../experiment/manifest.js";
import type { Run } from "../../log/reader.js";
import { DIFFICULTY_GROUPS } from "../difficulty-ratios.js";
import type { Published } from "../published.js";
import { formatShare } from "./claim.js";
import { findPaperModel } from "./paper-models.js";
import { LOW_SUCCESS_RATE } from "./rules.js";
import {
  EQUIVALENCE_MARGIN,
  type TrialTest,
  testHigherRate,
  testLowerError,
  testLowerRatio,
  testPublishedMean,
  testRateBelow,
} from "./trial-tests.js";

/** The claims of the ledger that are tested on any model, in the order of display. */
export const MODEL_CLAIM_IDS = [
  "simlm-beats-cot",
  "models-miss",
  "ratio-below-1",
  "ratio-falls-with-difficulty",
  "pool-is-hard",
  "pool-simlm-beats-cot",
  "examples-help-flat",
  "examples-hurt-sine",
  "examples-help-simlm",
  "ratio-falls-with-examples",
] as const;

export interface ModelTest extends TrialTest {
  id: (typeof MODEL_CLAIM_IDS)[number] | "table-1";
  statement: string;
}

const METHODS = ["simlm", "cot"];
const TABLE_1_TASKS = ["flat", "sine"];
const LOWER_ERROR = "SimLM's error over CoT's is under 1";

const selectCell = (rows: TrialRow[], task: string, method: string, examples: number): TrialRow[] =>
  rows.filter((row) => row.task === task && row.method === method && row.examples === examples);

const hasTrials = (samples: TrialRow[][]): boolean => samples.every(({ length }) => length > 0);

/** SimLM against CoT on experiments A and B and in pool, by the tests of `comparisons`. */
function testMethods(run: Run, rows: TrialRow[]): ModelTest[] {
  const tasks = [...TABLE_1_TASKS, "pool"];
  if (!rows.some(({ task, method }) => method === "cot" && tasks.includes(task))) return [];
  const selected = onlyCells(
    run,
    (cell) => tasks.includes(cell.task) && METHODS.includes(cell.method),
  );
  return comparisons(selected).map((comparison): ModelTest => {
    const { task, examples } = comparison;
    const samples = METHODS.map((method) => selectCell(rows, task, method, examples));
    return task === "pool"
      ? {
          id: "pool-simlm-beats-cot",
          statement: `pool, ${examples}-shot: SimLM pots more often than CoT`,
          ...testHigherRate(samples, comparison),
        }
      : {
          id: "simlm-beats-cot",
          statement: `${task}, ${examples}-shot: ${LOWER_ERROR}`,
          ...testLowerError(samples, comparison),
        };
  });
}

const testSuccessRates = (rows: TrialRow[]): ModelTest[] =>
  [...group(rows, getCellKey).values()].flatMap((cellRows): ModelTest[] => {
    const { task, method, examples } = cellRows[0];
    if (task === "pool") {
      const statement = `pool, ${method}, ${examples}-shot: under ${formatShare(LOW_SUCCESS_RATE)} succeed`;
      return [{ id: "pool-is-hard", statement, ...testRateBelow(cellRows, LOW_SUCCESS_RATE) }];
    }
    if (method !== "cot" || !TABLE_1_TASKS.includes(task)) return [];
    const statement = `${task}, ${examples}-shot: under half of CoT's throws succeed`;
    return [{ id: "models-miss", statement, ...testRateBelow(cellRows, 0.5) }];
  });

/** `counts` has the number of examples that should give the lower error, then the other. */
const EXAMPLE_TESTS = [
  { id: "examples-help-flat", task: "flat", method: "cot", counts: [2, 0] },
  { id: "examples-help-flat", task: "flat", method: "simlm", counts: [2, 0] },
  { id: "examples-hurt-sine", task: "sine", method: "cot", counts: [0, 2] },
  { id: "examples-help-simlm", task: "sine", method: "simlm", counts: [2, 0] },
] as const;

const testExamples = (rows: TrialRow[]): ModelTest[] =>
  EXAMPLE_TESTS.flatMap(({ id, task, method, counts }) => {
    const samples = counts.map((examples) => selectCell(rows, task, method, examples));
    if (!hasTrials(samples)) return [];
    const statement = `${task}, ${method}: ${counts[0]}-shot error over ${counts[1]}-shot is under 1`;
    return { id, statement, ...testLowerError(samples, difference(samples[0], samples[1])) };
  });

/** Experiment C, by band. */
function testDifficulty(rows: TrialRow[]): ModelTest[] {
  // Both methods get equal trial counts on each terrain, so that a partial run is not confounded.
  function selectBand(band: string, examples: number): TrialRow[][] {
    const pairs = DIFFICULTY_GROUPS.band[band].map((task) => {
      const pair = METHODS.map((method) => selectCell(rows, task, method, examples));
      return pair.map((sample) => sample.slice(0, Math.min(pair[0].length, pair[1].length)));
    });
    return METHODS.map((_, index) => pairs.flatMap((pair) => pair[index]));
  }
  /** `samples` has SimLM's and CoT's trials for one ratio, or for two ratios in turn. */
  function testRatio(id: ModelTest["id"], statement: string, samples: TrialRow[][]): ModelTest[] {
    if (!hasTrials(samples)) return [];
    const first = difference(samples[0], samples[1]);
    const test =
      samples.length === 2
        ? testLowerError(samples, first)
        : testLowerRatio(samples, first, difference(samples[2], samples[3]));
    return [{ id, statement, ...test }];
  }
  const bands = Object.keys(DIFFICULTY_GROUPS.band);
  const exampleCounts = [...new Set(rows.map(({ examples }) => examples))].sort((a, b) => a - b);
  return [
    ...exampleCounts.flatMap((count) => [
      ...bands.flatMap((band) =>
        testRatio(
          "ratio-below-1",
          `${band}, ${count}-shot: ${LOWER_ERROR}`,
          selectBand(band, count),
        ),
      ),
      ...testRatio(
        "ratio-falls-with-difficulty",
        `${count}-shot: the hard terrains' ratio over the easy ones' is under 1`,
        [...selectBand("hard", count), ...selectBand("easy", count)],
      ),
    ]),
    ...bands.flatMap((band) =>
      testRatio(
        "ratio-falls-with-examples",
        `${band}: the 2-shot ratio over the 0-shot one is under 1`,
        [...selectBand(band, 2), ...selectBand(band, 0)],
      ),
    ),
  ];
}

/** The cells of one of the paper's models against Table 1. A variant is a different experiment. */
const testTable1 = (rows: TrialRow[], table: Published["table1"]): ModelTest[] =>
  table.flatMap(({ model, task, method, examples, meanError }) => {
    const cellRows = selectCell(rows, task, method, examples);
    const [first] = cellRows;
    if (first?.variant !== "" || findPaperModel(first.model) !== model) return [];
    return {
      id: "table-1" as const,
      statement: `${task}, ${method}, ${examples}-shot: the mean error is within ${100 * EQUIVALENCE_MARGIN}% of ${model}'s published ${formatMetres(meanError)}`,
      ...testPublishedMean(cellRows, meanError),
      samples: [cellRows],
    };
  });

/** Every test for which `run` has trials. */
export function testRun(run: Run, table: Published["table1"]): ModelTest[] {
  const rows = trialRows(run).filter(
    ({ source, method }) => source === "measured" && METHODS.includes(method),
  );
  return [
    ...testTable1(rows, table),
    ...testMethods(run, rows),
    ...testSuccessRates(rows),
    ...[...group(rows, ({ variant }) => variant).values()].flatMap((variantRows) => [
      ...testExamples(variantRows),
      ...testDifficulty(variantRows),
    ]),
  ];
}
