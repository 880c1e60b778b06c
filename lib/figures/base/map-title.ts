import type { Layout } from "plotly.js-dist";
import { COLOURS, plainText } from "./style.js";

/** Upper estimates of the mean character width, and the line height of the subtitle, in pixels. */
const TITLE_CHARACTER_WIDTH = 9;
const DETAIL_CHARACTER_WIDTH = 6.9;
const LINE_HEIGHT = 16;

/** Splits `text` into lines of at most `maxLength` characters: after a comma, at a space, before a sign, or anywhere. */
function wrapTitleLine(text: string, maxLength: number): string[] {
  const limit = Math.floor(maxLength);
  const pattern = `.{1,${limit}}$|.{${limit >> 1},${limit - 1}}[,;:](?= )|.{${limit >> 1},${limit}}(?= )|.{${limit >> 1},${limit}}(?=[-+])|.{${limit}}`;
  return (text.replace(/\s+/g, " ").match(new RegExp(pattern, "gu")) ?? []).map((line) =>
    line.trim(),
  );
}

/**
 * Builds a title that is wrapped to `width` pixels, and the top margin that it needs. `title` and
 * `details` are plain text, and `lastLine` is Plotly's pseudo-HTML. `bodyHeight` excludes that margin.
 */
export function buildMapTitle(
  { title, details, lastLine }: { title: string; details: string[]; lastLine?: string },
  width: number,
  bodyHeight: number,
): { title: Layout["title"]; topMargin: number } {
  const [firstLine, ...overflow] = wrapTitleLine(title, width / TITLE_CHARACTER_WIDTH).map(
    plainText,
  );
  const lines = [
    ...overflow.map((line) => `<span style="font-size:14px">${line}</span>`),
    ...details
      .flatMap((detail) => wrapTitleLine(detail, width / DETAIL_CHARACTER_WIDTH))
      .map(plainText),
    ...(lastLine === undefined ? [] : [lastLine]),
  ];
  const topMargin = 54 + LINE_HEIGHT * lines.length;
  return {
    title: {
      text: firstLine,
      subtitle: { text: lines.join("<br>"), font: { size: 12, color: COLOURS.ink } },
      y: 1 - 28 / (bodyHeight + topMargin),
      yanchor: "bottom",
    },
    topMargin,
  };
}
