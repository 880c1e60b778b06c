// The difference of differences: whether a method's gain over another differs between two models.
import { index as indexBy } from "d3-array";
import { checkOptionNames, requireOneOf } from "../core/errors.js";
import type { Run } from "../log/reader.js";
import {
  type ClusteredSample,
  computePValue,
  estimateVariance,
  getCriticalValue,
  getStandardError,
} from "../stats/example-variance.js";
import { computeMean, type Interval, type Sample } from "../stats/intervals.js";
import { snapToZero } from "./compare.js";
import {
  addHolmPValues,
  type HolmPValues,
  listNonEmptyCells,
  listSharedMetrics,
  shouldTestSuccess,
} from "./comparisons.js";
import { getDesign } from "./estimates.js";
import { FACTORS, type Factor, findBaselineCells, resolveBaseline, shouldPair } from "./factors.js";
import { getFieldValue, getTestedColumn } from "./metrics.js";
import { flattenInterval, type WithInterval } from "./results.js";
import type { CellLabel, ScoredCell, TrialRow } from "./rows.js";

/**
 * A **gain** is this cell's mean minus that of the method `over`, so a negative `errorGain` is an
 * improvement. Each gap is the gain minus the same gain at the value `baseline` of `factor`.
 */
export interface GainComparison
  extends CellLabel,
    WithInterval<"errorGainGap" | "successGainGap">,
    HolmPValues {
  factor: Factor;
  baseline: string;
  baselineRun: string;
  over: string;
  /** The smallest number of trials used from any of the four cells. */
  trials: number;
  /** Whether all four cells are paired by problem. */
  paired: boolean;
  errorGain: number | null;
  baselineErrorGain: number | null;
  errorP: number | null;
  successGain: number | null;
  baselineSuccessGain: number | null;
  successP: number | null;
  /** Why the row has no intervals or p-values. Empty if it has them. */
  noInterval: string;
  metric: string;
  unit: string;
}

export interface GainOptions {
  /** The factor along which the gains are compared. Default `model`. */
  by?: Exclude<Factor, "method">;
  /** The method over which each gain is measured. Default `cot`. */
  over?: string;
}

/** The trials of one cell, and the sign of its mean in the contrast. */
interface Term {
  rows: TrialRow[];
  sign: number;
}

/** The signs of the cell, its `over` cell, the baseline cell, and the baseline's `over` cell. */
const SIGNS = [1, -1, -1, 1];

/** Restricts `terms` to the trial indices that all have, so that equal positions have one problem. */
function alignTerms(terms: Term[]): Term[] {
  const indexed = terms.map(({ rows }) => indexBy(rows, ({ trial }) => trial));
  const trials = [...indexed[0].keys()].filter((trial) => indexed.every((rows) => rows.has(trial)));
  return terms.map(({ sign }, index) => ({
    sign,
    rows: trials.flatMap((trial) => indexed[index].get(trial) ?? []),
  }));
}

/** Splits the four cells into independent blocks, in order. The terms of one block are paired. */
function buildBlocks(cells: ScoredCell[]): Term[][] {
  const terms = cells.map(({ rows }, index) => ({ rows, sign: SIGNS[index] }));
  if (cells.slice(1).every((other) => shouldPair(cells[0], other))) return [alignTerms(terms)];
  return [0, 2].flatMap((start) => {
    const pair = terms.slice(start, start + 2);
    return shouldPair(cells[start], cells[start + 1])
      ? [alignTerms(pair)]
      : pair.map((term) => [term]);
  });
}

const getValues = ({ rows }: Term, field: string): Sample =>
  rows.map((row) => getFieldValue(row, field));

/** The signed sum of a block's values at each position, with the examples of all its trials. */
function sumBlock(block: Term[], field: string): ClusteredSample {
  const samples = block.map((term) => getValues(term, field));
  const designs = block.map(({ rows }) => getDesign(rows));
  return {
    values: samples[0].map((_, index) =>
      samples.some((values) => values[index] === null)
        ? null
        : snapToZero(
            block.reduce((sum, { sign }, term) => sum + sign * Number(samples[term][index]), 0),
          ),
    ),
    examples: samples[0].map((_, index) => designs.flatMap(({ examples }) => examples[index])),
  };
}

