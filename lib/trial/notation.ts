/** Dashes, punctuation, spaces and degree signs, with their replacements. */
const EQUIVALENTS: [RegExp, string][] = [
  [/[\u2010-\u2015\u2212\ufe58\ufe63]/g, "-"],
  [/[、،﹐]/g, ","],
  [/[∶﹕]/g, ":"],
  [/[٫。]/g, "."],
  [/[\u00a0\u2000-\u200d\u202f\u205f\u2060\u3000\ufeff]/g, " "],
  [/[º˚∘]/g, "°"],
];
const FULL_WIDTH_OFFSET = 0xfee0;

/**
 * Replaces Unicode punctuation, and preserves every offset. NFKC is unsuitable: it turns `10²`
 * into `102`.
 */
export function normalizePunctuation(text: string): string {
  if (!/[\u0080-\uffff]/.test(text)) return text;
  return EQUIVALENTS.reduce(
    (result, [pattern, replacement]) => result.replace(pattern, replacement),
    text.replace(/[\uff01-\uff5e]/g, (character) =>
      String.fromCharCode(character.charCodeAt(0) - FULL_WIDTH_OFFSET),
    ),
  );
}

/** Unicode encodes decimal digits in contiguous runs from 0 to 9. */
function convertDigit(digit: string): string {
  const codePoint = digit.codePointAt(0) ?? 0;
  let runStart = codePoint;
  while (/\p{Nd}/u.test(String.fromCodePoint(runStart - 1))) runStart--;
  return String((codePoint - runStart) % 10);
}

/** In a JSON string, the `\t` of `\text` or `\theta` and the `\f` of `\frac` parse as escapes. */
export const restoreLatexCommands = (text: string): string =>
  text.replace(/\t(?=ext|heta)/g, "\\t").replace(/\f(?=rac)/g, "\\f");

const LATEX_WRAPPER =
  /\\{1,2}(?:text(?:bf|it|tt|rm)?|math(?:rm|bf|it|tt|sf)|boldsymbol|operatorname|boxed|mbox|si|unit|num)\{([^{}]*)\}/g;

const stripLatex = (text: string): string =>
  text
    .replace(/\^\{(-1|\\{1,2}circ|°)\}/g, "^$1")
    .replace(/(?:\{\})?\^?(?:\\{1,2}(?:circ|(?:text)?degree)\b|°)/g, "°")
    .replace(/\\{1,2}(?:SI|qty)\{([^{}]*)\}\{([^{}]*)\}/g, "$1 $2")
    .replace(LATEX_WRAPPER, "$1")
    // The second pass removes an outer wrapper, as in `\boxed{10 \text{m}}`.
    .replace(LATEX_WRAPPER, "$1")
    .replace(/\\{1,2}[dt]?frac\{([^{}]*)\}\{([^{}]*)\}/g, " $1/$2")
    .replace(/\\{1,2}met(?:er|re)\b/g, "m")
    .replace(/\\{1,2}per\b/g, "/")
    .replace(/\\{1,2}second\b/g, "s")
    .replace(/\\{1,2}cdot\b/g, "·")
    .replace(/\\{1,2}(?:var)?(theta|phi)\b/g, "$1")
    .replace(/\\{1,2}(?:[,;!: ()]|(?:left|right|q?quad)\b)|(?<=\d)~/g, " ")
    .replace(/\\([{}_])/g, "$1");

/** Paired Markdown or math delimiters. One that follows a digit is an operator, as in `2*3*4`. */
const EMPHASIS =
  /(?<![\p{L}\p{N}/*_])(?:(\*{1,3}|`|\${1,2})([^\n*]{1,200}?)\1|(_{1,3})([^\n]{1,200}?)\3(?![\p{L}\p{N}]))/gu;

/** Removes LaTeX, Markdown emphasis and Unicode variants. It evaluates no expression. */
export const normalizeNotation = (text: string): string =>
  stripLatex(normalizePunctuation(text))
    .replace(/(?![0-9])\p{Nd}/gu, convertDigit)
    // Spaces replace the delimiters, so that two numbers are never concatenated.
    .replace(EMPHASIS, " $2$4 ");

/** One spelling for `m/s`, `m / s`, `m s^-1` and `m·s⁻¹`. */
export const normalizeUnit = (unit: string): string =>
  unit
    .toLowerCase()
    .replace(/\s/g, "")
    .replace(/[·⋅.*]?s(?:\^?-1|⁻¹)$/, "/s");
