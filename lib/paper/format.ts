import type { ReadableRow } from "../analysis/readable.js";
import type { WithInterval } from "../analysis/results.js";
import type { CellLabel } from "../analysis/rows.js";
import { formatOrigin } from "../analysis/select.js";

export { formatPValue } from "../analysis/readable.js";

/** The columns that identify a cell, and its trial count. */
export const formatCellLabel = (row: CellLabel & { trials: number }): ReadableRow => ({
  ...formatOrigin(row),
  task: row.task,
  method: row.method,
  examples: row.examples,
  trials: row.trials || "not run",
});

const formatSigned = (value: number): string => `${value > 0 ? "+" : ""}${value.toFixed(2)}`;

/** `-1.20 (-3.00 to +0.60)`. A dash between the bounds would be read as a minus sign. */
export function formatSignedInterval<Name extends string>(
  row: WithInterval<Name>,
  name: Name,
): string {
  const value = row[name];
  const low = row[`${name}Low`];
  const high = row[`${name}High`];
  if (value === null) return "–";
  if (low === null || high === null) return formatSigned(value);
  return `${formatSigned(value)} (${formatSigned(low)} to ${formatSigned(high)})`;
}