/**
 * The variance of the mean of `count` values that one pseudo-observation at each extreme would add, as
 * in Agresti and Caffo's interval. Without it, a few rare successes or none give too small a variance.
 */
const getPseudoVariance = (termCount: number, count: number): number =>
  (termCount === 1 ? 1 : 2) / (count + 2) ** 2;

interface GainTest {
  gain: number | null;
  baselineGain: number | null;
  gap: Interval;
  p: number | null;
}

const NO_TEST: GainTest = {
  gain: null,
  baselineGain: null,
  gap: { value: null, low: null, high: null },
  p: null,
};

function testGains(blocks: Term[][], field: string, allowsInterval: boolean): GainTest {
  const samples = blocks.map((block) => sumBlock(block, field));
  // A position that lacks one of its block's values is omitted from every mean of that block.
  const means = blocks.flatMap((block, blockIndex) =>
    block.map((term) =>
      computeMean(
        getValues(term, field).filter((_, index) => samples[blockIndex].values[index] !== null),
      ),
    ),
  );
  if (!means.every((mean) => mean !== null)) return NO_TEST;
  const gain = means[0] - means[1];
  const baselineGain = means[2] - means[3];
  const value = Number(snapToZero(gain - baselineGain));
  const variance = allowsInterval ? estimateVariance(...samples) : null;
  if (!variance) return { gain, baselineGain, gap: { value, low: null, high: null }, p: null };
  for (const block of field === "success" ? blocks : [])
    variance.trial += getPseudoVariance(block.length, block[0].rows.length);
  const margin = getCriticalValue(variance) * getStandardError(variance);
  const gap = { value, low: value - margin, high: value + margin };
  return { gain, baselineGain, gap, p: computePValue(value, variance) };
}

/** One row for each error metric of the four `cells`, which are in the order of `SIGNS`. */
function compareGains(cells: ScoredCell[]) {
  const blocks = buildBlocks(cells);
  const terms = blocks.flat();
  const trials = Math.min(...terms.map(({ rows }) => rows.length));
  const noInterval =
    trials < 2
      ? "fewer than 2 trials"
      : (terms.map(({ rows }) => getDesign(rows).noInterval).find(Boolean) ?? "");
  return listSharedMetrics(cells[0], cells[2]).map((metric, index) => {
    const error = testGains(blocks, getTestedColumn(metric).trialField, !noInterval);
    const success = shouldTestSuccess(cells, index)
      ? testGains(blocks, "success", !noInterval)
      : NO_TEST;
    return {
      trials,
      paired: blocks.length === 1,
      errorGain: error.gain,
      baselineErrorGain: error.baselineGain,
      ...flattenInterval("errorGainGap", error.gap),
      errorP: error.p,
      successGain: success.gain,
      baselineSuccessGain: success.baselineGain,
      ...flattenInterval("successGainGap", success.gap),
      successP: success.p,
      noInterval,
      metric: metric.name,
      unit: metric.unit,
    };
  });
}

/** Tests whether each method's gain over `options.over` differs from its gain at `baseline`. */
export function gainComparisons(
  runs: Run | Run[],
  baseline?: string | number,
  options: GainOptions = {},
): GainComparison[] {
  checkOptionNames("gainComparisons", options, ["by", "over"]);
  const otherFactors = FACTORS.filter((name) => name !== "method");
  const factor = requireOneOf("factor of a gain", options.by ?? "model", otherFactors);
  const cells = listNonEmptyCells(runs);
  const level = resolveBaseline(cells, factor, baseline);
  const over = resolveBaseline(cells, "method", options.over);
  const findOverCell = (scored: ScoredCell): ScoredCell | undefined =>
    findBaselineCells(cells, scored, "method", over).find(({ run }) => run === scored.run);
  const rows = cells.flatMap((scored) =>
    findBaselineCells(cells, scored, factor, level).flatMap((other) => {
      const fourCells = [scored, findOverCell(scored), other, findOverCell(other)];
      if (!fourCells.every((cell) => cell !== undefined) || new Set(fourCells).size < 4) return [];
      const label = { ...scored.label, factor, baseline: level, baselineRun: other.run.name, over };
      return compareGains(fourCells).map((fields) => ({ ...label, ...fields }));
    }),
  );
  return addHolmPValues(rows);
}
