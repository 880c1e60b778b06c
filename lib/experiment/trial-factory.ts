import { InputError } from "../core/errors.js";
import { createRandom } from "../core/random.js";
import { parseWithSchema } from "../core/schema.js";
import { findFamily, type TaskSpec } from "../tasks/families.js";
import { createTask } from "../tasks/specs.js";
import { drawExamples, selectExamplePool } from "../trial/examples.js";
import { scoreTrial } from "../trial/loop.js";
import type { Attempt, Example, Method, Policy, Solver, Trial } from "../trial/method.js";
import { formatExample } from "../trial/prompts.js";
import type { Task } from "../trial/task.js";
import {
  type CellPlan,
  getCellKey,
  MANIFEST_FILE,
  type Manifest,
  type TrialId,
  type WarmUpPlan,
} from "./manifest.js";
import { mergePlugins, type Plugin } from "./plugins.js";
import { getExampleSource, requireMethod } from "./registry.js";
import { checkTemplatePaths } from "./template-paths.js";

/** The finished trials of one warm-up, and the successes among them in order. */
interface WarmUpState {
  finished: Set<number>;
  successes: Example[];
  /** The pools selected from `successes`, by task, example count and problem. */
  examplePools: Map<string, ReturnType<typeof selectExamplePool>>;
}

/** Bounds `WarmUpState.examplePools` for a task in which every trial has its own problem. */
const MAX_CACHED_POOL_COUNT = 1000;

export const getWarmUpTrialId = ({ tasks, method }: WarmUpPlan, index: number): TrialId => ({
  task: tasks[index % tasks.length],
  method,
  examples: 0,
  index,
  warmUp: true,
});

/** Builds a `Trial` deterministically from a `TrialId` and `manifest.seed`. */
export class TrialFactory {
  readonly #tasks = new Map<string, Task>();
  readonly #warmUpStates = new Map<string, WarmUpState>();

  private constructor(
    readonly manifest: Manifest,
    readonly plugins: Plugin,
  ) {}

  static async open(manifest: Manifest, plugins?: Plugin[]): Promise<TrialFactory> {
    const merged = mergePlugins(plugins);
    for (const spec of manifest.tasks) {
      const family = findFamily(spec, merged);
      if (family?.specSchema)
        parseWithSchema(family.specSchema, spec, `Invalid spec of the task "${spec.name}":`);
      await family?.load?.(spec);
    }
    return new TrialFactory(manifest, merged);
  }

  getSpec(name: string): TaskSpec {
    const spec = this.manifest.tasks.find((task) => task.name === name);
    if (spec === undefined)
      throw new InputError(`${MANIFEST_FILE} does not describe the task "${name}".`);
    return spec;
  }

  getTask(name: string): Task {
    const task = this.#tasks.get(name) ?? createTask(this.getSpec(name), this.plugins);
    this.#tasks.set(name, task);
    return task;
  }

  getMethod({ method, task }: Pick<TrialId, "method" | "task">): Method | Solver {
    return requireMethod(method, this.getSpec(task), this.plugins);
  }

  /** Independent of the method, so that trials can be paired across methods. */
  drawProblem({ task, index, warmUp }: Pick<TrialId, "task" | "index" | "warmUp">): unknown {
    const random = createRandom(this.manifest.seed, task, warmUp ? "warm-up" : "problem", index);
    return this.getTask(task).draw(random, { index, warmUp: warmUp === true });
  }

  /** Trial `id`. With examples, its example pool must be `ready`. */
  createTrial(id: TrialId, policy: Policy): Trial {
    const identity = [
      this.manifest.seed,
      getCellKey({ task: id.task, method: getExampleSource(id.method), examples: id.examples }),
      id.warmUp ? "warm-up" : "",
      id.index,
    ];
    const trial: Trial = {
      task: this.getTask(id.task),
      problem: this.drawProblem(id),
      policy,
      templates: this.manifest.templates,
      random: (...purpose) => createRandom(...identity, ...purpose),
      examples: [],
    };
    if (id.examples === 0) return trial;
    const examplePool = this.#selectExamplePool(id, trial.problem);
    if (examplePool === undefined)
      throw new InputError(
        `Cell ${getCellKey(id)} requires more examples than the warm-up produced.`,
      );
    trial.examples = drawExamples(trial, examplePool.examples, id.examples);
    return trial;
  }

