import { InputError } from "./errors.js";

const CANONICAL = /^-?\d{1,20}(\.\d+)?(e[+-]\d\d)?$/;
const DECIMAL = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i;
const GROUPED = /^[+-]?\d{1,3}((,\d{3})+\.|(\.\d{3})+,)\d+$/;
const THOUSANDS_SPACE = /(?<=\d)\s(?=\d{3}\b)/g;
/** Valid both as a decimal fraction and as an integer with a thousands separator. */
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const MARK_NAMES = { ".": "point", ",": "comma" } as const;
type DecimalMark = keyof typeof MARK_NAMES;

const normalizeSign = (cell: string): string => cell.trim().replace("−", "-");

export const isNumericCell = (cell: string): boolean => DECIMAL.test(normalizeSign(cell));

/** Parses the numeric cells of one file, which must all use the same decimal mark. */
export class NumberParser {
  /** The location of the first cell with each mark. */
  private readonly firstUse: Partial<Record<DecimalMark, string>> = {};
  /** The marks that some cell unambiguously uses as a decimal mark. */
  private readonly isDecimalMark = { ".": false, ",": false };
  /** Locales that delimit cells with a semicolon group thousands with a point. */
  private readonly thousandsMark: DecimalMark;

  constructor(delimiter: string) {
    this.thousandsMark = delimiter === ";" ? "." : ",";
  }

  parseCell(cell: string, column: string, rowNumber: number): number {
    // Fast path: once the decimal point is established, a canonical cell needs no bookkeeping.
    if (this.isDecimalMark["."] && CANONICAL.test(cell)) return Number(cell);
    let text = normalizeSign(cell).replace(THOUSANDS_SPACE, "");
    if (GROUPED.test(text)) text = text.replace(/[.,](?=.*[.,])/g, "");
    const value = DECIMAL.test(text) ? Number(text.replace(",", ".")) : Number.NaN;
    const formatLocation = (): string => `Row ${rowNumber}: ${column} "${cell.slice(0, 40)}"`;
    if (!Number.isFinite(value))
      throw new InputError(`${formatLocation()} is not a finite number.`);
    const mark = text.includes(".") ? "." : text.includes(",") ? "," : undefined;
    if (mark) {
      this.firstUse[mark] ??= formatLocation();
      this.isDecimalMark[mark] ||= mark !== this.thousandsMark || !AMBIGUOUS.test(text);
    }
    return value;
  }

  /** Throws if the parsed cells mix decimal marks, or leave the decimal mark ambiguous. */
  checkDecimalMark(): void {
    const { firstUse, thousandsMark } = this;
    if (firstUse["."] && firstUse[","] && this.isDecimalMark[","])
      throw new InputError(
        `${firstUse[","]} has a decimal comma. ${firstUse["."]} has a point. Use one decimal mark and no thousands separator.`,
      );
    if (firstUse[thousandsMark] && !this.isDecimalMark[thousandsMark])
      throw new InputError(
        `${firstUse[thousandsMark]} is ambiguous: its ${MARK_NAMES[thousandsMark]} may be a decimal mark or a thousands separator. Remove a thousands separator, or append a 0 to a fraction.`,
      );
  }
}
