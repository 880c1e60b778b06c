import { z } from "zod";
import type { JsonObject } from "../core/json.js";
import { mergeFields } from "../core/merge.js";
import type { Message, Reply, Usage } from "../trial/model.js";
import { maskExtra } from "./extra.js";
import { anonymizeModelId } from "./name.js";
import type { ModelOptions } from "./options.js";
import { Redactor } from "./secrets.js";

const tokenCount = z.int().nonnegative();
const usageSchema = z.object({
  input: tokenCount.positive(),
  output: tokenCount,
  reasoning: tokenCount.optional().catch(undefined),
  cached: tokenCount.optional().catch(undefined),
});

/** A value of `extra` such as "standard", which a model can also write by coincidence. */
const PLAIN_WORD = /^[a-z]{1,16}$/;

export const hasOutput = ({ text, reasoning, toolCalls }: Reply): boolean =>
  Boolean(text || reasoning || toolCalls?.length);

/** `reply.usage`, or `undefined` if it is malformed or counts no tokens for text that exists. */
export function getValidUsage(reply: Reply): Usage | undefined {
  const usage = usageSchema.safeParse(reply.usage).data;
  return usage?.output === 0 && hasOutput(reply) ? undefined : usage;
}

/** Removes secrets, the model's file path and invalid usage from what a server returns. */
export class Sanitizer {
  readonly #redactor: Redactor;
  readonly #outputValues: Set<string>;

  constructor(
    private readonly modelId: string,
    private readonly endpointSecrets: string[],
    { extra }: ModelOptions,
  ) {
    const { secrets, outputValues } = maskExtra(extra);
    this.#redactor = new Redactor([...endpointSecrets, ...secrets]);
    this.#outputValues = new Set(outputValues.filter((value) => !endpointSecrets.includes(value)));
  }

  sanitizeReply(reply: Reply, messages: Message[]): Reply {
    // Redacting a field name that the prompt asks for would destroy the answer.
    const isPublic = (secret: string): boolean =>
      this.#outputValues.has(secret) ||
      anonymizeModelId(this.modelId).includes(secret) ||
      messages.some(({ content }) => content.includes(secret));
    const redactText = (text: string): string => this.#redactor.redactText(text, isPublic);
    // Any change invalidates a signed block, so words are exempt there.
    const isPublicInState = (secret: string): boolean =>
      isPublic(secret) || (PLAIN_WORD.test(secret) && !this.endpointSecrets.includes(secret));
    const redactItem = (item: JsonObject): JsonObject =>
      JSON.parse(JSON.stringify(item), (_, value) =>
        typeof value === "string" ? this.#redactor.redactText(value, isPublicInState) : value,
      );
    const { text, reasoning, toolCalls, providerState, servedBy, servedModel } = reply;
    return mergeFields(reply, {
      text: redactText(text),
      reasoning: reasoning ? redactText(reasoning) : undefined,
      toolCalls: toolCalls?.length
        ? toolCalls.map((call) => ({
            id: call.id && redactText(call.id),
            name: redactText(call.name),
            arguments: redactText(call.arguments),
          }))
        : undefined,
      providerState: providerState && {
        ...providerState,
        items: providerState.items.map(redactItem),
      },
      usage: getValidUsage(reply),
      servedBy: servedBy ? redactText(servedBy) : undefined,
      servedModel: servedModel ? redactText(servedModel) : undefined,
    });
  }

  sanitizeErrorMessage(message: string): string {
    return this.#redactor.redactErrorMessage(
      message.replaceAll(this.modelId, () => anonymizeModelId(this.modelId)),
    );
  }
}
