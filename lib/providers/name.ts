import { win32 } from "node:path";
import { InputError, requireOneOf } from "../core/errors.js";
import { computeDigest } from "./secrets.js";

export const PROVIDERS = [
  "openai",
  "openai-responses",
  "anthropic",
  "gemini",
  "ollama",
  "local",
] as const;
export type ProviderName = (typeof PROVIDERS)[number];

export function parseModelName(name: string): { provider: ProviderName; id: string } {
  const [, provider, id] = /^([^:]+):(.+)$/.exec(String(name)) ?? [];
  if (!id) {
    throw new InputError(
      `model must be openai:NAME, anthropic:NAME, gemini:NAME, ollama:NAME or local:FILE, not "${name}".`,
    );
  }
  return { provider: requireOneOf("provider", provider, PROVIDERS), id };
}

/** vLLM and llama-server identify a model by its file path. `owner/model` is not a path. */
const FILE_PATH = /^([/\\~.]|[A-Za-z]:[/\\])|[/\\].*\.gguf$/;
const CHECKPOINT_DIRECTORY = /^(checkpoint|ckpt|(global[-_])?step|epoch|iter)[-_]?\d+$/i;

/**
 * Replaces a file path with its base name and a digest of the whole path. Directories can contain
 * a user name, so only a checkpoint directory such as `step-100` is kept.
 */
export function anonymizeModelId(id: string): string {
  if (!FILE_PATH.test(id)) return id;
  const segments = id.split(/[/\\]/).filter(Boolean);
  const publicSegments = segments.filter(
    (segment, index) => index === segments.length - 1 || CHECKPOINT_DIRECTORY.test(segment),
  );
  return `${publicSegments.join("/")}@${computeDigest(id)}`;
}

/** The `Model.name` that `openModel` would return. Needs no connection and no key. */
export function normalizeModelName(name: string): string {
  const { provider, id } = parseModelName(name);
  if (provider !== "local") return `${provider}:${anonymizeModelId(id)}`;
  // A local file is identified by the SHA-256 in its settings. `win32` accepts both separators.
  return id.startsWith("hf:") ? name : `local:${win32.basename(id)}`;
}
