import { InputError } from "../../core/errors.js";
import { escapeHtml, escapeMarkdown } from "../../core/escape.js";
import { COLOURS } from "../../figures/base/style.js";
import type { StoredTrial } from "../../log/reader.js";
import { transcript } from "../../trial/conversation.js";
import { getCellPublisher } from "../host/index.js";

/** Wraps each math delimiter in a <span>: MathJax never matches a delimiter across a tag. */
const escapeMathDelimiters = (escaped: string): string =>
  escaped.replace(
    /[$\\]|&#(36|92);/g,
    (delimiter, code) => `<span>&#${code ?? delimiter.charCodeAt(0)};</span>`,
  );

const escapeText = (text: string): string => escapeMathDelimiters(escapeHtml(text));

/** Formats a number to four significant figures, or to an integer from 1,000 upwards. */
function formatValue(value: unknown): string {
  if (typeof value !== "number") return String(value ?? "–");
  return String(Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(4)));
}

/** Escapes `text` for a line of Markdown that may also contain maths. */
export const escapeInline = (text: string): string => escapeMathDelimiters(escapeMarkdown(text));

/** A template tag: showMarkdown`The best is **${name}**.` Interpolated values are escaped. */
export function showMarkdown(strings: TemplateStringsArray, ...values: unknown[]): void {
  const escaped = values.map((value) => escapeInline(formatValue(value)));
  getCellPublisher()({ data: { "text/markdown": String.raw({ raw: strings }, ...escaped) } });
}

/** Prevents line breaks inside an interval, or inside a count such as "42 of 50". */
const preventLineBreaks = (html: string): string =>
  html.replace(/\([\d.]+–[\d.]+\)|\d+ of \d+/g, '<span style="white-space:nowrap">$&</span>');

type TableRow = Record<string, unknown>;

const getColumnNames = (records: TableRow[]): string[] => [
  ...new Set(records.flatMap(Object.keys)),
];

function renderTable(records: TableRow[], columns: string[], caption = ""): string {
  const isNumeric = (value: unknown): boolean => value == null || /^[-−+]?\d|^–$/.test(`${value}`);
  const alignments = columns.map((key) =>
    records.every((row) => isNumeric(row[key])) ? "right" : "left",
  );
  const renderRow = (tag: string, values: unknown[]): string => {
    const cells = values.map(
      (value, index) =>
        `<${tag} style="text-align:${alignments[index]}">${preventLineBreaks(escapeText(formatValue(value)))}</${tag}>`,
    );
    return `<tr>${cells.join("")}</tr>\n`;
  };
  const body = records.map((row) =>
    renderRow(
      "td",
      columns.map((key) => row[key]),
    ),
  );
  const captionHtml =
    caption &&
    `<caption style="caption-side:top;text-align:left">${escapeText(caption)}</caption>\n`;
  return `<table>\n${captionHtml}<thead>${renderRow("th", columns)}</thead>\n<tbody>\n${body.join("")}</tbody>\n</table>`;
}

const showHtml = (html: string): void => getCellPublisher()({ data: { "text/html": html } });

/** Displays `rows` as a table, with one column per key. A missing value is a dash. */
export function showTable(rows: Iterable<object>): void {
  const records = [...rows] as TableRow[];
  showHtml(records.length > 0 ? renderTable(records, getColumnNames(records)) : "<p>No rows.</p>");
}

/** The provenance columns, which are often constant across rows. */
const LABEL_COLUMNS = [
  "run",
  "source",
  "model",
  "protocol",
  "variant",
  "track",
  "against",
  "tests",
];

/** Like `showTable`, but omits empty columns and moves constant label columns to the caption. */
export function showResults(rows: Iterable<object>, { without = [] as string[] } = {}): void {
  const records = [...rows] as TableRow[];
  const hasValues = (key: string): boolean => records.some((row) => (row[key] ?? "") !== "");
  const columns = getColumnNames(records).filter((key) => hasValues(key) && !without.includes(key));
  const constantColumns = columns.filter(
    (key) => LABEL_COLUMNS.includes(key) && records.every((row) => row[key] === records[0][key]),
  );
  const caption = constantColumns
    .map((key) => `${key}: ${formatValue(records[0][key])}`)
    .join(" · ");
  const otherColumns = columns.filter((key) => !constantColumns.includes(key));
  showHtml(
    records.length > 0 ? renderTable(records, otherColumns, caption) : "<p><i>Not run.</i></p>",
  );
}

/** Displays every message of a trial verbatim. The trial must have been loaded with its text. */
export function showTranscript({ attempts }: Pick<StoredTrial, "attempts">): void {
  if (attempts.some(({ reply, sent }) => reply && !sent))
    throw new InputError("This trial was read without its text. Use loadRuns with text: true.");
  let answerCount = 0;
  const messages = transcript(attempts).map(({ role, content: prose, toolCalls = [] }) => {
    const isModel = role === "assistant";
    const calls = toolCalls.map((call) => `${call.name}(${call.arguments})`);
    const content = [prose, ...calls].filter(Boolean).join("\n");
    const roleLabel = isModel
      ? `model, ${calls.length > 0 ? "tool calls" : `answer ${++answerCount}`}`
      : { system: "system", user: "prompt", tool: "tool result" }[role];
    const borderStyle = `border-left:3px solid ${isModel ? COLOURS.blue : COLOURS.grey}`;
    const text = `<div style="white-space:pre-wrap;overflow-wrap:anywhere">${escapeText(content)}</div>`;
    return `<div style="${borderStyle};margin:0.6em 0;padding-left:0.8em"><b>${roleLabel}</b>${text}</div>`;
  });
  showHtml(messages.join("\n") || "<p>No messages: a reference solver played this trial.</p>");
}
