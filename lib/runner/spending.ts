import type { z } from "zod";
import { InputError, requireFinite } from "../core/errors.js";
import type { limitsSchema } from "../experiment/manifest.js";
import { computeCost } from "../experiment/price.js";
import { transcript } from "../trial/conversation.js";
import type { Attempt, Policy } from "../trial/method.js";
import type { Message, Reply } from "../trial/model.js";

export interface UsageTotals {
  calls: number;
  inputTokens: number;
  outputTokens: number;
}

/**
 * Each limit applies to the whole run, across resumes and shards. The manifest stores it until
 * another value replaces it. `Infinity` removes it.
 */
export type Limits = z.infer<typeof limitsSchema>;

const LIMIT_FLAGS = {
  maxCalls: "--max-calls",
  maxTokens: "--max-tokens",
  maxCost: "--max-cost",
} as const;

/** The approximate ratio for English text. */
const CHARACTERS_PER_TOKEN = 4;

export const ZERO_USAGE: Readonly<UsageTotals> = { calls: 0, inputTokens: 0, outputTokens: 0 };

export const ONE_CALL: Readonly<UsageTotals> = { ...ZERO_USAGE, calls: 1 };

/** Returns `total + factor × usage`. */
export const addUsage = (total: UsageTotals, usage: UsageTotals, factor = 1): UsageTotals => ({
  calls: total.calls + factor * usage.calls,
  inputTokens: total.inputTokens + factor * usage.inputTokens,
  outputTokens: total.outputTokens + factor * usage.outputTokens,
});

const countCharacters = ({ content, toolCalls }: Omit<Message, "role">): number =>
  content.length + (toolCalls ? JSON.stringify(toolCalls).length : 0);

export const estimateTokens = (messages: readonly Omit<Message, "role">[]): number =>
  Math.ceil(
    messages.reduce((sum, message) => sum + countCharacters(message), 0) / CHARACTERS_PER_TOKEN,
  );

/** The usage of one call. A count that is missing or zero is estimated from the text. */
export function computeCallUsage(reply: Reply, getMessages: () => readonly Message[]): UsageTotals {
  return {
    calls: 1,
    inputTokens: reply.usage?.input || estimateTokens(getMessages()),
    outputTokens:
      reply.usage?.output ||
      estimateTokens([
        { content: reply.text, toolCalls: reply.toolCalls },
        { content: reply.reasoning ?? "" },
      ]),
  };
}

/** The usage of a trial's stored calls. With `history: "cleared"`, each sent only the first prompt. */
export function computeTrialUsage(
  attempts: readonly Attempt[],
  history: Policy["history"],
): UsageTotals {
  let total = ZERO_USAGE;
  for (const [round, { reply, sent = [] }] of attempts.entries()) {
    if (reply === undefined) continue;
    const getMessages = (): Message[] =>
      history === "kept"
        ? [...transcript(attempts.slice(0, round)), ...sent]
        : (attempts[0].sent ?? []);
    total = addUsage(total, computeCallUsage(reply, getMessages));
  }
  return total;
}

/** Validates `requested`, and returns `stored` with each requested limit replaced. */
export function mergeLimitValues(stored: Limits | undefined, requested: Limits): Limits {
  const limits: Limits = { ...stored };
  for (const name of ["maxCalls", "maxTokens", "maxCost"] as const) {
    const value = requested[name];
    if (value === Infinity) delete limits[name];
    else if (value !== undefined) limits[name] = requireFinite(LIMIT_FLAGS[name], value, 0);
  }
  return limits;
}

/** `mergeLimitValues`, and the price that a run's `maxCost` requires. */
export function mergeLimits(stored: Limits | undefined, requested: Limits): Limits | undefined {
  const limits = mergeLimitValues(stored, requested);
  if (requested.price) {
    limits.price = {
      input: requireFinite("The input price", requested.price.input, 0),
      output: requireFinite("The output price", requested.price.output, 0),
    };
  }
  if (limits.maxCost !== undefined && limits.price === undefined)
    throw new InputError("--max-cost needs --price, since no price is built in.");
  return Object.keys(limits).length > 0 ? limits : undefined;
}

/** The flag and value of the limit that forbids another call, if any. */
export function findReachedLimit(
  usage: UsageTotals,
  limits: Limits,
  cost = limits.price ? computeCost(usage, limits.price) : 0,
): string | undefined {
  const { maxCalls = Infinity, maxTokens = Infinity, maxCost = Infinity } = limits;
  if (usage.calls + 1 > maxCalls) return `--max-calls ${maxCalls}`;
  if (usage.inputTokens + usage.outputTokens >= maxTokens) return `--max-tokens ${maxTokens}`;
  return cost >= maxCost ? `--max-cost ${maxCost}` : undefined;
}
