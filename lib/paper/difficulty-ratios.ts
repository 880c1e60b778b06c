import { group, groups, sort } from "d3-array";
import { estimateRatio, getDesign } from "../analysis/estimates.js";
import { dropEmptyColumns, formatInterval, type ReadableRow } from "../analysis/readable.js";
import { flattenInterval, type WithInterval } from "../analysis/results.js";
import type { TrialRow } from "../analysis/rows.js";
import { formatOrigin, getOrigin, getOriginKey, type Origin } from "../analysis/select.js";
import { InputError } from "../core/errors.js";
import { TERRAINS } from "../physics/terrain/terrain.js";
import { computeMean } from "../stats/intervals.js";
import { estimateRatioFactors, formatRatioFactors, type RatioFactors } from "./ratio-splits.js";

const DIFFICULTY_TASKS = TERRAINS.filter((name) => name.startsWith("difficulty-"));

/** Experiment C's terrains, in the paper's bands (section 5) and individually. */
export const DIFFICULTY_GROUPS: Record<"band" | "terrain", Record<string, string[]>> = {
  band: {
    easy: DIFFICULTY_TASKS.slice(0, 3),
    medium: DIFFICULTY_TASKS.slice(3, 7),
    hard: DIFFICULTY_TASKS.slice(7),
  },
  terrain: Object.fromEntries(DIFFICULTY_TASKS.map((task, index) => [`${index + 1}`, [task]])),
};

export interface DifficultyRatio extends Origin, WithInterval<"ratio">, RatioFactors {
  by: keyof typeof DIFFICULTY_GROUPS;
  /** `easy`, `medium` or `hard`, or a terrain's difficulty from `1` to `10`. */
  difficulty: string;
  examples: number;
  measure: "meanError" | "cappedError";
  /** The number of the group's terrains that have trials in both samples. */
  terrains: number;
  trials: number;
  baselineTrials: number;
  /** The means of the two samples, in metres. */
  error: number | null;
  baselineError: number | null;
  /** Why the ratio has no interval. Empty if it has one. */
  noInterval: string;
}

export interface DifficultyOptions extends Partial<Pick<DifficultyRatio, "by" | "measure">> {
  /**
   * The trials of `rows`, scored with `allowed: 1`. The ratio's factors are `null` without them,
   * and under `meanError`, where first and last answers omit different trials.
   */
  firstAnswers?: readonly TrialRow[];
}

/**
 * Selects trials so that each terrain has the same weight in both samples. Otherwise an unfinished
 * run would compare one method's easy terrains with the other's hard ones.
 */
function balanceTerrains(rows: TrialRow[], baseline: TrialRow[], tasks: string[]) {
  const samples = [rows, baseline].map((sample) => group(sample, ({ task }) => task));
  const strata = tasks
    .map((task) => ({
      task,
      weight: Math.min(...samples.map((byTask) => byTask.get(task)?.length ?? 0)),
    }))
    .filter(({ weight }) => weight > 0);
  const [numerator, denominator] = samples.map((byTask) => {
    const getRows = (task: string): TrialRow[] => byTask.get(task) ?? [];
    const multiple = Math.floor(
      Math.min(...strata.map(({ task, weight }) => getRows(task).length / weight)),
    );
    return strata.flatMap(({ task, weight }) => getRows(task).slice(0, multiple * weight));
  });
  return { numerator, denominator, terrainCount: strata.length };
}

const getGroupKey = (row: TrialRow): string => `${getOriginKey(row)}/${row.examples}`;

const getTrialKey = (row: TrialRow): string =>
  `${getGroupKey(row)}/${row.task}/${row.method}/${row.trial}`;

/** The error of `rows` over that of `baseline` on experiment C, for each run and example count. */
export function difficultyRatios(
  rows: readonly TrialRow[],
  baseline: readonly TrialRow[],
  { by = "band", measure = "cappedError", firstAnswers }: DifficultyOptions = {},
): DifficultyRatio[] {
  const column = measure === "meanError" ? "error" : "cappedError";
  const firstAnswersByKey = new Map(firstAnswers?.map((row) => [getTrialKey(row), row]));
  function getFirstAnswer(row: TrialRow): TrialRow {
    const first = firstAnswersByKey.get(getTrialKey(row));
    if (first?.allowed === 1) return first;
    throw new InputError(
      `firstAnswers lacks trial ${row.trial} of ${row.task}/${row.method} in run "${row.run}". Use trialRows(runs, { allowed: 1 }).`,
    );
  }
  const [rowsByGroup, baselineByGroup] = [rows, baseline].map((side) => group(side, getGroupKey));
  const experimentRows = [...rows, ...baseline].filter(({ task }) =>
    DIFFICULTY_TASKS.includes(task),
  );
  const representatives = groups(experimentRows, getOriginKey, ({ examples }) => examples).flatMap(
    ([, byExamples]) => sort(byExamples, ([examples]) => examples).map(([, [row]]) => row),
  );
  return representatives.flatMap((representative) =>
    Object.entries(DIFFICULTY_GROUPS[by]).map(([difficulty, tasks]) => {
      const key = getGroupKey(representative);
      const { numerator, denominator, terrainCount } = balanceTerrains(
        rowsByGroup.get(key) ?? [],
        baselineByGroup.get(key) ?? [],
        tasks,
      );
      const splitRows = firstAnswers && measure === "cappedError" ? numerator : [];
      return {
        ...getOrigin(representative),
        by,
        difficulty,
        examples: representative.examples,
        measure,
        terrains: terrainCount,
        trials: numerator.length,
        baselineTrials: denominator.length,
        error: computeMean(numerator.map((row) => row[column])),
        baselineError: computeMean(denominator.map((row) => row[column])),
        ...flattenInterval("ratio", estimateRatio(numerator, denominator, { measure: column })),
        ...estimateRatioFactors(splitRows, splitRows.map(getFirstAnswer), denominator),
        noInterval: getDesign(numerator).noInterval || getDesign(denominator).noInterval,
      };
    }),
  );
}

export const readableRatios = (rows: readonly DifficultyRatio[]): ReadableRow[] =>
  dropEmptyColumns(
    rows.map((row) => ({
      ...formatOrigin(row),
      examples: row.examples,
      difficulty: row.difficulty,
      terrains: `${row.terrains} of ${DIFFICULTY_GROUPS[row.by][row.difficulty].length}`,
      trials: `${row.trials}, ${row.baselineTrials}`,
      "error (m)": row.error?.toFixed(2) ?? "–",
      "baseline (m)": row.baselineError?.toFixed(2) ?? "–",
      ratio: row.trials === 0 ? "not run" : formatInterval(row, "ratio"),
      ...formatRatioFactors(row),
      "no interval": row.noInterval,
    })),
  );
