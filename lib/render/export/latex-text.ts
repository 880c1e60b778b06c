import { sum } from "d3-array";
import { escapeLatex, toSingleLine } from "../../core/escape.js";

/**
 * `\simlmchar{HEX}{c}` typesets a character if the engine and font have it, and otherwise its code
 * point. `\simlmlatin` also uses pdfLaTeX's T1 encoding, which has most accented Latin letters.
 */
export const CHARACTER_MACROS = String.raw`\providecommand\simlmchar[2]{\ifdefined\Umathchar\iffontchar\font"#1 #2\else[U+#1]\fi\else[U+#1]\fi}
\providecommand\simlmlatin[2]{\ifcsname u8:\detokenize{#2}\endcsname{\fontencoding{T1}\selectfont#2}\else\simlmchar{#1}{#2}\fi}
`;

const pairWithCommands = (characters: string, commands: string): [string, string][] =>
  commands.split(" ").map((command, index) => [characters[index], `\\ensuremath{\\${command}}`]);

const REPLACEMENTS = new Map([
  ...pairWithCommands(
    "αβγδεζηθικλμµνξπρςστυφχψωΓΔΘΛΞΠΣΥΦΨΩ",
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu mu nu xi pi rho varsigma sigma tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega",
  ),
  ...pairWithCommands("×±·≤≥≈≠→←∞", "times pm cdot leq geq approx neq rightarrow leftarrow infty"),
  ...[..."⁰¹²³⁴⁵⁶⁷⁸⁹"].map((character, digit): [string, string] => [
    character,
    `\\textsuperscript{${digit}}`,
  ]),
  ["⁻", "\\textsuperscript{--}"],
  ["−", "\\ensuremath{-}"],
  ["°", "\\ensuremath{^\\circ}"],
  // The default font has curly quotes in these positions, and babel makes `"` a shorthand.
  ['"', "\\texttt{\\char34}"],
  ["`", "\\`{}"],
  // After `\\`, these would start an argument.
  ["[", "{[}"],
  ["*", "{*}"],
]);

/** The characters beyond ASCII that every engine typesets in its default font, in NFD. */
const PORTABLE_CHARACTER =
  /^([a-zA-Z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]|[ßæÆœŒøØłŁı—‘’“”…])$/;

function escapeCharacter(character: string, next: string | undefined): string {
  const replacement = REPLACEMENTS.get(character);
  if (replacement) return replacement;
  // A kern prevents the ligatures `--`, `''`, `,,`, `<<` and `>>`.
  const isLigature = /[-–]{2}|([',<>])\1/.test(character + next);
  if (/[ -~–]/.test(character)) return escapeLatex(character) + (isLigature ? "\\kern0pt{}" : "");
  const codePoint = character.codePointAt(0) ?? 0;
  // pdfLaTeX declares all of Latin-1 and Latin Extended-A that matches, but not later blocks.
  const isDeclared = codePoint < 0x180 || /\P{L}/u.test(character);
  if (isDeclared && PORTABLE_CHARACTER.test(character.normalize("NFD"))) return character;
  const hex = codePoint.toString(16).toUpperCase().padStart(4, "0");
  const macro = /[\p{sc=Latin}\p{sc=Common}]/u.test(character) ? "simlmlatin" : "simlmchar";
  return `\\${macro}{${hex}}{${character}}`;
}

/** An upper estimate of a character's width (em) in Computer Modern and Times. */
function estimateWidth(character: string): number {
  if (escapeCharacter(character, undefined).startsWith("\\simlm")) return 6;
  if (/[ijl.,:;'!()[\]tfr -]/.test(character)) return 0.42;
  if (/[a-ln-vx-z\d]/.test(character)) return 0.6;
  return /[A-LN-VX-Z=]/.test(character) ? 0.85 : 1.1;
}

export interface Paragraph {
  latex: string;
  /** An upper estimate. */
  lineCount: number;
}

/**
 * Escapes `text` for a ragged-right paragraph that is `width` em wide. A word that may be wider
 * than that can break after any character.
 */
export function formatParagraph(text: string, width = Infinity): Paragraph {
  let lineCount = 1;
  let position = 0;
  function advance(distance: number): void {
    if (position > 0 && position + distance > width) {
      lineCount++;
      position = 0;
    }
    position += distance;
  }
  const words = toSingleLine(text)
    .normalize("NFC")
    .split(/(?<= )|(?<=[^- ]-)(?=[^- ])/)
    .map((word) => {
      const characters = [...word];
      const widths = characters.map(estimateWidth);
      const isBreakable = sum(widths) > width;
      for (const distance of isBreakable ? widths : [sum(widths)]) advance(distance);
      return characters
        .map((character, index) => escapeCharacter(character, characters[index + 1]))
        .join(isBreakable ? "\\allowbreak{}" : "");
    });
  return { latex: words.join(""), lineCount };
}

/** Prefixes the definitions that `latex` requires. */
export const addCharacterMacros = (latex: string): string =>
  /\\simlm(char|latin)\{/.test(latex) ? CHARACTER_MACROS + latex : latex;

/** `value` with `digits` decimals, or in scientific notation from a million. */
export const formatNumber = (value: number, digits: number): string =>
  (Math.abs(value) < 1e6 ? value.toFixed(digits) : value.toExponential(2))
    .replace(/^-(?=[0.]+$)/, "")
    .replace(/^-/, "\\ensuremath{-}");

/** Encodes `name` injectively in characters that are safe in a LaTeX key and in a file name. */
export const encodeName = (name: string): string =>
  name.replace(/[^\w.-]/gu, (character) => `+${character.codePointAt(0)?.toString(16)}+`);
