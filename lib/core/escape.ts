/** Replaces each sequence of control characters and line separators with a space. */
export const toSingleLine = (text: string): string => text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");

/** Escapes Markdown and HTML syntax in `text`, for use in a paragraph or a table cell. */
export const escapeMarkdown = (text: string): string =>
  toSingleLine(text).replace(
    /[&<>`*_[\]#|~@$\\]|:(?=\/\/)|(?<=www)\.|(?<=^ ?)[-+=](?!\d)|(?<=^ ?\d+)[.)](?!\d)/gi,
    (character) => `&#${character.charCodeAt(0)};`,
  );

const LATEX: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "–": "--",
};

export const escapeLatex = (text: string): string =>
  toSingleLine(text).replace(
    /[\\~^<>|–&%$#_{}]/g,
    (character) => LATEX[character] ?? `\\${character}`,
  );

/** Escapes `text` for an HTML or SVG element or quoted attribute. */
export const escapeHtml = (text: string): string =>
  text
    .replace(/[^\P{Cc}\n\t]/gu, " ")
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
