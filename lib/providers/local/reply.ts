import type { LlamaGrammarEvaluationState, SequenceEvaluateOptions, Token } from "node-llama-cpp";
import type { ModelRequest, Reply } from "../../trial/model.js";
import { findObjectStart, normalizeProse } from "./prose.js";
import type { SequencePool, Slot } from "./sequences.js";

/** Disables every sampler except temperature, which is the default of OpenAI's API. */
export const SAMPLING = { topK: 0, topP: 1, minP: 0 };

/** The count of trailing tokens that are searched for the start of a JSON object. */
const LOOKBACK_TOKENS = 16;

/** Generates at most `proseTokens` tokens of prose, then an answer that `grammar` accepts. */
export async function generateReply(
  sequencePool: SequencePool,
  slot: Slot,
  prompt: Token[],
  grammar: LlamaGrammarEvaluationState,
  request: ModelRequest,
): Promise<Reply> {
  const { temperature, seed, signal } = request;
  const proseTokens = request.isProseUnlimited ? Infinity : request.proseTokens;
  const { sequence } = slot;
  const { model } = sequence;
  // Beyond this length, node-llama-cpp silently evicts the first tokens of the sequence.
  const maxLength = sequence.contextSize - 1;
  const usage = { input: prompt.length, output: 0, cached: 0 };
  if (prompt.length > maxLength) return { text: "", cut: "overflow", usage };
  // The last token is always evaluated, because sampling needs its logits.
  usage.cached = await sequencePool.prefillSlot(slot, prompt.slice(0, -1), signal);

  /** Returns the tokens sampled after `input`, or undefined if the context overflows. */
  async function generateTokens(
    input: Token[],
    options: SequenceEvaluateOptions,
    isComplete: (tokens: Token[]) => boolean,
  ): Promise<Token[] | undefined> {
    await sequence.adaptStateToTokens(input.slice(0, -1), false);
    const stream = sequence.evaluate(input.slice(sequence.nextTokenIndex), {
      ...SAMPLING,
      // With `topK: 0`, node-llama-cpp still sorts the vocabulary. With null, it omits the sampler.
      topK: null as never,
      ...options,
      temperature,
      evaluationPriority: slot.index as SequenceEvaluateOptions["evaluationPriority"],
    });
    const tokens: Token[] = [];
    try {
      while (!isComplete(tokens)) {
        if (input.length + tokens.length > maxLength) return undefined;
        await sequencePool.waitForBatch();
        signal?.throwIfAborted();
        const next = await stream.next();
        if (next.done) break;
        tokens.push(next.value);
        usage.output++;
      }
      return tokens;
    } finally {
      await stream.return();
    }
  }

  const hasObjectStart = (tokens: Token[]): boolean =>
    findObjectStart(model.detokenize(tokens)) >= 0;
  const sampledProse = await generateTokens(
    prompt,
    { seed },
    (tokens) =>
      tokens.length >= proseTokens ||
      (hasObjectStart(tokens.slice(-LOOKBACK_TOKENS)) && hasObjectStart(tokens)),
  );
  if (!sampledProse) return { text: "", cut: "overflow", usage };

  const prose = normalizeProse(model.detokenize(sampledProse));
  const reply: Reply = { text: prose, usage };
  if (sampledProse.length >= proseTokens && !hasObjectStart(sampledProse))
    reply.proseTruncated = true;
  const answer = await generateTokens(
    [...prompt, ...model.tokenize(prose, false, "trimLeadingSpace")],
    // With the same seed, the answer would reuse the random numbers of the prose.
    { seed: seed + 2 ** 31 - 1, grammarEvaluationState: grammar },
    (tokens) => isJsonObject(model.detokenize(tokens)),
  );
  if (answer) reply.text += model.detokenize(answer);
  else reply.cut = "overflow";
  return reply;
}

function isJsonObject(text: string): boolean {
  if (!text.endsWith("}")) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
