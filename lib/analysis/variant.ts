import type { CellPlan, Manifest } from "../experiment/manifest.js";
import { hashJson } from "../log/fingerprint.js";
import type { StoredTrial } from "../log/reader.js";

/** Dropping these settings does not change the distribution from which replies are sampled. */
const NON_SAMPLING_SETTINGS = ["seed", "system"];

/** Adds the names of the settings that the model rejected in any call of a trial. */
export function addDroppedSettings(names: Set<string>, { attempts }: StoredTrial): void {
  for (const { reply } of attempts)
    if (reply?.dropped) for (const name of reply.dropped) names.add(name);
}

/** The sorted names of the settings that the model rejected in any call of `trials`. */
export function listDroppedSettings(trials: readonly StoredTrial[]): string[] {
  const names = new Set<string>();
  for (const trial of trials) addDroppedSettings(names, trial);
  return [...names].sort();
}

/** `cell.variant`, with a measured cell's changed prompt, and its dropped or overridden settings. */
export function getEffectiveVariant(
  { model, templates }: Manifest,
  cell: CellPlan,
  dropped: string[],
): string {
  if (cell.source !== "measured") return cell.variant;
  const changes = new Map<string, string>();
  if (templates) changes.set("prompt", hashJson(templates));
  for (const name of dropped)
    if (!NON_SAMPLING_SETTINGS.includes(name)) changes.set(name, "dropped");
  for (const name of Object.keys(model?.overrides ?? {}).sort()) {
    const value = model?.overrides?.[name];
    if (name === "temperature" && value === cell.sampling?.temperature) continue;
    // Spaces separate the settings of a variant.
    changes.set(name, JSON.stringify(value).replaceAll(" ", "\\u0020"));
  }
  return [
    ...cell.variant.split(" ").filter((setting) => setting && !changes.has(setting.split("=")[0])),
    ...Array.from(changes, ([name, value]) => `${name}=${value}`),
  ].join(" ");
}
