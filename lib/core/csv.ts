import { stringify } from "#csv-stringify";
import { findHeader, type Header, MAX_HEADER_ROW } from "./csv-header.js";
import { NumberParser } from "./csv-numbers.js";
import { parseRecords } from "./csv-records.js";
import { InputError } from "./errors.js";
import { LIMITS } from "./limits.js";

/** The columns to read, by lower-case name. */
interface ColumnSelection<Text, Numeric> {
  text?: Text[];
  numbers: Numeric[];
  /** The type of each column that may be absent or have empty cells. */
  optional?: Record<string, "text" | "number">;
}

/** The requested columns of a CSV file, without blank rows and comments. */
export interface CsvTable<Text extends string, Numeric extends string> {
  text: Record<Text, string[]>;
  numbers: Record<Numeric, number[]>;
  /** The optional columns that the file has. An empty cell is `undefined`. */
  optional: Record<string, (string | number | undefined)[]>;
  /** Each row's 1-based number in the file, as a spreadsheet shows it. */
  rows: number[];
  hasHeader: boolean;
}

/** Text that a spreadsheet would evaluate as a formula. A negative number is safe. */
const FORMULA = /^(?!-\d+(\.\d+)?(e[+-]?\d+)?$)[=+\-@\t\r]/;
/** The apostrophe with which `toCsv` escapes a formula. */
const FORMULA_ESCAPE = /^'(?=[=+\-@\t\r])/;
/** A line that starts with a spreadsheet error value, such as `#N/A` or `#DIV/0!`. */
const ERROR_VALUE = /^#(N\/A|[A-Z/0]+[!?])/m;
/** A cell of a row of units under the header. Other units are rejected as non-numeric. */
const UNIT = /^[([]?m(\/s)?[)\]]?$/;

const isBlank = (cell: string): boolean => cell.trim() === "";

/** Rejects a file above `LIMITS.rows` without parsing it. Every data row contains a digit. */
function checkRowCount(csv: string): void {
  const maxLineCount = LIMITS.rows + MAX_HEADER_ROW;
  if (csv.length < 2 * maxLineCount) return;
  const dataLine = /\d.*/g;
  for (let lineCount = 1; dataLine.test(csv); lineCount++)
    if (lineCount > maxLineCount)
      throw new InputError(`A CSV file may have ${LIMITS.rows} rows; this has more.`);
}

/** Maps a space-delimited record to `columnCount` cells. Alignment padding parses as empty cells. */
function removePadding(cells: string[], header: Header, columnCount: number): string[] | undefined {
  const values = cells.filter((cell) => cell !== "");
  if (values.length === columnCount) return values;
  // With single spaces, an empty cell is a missing value or the name of an index column.
  if (cells.length === header.cells.length && cells.length <= columnCount + 1)
    return cells.filter((_, index) => header.cells[index] !== "");
  // In an aligned row with a missing value, the column of each remaining value is unknown.
  return values.length === cells.length && columnCount === header.cells.length ? cells : undefined;
}

/** Reads the named columns of CSV text. docs/physics.md lists the accepted forms. */
export function readCsv<Numeric extends string, Text extends string = never>(
  csv: string,
  { text = [], numbers, optional = {} }: ColumnSelection<Text, Numeric>,
): CsvTable<Text, Numeric> {
  checkRowCount(csv);
  const required: string[] = [...text, ...numbers];
  const header = findHeader(csv, required, Object.keys(optional));
  const { delimiter, hasHeader } = header;
  const names = header.cells.filter((name) => name !== "" || delimiter !== " ");
  const columns = [...required, ...Object.keys(optional)]
    .filter((name) => names.includes(name))
    .map((name) => ({
      name,
      index: names.indexOf(name),
      isText: text.includes(name as Text) || optional[name] === "text",
      isOptional: name in optional,
      values: [] as (string | number | undefined)[],
    }));
  // Where a data row can start with "#" (an ID such as #1, or #N/A), a comment requires "# ".
  const comment = required.includes(names[0]) && !ERROR_VALUE.test(csv) ? "#" : "# ";
  const numberParser = new NumberParser(delimiter);
  const rows: number[] = [];
  const skippedRowCount = header.rowNumber - 1;

  const isUnitRow = (cells: string[]): boolean =>
    columns.every(
      ({ index, isText, isOptional }) => isText || isOptional || UNIT.test(cells[index] ?? ""),
    );

  function addRow(record: string[], relativeRowNumber: number): void {
    if ((hasHeader && relativeRowNumber === 1) || record.every(isBlank)) return;
    const rowNumber = skippedRowCount + relativeRowNumber;
    const cells = delimiter === " " ? removePadding(record, header, names.length) : record;
    if (!cells || (cells.length > names.length && !cells.slice(names.length).every(isBlank)))
      throw new InputError(
        `Row ${rowNumber} has ${cells?.length ?? record.filter(Boolean).length} cells, but the table has ${names.length} columns. Quote any value that contains "${delimiter}".`,
      );
    if (relativeRowNumber === 2 && hasHeader && isUnitRow(cells)) return;
    for (const { name, index, isText, isOptional, values } of columns) {
      const cell = cells[index] ?? "";
      if (isOptional && isBlank(cell)) values.push(undefined);
      else if (isBlank(cell)) throw new InputError(`Row ${rowNumber}: ${name} is empty.`);
      else if (isText) values.push(cell.trim().replace(FORMULA_ESCAPE, ""));
      else values.push(numberParser.parseCell(cell, name, rowNumber));
    }
    rows.push(rowNumber);
  }

  const errorRowNumber = parseRecords(csv.slice(header.offset), { delimiter, comment }, addRow);
  if (errorRowNumber !== undefined)
    throw new InputError(`Row ${skippedRowCount + errorRowNumber} has a stray or unclosed quote.`);
  numberParser.checkDecimalMark();
  const selectColumns = <Name extends string, Value>(selected: Name[]): Record<Name, Value[]> =>
    Object.fromEntries(
      columns
        .filter(({ name }) => selected.includes(name as Name))
        .map(({ name, values }) => [name, values]),
    ) as Record<Name, Value[]>;
  return {
    text: selectColumns(text),
    numbers: selectColumns(numbers),
    optional: selectColumns(Object.keys(optional)),
    rows,
    hasHeader,
  };
}

const escapeFormula = (value: unknown): string => String(value).replace(FORMULA, "'$&");

// csv-stringify's `escape_formulas` would also escape a formatted negative number.
const formatRecords = (records: unknown[][]): string =>
  stringify(records, {
    cast: {
      string: escapeFormula,
      object: escapeFormula,
      boolean: String,
      date: (date) => date.toISOString(),
    },
    quoted_match: [FORMULA_ESCAPE, /^ | $|\r/],
  });

/** Formats `text` as one cell of `toCsv`. */
export const formatCsvCell = (text: string): string => formatRecords([[text]]).slice(0, -1);

/** Formats rows as CSV that ends in a newline, with text escaped against formula injection. */
export function toCsv(rows: readonly object[], columns?: string[]): string {
  const fields = columns ?? [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const records = rows.map((row) => fields.map((field) => Reflect.get(row, field)));
  return formatRecords([fields, ...records]);
}
