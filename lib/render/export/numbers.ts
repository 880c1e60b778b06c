import type { Comparison } from "../../analysis/comparisons.js";
import { createMeasure, type Measure, SUCCESS_MEASURE } from "../../analysis/measures.js";
import { getFieldValue, listColumns, parseMetrics } from "../../analysis/metrics.js";
import { formatPValue } from "../../analysis/readable.js";
import type { CellResult } from "../../analysis/results.js";
import type { CellLabel } from "../../analysis/rows.js";
import { formatSettings } from "../../analysis/study-labels.js";
import { toSingleLine } from "../../core/escape.js";
import { encodeName, formatNumber } from "./latex-text.js";

const HEADER = String.raw`% \simlm{RUN/TASK/METHOD/EXAMPLES/FIELD} prints one number. An unknown key is an error.
\providecommand\simlmdefine[2]{\expandafter\gdef\csname simlm@\detokenize{#1}\endcsname{#2}}
\providecommand\simlm{}
\protected\def\simlm#1{\ifcsname simlm@\detokenize{#1}\endcsname\csname simlm@\detokenize{#1}\endcsname\else\PackageError{simlm}{Unknown number \detokenize{#1}}{numbers.tex lists every key.}\textbf{??}\fi}
`;

type Formatter = (value: number) => string;

const formatPercentage: Formatter = (value) =>
  `${formatMeasureValue(100 * value, SUCCESS_MEASURE)}\\%`;
const formatCount: Formatter = (value) => value.toFixed(0);
const formatTwoDecimals: Formatter = (value) => formatNumber(value, 2);
const formatP: Formatter = (value) => formatPValue(value).replace("<", "\\ensuremath{<}");
/** Three significant digits, and at least two decimals. */
const formatSmallNumber: Formatter = (value) =>
  formatNumber(value, Math.min(12, Math.max(2, 2 - Math.floor(Math.log10(Math.abs(value) || 1)))));

/** `value` is in the unit of `measure`. A rate under 0.1% has a second decimal, so that it is not 0. */
export const formatMeasureValue = (value: number, { isRate, digits }: Measure): string =>
  formatNumber(value, isRate ? (value !== 0 && Math.abs(value) < 0.1 ? 2 : 1) : digits);

const withInterval = (field: string, format: Formatter): Record<string, Formatter> => ({
  [field]: format,
  [`${field}Low`]: format,
  [`${field}High`]: format,
});

function getCellFormatters(cell: CellResult): Record<string, Formatter> {
  const measures = [SUCCESS_MEASURE, ...parseMetrics(cell).flatMap(listColumns).map(createMeasure)];
  return Object.assign(
    {
      trials: formatCount,
      answered: formatCount,
      successes: formatCount,
      unfinishedTrials: formatCount,
      allowed: formatCount,
      calls: formatCount,
      meanSimulationsUsed: formatTwoDecimals,
      inputTokens: formatCount,
      outputTokens: formatCount,
      reasoningTokens: formatCount,
      cachedTokens: formatCount,
      cost: formatSmallNumber,
    },
    ...measures.map((measure) =>
      withInterval(
        measure.field,
        measure.isRate ? formatPercentage : (value) => formatMeasureValue(value, measure),
      ),
    ),
  );
}

const COMPARISON_FORMATTERS: Record<string, Formatter> = {
  errorGap: formatSmallNumber,
  ...withInterval("errorRatio", formatTwoDecimals),
  errorP: formatP,
  errorHolmP: formatP,
  successGap: formatPercentage,
  successP: formatP,
  successHolmP: formatP,
};

/** One line for each field of `row` that has a value. Only a run's name can contain a slash. */
function formatDefinitions(
  row: CellLabel,
  formatters: Record<string, Formatter>,
  fieldPrefix = "",
): string[] {
  const segments = [...row.run.split("/"), row.task, row.method, String(row.examples)];
  const cellKey = segments.map(encodeName).join("/");
  return Object.entries(formatters).flatMap(([field, format]) => {
    const value = getFieldValue(row, field);
    if (value === null || !Number.isFinite(value)) return [];
    return `\\simlmdefine{${cellKey}/${fieldPrefix}${encodeName(field)}}{${format(value)}}`;
  });
}

/** The contents of `numbers.tex`. A key depends only on the names of its own cell. */
export function formatNumbers(cells: CellResult[], comparisons: Comparison[]): string {
  const cellLines = cells.flatMap((cell) => [
    `% ${toSingleLine(`${cell.source}, model ${cell.model}, ${formatSettings(cell)}`)}`,
    ...formatDefinitions(cell, getCellFormatters(cell)),
  ]);
  const comparisonLines = comparisons.flatMap((row) =>
    formatDefinitions(
      row,
      COMPARISON_FORMATTERS,
      `vs:${encodeName(row.baseline)}:${encodeName(row.metric)}:`,
    ),
  );
  return `${HEADER}${[...cellLines, ...comparisonLines].join("\n")}\n`;
}
