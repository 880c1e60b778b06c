import type { Reply } from "./model.js";

/** Patterns of the opening and closing marker of a block. No marker contains a line break. */
const BLOCKS: [open: string, close: string][] = [
  // DeepSeek, Qwen, GLM, OLMo, Step, ERNIE and Hunyuan; with a namespace, Seed-OSS, MiniMax and K2.
  ...["think(?:_fast|_faster|:\\w{1,20})?", "thinking", "thought", "reasoning"].map(
    (name): [string, string] => [`<(?:\\w{1,12}[:|_])?${name}>`, `</(?:\\w{1,12}[:|_])?${name}>`],
  ),
  ["\\[THINK\\]", "\\[/THINK\\]"], // Mistral
  ["◁think▷", "◁/think▷"], // Kimi
  ["<\\|open\\|> ?think ?<\\|sep\\|>", "<\\|close\\|> ?think ?<\\|sep\\|>"], // Kimi K3
  ["<\\|channel>(?:thought)?", "<channel\\|>"], // Gemma
  ["<\\|START_THINKING\\|>", "<\\|END_THINKING\\|>"], // Cohere
  ["<\\|inner_prefix\\|>", "<\\|inner_suffix\\|>"], // Apertus
  // gpt-oss. A server that skips special tokens reduces the final header to `assistantfinal`.
  [
    "<\\|channel\\|>(?:analysis|commentary)(?:[^\\n{]{0,80}?<\\|message\\|>)?",
    "<\\|channel\\|>final(?:[^\\n{]{0,80}?<\\|message\\|>)?|assistantfinal",
  ],
  ["to=self<\\|message\\|>", "to=user<\\|message\\|>"], // Muse
  ["<\\|content_thinking\\|>", "<\\|content_text\\|>"], // Inkling
  ["Here(?: is|'s) my thought process:", "Here(?: is|'s) my response:"], // Granite
];
const GRANITE_INDEX = BLOCKS.length - 1;

/** Special tokens that delimit messages. Some chat templates reject content that has them. */
const FRAMING = new RegExp(
  [
    "<\\|start\\|>(?:assistant)?",
    "<\\|(?:end|return|call|message|channel|eom|eot|end_message|message_model)\\|>",
    "<\\|(?:START|END)_(?:RESPONSE|TEXT)\\|>",
    "<\\|(?:open|close)\\|> ?(?:response|message) ?<\\|sep\\|>",
  ].join("|"),
).source;

const PATTERNS = [...BLOCKS.flat(), FRAMING];
const MARKER = new RegExp(PATTERNS.map((pattern) => `(${pattern})`).join("|"), "gi");

interface Marker {
  kind: "open" | "close" | "framing";
  /** Index into `BLOCKS`. */
  blockIndex: number;
  start: number;
  end: number;
}

function findMarkers(text: string): Marker[] {
  const markers: Marker[] = [];
  for (let match = MARKER.exec(text); match; match = MARKER.exec(text)) {
    const patternIndex = match.indexOf(match[0], 1) - 1;
    const kind = patternIndex % 2 === 0 ? "open" : "close";
    markers.push({
      kind: patternIndex === PATTERNS.length - 1 ? "framing" : kind,
      blockIndex: Math.floor(patternIndex / 2),
      start: match.index,
      end: MARKER.lastIndex,
    });
  }
  // Granite's markers are ordinary English, so they count only as an ordered pair.
  const granite = markers.filter(({ blockIndex }) => blockIndex === GRANITE_INDEX);
  const openIndex = granite.findIndex(({ kind }) => kind === "open");
  const isPaired = openIndex >= 0 && granite.slice(openIndex).some(({ kind }) => kind === "close");
  return isPaired ? markers : markers.filter(({ blockIndex }) => blockIndex !== GRANITE_INDEX);
}

const joinSegments = (segments: string[]): string =>
  segments
    .map((segment) => segment.trim())
    .filter(Boolean)
    .join("\n");

/** Moves the thinking blocks of `reply.text` to the end of `reply.reasoning`. Idempotent. */
export function splitThinking(reply: Reply): Reply {
  const markers = findMarkers(reply.text);
  if (markers.length === 0) return reply;
  const lastCloseOffsets = new Map<number, number>();
  for (const { kind, blockIndex, start } of markers) {
    if (kind === "close") lastCloseOffsets.set(blockIndex, start);
  }
  const textEnd = reply.text.trimEnd().length;
  const segments: { text: string; isThinking: boolean }[] = [];
  const seenBlocks = new Set<number>();
  let openBlock: number | undefined;
  let offset = 0;
  const appendSegment = (end?: number): void => {
    segments.push({ text: reply.text.slice(offset, end), isThinking: openBlock !== undefined });
  };
  const markAllAsThinking = (): void => {
    for (const segment of segments) segment.isThinking = true;
  };
  for (const { kind, blockIndex, start, end } of markers) {
    appendSegment(start);
    offset = end;
    if (kind === "framing") continue;
    if (kind === "open") openBlock ??= blockIndex;
    else if (openBlock !== undefined) {
      // A closing marker of another type is nested, unless the matching one never follows.
      const matchFollows = (lastCloseOffsets.get(openBlock) ?? -1) > start;
      if (blockIndex === openBlock || !matchFollows) openBlock = undefined;
    } else if (!seenBlocks.has(blockIndex) && (seenBlocks.size === 0 || end < textEnd)) {
      // The chat template opened this block in the prompt. Any other closing marker is stray.
      markAllAsThinking();
    }
    seenBlocks.add(blockIndex);
  }
  appendSegment();
  // A reply that was cut inside a block has no final content: text before the block is a draft.
  if (reply.cut && openBlock !== undefined) markAllAsThinking();
  const selectTexts = (isThinking: boolean): string[] =>
    segments.filter((segment) => segment.isThinking === isThinking).map(({ text }) => text);
  const text = joinSegments(selectTexts(false));
  const reasoning = joinSegments([reply.reasoning ?? "", ...selectTexts(true)]);
  return reasoning ? { ...reply, text, reasoning } : { ...reply, text };
}
