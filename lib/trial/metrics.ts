import { z } from "zod";
import type { Credit, Outcome } from "./task.js";

export const metricSpecSchema = z.object({
  name: z.string().min(1),
  /** Such as `m`. Empty for a boolean or a dimensionless number. */
  unit: z.string(),
  /**
   * The value for a trial. `scored`: that of the scored attempt. `min`: the minimum over all
   * attempts. `any`: whether it is true in any attempt.
   */
  reduce: z.enum(["scored", "min", "any"]),
  /** The upper bound of the capped value, which is also that of a trial with no value. */
  cap: z.number().positive().optional(),
});

/** A quantity that a task measures in each outcome. For a number, lower is better. */
export type MetricSpec = z.infer<typeof metricSpecSchema>;

/** The distance from the target. It is the only metric of a task that declares none. */
export const ERROR_METRIC: MetricSpec = { name: "error", unit: "m", reduce: "scored", cap: 100 };

/** The value of the metric `name` in `outcome`, or `undefined` if it has none. */
export function getMetricValue(
  { metrics, error, credit }: Outcome,
  name: string,
): number | boolean | undefined {
  if (metrics && Object.hasOwn(metrics, name)) return metrics[name];
  if (name === "error") return error;
  return credit && Object.hasOwn(credit, name) ? credit[name as keyof Credit] : undefined;
}