  /** Records a finished warm-up trial. */
  addWarmUpTrial(stored: TrialId & { problem: unknown; attempts: Attempt[] }): void {
    const { policy } = this.getWarmUp(stored);
    const state = this.#getWarmUpState(stored);
    state.finished.add(stored.index);
    const { success, scored } = scoreTrial(policy, stored.attempts);
    if (!success || scored?.answer === undefined) return;
    const { index, problem, attempts } = stored;
    const text = formatExample(
      { task: this.getTask(stored.task), problem, policy, templates: this.manifest.templates },
      attempts,
      scored,
    );
    state.successes.push({ index, problem, answer: scored.answer, text });
    state.successes.sort((a, b) => a.index - b.index);
    state.examplePools.clear();
  }

  countSuccesses(warmUp: WarmUpPlan): number {
    return this.#getWarmUpState(getWarmUpTrialId(warmUp, 0)).successes.length;
  }

  getWarmUp({ task, method }: Pick<TrialId, "task" | "method">): WarmUpPlan {
    const { experiment } = this.getSpec(task);
    const warmUp = this.manifest.warmUps.find(
      (plan) => plan.experiment === experiment && plan.method === getExampleSource(method),
    );
    if (warmUp === undefined)
      throw new InputError(`${MANIFEST_FILE} plans no warm-up for ${method} on ${task}.`);
    return warmUp;
  }

  /**
   * The number of warm-up trials that `cell` requires, given the successes so far. More successes
   * can only lower it. `Infinity` while there are too few.
   */
  getWarmUpLength(cell: CellPlan): number {
    let length = 0;
    const seenProblems = new Set<string>();
    const { problemCount = Infinity } = this.getTask(cell.task);
    for (let index = 0; index < cell.trials && length < Infinity; index++) {
      if (seenProblems.size === problemCount) break;
      const problem = this.drawProblem({ task: cell.task, index });
      if (seenProblems.has(JSON.stringify(problem))) continue;
      seenProblems.add(JSON.stringify(problem));
      length = Math.max(length, this.#selectExamplePool(cell, problem)?.trials ?? Infinity);
    }
    return length;
  }

  /** `ready` once no later warm-up trial can change the cell's examples. */
  getExamplePoolState(cell: CellPlan): "ready" | "insufficient" | "pending" {
    if (cell.examples === 0) return "ready";
    const length = this.getWarmUpLength(cell);
    const { finished } = this.#getWarmUpState(cell);
    let contiguousCount = 0;
    while (finished.has(contiguousCount)) contiguousCount++;
    if (length <= contiguousCount) return "ready";
    return contiguousCount >= this.manifest.warmUpRule.maxTrials ? "insufficient" : "pending";
  }

  /** Throws for an invalid terrain or option, which a trial would report as an impossible answer. */
  validateTasks(): void {
    for (const spec of this.manifest.tasks) findFamily(spec, this.plugins)?.validate?.(spec);
    const { templates, cells } = this.manifest;
    if (templates === undefined) return;
    for (const name of new Set(cells.flatMap(({ task, sampling }) => (sampling ? task : []))))
      checkTemplatePaths(templates, this.getTask(name));
  }

  #getWarmUpState(id: Pick<TrialId, "task" | "method">): WarmUpState {
    const { experiment, method } = this.getWarmUp(id);
    const state = this.#warmUpStates.get(`${experiment}/${method}`) ?? {
      finished: new Set(),
      successes: [],
      examplePools: new Map(),
    };
    this.#warmUpStates.set(`${experiment}/${method}`, state);
    return state;
  }

  #selectExamplePool(
    id: Omit<TrialId, "index">,
    problem: unknown,
  ): ReturnType<typeof selectExamplePool> {
    // Selection simulates every example's answer, so trials with one problem share the result.
    const { successes, examplePools } = this.#getWarmUpState(id);
    const key = `${id.task}/${id.examples}/${JSON.stringify(problem)}`;
    if (examplePools.has(key)) return examplePools.get(key);
    const examplePool = selectExamplePool(
      { task: this.getTask(id.task), problem },
      id.examples,
      successes,
      this.manifest.warmUpRule,
    );
    if (examplePools.size < MAX_CACHED_POOL_COUNT) examplePools.set(key, examplePool);
    return examplePool;
  }
}
