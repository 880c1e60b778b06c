import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { isRecord } from "../core/json.js";
import type { CellPlan, Manifest } from "../experiment/manifest.js";
import { getEngineName } from "../tasks/specs.js";

const FINGERPRINT_LENGTH = 12;

/** A digest that does not depend on key order, which an editor or `jq` may change. */
export function hashJson(value: unknown): string {
  const sortKeys = (_: string, part: unknown): unknown =>
    isRecord(part)
      ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
      : part;
  return bytesToHex(sha256(utf8ToBytes(JSON.stringify(value, sortKeys)))).slice(
    0,
    FINGERPRINT_LENGTH,
  );
}

/**
 * A digest of the settings that decide the trials of one cell or warm-up task. It covers nothing that
 * may change when a run is extended: other cells, trial counts, caps and runtimes.
 */
export function computeFingerprint(
  { protocol, seed, model, versions, tasks, templates }: Manifest,
  task: string,
  { policy, sampling, advice }: Pick<CellPlan, "policy" | "sampling" | "advice">,
): string {
  const spec = tasks.find(({ name }) => name === task);
  const engine = spec && getEngineName(spec);
  return hashJson({
    protocol,
    seed,
    model: sampling && model && [model.name, model.constrained, model.settings, model.overrides],
    versions: [versions.prompts, versions.parser, engine && versions.engines[engine]],
    spec,
    policy,
    sampling,
    advice,
    templates: sampling && templates,
  });
}
