import { difference } from "../analysis/compare.js";
import { addHolmPValues, type Comparison } from "../analysis/comparisons.js";
import { referenceRun } from "../analysis/reference.js";
import { type CellResult, resultsByAttempt } from "../analysis/results.js";
import { scoreCells } from "../analysis/rows.js";
import { onlyCells } from "../analysis/select.js";
import { InputError, requireOneOf } from "../core/errors.js";
import type { PlanOptions } from "../experiment/plan-options.js";
import type { Run } from "../log/reader.js";
import type { ThrowSpec } from "../tasks/throw/spec.js";
import type { Policy } from "../trial/method.js";
import { DROP_SOLVER } from "./dropped-ball.js";

export interface ResultBySimulations extends CellResult {
  /** The number of simulations that the scored answer could use. For `self-critique`, its revisions. */
  simulations: number;
  /** Whether this is the method's last row within SimLM's budget. */
  isLast: boolean;
  /** Which answer is scored. A method with one answer counts as `final`. */
  scored: Policy["scored"];
}

/** A control against SimLM, both limited to `allowed` answers and scored by the rule `scored`. */
export interface ControlComparison extends Comparison {
  scored: Policy["scored"];
}

export interface SimulationOptions {
  tasks: string[];
  /** Default 0. */
  examples?: number;
  /** The trial count of each solver. Default 1,000. */
  trials?: number;
}

const SOLVER_NAMES = ["random", "secant", "constant", DROP_SOLVER.name];

const getScoringRule = ({ answers, scored }: Policy): Policy["scored"] =>
  answers === 1 ? "final" : scored;

/** A copy of `run` in which every trial is scored on its best answer. */
function rescoreAsBest(run: Run): Run {
  const cells = run.manifest.cells.map((cell) => ({
    ...cell,
    policy: { ...cell.policy, scored: "best" as const },
  }));
  return { ...run, manifest: { ...run.manifest, cells } };
}

/** The plan options that recreate a stored task, with its terrain and physics. */
function getTaskOptions({ name, setup, target, tolerance, range }: ThrowSpec): PlanOptions {
  const { terrain, ...physics } = setup;
  const terrainName = name.replace(/-varied$/, "");
  const terrainOptions =
    terrainName === "custom"
      ? { terrain }
      : { plugins: [{ terrains: { [terrainName]: terrain } }] };
  return {
    tasks: [name],
    tolerance,
    range,
    ...physics,
    ...(target !== "varied" && { target }),
    ...(terrain !== terrainName && terrainOptions),
  };
}

/** A run's measured cells on one task, and the solvers on that same task. */
interface TaskRuns {
  /** Omitted if no model has trials on the task. */
  measured?: Run;
  solvers: Run;
  /** The number of simulations that SimLM is shown. Omitted if no method revises. */
  budget?: number;
  hasVariedTarget?: boolean;
}

async function* loadTaskRuns(
  runs: Run | Run[],
  { tasks, examples = 0, trials = 1000 }: SimulationOptions,
): AsyncGenerator<TaskRuns> {
  const cache = new Map<string, Run>();
  async function runSolvers(options: PlanOptions): Promise<Run> {
    const key = JSON.stringify(options);
    const plugins = [...(options.plugins ?? []), { methods: [DROP_SOLVER] }];
    const run =
      cache.get(key) ??
      (await referenceRun({ ...options, plugins, methods: SOLVER_NAMES, trials }));
    cache.set(key, run);
    return run;
  }
  for (const task of tasks) {
    const measuredRuns = onlyCells(
      runs,
      (cell) => cell.source === "measured" && cell.task === task && cell.examples === examples,
    ).filter((run) => run.trials.some(({ warmUp }) => !warmUp));
    if (measuredRuns.length === 0) yield { solvers: await runSolvers({ tasks: [task] }) };
    for (const measured of measuredRuns) {
      const { cells, protocol, seed } = measured.manifest;
      const spec = measured.manifest.tasks.find(({ name }) => name === task);
      if (spec?.kind !== "throw") throw new InputError(`The task "${task}" has no throws.`);
      const maxAnswers = Math.max(...cells.map(({ policy }) => policy.answers));
      const budget = maxAnswers > 1 ? maxAnswers - 1 : undefined;
      const solvers = await runSolvers({ ...getTaskOptions(spec), protocol, seed, rounds: budget });
      yield {
        measured,
        solvers: { ...solvers, name: measured.name },
        budget,
        hasVariedTarget: spec.target === "varied",
      };
    }
  }
}

