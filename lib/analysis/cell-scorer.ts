import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { getDefaultPromptLabel, REFERENCE_LABEL } from "../experiment/labels.js";
import type { CellPlan } from "../experiment/manifest.js";
import { computeCost } from "../experiment/price.js";
import { getExampleSource } from "../experiment/registry.js";
import type { Run, StoredTrial } from "../log/reader.js";
import { getProblemTraits, type ProblemTraits } from "../tasks/problem-traits.js";
import { getBucketIndex } from "../trial/examples.js";
import { scoreTrial } from "../trial/loop.js";
import type { Attempt } from "../trial/method.js";
import { flattenToolCalls, limitAttempts } from "../trial/tool-calls.js";
import { type Cause, getCause } from "./cause.js";
import {
  listColumns,
  type MetricColumn,
  reduceMetric,
  resolveMetrics,
  serializeMetrics,
  type WithMetrics,
} from "./metrics.js";
import type { CellLabel, ScoredCell, TrialRow } from "./rows.js";
import { getUsedSettings } from "./settings.js";
import { countOptionalTokens, countTokens } from "./usage.js";
import { addDroppedSettings, getEffectiveVariant } from "./variant.js";

function countShownSimulations({ source, policy }: CellPlan, attempts: Attempt[]): number | null {
  if (source === "reference") return null;
  if (policy.feedback === "none") return 0;
  return flattenToolCalls(attempts.slice(0, -1)).filter(({ outcome }) => outcome).length;
}

/** The values that all rows of one task share, in one run. */
export interface ScoringContext extends ProblemTraits, WithMetrics {
  experiment: string;
  problemSet: string;
  /** The metric columns that are fields of a trial row. */
  columns: MetricColumn[];
}

export function createTaskContext(run: Run, task: string): ScoringContext {
  const spec = run.manifest.tasks.find(({ name }) => name === task);
  const traits = getProblemTraits(spec);
  const digest = sha256(utf8ToBytes(JSON.stringify([run.manifest.seed, task, traits.definition])));
  const metrics = resolveMetrics(run, task);
  return {
    ...traits,
    experiment: spec?.experiment ?? task,
    problemSet: bytesToHex(digest.subarray(0, 6)),
    metrics: serializeMetrics(metrics),
    columns: metrics.flatMap(listColumns).filter(({ statistic }) => statistic !== "median"),
  };
}

/** The target bucket of each warm-up trial of the experiment's `method`, by trial index. */
function getExampleBuckets(
  run: Run,
  { experiment, getTarget }: ScoringContext,
  method: string,
): Map<number, number> {
  const tasks = run.manifest.tasks
    .filter((spec) => spec.experiment === experiment)
    .map(({ name }) => name);
  const buckets = new Map<number, number>();
  for (const trial of run.trials) {
    if (getTarget && trial.warmUp && trial.method === method && tasks.includes(trial.task))
      buckets.set(trial.index, getBucketIndex(getTarget(trial.problem)));
  }
  return buckets;
}

/** Scores the trials of one cell as they are added, and retains only their rows. */
export class CellScorer {
  readonly #label: CellLabel;
  readonly #examplePool: string | null = null;
  readonly #buckets?: Map<number, number>;
  readonly #rows: TrialRow[] = [];
  readonly #dropped = new Set<string>();
  readonly #unusableCauses: Cause[] = [];
  #callCount = 0;
  #servedModel?: string;
  /** The problem and answers that every trial so far has. `null` once the cell cannot be deterministic. */
  #commonAnswers?: string | null;

