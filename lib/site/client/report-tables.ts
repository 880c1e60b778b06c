import { toCsv } from "../../core/csv.js";

/** The text of a table. */
export interface TableText {
  caption: string;
  header: string[];
  rows: string[][];
}

/** Formats `table` as CSV. The labels that `showResults` moved to the caption become columns again. */
export function formatTableCsv({ caption, header, rows }: TableText): string {
  const labels = caption.split(" · ").flatMap((part) => {
    const [, name, value] = /^(\w+): (.*)$/.exec(part) ?? [];
    return name === undefined ? [] : [[name, value]];
  });
  const records = rows.map((row) =>
    Object.fromEntries([...labels, ...header.map((name, index) => [name, row[index]])]),
  );
  return toCsv(records, [...labels.map(([name]) => name), ...header]);
}

/** The total length, in characters, of the labels that fit before a result on a phone. */
const MAX_LEADING_LENGTH = 27;
/** A cell's padding, in characters. */
const PADDING_LENGTH = 3;
/** Labels that are deferred first, since the task and method distinguish more rows. */
const PROVENANCE_COLUMNS = ["run", "model", "variant"];
const INTERVAL = /\([-−\d.,%]+(–| to )[-−\d.,%]+\)/;

/**
 * Orders the column indices for a narrow screen: the labels that fit, the result and the columns
 * after it, then the other labels. The result is the first column with an interval, or else the
 * first numeric one.
 */
export function orderColumns({ header, rows }: TableText): number[] {
  const columns = header.map((_, index) => index);
  const getCells = (index: number): string[] => rows.map((row) => row[index] ?? "");
  const resultIndex =
    columns.find((index) => getCells(index).some((cell) => INTERVAL.test(cell))) ??
    columns.find((index) => getCells(index).every((cell) => /^[-−+]?\d|^–$/.test(cell))) ??
    0;
  let totalLength = 0;
  const labelColumns = columns.slice(0, resultIndex);
  const isProvenance = (index: number): number =>
    Number(PROVENANCE_COLUMNS.includes(header[index]));
  const leadingColumns = labelColumns
    .toSorted((a, b) => isProvenance(a) - isProvenance(b))
    .filter((index) => {
      // A cell wraps at spaces and hyphens.
      const words = [header[index], ...getCells(index)].flatMap((text) => text.split(/[ -]/));
      const length = Math.max(...words.map((word) => word.length)) + PADDING_LENGTH;
      if (totalLength + length > MAX_LEADING_LENGTH) return false;
      totalLength += length;
      return true;
    })
    .sort((a, b) => a - b);
  return [...new Set([...leadingColumns, ...columns.slice(resultIndex), ...labelColumns])];
}
