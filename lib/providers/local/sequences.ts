import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { BatchingOptions, LlamaContext, LlamaContextSequence, Token } from "node-llama-cpp";

/** A context sequence, and the conversation whose tokens are in its KV cache. */
export interface Slot {
  sequence: LlamaContextSequence;
  index: number;
  conversation?: string;
}

/** Fewer tokens than this are evaluated again, because a KV cache copy would cost as much. */
const MIN_SHARED_TOKENS = 8;

/**
 * llama.cpp makes one forward pass for each run of consecutive sequence IDs in a batch.
 * `Slot.index` is passed as `evaluationPriority`, so that the batch can be sorted by it.
 */
export const SLOT_ORDER_BATCHING: BatchingOptions = {
  itemPrioritizationStrategy: ({ items }) =>
    [...items]
      .sort((a, b) => a.evaluationPriority - b.evaluationPriority)
      .map((item) => ({ item, processAmount: item.tokens.length })),
};

/** Assigns a context's sequences to calls, shares their prefixes and synchronises their batches. */
export class SequencePool {
  private readonly slots: Slot[];
  /** Least recently used first. */
  private readonly idleSlots: Slot[];
  private readonly slotWaiters: ((slot: Slot) => void)[] = [];
  private batchWaiters: (() => void)[] = [];
  private prefillQueue: Promise<unknown> = Promise.resolve();

  constructor(context: LlamaContext) {
    this.slots = Array.from({ length: context.totalSequences }, (_, index) => ({
      sequence: context.getSequence(),
      index,
    }));
    this.idleSlots = [...this.slots];
  }

  /** Runs `job` on the idle slot that last served `conversation`, or else on any other slot. */
  async withSlot<Result>(
    conversation: string,
    job: (slot: Slot) => Promise<Result>,
  ): Promise<Result> {
    const idleIndex = this.idleSlots.findIndex((slot) => slot.conversation === conversation);
    const slot =
      this.idleSlots.splice(Math.max(idleIndex, 0), 1)[0] ??
      (await new Promise<Slot>((resolve) => this.slotWaiters.push(resolve)));
    slot.conversation = conversation;
    try {
      return await job(slot);
    } finally {
      const resolveWaiter = this.slotWaiters.shift();
      if (resolveWaiter) resolveWaiter(slot);
      else this.idleSlots.push(slot);
      // Deferred by one event loop iteration, so that the caller's next call can join the batch.
      setImmediate(() => this.releaseBarrier());
    }
  }

  /**
   * A barrier: resolves when every active call has tokens to evaluate. Without it, node-llama-cpp
   * dispatches partial batches, and its context lock starves a call that must truncate its cache.
   */
  waitForBatch(): Promise<void> {
    return new Promise((resolve) => {
      this.batchWaiters.push(resolve);
      this.releaseBarrier();
    });
  }

  private releaseBarrier(): void {
    if (this.batchWaiters.length < this.slots.length - this.idleSlots.length) return;
    for (const resolve of this.batchWaiters) resolve();
    this.batchWaiters = [];
  }

  /**
   * Loads `prefix` into the KV cache of `slot`, and returns the count of tokens that were cached
   * in any slot. Prefills run one at a time, so each can copy what the earlier ones evaluated.
   * A remainder shorter than `MIN_SHARED_TOKENS` is left for the next batch.
   */
  prefillSlot({ sequence }: Slot, prefix: Token[], signal?: AbortSignal): Promise<number> {
    const countCachedTokens = (candidate: LlamaContextSequence): number =>
      candidate.compareContextTokens(prefix).firstDifferentIndex;
    const prefill = this.prefillQueue.then(async () => {
      signal?.throwIfAborted();
      const [source] = this.slots
        .map((slot) => slot.sequence)
        .sort((a, b) => countCachedTokens(b) - countCachedTokens(a));
      if (countCachedTokens(source) >= countCachedTokens(sequence) + MIN_SHARED_TOKENS) {
        // If the temporary file cannot be written, the prefix is evaluated below.
        await copySequenceState(source, sequence).catch(() => {});
      }
      await sequence.adaptStateToTokens(prefix, false);
      const cachedCount = sequence.nextTokenIndex;
      if (prefix.length - cachedCount >= MIN_SHARED_TOKENS)
        await sequence.evaluateWithoutGeneratingNewTokens(prefix.slice(cachedCount));
      return cachedCount;
    });
    this.prefillQueue = prefill.catch(() => {});
    return prefill;
  }
}

/** node-llama-cpp's public API copies a KV cache between sequences only through a file. */
async function copySequenceState(
  source: LlamaContextSequence,
  destination: LlamaContextSequence,
): Promise<void> {
  const directory = await mkdtemp(join(tmpdir(), "simlm-"));
  try {
    await source.saveStateToFile(join(directory, "state"));
    await destination.loadStateFromFile(join(directory, "state"), { acceptRisk: true });
  } finally {
    await rm(directory, { recursive: true });
  }
}
