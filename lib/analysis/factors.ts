// Which cells a comparison along one factor contrasts.
import { InputError, requireOneOf } from "../core/errors.js";
import { isDeepEqual } from "../core/json-diff.js";
import { REFERENCE_LABEL } from "../experiment/labels.js";
import { getExampleSource } from "../experiment/registry.js";
import type { Run } from "../log/reader.js";
import { getProblemTraits } from "../tasks/problem-traits.js";
import type { ScoredCell } from "./rows.js";

const FACTOR_FIELDS = {
  model: "modelLabel",
  prompt: "promptLabel",
  method: "method",
  task: "task",
  examples: "examples",
} as const;

export type Factor = keyof typeof FACTOR_FIELDS;
export const FACTORS = Object.keys(FACTOR_FIELDS) as Factor[];

/** The default baseline, if the runs have it. Otherwise it is the first level. */
const DEFAULT_LEVELS: Partial<Record<Factor, string>> = { prompt: "default", examples: "0" };

/** The value of `factor` in a cell. */
export const getLevel = ({ label }: ScoredCell, factor: Factor): string =>
  String(label[FACTOR_FIELDS[factor]]);

/** A solver has no model or prompt. */
const hasFactor = ({ cell }: ScoredCell, factor: Factor): boolean =>
  cell.source === "measured" || (factor !== "model" && factor !== "prompt");

/** Returns `requested` or the default baseline. Throws unless some of `cells` have that level. */
export function resolveBaseline(
  cells: ScoredCell[],
  factor: Factor,
  requested?: string | number,
): string {
  const levels = [
    ...new Set(
      cells.filter((cell) => hasFactor(cell, factor)).map((cell) => getLevel(cell, factor)),
    ),
  ];
  if (factor === "method")
    return requireOneOf("method to compare with", String(requested ?? "cot"), levels);
  if (levels.length < 2) {
    throw new InputError(
      `Comparing by ${factor} requires finished trials at two values of it, but the runs have ${levels[0] === undefined ? "none" : `only "${levels[0]}"`}.`,
    );
  }
  const level = requested ?? levels.find((other) => other === DEFAULT_LEVELS[factor]) ?? levels[0];
  return requireOneOf(`${factor} to compare with`, String(level), levels);
}

const getParentName = ({ name }: Run): string => name.slice(0, name.lastIndexOf("/") + 1);

/** Whether `other` holds the reference solvers of the study that `run` belongs to. */
const isStudyReference = (run: Run, other: Run): boolean =>
  run.manifest.labels !== undefined &&
  other.manifest.labels?.model === REFERENCE_LABEL &&
  getParentName(run) === getParentName(other);

/** The options that define a cell's problem. The temperature belongs to its model. */
const getProblemVariant = ({ cell }: ScoredCell): string =>
  cell.variant.replace(/(^| )temperature=\S+/, "").trim();

/** Whether two cells are equal in everything but `factor`. */
function isComparable(scored: ScoredCell, other: ScoredCell, factor: Factor): boolean {
  const isSolverBaseline =
    factor === "method" && other.cell.source === "reference" && other.cell.examples === 0;
  const hasSameLevel = (name: Factor): boolean =>
    name === factor || getLevel(scored, name) === getLevel(other, name);
  if (!hasSameLevel("task") || !hasSameLevel("method")) return false;
  if (!hasSameLevel("examples") && !isSolverBaseline) return false;
  const spansRuns = factor === "model" || factor === "prompt";
  if (!spansRuns && scored.run === other.run) return true;
  if (scored.label.protocol !== other.label.protocol) return false;
  if (getProblemVariant(scored) !== getProblemVariant(other)) return false;
  if (!spansRuns) return isSolverBaseline && isStudyReference(scored.run, other.run);
  if (!hasFactor(scored, factor) || !hasSameLevel("model") || !hasSameLevel("prompt")) return false;
  // Two tasks named `custom`, or two models or prompts with one label, can still differ.
  const getFixedSettings = ({ run: { manifest }, cell }: ScoredCell): unknown => [
    manifest.tasks.find(({ name }) => name === cell.task),
    factor === "model" ? (manifest.templates ?? {}) : { ...manifest.model, runtimes: [] },
  ];
  return isDeepEqual(getFixedSettings(scored), getFixedSettings(other));
}

/** The cells at the level `baseline` of `factor` that equal `scored` in every other factor. */
export const findBaselineCells = (
  cells: ScoredCell[],
  scored: ScoredCell,
  factor: Factor,
  baseline: string,
): ScoredCell[] =>
  getLevel(scored, factor) === baseline
    ? []
    : cells.filter(
        (other) => getLevel(other, factor) === baseline && isComparable(scored, other, factor),
      );

/** Whether the trials of two cells have the same problems, and pairing them gains power. */
export function shouldPair(scored: ScoredCell, other: ScoredCell): boolean {
  const { run, cell } = scored;
  if (scored.rows[0].problemSet !== other.rows[0].problemSet) return false;
  // Trial k of `copy-example` is shown the same examples as trial k of the method that it copies.
  const hasSameExamples =
    run === other.run &&
    cell.examples === other.cell.examples &&
    getExampleSource(cell.method) === getExampleSource(other.cell.method);
  const spec = run.manifest.tasks.find(({ name }) => name === cell.task);
  return hasSameExamples || !getProblemTraits(spec).isFixed;
}
