import { InputError } from "../core/errors.js";
import { isRecord } from "../core/json.js";
import { createRandom } from "../core/random.js";
import { simulateAnswer } from "../trial/loop.js";
import type { Task } from "../trial/task.js";
import {
  getPathValue,
  isPathPlaceholder,
  listPlaceholders,
  type Templates,
} from "../trial/templates.js";

/** Some fields are optional, so a path is looked up in this many random problems and outcomes. */
const SAMPLE_COUNT = 50;

/** Throws if a placeholder such as `{{problem.target}}` names a field that `task` does not have. */
export function checkTemplatePaths(templates: Templates, task: Task): void {
  const paths = Object.entries(templates).flatMap(([name, text]) =>
    listPlaceholders(text)
      .filter(isPathPlaceholder)
      .map((path) => ({ name, path })),
  );
  if (paths.length === 0) return;
  const samples = Array.from({ length: SAMPLE_COUNT }, (_, index) => {
    const random = createRandom("template paths", index);
    const problem = task.draw(random, { index, warmUp: false });
    return { problem, ...simulateAnswer({ task, problem }, task.randomAnswer(random)) };
  });
  for (const { name, path } of paths) {
    if (samples.some((sample) => getPathValue(sample, path) !== undefined)) continue;
    const parentPath = path.split(".").slice(0, -1).join(".");
    const fields = new Set(
      samples
        .map((sample) => getPathValue(sample, parentPath))
        .flatMap((parent) => (isRecord(parent) ? Object.keys(parent) : [])),
    );
    const hint =
      fields.size > 0 ? ` The fields of ${parentPath} are: ${[...fields].join(", ")}.` : "";
    throw new InputError(
      `The template ${name} has {{${path}}}, which the task ${task.name} does not define.${hint}`,
    );
  }
}
