import { InputError } from "../../core/errors.js";
import { getCellKey } from "../../experiment/manifest.js";
import type { Run, StoredTrial } from "../../log/reader.js";
import { loadEngine } from "../../physics/bounce/engines.js";
import type { ThrowProblem } from "../../tasks/throw/task.js";
import { flattenToolCalls } from "../../trial/tool-calls.js";
import type { Figure } from "../base/figure.js";
import { throwsFigure } from "./throws.js";

/** The throws of a stored trial, numbered as its answers are, on its own terrain and engine. */
export async function trialFigure({ manifest }: Run, trial: StoredTrial): Promise<Figure> {
  const spec = manifest.tasks.find(({ name }) => name === trial.task);
  if (spec?.kind !== "throw") throw new InputError(`The task "${trial.task}" has no throws.`);
  await loadEngine(spec.setup.engine);
  const starts = flattenToolCalls(trial.attempts).map(
    ({ answer }) => answer && { height: answer.height, velocity: answer.horizontal_velocity },
  );
  const cell = manifest.cells.find((planned) => getCellKey(planned) === getCellKey(trial));
  return throwsFigure(spec.setup, starts, {
    target: (trial.problem as ThrowProblem).target,
    tolerance: spec.tolerance,
    source: cell?.source ?? "measured",
  });
}
