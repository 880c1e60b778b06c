import { comparisons } from "../../analysis/comparisons.js";
import { results } from "../../analysis/results.js";
import { trialRows } from "../../analysis/rows.js";
import { computeStudyCurves } from "../../analysis/study-curves.js";
import { splitEvenly } from "../../core/chunks.js";
import { toCsv } from "../../core/csv.js";
import { buildStudyFigures } from "../../figures/study/index.js";
import type { Run } from "../../log/reader.js";
import { type RunInWorker, withWorkers } from "../../parallel/worker-pool.js";
import type { PdfJob } from "../pdf.js";
import { toSvg } from "../svg.js";
import { addCharacterMacros } from "./latex-text.js";
import { formatNumbers } from "./numbers.js";
import type { FileContents } from "./output-directory.js";
import { formatTables } from "./tables.js";

const DEFAULT_BASELINE = "cot";

/** LaTeX fails if more than 52 floats are pending, so a page break flushes each batch. */
const MAX_PENDING_FLOATS = 16;

const joinFloats = (floats: string[]): string =>
  splitEvenly(floats, MAX_PENDING_FLOATS)
    .map((batch) => batch.join("\n"))
    .join("\\clearpage\n");

const formatPreview = (figurePaths: string[]): string => {
  const figures = figurePaths.map(
    (path) =>
      `\\centerline{\\includegraphics[width=7in,height=0.95\\textheight,keepaspectratio]{${path}}}\\bigskip\n`,
  );
  return String.raw`\documentclass{article}
\usepackage{array,booktabs,graphicx}
\input{numbers}
\begin{document}
\input{tables}
\clearpage
${figures.join("")}\end{document}
`;
};

/** The `.tex` files of `runs` that hold numbers, and the CSV files. */
export function buildTextFiles(runs: Run[], baseline?: string): FileContents {
  const allCells = results(runs);
  const cells = allCells.filter(({ trials }) => trials > 0);
  const hasBaseline =
    baseline !== undefined || cells.some(({ method }) => method === DEFAULT_BASELINE);
  const tests = hasBaseline ? comparisons(runs, baseline ?? DEFAULT_BASELINE) : [];
  const tables = formatTables(cells);
  const files: FileContents = new Map([
    ["numbers.tex", formatNumbers(cells, tests)],
    ["tables.tex", addCharacterMacros(joinFloats(tables.map(({ latex }) => latex)))],
    ["trials.csv", toCsv(trialRows(runs))],
    ["results.csv", toCsv(allCells)],
  ]);
  if (tests.length > 0) files.set("comparisons.csv", toCsv(tests));
  for (const { name, latex } of tables) files.set(`tables/${name}.tex`, addCharacterMacros(latex));
  return files;
}

async function buildAllFiles(
  runs: Run[],
  baseline: string | undefined,
  convertToPdf: RunInWorker<PdfJob, Uint8Array>,
): Promise<FileContents> {
  const files = buildTextFiles(runs, baseline);
  const figures = Object.entries(buildStudyFigures(await computeStudyCurves(runs))).flatMap(
    ([kind, kindFigures]) =>
      kindFigures.map((figure, index) => ({ figure, stem: `figures/${kind}-${index + 1}` })),
  );
  const pdfs: Promise<Uint8Array>[] = [];
  for (const { figure } of figures) {
    const { width, height, alt } = figure;
    const pdf = convertToPdf({ width, height, alt, svg: await toSvg(figure) });
    // An error is rethrown below.
    pdf.catch(() => {});
    pdfs.push(pdf);
  }
  for (const [index, { figure, stem }] of figures.entries())
    files.set(`${stem}.pdf`, Buffer.from(await pdfs[index])).set(`${stem}.csv`, toCsv(figure.rows));
  return files.set("preview.tex", formatPreview(figures.map(({ stem }) => `${stem}.pdf`)));
}

/**
 * Every file of an export, by its path in the output directory. A worker converts each figure to
 * PDF, while this thread draws the next.
 */
export const buildExportFiles = (runs: Run[], baseline?: string): Promise<FileContents> =>
  withWorkers<PdfJob, Uint8Array, FileContents>(
    "render/pdf",
    1,
    (convertToPdf) => buildAllFiles(runs, baseline, convertToPdf),
    { concurrentTasksPerWorker: Number.MAX_SAFE_INTEGER },
  );
