import type { Run } from "../log/reader.js";
import { findBuiltInTask } from "../tasks/specs.js";
import { scoreTrial } from "../trial/loop.js";
import { parseMetrics } from "./metrics.js";
import { type CellLabel, scoreCells } from "./rows.js";

/** One parameter of one trial. Both values are in `unit`. */
export interface ParameterEstimate extends CellLabel {
  trial: number;
  parameter: string;
  unit: string;
  trueValue: number;
  /** The estimate in the scored answer, or `null` if the trial is unanswered. */
  estimate: number | null;
}

/** One row for each parameter of each finished trial, of the tasks whose answers are estimates. */
export function parameterEstimates(runs: Run | Run[]): ParameterEstimate[] {
  return [...scoreCells(runs)].flatMap(({ run, cell, label, trials, metrics }) => {
    const spec = run.manifest.tasks.find(({ name }) => name === cell.task);
    const task = spec && findBuiltInTask(spec);
    if (task?.getTrueValues === undefined) return [];
    const { fields, getTrueValues } = task;
    const [primaryMetric] = parseMetrics({ metrics });
    return trials.flatMap(({ index, problem, attempts }) => {
      const { scored } = scoreTrial(cell.policy, attempts, primaryMetric.name);
      const trueValues = getTrueValues(problem);
      return fields.map(({ name, units }) => ({
        ...label,
        trial: index,
        parameter: name,
        unit: units?.[0] ?? "",
        trueValue: trueValues[name],
        estimate: scored?.answer?.[name] ?? null,
      }));
    });
  });
}
