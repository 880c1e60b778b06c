// What a run may record of the `extra` request fields, any of which can contain a secret.
import { isRecord, type Json, type JsonObject } from "../core/json.js";
import { computeDigest } from "./secrets.js";

const SAMPLING_FIELD =
  /^(temperature|seed|top_[pka]|min_p|typical_p|typ_p|tfs_z|top_n_sigma|(repetition|presence|frequency|length)_penalty|logit_bias|samplers|use_beam_search|do_sample|mirostat(_tau|_eta)?|dynatemp_(range|exponent)|dry_(multiplier|base)|xtc_(probability|threshold))$/;
const SAMPLING_ALIASES = new Map([
  ["repeat_penalty", "repetition_penalty"],
  ["random_seed", "seed"],
]);

/** Enumerated values of well-known settings, such as `reasoning_effort`. */
const PUBLIC_VALUE =
  /^(|none|minimal|low|medium|x?high|max|auto|default|flex|priority|on|off|true|false|enabled|disabled|adaptive|ephemeral|summarized|omitted|required|concise|detailed|allow|deny|price|throughput|latency|text|json|json_object|json_schema|object|array|string|number|integer|boolean|function|(fp|bf|int)(4|8|16|32)|block_none)$/i;
/** Words in snake case or camel case. Any other property name may itself be a token. */
const PUBLIC_NAME = /^[a-z]{1,16}(_[a-z]{1,16}|[A-Z][a-z]{2,15}|[PK]$){0,5}$/;
const CREDENTIAL_NAME = /(^|_)(key|token|secret|pass(word|code)?|pin|auth\w*|account|user|id)$/;
/** A larger number is treated as an identifier, unless it is a sampling setting. */
const MAX_PUBLIC_NUMBER = 2 ** 20;
/** Fields whose values legitimately occur in a reply: its format, its tools and its host. */
const OUTPUT_FIELD =
  /^(response_(format|schema|json_schema)|json_schema|format|grammar|guided_\w+|structured_outputs|stop(_sequences)?|tools|tool_choice|order|only|models)$/;

const toSnakeCase = (name: string): string => name.replace(/(?<=[a-z])[A-Z]/g, "_$&").toLowerCase();

/** The provider-neutral name of a request field: Gemini's `topP` is `top_p`. */
export const normalizeFieldName = (name: string): string =>
  SAMPLING_ALIASES.get(name) ?? toSnakeCase(name);

export interface MaskedExtra {
  /** `extra`, with a digest in place of each name or value that may be secret. */
  masked: JsonObject;
  /** The names and values that were replaced. */
  secrets: string[];
  /** Those of `secrets` that must not be redacted from a reply. */
  outputValues: string[];
}

function isPublicValue(value: string | number, path: string[]): boolean {
  if (typeof value === "string") return PUBLIC_VALUE.test(value);
  if (path.some((name) => CREDENTIAL_NAME.test(name))) return false;
  return Math.abs(value) <= MAX_PUBLIC_NUMBER || SAMPLING_FIELD.test(path.at(-1) ?? "");
}

export function maskExtra(extra: JsonObject = {}): MaskedExtra {
  const secrets: string[] = [];
  const outputValues: string[] = [];

  function maskSecret(secret: string | number, path: string[]): string {
    const text = String(secret);
    // A server may echo only the token of a value such as "Bearer TOKEN".
    const tokens = text.split(/[\s"',:;=?&@]+/).filter((word) => /^(?=.*[\d_-]).{8,}/.test(word));
    secrets.push(text, ...tokens);
    if (path.some((name) => OUTPUT_FIELD.test(name))) outputValues.push(text, ...tokens);
    return `[sha256:${computeDigest(JSON.stringify(secret))}]`;
  }

  function maskValue(value: Json | undefined, path: string[]): Json | undefined {
    if (Array.isArray(value)) return value.map((item) => maskValue(item, path) ?? null);
    if (typeof value === "string" || typeof value === "number")
      return isPublicValue(value, path) ? value : maskSecret(value, path);
    if (!isRecord(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [
        PUBLIC_NAME.test(name) ? name : maskSecret(name, path),
        maskValue(item, [...path, normalizeFieldName(name)]),
      ]),
    );
  }

  return { masked: maskValue(extra, []) as JsonObject, secrets, outputValues };
}

/** The sampling settings in `extra`, masked, under provider-neutral names. */
export function findSamplingOverrides(extra: JsonObject = {}): JsonObject | undefined {
  // OpenAI's are at the top level, Gemini's in `generationConfig` and Ollama's in `options`.
  const entries = [extra, extra.generationConfig, extra.generation_config, extra.options]
    .flatMap((fields) => (isRecord(fields) ? Object.entries(fields) : []))
    .map(([name, value]) => [normalizeFieldName(name), value] as const)
    .filter(([name, value]) => SAMPLING_FIELD.test(name) && value !== undefined);
  return entries.length > 0 ? maskExtra(Object.fromEntries(entries)).masked : undefined;
}
