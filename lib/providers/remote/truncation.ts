import type { Message } from "../../trial/model.js";

// Approximates pre-tokenisation. A token never spans two matches, so their count is a lower bound.
const PRE_TOKEN = /[^\s\p{L}\p{N}]?\p{L}+|\p{N}+|[^\s\p{L}\p{N}]+/gu;
const MIN_TOKENS_PER_PRE_TOKEN = 0.9;

/** A prompt truncated to a context has at least this many tokens. Smaller counts omit cached ones. */
const MIN_TRUNCATED_TOKEN_COUNT = 1024;

/** Whether `reportedTokenCount` is too low for `messages`, so the server must have truncated them. */
export function isPromptTruncated(messages: Message[], reportedTokenCount: number): boolean {
  if (reportedTokenCount < MIN_TRUNCATED_TOKEN_COUNT) return false;
  let preTokenCount = 0;
  for (const { content } of messages) {
    // Chat templates remove the reasoning of earlier turns.
    preTokenCount += content.split("</think>").at(-1)?.match(PRE_TOKEN)?.length ?? 0;
  }
  return reportedTokenCount < MIN_TOKENS_PER_PRE_TOKEN * preTokenCount;
}
