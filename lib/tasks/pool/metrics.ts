import { POCKETS } from "../../physics/pool/table.js";
import type { MetricSpec } from "../../trial/metrics.js";
import type { PoolPuzzle } from "./spec.js";

/** The metrics of a goal that pots a ball. Their values are in `Outcome.credit`. */
export const POT_METRICS: MetricSpec[] = [
  { name: "nearest", unit: "m", reduce: "min" },
  { name: "hit", unit: "", reduce: "any" },
  { name: "potted", unit: "", reduce: "any" },
];

/** Before any shot, `nearest` is the object ball's initial distance (m) from its pocket. */
export function getInitialMetrics({ balls, goal }: PoolPuzzle): Record<string, number> {
  const [pot] = goal.pot ?? [];
  if (pot === undefined) return {};
  const [x, y] = balls[pot.ball];
  const distances = POCKETS.filter(({ id }) => pot.pocket === "any" || pot.pocket === id).map(
    ({ centre, radius }) => Math.hypot(centre[0] - x, centre[1] - y) - radius,
  );
  return { nearest: Math.max(0, Math.min(...distances)) };
}
