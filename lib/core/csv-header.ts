import { isNumericCell } from "./csv-numbers.js";
import { parseRecords } from "./csv-records.js";
import { findNearestName, InputError } from "./errors.js";

/** One line of a file, parsed with one delimiter as a possible header. */
interface HeaderCandidate {
  delimiter: string;
  /** The index in the text of the first cell, after any comment marker. */
  offset: number;
  rowNumber: number;
  isComment: boolean;
  /** Normalized: in lower case, without SI units. */
  cells: string[];
}

/** Where the table starts. If `hasHeader` is false, `cells` holds the required column names. */
export interface Header extends Omit<HeaderCandidate, "isComment"> {
  hasHeader: boolean;
}

// The comma is late because it may be a decimal mark, and the space last because it may be padding.
const DELIMITERS = [";", "\t", "|", ",", " "];
export const MAX_HEADER_ROW = 100;
/** A quoted column name may contain line breaks. */
const MAX_HEADER_LINES = 10;
const MAX_PREFIX_LENGTH = 2 ** 18;
const SI_UNIT = /[([](m(\/s(²|\^?2)?)?|-)[)\]]/g;

const normalizeName = (cell: string): string => cell.toLowerCase().replace(SI_UNIT, "").trim();

/** Parses each leading line separately, because a title need not be valid CSV. */
function* listCandidates(csv: string): Generator<HeaderCandidate> {
  const lines = csv.slice(0, MAX_PREFIX_LENGTH).split(/(?<=\n|\r(?!\n))/, MAX_HEADER_ROW);
  // NumPy writes its header as a comment, so comments are candidates of lower priority.
  for (const isComment of [false, true]) {
    for (const delimiter of DELIMITERS) {
      let lineEnd = 0;
      for (const [index, line] of lines.entries()) {
        const content = line.replace(/^\ufeff?( *#+ *)?/, "");
        lineEnd += line.length;
        if (/^\s*#/.test(line) !== isComment || !content.includes(delimiter)) continue;
        const offset = lineEnd - content.length;
        const text = content + lines.slice(index + 1, index + MAX_HEADER_LINES).join("");
        const records: string[][] = [];
        parseRecords(text, { delimiter }, (record) => records.push(record));
        const cells = (records[0] ?? []).map(normalizeName);
        yield { delimiter, offset, rowNumber: index + 1, isComment, cells };
      }
    }
  }
}

/** A sentence on the first missing column of the candidate that matches most names, if any does. */
function describeMissingColumn(candidates: HeaderCandidate[], names: string[]): string {
  const listMissing = (cells: string[]): string[] => names.filter((name) => !cells.includes(name));
  const [closest = []] = candidates
    .map(({ cells }) => cells)
    .sort((a, b) => listMissing(a).length - listMissing(b).length);
  const missing = listMissing(closest);
  if (missing.length === names.length) return "";
  const similar = findNearestName(missing[0], closest);
  return ` The closest row ${similar ? `has "${similar}" in place of` : "lacks"} "${missing[0]}".`;
}

/** Rejects duplicate columns, and an optional column that a misspelling or a unit would hide. */
function checkColumnNames(
  { cells, rowNumber }: HeaderCandidate,
  names: string[],
  optional: string[],
): void {
  const duplicate = [...names, ...optional].find(
    (name) => cells.indexOf(name) !== cells.lastIndexOf(name),
  );
  if (duplicate) throw new InputError(`Row ${rowNumber} has two columns named "${duplicate}".`);
  for (const name of optional.filter((candidate) => !cells.includes(candidate))) {
    const maxEditDistance = Math.floor(name.length / 5);
    // A numbered column, such as the `bounce1` that `simlm throw` prints, is not a misspelling.
    const similar = cells.find(
      (cell) =>
        !/\d$/.test(cell) &&
        findNearestName(cell.replace(/\s*[([].*/, ""), [name], maxEditDistance),
    );
    if (similar)
      throw new InputError(
        `Row ${rowNumber} has the column "${similar}". Rename it to "${name}" to use it, in SI units, or to an unrelated name to ignore it.`,
      );
  }
}

/** Finds the delimiter and the first row that has all of the lower-case column `names`. */
export function findHeader(csv: string, names: string[], optional: string[]): Header {
  const candidates: HeaderCandidate[] = [];
  for (const candidate of listCandidates(csv)) {
    if (names.every((name) => candidate.cells.includes(name))) {
      checkColumnNames(candidate, names, optional);
      return { ...candidate, hasHeader: true };
    }
    candidates.push(candidate);
  }
  // A file whose first row has one number per column needs no header.
  const firstRow = candidates.find(({ delimiter, offset, isComment, cells }) => {
    const values = cells.filter((cell) => cell !== "" || delimiter !== " ");
    return (
      !isComment &&
      values.length === names.length &&
      values.every(isNumericCell) &&
      !/[^\s,;|]/.test(csv.slice(0, offset).replace(/^\s*#.*/gm, ""))
    );
  });
  if (firstRow) return { ...firstRow, cells: names, hasHeader: false };
  throw new InputError(
    `No header row names the columns ${names.join(", ")}.${describeMissingColumn(candidates, names)}`,
  );
}