  /** `run.trials` must hold the whole warm-up. */
  constructor(
    private readonly run: Run,
    private readonly cell: CellPlan,
    private readonly context: ScoringContext,
    allowed = Infinity,
  ) {
    const { manifest } = run;
    const model = cell.source === "measured" ? manifest.model : undefined;
    this.#label = {
      run: run.name,
      source: cell.source,
      protocol: manifest.protocol,
      variant: cell.variant,
      model: model?.name ?? "none",
      constrained: model?.constrained ?? false,
      task: cell.task,
      method: cell.method,
      examples: cell.examples,
      allowed: Math.min(allowed, cell.policy.answers),
      modelLabel: model ? (manifest.labels?.model ?? model.name) : REFERENCE_LABEL,
      promptLabel: model
        ? (manifest.labels?.prompt ?? getDefaultPromptLabel(manifest.templates))
        : REFERENCE_LABEL,
    };
    if (cell.examples === 0) return;
    const method = getExampleSource(cell.method);
    this.#examplePool = `${run.name}/${manifest.seed}/${context.experiment}/${method}`;
    this.#buckets = getExampleBuckets(run, context, method);
    this.#commonAnswers = null;
  }

  addTrial(trial: StoredTrial): void {
    const attempts = limitAttempts(this.cell.policy, trial.attempts, this.#label.allowed);
    this.#rows.push(this.#createRow(trial, attempts));
    addDroppedSettings(this.#dropped, trial);
    // The reader rejects a run with two served models, so the first is the only one.
    this.#servedModel ||= trial.attempts.find(
      ({ reply }) => reply?.servedModel,
    )?.reply?.servedModel;
    for (const attempt of attempts) {
      if (!attempt.reply) continue;
      this.#callCount++;
      const cause = getCause(attempt);
      if (cause && !attempt.toolResults?.some(({ outcome }) => outcome))
        this.#unusableCauses.push(cause);
    }
    if (this.#commonAnswers === null) return;
    const answers = flattenToolCalls(attempts).map(({ answer }) => answer);
    const text = JSON.stringify([trial.problem, answers]);
    // A random search that always fails has no answers, which are equal by chance.
    const isFailedSearch = this.cell.method === "search" && !attempts[0].answer;
    this.#commonAnswers = !isFailedSearch && text === (this.#commonAnswers ?? text) ? text : null;
  }

  /**
   * Sets the fields that depend on all the rows.
   * @param listRunDropped Lists the whole run's dropped settings. A cell with no trials takes them, so
   * that it is grouped with the run's other cells.
   */
  finish(listRunDropped: () => string[]): Omit<ScoredCell, "trials"> {
    const { run, cell } = this;
    const rows = this.#rows;
    let dropped: string[] = [];
    if (cell.source === "measured" && run.manifest.model)
      dropped = rows.length > 0 ? [...this.#dropped].sort() : listRunDropped();
    const variant = getEffectiveVariant(run.manifest, cell, dropped);
    const usedSettings = getUsedSettings(run.manifest, cell, dropped, this.#servedModel);
    // A solver, or a model at temperature 0, that gave the same answers to one problem throughout.
    const isGreedy = cell.source !== "measured" || variant.split(" ").includes("temperature=0");
    const deterministic = isGreedy && rows.length > 1 && this.#commonAnswers !== null;
    for (const row of rows) {
      row.variant = variant;
      row.deterministic = deterministic;
      row.temperature = usedSettings.temperature;
      row.settings = usedSettings.settings;
      row.servedModel = usedSettings.servedModel;
    }
    return {
      run,
      cell,
      label: { ...this.#label, variant },
      metrics: this.context.metrics,
      dropped,
      usedSettings,
      rows,
      callCount: this.#callCount,
      unusableCauses: this.#unusableCauses,
    };
  }

  #createRow(trial: StoredTrial, attempts: Attempt[]): TrialRow {
    const { cell } = this;
    const { problemSet, metrics, columns, getTarget, getInitialMetrics } = this.context;
    const label = this.#label;
    const buckets = this.#buckets;
    const price = this.run.manifest.limits?.price;
    const { success, scored } = scoreTrial(cell.policy, attempts, columns[0]?.metric.name);
    const inputTokens = countTokens(attempts, "input");
    const outputTokens = countTokens(attempts, "output");
    // Spreading `label` would give each row its own hidden class, at ten times the cost.
    const row: TrialRow = {
      run: label.run,
      source: label.source,
      protocol: label.protocol,
      variant: label.variant,
      model: label.model,
      constrained: label.constrained,
      task: label.task,
      method: label.method,
      examples: label.examples,
      allowed: label.allowed,
      trial: trial.index,
      target: getTarget?.(trial.problem) ?? null,
      attempts: attempts.length,
      answered: scored !== undefined,
      cause: scored ? null : getCause(attempts[attempts.length - 1]),
      success,
      error: null,
      cappedError: null,
      bestError: null,
      hit: null,
      potted: null,
      nearest: null,
      inputTokens,
      outputTokens,
      unfinished: scored?.outcome?.unfinished ?? null,
      problemSet,
      examplePool: this.#examplePool,
      shown: buckets
        ? trial.shown.map((index) => `${index}/${buckets.get(index) ?? 0}`).join(" ")
        : "",
      deterministic: false,
      simulationsUsed: countShownSimulations(cell, attempts),
      modelLabel: label.modelLabel,
      promptLabel: label.promptLabel,
      temperature: null,
      settings: null,
      servedModel: null,
      reasoningTokens: countOptionalTokens(attempts, "reasoning"),
      cachedTokens: countOptionalTokens(attempts, "cached"),
      cost:
        price && inputTokens !== null && outputTokens !== null
          ? computeCost({ inputTokens, outputTokens }, price)
          : null,
    };
    const getInitialValue = (name: string): number | undefined =>
      getInitialMetrics?.(trial.problem)[name];
    const metricFields = row as object as Record<string, number | boolean | null>;
    for (const column of columns)
      metricFields[column.trialField] = reduceMetric(column, attempts, scored, getInitialValue);
    if (metrics) row.metrics = metrics;
    return row;
  }
}
