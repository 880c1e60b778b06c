import { mergeFields } from "../../core/merge.js";
import type { Message, ModelRequest, Reply } from "../../trial/model.js";
import { normalizeFieldName } from "../extra.js";
import type { ModelOptions } from "../options.js";
import { classifyModelOutcome } from "./classify.js";
import { Failure, getRootCause } from "./failure.js";
import type { Adapter } from "./model.js";
import { parseTokenCounts } from "./token-counts.js";

const UNSUPPORTED =
  /unsupported|not (be )?(support|permitted|allowed|enabled)|unknown|unrecogni[sz]ed|deprecated|only/i;
const SYSTEM_ROLE =
  /system (role|message|prompt|instruction)|developer instruction|support 'system'/i;
const REPLY_LIMIT_FIELDS = ["max_tokens", "max_completion_tokens"];

/** These only disable a server's default samplers, so any error that names one drops it. */
export const NEUTRAL_SAMPLING = { top_k: -1, min_p: 0, repetition_penalty: 1, top_p: 1 };

/**
 * Which of `candidates` the server does not support. `system` denotes the system role. An
 * out-of-range value is a user error, and does not count as unsupported.
 */
function findUnsupportedField(failure: Failure, candidates: string[]): string | undefined {
  const { status, reason, parameter } = failure;
  // llama-server reports a chat template's exception as a 500.
  if (![400, 422, 500].includes(status)) return undefined;
  const isUnsupported = UNSUPPORTED.test(reason);
  if (isUnsupported && candidates.includes("system") && SYSTEM_ROLE.test(reason)) return "system";
  if (status === 500) return undefined;
  return candidates.find(
    (name) =>
      name !== "system" &&
      (isUnsupported || name in NEUTRAL_SAMPLING) &&
      new RegExp(`\\b(${name}|${normalizeFieldName(name)})\\b`).test(parameter ?? reason),
  );
}

/** For a model without a system role: prepends the system text to the first user message. */
function inlineSystemMessages(messages: Message[]): Message[] {
  const system = messages.filter(({ role }) => role === "system");
  const [firstMessage, ...laterMessages] = messages.filter(({ role }) => role !== "system");
  const content = [...system, firstMessage].map((message) => message.content).join("\n\n");
  return [{ role: "user", content }, ...laterMessages];
}

/** Sends requests, and resends them immediately without any default that the model rejects. */
export class Negotiator {
  readonly #rejectedFields = new Set<string>();

  constructor(
    private readonly adapter: Adapter,
    private readonly options: ModelOptions,
  ) {}

  async sendRequest(
    request: ModelRequest,
    signal: AbortSignal,
    omitReplyLimit = false,
  ): Promise<Reply> {
    const { defaultFields = {}, fallbackNames = {} } = this.adapter;
    const { temperature, seed, tools, toolChoice } = request;
    const fields: Record<string, number> = mergeFields(defaultFields, { seed, temperature });
    const dropped = [...this.#rejectedFields]
      .filter((name) => !fallbackNames[name])
      .map(normalizeFieldName);
    for (const name of this.#rejectedFields) {
      if (fallbackNames[name]) fields[fallbackNames[name]] = fields[name];
      delete fields[name];
    }
    if (omitReplyLimit) for (const name of REPLY_LIMIT_FIELDS) delete fields[name];
    const messages = this.#rejectedFields.has("system")
      ? inlineSystemMessages(request.messages)
      : request.messages;
    const addDropped = (reply: Reply): Reply => {
      const names = new Set([...dropped, ...(reply.dropped ?? [])]);
      return names.size > 0 ? { ...reply, dropped: [...names].sort() } : reply;
    };
    try {
      return addDropped(
        await this.adapter.sendRequest({ messages, tools, toolChoice }, fields, signal),
      );
    } catch (error) {
      const failure = getRootCause(error);
      if (!(failure instanceof Failure)) throw failure;
      const cut = classifyModelOutcome(failure);
      if (cut) return addDropped({ text: "", cut });

      const counts = parseTokenCounts(failure.reason);
      if (counts) {
        // A long prompt leaves fewer tokens than the limit, so the context enforces the limit.
        // A limit of half the context or more is a configuration error.
        const hasReplyLimit = REPLY_LIMIT_FIELDS.some((name) => name in fields);
        if (!hasReplyLimit || counts.replyLimit >= counts.context / 2) throw failure;
        return this.sendRequest(request, signal, true);
      }

      const candidates = Object.keys(fields).filter(
        (name) => name in fallbackNames || !this.#isSetByUser(name),
      );
      if (messages.some(({ role }) => role === "system")) candidates.push("system");
      const name = findUnsupportedField(failure, candidates);
      if (!name) throw failure;
      this.#rejectedFields.add(name);
      return this.sendRequest(request, signal, omitReplyLimit);
    }
  }

  #isSetByUser(name: string): boolean {
    if (name === "temperature") return this.options.temperature !== undefined;
    return REPLY_LIMIT_FIELDS.includes(name);
  }
}
