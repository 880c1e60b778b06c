import { buildPlan } from "../../../experiment/plan.js";
import { TrialFactory } from "../../../experiment/trial-factory.js";
import { createInMemoryRun } from "../../../log/jobs.js";
import type { Run } from "../../../log/reader.js";
import { playTrialSync } from "../../../trial/loop.js";
import type { Solver } from "../../../trial/method.js";
import type { ProtocolName } from "../../../trial/rules.js";

export interface SolverProblem {
  task: string;
  protocol: ProtocolName;
  solver: string;
  problem: unknown;
  trialCount: number;
}

/** Runs `solver` on one `problem` in every trial. Only the trials' random streams differ. */
export async function runSolverOnProblem(options: SolverProblem): Promise<Run> {
  const { task, protocol, solver: method, problem, trialCount } = options;
  const manifest = buildPlan({ tasks: [task], methods: [method], protocol, trials: trialCount });
  const factory = await TrialFactory.open(manifest);
  const trials = Array.from({ length: trialCount }, (_, index) => {
    const id = { task, method, examples: 0, index };
    const trial = { ...factory.createTrial(id, manifest.cells[0].policy), problem };
    const solver = factory.getMethod(id) as Solver;
    const attempts = playTrialSync(trial, (earlier) => solver.move(trial, earlier));
    return { ...id, problem, shown: [], attempts };
  });
  return createInMemoryRun("reference", manifest, trials);
}
