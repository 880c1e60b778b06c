/** In tokens. `prompt` is a lower bound, since vLLM stops counting at the limit. */
export interface TokenCounts {
  context: number;
  prompt: number;
  replyLimit: number;
}

// The wordings of OpenAI, vLLM, OpenRouter, SGLang and TGI.
const CONTEXT = /(?:context length (?:is|of)|must be <=) (\d+)/;
const PROMPT =
  /(\d+) (?:in the messages|in your prompt|of text input|input tokens|tokens from the input|`inputs` tokens)/;
const REPLY_LIMIT =
  /(\d+) (?:(?:tokens )?(?:in|for) the (?:completion|output)|output tokens|`max_new_tokens`)|too large: (\d+)/;

/** Parses an error that says that the prompt plus a nonzero reply limit exceeds the context. */
export function parseTokenCounts(message: string): TokenCounts | undefined {
  const matchCount = (pattern: RegExp): number =>
    Number(pattern.exec(message)?.slice(1).find(Boolean) ?? 0);
  const context = matchCount(CONTEXT);
  const prompt = matchCount(PROMPT);
  const replyLimit = matchCount(REPLY_LIMIT);
  return context > 0 && replyLimit > 0 ? { context, prompt, replyLimit } : undefined;
}
