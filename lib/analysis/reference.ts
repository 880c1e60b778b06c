import { group } from "d3-array";
import { shareResult } from "../core/shared-results.js";
import { createSolverPolicy } from "../experiment/cell-config.js";
import { type CellPlan, getCellKey } from "../experiment/manifest.js";
import { buildPlan } from "../experiment/plan.js";
import type { PlanOptions } from "../experiment/plan-options.js";
import { TrialFactory } from "../experiment/trial-factory.js";
import { createInMemoryRun, generateCellJobs, runJob } from "../log/jobs.js";
import type { Run, StoredTrial } from "../log/reader.js";
import { COPY_EXAMPLE } from "../methods/solvers.js";
import { getProblemTraits } from "../tasks/problem-traits.js";
import { checkMetricNames } from "./metric-names.js";

/** A trial of these solvers takes thousands of simulations. Others cost less to repeat than to keep. */
const SHARED_SOLVERS = ["search", "least-squares"];

/** Runs reference solvers in memory. The trials are those that `run` would store. */
export async function referenceRun(options: PlanOptions & { methods: string[] }): Promise<Run> {
  const manifest = buildPlan(options);
  checkMetricNames(manifest);
  const trialFactory = await TrialFactory.open(manifest, options.plugins);
  trialFactory.validateTasks();
  const trials: StoredTrial[] = [];
  for (const cell of manifest.cells) {
    const isShared = SHARED_SOLVERS.includes(cell.method) && !options.plugins;
    const key = ["trial", manifest.seed, manifest.templates, trialFactory.getSpec(cell.task)];
    for (const job of generateCellJobs([cell])) {
      const runTrial = (): Promise<StoredTrial> => runJob(trialFactory, job);
      trials.push(await (isShared ? shareResult([...key, job], runTrial) : runTrial()));
    }
  }
  return createInMemoryRun("reference", manifest, trials);
}

/** Runs `copy-example` on the examples of each finished few-shot trial of `run` that it supports. */
export async function copyExampleRun(run: Run): Promise<Run> {
  const trialFactory = await TrialFactory.open(run.manifest);
  const isSupported = ({ task }: { task: string }): boolean =>
    getProblemTraits(trialFactory.getSpec(task)).getTarget !== undefined;
  // Few-shot intervals require the targets of the warm-up trials, so the result keeps them.
  const trials = run.trials.filter(({ warmUp }) => warmUp);
  for (const trial of trials.filter(isSupported)) trialFactory.addWarmUpTrial(trial);
  const trialsByCell = group(run.trials, getCellKey);
  const cells: CellPlan[] = [];
  for (const { sampling, ...sourceCell } of run.manifest.cells) {
    if (sampling === undefined || sourceCell.examples === 0 || !isSupported(sourceCell)) continue;
    const method = `${COPY_EXAMPLE}:${sourceCell.method}`;
    const policy = createSolverPolicy(1, false);
    cells.push({ ...sourceCell, method, source: "reference", policy });
    for (const { task, examples, index } of trialsByCell.get(getCellKey(sourceCell)) ?? [])
      trials.push(await runJob(trialFactory, { id: { task, method, examples, index }, policy }));
  }
  return createInMemoryRun(run.name, { ...run.manifest, cells }, trials);
}
