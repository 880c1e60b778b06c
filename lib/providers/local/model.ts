import { availableParallelism } from "node:os";
import {
  GgufFileType,
  InsufficientMemoryError,
  JinjaTemplateChatWrapper,
  type LlamaContext,
  LlamaGrammarEvaluationState,
  type LlamaModel,
} from "node-llama-cpp";
import { getErrorMessage, InputError } from "../../core/errors.js";
import { CallError, type Model } from "../../trial/model.js";
import { DEFAULT_CONTEXT_SIZE, type ModelOptions } from "../options.js";
import { hashGguf, resolveGgufPath } from "./file.js";
import { buildGrammar } from "./grammar.js";
import { generateReply, SAMPLING } from "./reply.js";
import { describeMissingGpuBuild, describeRuntime, loadPackagedLlama } from "./runtime.js";
import { SequencePool, SLOT_ORDER_BATCHING } from "./sequences.js";
import { createChatWrapper, TEMPLATE_DATE, tokenizePrompt } from "./template.js";

const DEFAULT_SEQUENCE_COUNT = 8;
/** llama.cpp's `LLAMA_MAX_SEQ`. */
const MAX_SEQUENCE_COUNT = 256;

/** Loads a GGUF model into this process. `source` is a path, or `hf:OWNER/REPO[:QUANT]`. */
export async function openLocalModel(
  source: string,
  options: ModelOptions,
): Promise<Omit<Model, "name">> {
  const modelPath = await resolveGgufPath(source);
  const llama = await loadPackagedLlama();
  const gpuHint = await describeMissingGpuBuild(llama);
  if (gpuHint) console.error(gpuHint);
  const rejectLoad = (error: unknown): never => {
    throw new InputError(`Cannot load ${source}: ${getErrorMessage(error)}`);
  };
  const model = await llama.loadModel({ modelPath }).catch(rejectLoad);
  try {
    const chatWrapper = createChatWrapper(model);
    const context = await createContext(model, options);
    const sequencePool = new SequencePool(context);
    const fileType = model.fileInfo.metadata.general.file_type;
    return {
      constrained: true,
      concurrency: context.totalSequences,
      settings: {
        sha256: await hashGguf(modelPath, model.fileInfo.splicedParts),
        quantisation: GgufFileType[fileType ?? -1]?.replace(/^(MOSTLY|ALL)_/, "") ?? "unknown",
        parameters: model.fileInsights.totalParameters,
        contextSize: context.contextSize,
        chatTemplate:
          chatWrapper instanceof JinjaTemplateChatWrapper ? "own" : chatWrapper.wrapperName,
        templateDate: TEMPLATE_DATE,
        sampling: SAMPLING,
      },
      runtime: await describeRuntime(llama),
      async complete(request) {
        try {
          const grammar = await llama.createGrammar({ grammar: buildGrammar(request.schema) });
          const grammarState = new LlamaGrammarEvaluationState({ model, grammar });
          const prompt = tokenizePrompt(model, chatWrapper, request.messages);
          return await sequencePool.withSlot(request.conversation, (slot) =>
            generateReply(sequencePool, slot, prompt, grammarState, request),
          );
        } catch (error) {
          request.signal?.throwIfAborted();
          throw new CallError(getErrorMessage(error), "fatal");
        }
      },
      close: () => model.dispose(),
    };
  } catch (error) {
    await model.dispose();
    return rejectLoad(error);
  }
}

async function createContext(model: LlamaModel, options: ModelOptions): Promise<LlamaContext> {
  const maxContextSize = model.trainContextSize;
  const { contextSize = Math.min(DEFAULT_CONTEXT_SIZE, maxContextSize), concurrency } = options;
  // llama.cpp's threads busy-wait at barriers, so one descheduled thread stalls the others.
  const maxThreads = Math.max(1, availableParallelism() - 1);
  const threads = options.threads ?? Math.min(model.llama.cpuMathCores, maxThreads);
  if (contextSize > maxContextSize)
    throw new Error(`contextSize must be at most ${maxContextSize} tokens, but is ${contextSize}.`);
  // On insufficient memory, halve `sequences`: reducing `contextSize` would change the results.
  const maxSequenceCount = Math.min(concurrency ?? DEFAULT_SEQUENCE_COUNT, MAX_SEQUENCE_COUNT);
  for (let sequences = maxSequenceCount; ; sequences = Math.floor(sequences / 2)) {
    try {
      return await model.createContext({
        contextSize,
        sequences,
        threads,
        batching: SLOT_ORDER_BATCHING,
        swaFullCache: true,
      });
    } catch (error) {
      if (!(error instanceof InsufficientMemoryError) || sequences === 1) throw error;
    }
  }
}
