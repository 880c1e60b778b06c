import { toCsv } from "./csv.js";
import { escapeLatex, escapeMarkdown, toSingleLine } from "./escape.js";

export type TableFormat = "text" | "json" | "csv" | "markdown" | "latex";

const isNumeric = (cell: string): boolean => /^(-?\d|–$|<|$)/.test(cell);

/** Formats `rows` as a table with one column per key. Cell text is escaped for `format`. */
export function formatTable(rows: readonly object[], format: TableFormat): string {
  if (format === "json") return JSON.stringify(rows, null, 2);
  if (format === "csv") return toCsv(rows).trimEnd();
  const columns = [...new Set(rows.flatMap(Object.keys))];
  if (columns.length === 0) return "";
  const body = rows.map((row) =>
    columns.map((key) => toSingleLine(String((row as Record<string, unknown>)[key] ?? "–"))),
  );
  const isRightAligned = columns.map((_, index) => body.every((cells) => isNumeric(cells[index])));
  const lines = [columns, ...body];
  if (format === "latex") {
    // A row that starts with [ or * would be read as an argument of the line break before it.
    const [header, ...bodyLines] = lines.map(
      (cells) => `{}${cells.map(escapeLatex).join(" & ")} \\\\`,
    );
    const alignments = isRightAligned.map((isRight) => (isRight ? "r" : "l")).join("");
    return [
      `\\begin{tabular}{${alignments}}`,
      "\\hline",
      header,
      "\\hline",
      ...bodyLines,
      "\\hline",
      "\\end{tabular}",
    ].join("\n");
  }
  if (format === "markdown") {
    const [header, ...bodyLines] = lines.map(
      (cells) => `| ${cells.map(escapeMarkdown).join(" | ")} |`,
    );
    return [
      header,
      `|${isRightAligned.map((isRight) => (isRight ? "--:" : "---")).join("|")}|`,
      ...bodyLines,
    ].join("\n");
  }
  const widths = columns.map((_, index) =>
    lines.reduce((maxWidth, cells) => Math.max(maxWidth, cells[index].length), 0),
  );
  const padCell = (cell: string, index: number): string =>
    isRightAligned[index] ? cell.padStart(widths[index]) : cell.padEnd(widths[index]);
  return lines.map((cells) => cells.map(padCell).join("  ").trimEnd()).join("\n");
}