function summariseBySimulations(run: Run, budget = Infinity): ResultBySimulations[] {
  return resultsByAttempt(run).flatMap((row) => {
    const { policy } = run.manifest.cells.filter(({ method }) => method === row.method)[0];
    const scored = getScoringRule(policy);
    // A final answer precedes its own simulation. Selecting the best answer requires all of them.
    const simulations = scored === "final" ? row.allowed - 1 : row.allowed;
    const isLast = row.allowed === policy.answers || simulations === budget;
    return simulations <= budget ? [{ ...row, simulations, isLast, scored }] : [];
  });
}

/**
 * Each model's methods and the reference solvers, at every number of simulations up to SimLM's. The
 * solvers run each run's own task, and take its name. On a task that no model has trials for, they
 * use the `paper` protocol.
 * @param options.scoring `both` adds rows that score each `final` method on its best answer too.
 */
export async function resultsBySimulations(
  runs: Run | Run[],
  { scoring = "own", ...options }: SimulationOptions & { scoring?: "own" | "both" },
): Promise<ResultBySimulations[]> {
  requireOneOf("scoring", scoring, ["own", "both"]);
  const rows: ResultBySimulations[] = [];
  for await (const { measured, solvers, budget } of loadTaskRuns(runs, options)) {
    if (measured) rows.push(...summariseBySimulations(measured, budget));
    if (measured && scoring === "both") {
      const [revising] = onlyCells(
        measured,
        ({ policy }) => policy.scored === "final" && policy.answers > 1,
      );
      rows.push(...summariseBySimulations(rescoreAsBest(revising), budget));
    }
    rows.push(...summariseBySimulations(solvers));
  }
  return rows;
}

function compareWithSimlm({ measured, solvers, hasVariedTarget }: TaskRuns) {
  const [simlm] = onlyCells(measured ?? [], ({ method }) => method === "simlm");
  if (!measured || !simlm.trials.some(({ warmUp }) => !warmUp)) return [];
  const simlmAnswers = simlm.manifest.cells[0].policy.answers;
  return [measured, solvers].flatMap((run) =>
    [...scoreCells(run, { allowed: simlmAnswers })].flatMap(({ cell, label, rows }) => {
      if (cell.method === "simlm" || cell.policy.answers === 1 || rows.length === 0) return [];
      const { scored } = cell.policy;
      const [baseline] = scoreCells(scored === "best" ? rescoreAsBest(simlm) : simlm, {
        allowed: label.allowed,
      });
      const comparison = difference(rows, baseline.rows, { paired: hasVariedTarget });
      return {
        ...label,
        scored,
        baseline: "simlm",
        factor: "method" as const,
        baselineRun: measured.name,
        ...comparison,
      };
    }),
  );
}

/**
 * Each control and solver that gives several answers, against SimLM. SimLM is limited to the same
 * number of answers and scored by the control's rule. A positive `errorGap` favours SimLM.
 */
export async function controlComparisons(
  runs: Run | Run[],
  options: SimulationOptions,
): Promise<ControlComparison[]> {
  const uncorrected: ReturnType<typeof compareWithSimlm> = [];
  for await (const taskRuns of loadTaskRuns(runs, options))
    uncorrected.push(...compareWithSimlm(taskRuns));
  return addHolmPValues(uncorrected);
}
