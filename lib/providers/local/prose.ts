// A brace before a quoted key or `key:`. LaTeX's braces follow a command, ^, _ or another brace.
const OBJECT_START = /(?<![\w\\^}])\{\s*(?:["']|[A-Za-z_]\w*:)/;

/** Returns the index in `text` at which a JSON object starts, or −1. */
export const findObjectStart = (text: string): number => text.search(OBJECT_START);

/** Returns the text before the JSON object, newline-terminated, with no unclosed block. */
export function normalizeProse(text: string): string {
  const start = findObjectStart(text);
  let prose = (start < 0 ? text : text.slice(0, start)).replace(/\uFFFD+$/, "").trim();
  if (prose.split("```").length % 2 === 0) prose = prose.replace(/\s*```\w*$/, "");
  // The reply parser ignores an answer inside a `<think>` block.
  if (prose.lastIndexOf("<think>") > prose.lastIndexOf("</think>")) prose += "\n</think>";
  return prose === "" ? "" : `${prose}\n`;
}
