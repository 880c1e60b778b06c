import { type ScoredCell, scoreCells } from "../analysis/rows.js";
import type { Run } from "../log/reader.js";
import type { Throw } from "../physics/bounce/engine.js";
import { loadEngine } from "../physics/bounce/engines.js";
import { surfaceOf } from "../physics/terrain/terrain.js";
import type { ThrowSpec } from "../tasks/throw/spec.js";
import { createThrowTask, type ThrowProblem } from "../tasks/throw/task.js";
import type { Attempt } from "../trial/method.js";
import type { Answer, Outcome, Task } from "../trial/task.js";
import { usesTools } from "../trial/tool-calls.js";

/** The cells in which a model sees its earlier answers, and chooses when to stop. */
export const getConversationCells = (runs: Run | Run[]): ScoredCell[] =>
  [...scoreCells(runs)].filter(
    ({ cell: { source, policy } }) =>
      source === "measured" &&
      policy.history === "kept" &&
      policy.stops !== "success" &&
      !usesTools(policy),
  );

/** A conversation cell with its task, because runs loaded without text have no landings. */
export interface ThrowCell extends ScoredCell {
  spec: ThrowSpec;
  task: Task<ThrowProblem, Throw>;
  /** v√h, with h measured from the ground. On flat ground the landing is proportional to it. */
  getReach(answer: Answer): number;
  /** Simulates the throw that was reported to the model after `attempt`, if there was one. */
  simulateFeedback(problem: ThrowProblem, attempt: Attempt): Outcome<Throw> | undefined;
}

export async function loadThrowCells(runs: Run | Run[]): Promise<ThrowCell[]> {
  const throwCells: ThrowCell[] = [];
  for (const scored of getConversationCells(runs)) {
    const spec = scored.run.manifest.tasks.find(({ name }) => name === scored.cell.task);
    if (spec?.kind !== "throw") continue;
    await loadEngine(spec.setup.engine);
    const task = createThrowTask(spec);
    const groundHeight = surfaceOf(spec.setup.terrain)(0);
    throwCells.push({
      ...scored,
      spec,
      task,
      getReach: ({ height, horizontal_velocity }) =>
        horizontal_velocity * Math.sqrt(Math.max(0, height - groundHeight)),
      simulateFeedback(problem, { answer, outcome, decoy }) {
        const reported = scored.cell.policy.feedback === "simulation" ? answer : decoy?.answer;
        return outcome && reported && task.simulate(problem, reported);
      },
    });
  }
  return throwCells;
}
