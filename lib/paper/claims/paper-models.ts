const QUANTISATION = String.raw`([-.:_](hf|gguf|gptq|awq|fp?16|q\d\w*))*`;

/** Each pattern matches a whole name, so that base models and fine-tunes are excluded. */
const NAME_PATTERNS: Record<string, RegExp> = {
  "PaLM-2": /^chat-bison([-@]\d{3})?$/,
  "GPT-3.5-turbo": /^gpt-3\.5-turbo(-16k)?(-\d{4})?$/,
  // Ollama's tags without `-text` are the chat models, and its default size is 7B.
  "Llama-2-7b-chat": new RegExp(
    `^(llama-?2[-:]7b-chat${QUANTISATION}|llama2(:(7b|chat|latest))?)$`,
  ),
  "Llama-2-13b-chat": new RegExp(`^(llama-?2[-:]13b-chat${QUANTISATION}|llama2:13b)$`),
  "Llama-2-70b-chat": new RegExp(`^(llama-?2[-:]70b-chat${QUANTISATION}|llama2:70b)$`),
};

/** The paper's name for a run's model, such as `ollama:llama2:7b-chat`, if the paper used it. */
export function findPaperModel(modelName: string): string | undefined {
  const baseName = modelName.toLowerCase().replace(/^(.*\/|[a-z]+:)/, "");
  return Object.keys(NAME_PATTERNS).find((model) => NAME_PATTERNS[model].test(baseName));
}
