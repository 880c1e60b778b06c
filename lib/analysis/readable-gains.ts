import { formatPercent } from "../core/format.js";
import type { GainComparison } from "./gains.js";
import {
  dropEmptyColumns,
  formatGap,
  formatLabels,
  formatPValue,
  type ReadableRow,
} from "./readable.js";

const formatRateGain = (rate: number | null): string =>
  rate === null ? "–" : formatPercent(rate, 1);

function formatSignedGap(
  row: GainComparison,
  name: "errorGainGap" | "successGainGap",
  formatValue: (value: number | null) => string,
): string {
  const low = row[`${name}Low`];
  const interval =
    low === null ? "" : ` (${formatValue(low)} to ${formatValue(row[`${name}High`])})`;
  return formatValue(row[name]) + interval;
}

export const readableGainComparisons = (rows: readonly GainComparison[]): ReadableRow[] =>
  dropEmptyColumns(
    rows.map((row) => ({
      ...formatLabels(row, rows),
      over: row.over,
      against: `${row.factor} ${row.baseline}`,
      trials: row.paired ? `${row.trials} paired` : row.trials,
      metric: row.errorGain === null ? "" : `${row.metric} ${row.unit && `(${row.unit})`}`.trim(),
      "error gain": formatGap(row.errorGain, row),
      "baseline's error gain": formatGap(row.baselineErrorGain, row),
      "error gain gap": formatSignedGap(row, "errorGainGap", (value) => formatGap(value, row)),
      "error p": formatPValue(row.errorP),
      "error p, Holm": formatPValue(row.errorHolmP),
      "success gain": formatRateGain(row.successGain),
      "baseline's success gain": formatRateGain(row.baselineSuccessGain),
      "success gain gap": formatSignedGap(row, "successGainGap", formatRateGain),
      "success p": formatPValue(row.successP),
      "success p, Holm": formatPValue(row.successHolmP),
      "no p-value": row.noInterval,
    })),
  );
