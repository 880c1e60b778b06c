import { findBuiltInTask, listMetrics } from "../tasks/specs.js";
import type { MetricSpec } from "../trial/metrics.js";
import type { Manifest } from "./manifest.js";

/** The metrics of a task of a run, the primary one first. Requires no plugin. */
export function getTaskMetrics(
  { metrics, tasks }: Pick<Manifest, "metrics" | "tasks">,
  taskName: string,
): MetricSpec[] {
  if (metrics && Object.hasOwn(metrics, taskName)) return metrics[taskName];
  const spec = tasks.find(({ name }) => name === taskName);
  return spec ? listMetrics(findBuiltInTask(spec)) : [];
}
