import { groups, max, sum } from "d3-array";
import {
  hasMeasure,
  listMetricMeasures,
  type Measure,
  readMeasure,
  SUCCESS_MEASURE,
} from "../../analysis/measures.js";
import { addUnit } from "../../analysis/readable.js";
import type { CellResult } from "../../analysis/results.js";
import {
  formatMethodLabel,
  formatSettings,
  getSeriesKey,
  getSubjectKey,
  listPromptLabels,
  orderCells,
} from "../../analysis/study-labels.js";
import { splitEvenly } from "../../core/chunks.js";
import { encodeName, formatParagraph } from "./latex-text.js";
import { formatMeasureValue } from "./numbers.js";

/** Lengths are in pt. A table and its caption fit the `article` class's 345 by 550 pt text block. */
const TABLE_WIDTH = 340;
const MAX_BODY_HEIGHT = 460;
const FONT_SIZE = 8;
const LINE_HEIGHT = 9.5;
const ROW_GAP = 2;
const RULE_HEIGHT = 6;
const COLUMN_GAP = 6;
const MIN_LABEL_WIDTH = 64;
const MIN_COLUMN_WIDTH = 48;
/** The width of a digit, in the 7 pt font of intervals and in the 8 pt font of values. */
const SMALL_DIGIT_WIDTH = 4;
const DIGIT_WIDTH = 4.3;

/** LaTeX source, with an upper estimate of its height. */
interface LatexBlock {
  latex: string;
  height: number;
}

interface TableLayout {
  measure: Measure;
  tasks: string[];
  columnWidth: number;
  labelWidth: number;
}

export interface LatexTable {
  /** The file name without its extension, which is also the suffix of the `\label`. */
  name: string;
  latex: string;
}

function formatText(text: string, width: number): LatexBlock {
  const { latex, lineCount } = formatParagraph(text, width / FONT_SIZE);
  return { latex, height: LINE_HEIGHT * lineCount };
}

const getTableWidth = ({ tasks, columnWidth, labelWidth }: TableLayout): number =>
  labelWidth + tasks.length * (columnWidth + COLUMN_GAP);

function formatSpanningRow(text: string, layout: TableLayout, prefix: string): LatexBlock {
  const width = getTableWidth(layout);
  const { latex, height } = formatText(text, width - FONT_SIZE);
  const column = `@{}>{\\raggedright\\arraybackslash}p{${width}pt}@{}`;
  return {
    latex: `\\multicolumn{${layout.tasks.length + 1}}{${column}}{${prefix}${latex}} \\\\`,
    height: height + ROW_GAP,
  };
}

function formatEstimate(cell: CellResult, measure: Measure): { value: string; interval: string } {
  const { value, low, high } = readMeasure(cell, measure);
  const formatValue = (number: number): string => formatMeasureValue(number, measure);
  return {
    value: value === null ? "" : formatValue(value),
    interval: low === null || high === null ? "" : `(${formatValue(low)}--${formatValue(high)})`,
  };
}

function measureCellWidth(cell: CellResult, measure: Measure): number {
  const { value, interval } = formatEstimate(cell, measure);
  const countCharacters = (latex: string): number =>
    latex.replaceAll("\\ensuremath{-}", "00").replace(/\.|--/g, (text) => text.slice(1)).length;
  // The value is followed by a note's letter, a space and the bracketed trial count.
  return Math.max(
    DIGIT_WIDTH * (countCharacters(value) + String(cell.trials).length + 5),
    SMALL_DIGIT_WIDTH * (countCharacters(interval) + 1),
  );
}

function describeSubject(cell: CellResult): string {
  if (cell.source === "reference") return `Solvers (reference; run ${cell.run})`;
  const name = [cell.modelLabel, ...listPromptLabels(cell).map((label) => `prompt ${label}`)];
  const model = cell.modelLabel === cell.model ? "" : `${cell.model}; `;
  return `${name.join(", ")} (measured; ${model}run ${cell.run})`;
}

/** `a` to `z`, then numbers. */
const formatNoteMark = (index: number): string =>
  `\\textsuperscript{${index < 26 ? String.fromCharCode(97 + index) : index + 1}}`;

/** The rows of a table, each of which is the cells of one series, and its notes. */
function formatBody(series: CellResult[][], layout: TableLayout): LatexBlock {
  const { measure, tasks, columnWidth, labelWidth } = layout;
  const cells = series.flat();
  const settings = [...new Set(cells.map(formatSettings))];
  const getMark = (text: string): string =>
    settings.length > 1 ? formatNoteMark(settings.indexOf(text)) : "";
  function formatCell(cell: CellResult | undefined): string {
    if (!cell) return "--";
    const { value, interval } = formatEstimate(cell, measure);
    const firstLine = `${value}${getMark(formatSettings(cell))}~{\\simlmsmall[${cell.trials}]}`;
    return interval ? `${firstLine}\\par\\mbox{\\simlmsmall${interval}}` : firstLine;
  }
  function formatRow(rowCells: CellResult[]): LatexBlock {
    const label = formatText(formatMethodLabel(rowCells[0]), labelWidth);
    const entries = tasks.map((task) => formatCell(rowCells.find((cell) => cell.task === task)));
    return {
      latex: `${[label.latex, ...entries].join(" & ")} \\\\ \\addlinespace[${ROW_GAP}pt]`,
      height: Math.max(label.height, 2 * LINE_HEIGHT) + ROW_GAP,
    };
  }
  const headings = tasks.map((task) => formatText(task, columnWidth));
  const createRule = (name: string): LatexBlock => ({ latex: `\\${name}`, height: RULE_HEIGHT });
  const notes = [
    ...settings.map((text) => formatSpanningRow(`${text}.`, layout, getMark(text))),
    ...(cells.some((cell) => !formatEstimate(cell, measure).interval)
      ? [formatSpanningRow("No interval: too few independent observations.", layout, "")]
      : []),
  ];
  const blocks = [
    createRule("toprule"),
    {
      latex: `${["Method", ...headings.map(({ latex }) => latex)].join(" & ")} \\\\`,
      height: max(headings, ({ height }) => height) ?? 0,
    },
    ...groups(series, ([cell]) => getSubjectKey(cell)).flatMap(([, rows]) => [
      createRule("midrule"),
      formatSpanningRow(describeSubject(rows[0][0]), layout, "\\itshape "),
      ...rows.map(formatRow),
    ]),
    createRule("bottomrule"),
    ...notes,
  ];
  return {
    latex: blocks.map(({ latex }) => latex).join("\n"),
    height: sum(blocks, ({ height }) => height),
  };
}

