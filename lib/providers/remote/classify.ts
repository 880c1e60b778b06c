// Decides whether an error response is the model's outcome, or a failure to retry or to stop on.
import { getErrorMessage } from "../../core/errors.js";
import { CallError, type Reply } from "../../trial/model.js";
import type { Sanitizer } from "../sanitize.js";
import type { Endpoint } from "./endpoint.js";
import { Failure } from "./failure.js";
import { parseTokenCounts } from "./token-counts.js";

const joinPatterns = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "i");

const OVERFLOW = joinPatterns(
  "context_length_exceeded",
  "exceed_context_size_error",
  "maximum context length",
  "exceeds? the (available |model's )?context",
  "longer than the (maximum model|(model's )?context) length",
  "input token count.{0,30} exceeds",
  "prompt is too long",
  // LM Studio
  "tokens when context (the )?overflows",
  "tokens to keep from the initial prompt is greater than the context",
);
/** llama-server fails every running call when the KV cache that its slots share is full. */
const SHARED_CACHE_FULL = /context size has been exceeded/i;
/** Seconds. The server frees the cache as it fails the calls, so a long backoff gains nothing. */
const SHARED_CACHE_RETRY_DELAY = 0.25;
/** The wordings of llama-server (with status 500), vLLM and Ollama. */
const TOOLS_DISABLED = /requires --(jinja|enable-auto-tool-choice)|does not support tools/i;
const REPLY_LIMIT_FIELD = /max_?(completion_|output_?|new_)?tokens/i;
const REPLY_LIMIT_TOO_LARGE = /max_(completion_)?tokens.{0,10} too large/i;
const REPLY_LIMIT_REACHED = /max_tokens or model output limit was reached/i;
const DEGENERATE = joinPatterns(
  // Ollama
  "token repeat limit",
  "error parsing tool call",
  // llama-server
  "output that does not match the expected",
  "failed to parse input at pos",
  "failed to parse tool call",
  // vLLM's Harmony parser
  "unexpected token \\d+ while expecting start token",
  "unexpected tokens remaining in message header",
  // Groq and OpenAI
  '"(tool_use_failed|output_parse_failed|json_validate_failed)"',
  "model produced invalid content",
);
const MODERATED = joinPatterns(
  '"(content_filter|content_policy_violation|invalid_prompt)"',
  "flagged_input",
  "requires moderation",
  // Anthropic
  "blocked by content filtering policy",
);
// Gemini also reports a per-minute limit as "exceeded your current quota", so that is not matched.
const QUOTA_EXHAUSTED = joinPatterns(
  "insufficient_quota",
  "billing_(hard_limit|not_active)",
  "per[- _]?day",
  "daily (\\w+ )?(limit|quota)",
  "credits are depleted",
  "spending cap",
  "spend_limit",
  "limit: 0\\b(?!\\.\\d)",
  "request too large for",
);

/** The `Reply.cut` for a failure that the prompt or the model's output caused. */
export function classifyModelOutcome({ status, body, reason }: Failure): Reply["cut"] {
  if (status === 429) return undefined;
  // Tested first, since these messages can quote the model's output.
  if (DEGENERATE.test(body)) return "degenerate";
  if (REPLY_LIMIT_REACHED.test(body)) return "truncated";
  const counts = parseTokenCounts(reason);
  if (counts) {
    const { context, prompt, replyLimit } = counts;
    return prompt >= context && replyLimit < context ? "overflow" : undefined;
  }
  if (OVERFLOW.test(body) && !REPLY_LIMIT_TOO_LARGE.test(body)) return "overflow";
  return MODERATED.test(body) ? "refused" : undefined;
}

function classifyFailure({ status, body, reason }: Failure): CallError["kind"] {
  if (status === 429) return QUOTA_EXHAUSTED.test(body) ? "fatal" : "rate-limit";
  // As a rate limit, it makes the runner lower its concurrency.
  if (SHARED_CACHE_FULL.test(body)) return "rate-limit";
  if (TOOLS_DISABLED.test(reason)) return "fatal";
  if (body.includes("insufficient_quota") || parseTokenCounts(reason)) return "fatal";
  return status === 408 || status === 409 || status >= 500 ? "transient" : "fatal";
}

const SECONDS_PER_UNIT: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600 };

/** The retry delay that the server requests, in seconds. */
function parseRetryAfter({ headers, body }: Failure): number | undefined {
  const header = String(headers["retry-after"] || Number.NaN);
  // A date is relative to the server's clock, which may differ from the client's.
  const now = Date.parse(String(headers.date)) || Date.now();
  const [, duration] =
    /(?:"retryDelay":"|(?:try again|retry) in )((?:[\d.]+(?:ms|s|m|h))+)/i.exec(body) ?? [];
  const delays = [
    Number(headers["retry-after-ms"] || Number.NaN) / 1000,
    Number(header),
    (Date.parse(header) - now) / 1000,
    duration &&
      [...duration.matchAll(/([\d.]+)([a-z]+)/g)].reduce(
        (sum, [, count, unit]) => sum + Number(count) * SECONDS_PER_UNIT[unit],
        0,
      ),
    SHARED_CACHE_FULL.test(body) && SHARED_CACHE_RETRY_DELAY,
  ];
  const delay = delays.find((value): value is number => Number.isFinite(value));
  return delay === undefined ? undefined : Math.max(0, delay);
}

/** The option or variable to change, if the failure identifies one. */
function suggestFix(failure: Failure, { key, keyVariable }: Endpoint): string | undefined {
  const { status, reason, parameter = reason } = failure;
  if (status === 401 || /api.key/i.test(reason)) return `${key ? "check" : "set"} ${keyVariable}`;
  if (SHARED_CACHE_FULL.test(reason))
    return "the server's shared KV cache is full: lower --concurrency";
  if (TOOLS_DISABLED.test(reason)) return "enable tool calling on the server, or omit tool-use";
  if (classifyFailure(failure) !== "fatal") return undefined;
  if (parseTokenCounts(reason) || REPLY_LIMIT_FIELD.test(parameter))
    return "set a lower --max-reply-tokens, or omit it";
  return /\btemperature\b/i.test(parameter) ? "change or omit --temperature" : undefined;
}

/** Creates a one-line error without a `cause`, which could contain a key. */
export function createCallError(
  error: unknown,
  endpoint: Endpoint,
  sanitizer: Sanitizer,
): CallError {
  const { host } = new URL(endpoint.baseUrl);
  if (!(error instanceof Failure)) {
    const code = String(Object(error).code ?? "");
    const reason = sanitizer.sanitizeErrorMessage(getErrorMessage(error) || code);
    const kind = /CERT|SSL|SIGNATURE/.test(code) ? "fatal" : "transient";
    return new CallError(`The call to ${host} failed: ${reason}`, kind);
  }
  const suggestion = suggestFix(error, endpoint);
  const reason = sanitizer.sanitizeErrorMessage(error.reason);
  const message = `${host} returned ${error.status}: ${reason}${suggestion ? ` (${suggestion})` : ""}`;
  return new CallError(message, classifyFailure(error), parseRetryAfter(error));
}
