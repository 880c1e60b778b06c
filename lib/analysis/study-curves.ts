import { groups } from "d3-array";
import { InputError } from "../core/errors.js";
import { buildCellConfig } from "../experiment/cell-config.js";
import { type CellPlan, getCellKey } from "../experiment/manifest.js";
import { findMethod } from "../experiment/registry.js";
import { TrialFactory } from "../experiment/trial-factory.js";
import { createInMemoryRun, generateCellJobs, runJob } from "../log/jobs.js";
import type { Run, StoredTrial } from "../log/reader.js";
import type { TaskSpec } from "../tasks/families.js";
import { getDefaultRules } from "../tasks/specs.js";
import { usesTools } from "../trial/tool-calls.js";
import { alignKeys } from "./metrics.js";
import { type CellResult, results, resultsByAttempt } from "./results.js";

/** The solvers that ignore feedback. */
const BASELINE_SOLVERS = ["constant", "random"];
const BASELINE_TRIALS = 200;

/** The settings of a variant that a baseline solver does not take from the model's cell. */
const POLICY_SETTING = /^(rounds|temperature|stop)=/;

/** Runs the baseline solvers on one task of `run`, unless the task requires a plugin. */
async function runBaselineSolvers(run: Run, spec: TaskSpec, modelCell: CellPlan): Promise<Run[]> {
  const manifest = { ...run.manifest, tasks: [spec] };
  let trialFactory: TrialFactory;
  try {
    trialFactory = await TrialFactory.open(manifest);
    trialFactory.getTask(spec.name);
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
  const variant = modelCell.variant.split(" ").filter((setting) => !POLICY_SETTING.test(setting));
  const cells = BASELINE_SOLVERS.flatMap((name) => findMethod(name, spec) ?? []).map((solver) => ({
    task: spec.name,
    method: solver.name,
    examples: 0,
    trials: BASELINE_TRIALS,
    variant: variant.join(" "),
    ...buildCellConfig(solver, getDefaultRules(spec, manifest.protocol, trialFactory.plugins)),
  }));
  const trials: StoredTrial[] = [];
  for (const job of generateCellJobs(cells)) trials.push(await runJob(trialFactory, job));
  return [createInMemoryRun("baseline", { ...manifest, cells }, trials)];
}

/** A trial with tools has no answer before its last reply, so a smaller limit would score the cap. */
function isTruncatedToolCell({ manifest }: Run, row: CellResult): boolean {
  const cell = manifest.cells.find((candidate) => getCellKey(candidate) === getCellKey(row));
  return cell !== undefined && usesTools(cell.policy) && row.allowed < cell.policy.answers;
}

/**
 * `resultsByAttempt` of the cells that have trials, with only the last row of a cell that uses tools.
 * A task with no stored solver also gets `BASELINE_SOLVERS`, run in memory on the same task spec.
 */
export async function computeStudyCurves(runs: Run | Run[]): Promise<CellResult[]> {
  const storedCurves = [runs]
    .flat()
    .flatMap((run) =>
      resultsByAttempt(run).filter((row) => row.trials > 0 && !isTruncatedToolCell(run, row)),
    );
  const entries = [runs].flat().flatMap((run) =>
    run.manifest.cells.flatMap((cell) => {
      const spec = run.manifest.tasks.find(({ name }) => name === cell.task);
      const hasTrials = storedCurves.some(
        (row) => row.run === run.name && row.task === cell.task && row.method === cell.method,
      );
      return spec && hasTrials ? [{ run, spec, cell }] : [];
    }),
  );
  const baselineRuns: Run[] = [];
  const entriesByTask = groups(entries, ({ run, spec }) =>
    JSON.stringify([run.manifest.protocol, spec]),
  );
  for (const [, taskEntries] of entriesByTask) {
    if (taskEntries.some(({ cell }) => cell.source === "reference")) continue;
    const [{ run, spec, cell }] = taskEntries;
    baselineRuns.push(...(await runBaselineSolvers(run, spec, cell)));
  }
  return alignKeys([...storedCurves, ...results(baselineRuns)]);
}
