import type { Annotation } from "plotly.js-dist";
import { plainText } from "./style.js";

/** The widths (px) of a journal's 3.4 in and 7 in columns, at 100 px per inch. */
export const COLUMN_WIDTHS = { single: 340, double: 700 };

/** The smallest font size (px). At 100 px per inch, it prints at 7.2 pt. */
export const SMALL_FONT_SIZE = 10;
/** The line height and a high estimate of the mean character width (px) at `SMALL_FONT_SIZE`. */
export const LINE_HEIGHT = 13;
export const CHARACTER_WIDTH = 5.6;

/** Splits `text` at spaces into lines of at most `width` px. A longer word is split too. */
export function wrapText(text: string, width: number): string[] {
  const maxLength = Math.max(1, Math.floor(width / CHARACTER_WIDTH));
  const pattern = new RegExp(`\\S.{0,${maxLength - 1}}(?=\\s|$)|\\S{${maxLength}}`, "gu");
  return text.match(pattern) ?? [];
}

/** Left-aligned lines of plain text, offset (px) from the plot area's top or bottom left corner. */
export const buildTextBlock = (
  lines: string[],
  { edge, xshift, yshift }: { edge: "top" | "bottom"; xshift: number; yshift: number },
): Annotation => ({
  text: lines.map(plainText).join("<br>"),
  xref: "paper",
  yref: "paper",
  x: 0,
  y: edge === "top" ? 1 : 0,
  xanchor: "left",
  yanchor: "top",
  xshift,
  yshift,
  align: "left",
  showarrow: false,
  font: { size: SMALL_FONT_SIZE },
});