/** Splits the rows into pages, between subjects unless one subject exceeds a page. */
function paginateRows(cells: CellResult[], layout: TableLayout): CellResult[][][] {
  const fitsPage = (series: CellResult[][]): boolean =>
    formatBody(series, layout).height <= MAX_BODY_HEIGHT;
  const pages: CellResult[][][] = [];
  for (const [, subjectCells] of groups(cells, getSubjectKey)) {
    const series = groups(subjectCells, getSeriesKey).map(([, rowCells]) => rowCells);
    for (const rows of fitsPage(series) ? [series] : series.map((row) => [row])) {
      const page = pages.at(-1);
      if (page && fitsPage([...page, ...rows])) page.push(...rows);
      else pages.push(rows);
    }
  }
  return pages;
}

function formatCaption({ name, unit, isRate, metric }: Measure, part: string): string {
  const quantity = isRate || name.startsWith("mean") ? name : `mean ${name}`;
  const cap =
    isRate || metric?.cap === undefined
      ? ""
      : ` The cap is ${`${metric.cap} ${unit}`.trim()}, and a trial with no value counts as the cap.`;
  const text = `${addUnit(quantity[0].toUpperCase() + quantity.slice(1), unit)}${part}, with its 95% interval in parentheses and the number of trials in square brackets.${cap}`;
  return formatParagraph(text, TABLE_WIDTH / 12).latex.replace(/\\simlm/g, "\\protect$&");
}

function formatTable(name: string, caption: string, body: LatexBlock, layout: TableLayout): string {
  const { tasks, labelWidth, columnWidth } = layout;
  const columns = `@{}>{\\raggedright\\arraybackslash}p{${labelWidth}pt}*{${tasks.length}}{>{\\centering\\arraybackslash}p{${columnWidth}pt}}@{}`;
  return String.raw`\begin{table*}[tp]
\centering
\caption{${caption}}
\label{tab:simlm-${name}}
\smallskip
\fontsize{${FONT_SIZE}}{${LINE_HEIGHT}}\selectfont
\def\simlmsmall{\fontsize{7}{${LINE_HEIGHT}}\selectfont}
\setlength\tabcolsep{${COLUMN_GAP / 2}pt}
\begin{tabular}{${columns}}
${body.latex}
\end{tabular}
\end{table*}
`;
}

function formatMeasureTables(allCells: CellResult[], measure: Measure, stem: string): LatexTable[] {
  const cells = allCells.filter((cell) => hasMeasure(cell, measure));
  const minWidth = Math.ceil(
    Math.max(MIN_COLUMN_WIDTH, max(cells, (cell) => measureCellWidth(cell, measure)) ?? 0),
  );
  const maxTaskCount = Math.floor((TABLE_WIDTH - MIN_LABEL_WIDTH) / (minWidth + COLUMN_GAP));
  const allTasks = [...new Set(cells.map(({ task }) => task))];
  const parts = splitEvenly(allTasks, maxTaskCount).flatMap((tasks) => {
    // Spare width is shared between the labels and the columns.
    const spareWidth = TABLE_WIDTH - MIN_LABEL_WIDTH - tasks.length * (minWidth + COLUMN_GAP);
    const padding = Math.min(30, Math.floor(spareWidth / (tasks.length + 1)));
    const labelWidth = MIN_LABEL_WIDTH + Math.min(90, spareWidth - tasks.length * padding);
    const layout = { measure, tasks, columnWidth: minWidth + padding, labelWidth };
    const partCells = cells.filter(({ task }) => tasks.includes(task));
    return paginateRows(partCells, layout).map((series) => ({ series, layout }));
  });
  return parts.map(({ series, layout }, index) => {
    const name = `${stem}-${index + 1}`;
    const part = parts.length > 1 ? `, part ${index + 1} of ${parts.length}` : "";
    const caption = formatCaption(measure, part);
    return { name, latex: formatTable(name, caption, formatBody(series, layout), layout) };
  });
}

/** For the success rate and each metric: tasks as columns, and runs and methods as rows. */
export function formatTables(cells: CellResult[]): LatexTable[] {
  const orderedCells = orderCells(cells);
  const measures = [SUCCESS_MEASURE, ...listMetricMeasures(orderedCells)];
  // Two tasks may define one field differently, and file names may be case-insensitive.
  return groups(measures, ({ field }) => field.toLowerCase()).flatMap(([, namesakes]) =>
    namesakes.flatMap((measure, index) =>
      formatMeasureTables(
        orderedCells,
        measure,
        encodeName(measure.field) + (index > 0 ? `+${index + 1}` : ""),
      ),
    ),
  );
}
