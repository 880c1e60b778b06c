import { isDeepStrictEqual } from "node:util";
import {
  type ChatHistoryItem,
  type ChatWrapper,
  JinjaTemplateChatWrapper,
  type LlamaModel,
  resolveChatWrapper,
  SpecialTokensText,
  type Token,
} from "node-llama-cpp";
import type { Message } from "../../trial/model.js";

/** The current date in every chat template, so that prompts do not depend on the system clock. */
export const TEMPLATE_DATE = "2026-01-01";

/** The value, at 00:00 on `TEMPLATE_DATE`, of each directive that the Jinja engine supports. */
const DATE_DIRECTIVES = { Y: "2026", m: "01", d: "01", b: "Jan", B: "January", H: "00", M: "00" };

/** Shadows the global `strftime_now`, which a render parameter cannot replace. */
const STRFTIME_MACRO = `{% macro strftime_now(format) %}{{ format${Object.entries(DATE_DIRECTIVES)
  .map(([directive, value]) => `.replace("%${directive}", "${value}")`)
  .join("")} }}{% endmacro %}{{ "" }}`;

/** Uses the file's chat template. Without one, as in Llama 2, node-llama-cpp infers the format. */
export function createChatWrapper(model: LlamaModel): ChatWrapper {
  const template = model.fileInfo.metadata.tokenizer.chat_template;
  if (!template) return resolveChatWrapper(model);
  const { d, b, Y } = DATE_DIRECTIVES;
  return new JinjaTemplateChatWrapper({
    template: STRFTIME_MACRO + template,
    tokenizer: model.tokenizer,
    reasoning: false,
    // Llama 3's templates read the date from this variable.
    additionalRenderParameters: { date_string: `${d} ${b} ${Y}` },
  });
}

const hasSpecialToken = (model: LlamaModel, text: string): boolean =>
  !isDeepStrictEqual(model.tokenize(text, true), model.tokenize(text, false));

/** Renders `messages` and the generation prompt. Special tokens in a message stay plain text. */
export function tokenizePrompt(
  model: LlamaModel,
  chatWrapper: ChatWrapper,
  messages: Message[],
): Token[] {
  const chatHistory = messages.map(
    ({ role, content }): ChatHistoryItem =>
      role === "assistant"
        ? { type: "model", response: [content] }
        : { type: role === "system" ? role : "user", text: content },
  );
  chatHistory.push({ type: "model", response: [] });
  const { contextText } = chatWrapper.generateContextState({ chatHistory });
  // LlamaText tokenizes messages and template text separately, which splits a token that spans
  // both, such as ".\n\n". Adjacent `SpecialTokensText` values are tokenized as one string.
  const tokens = contextText
    .mapValues((value) =>
      typeof value === "string" && !hasSpecialToken(model, value)
        ? new SpecialTokensText(value)
        : value,
    )
    .tokenize(model.tokenizer);
  const { bos, shouldPrependBosToken } = model.tokens;
  return shouldPrependBosToken && bos !== null && tokens[0] !== bos ? [bos, ...tokens] : tokens;
}
