import type { CellPlan, Manifest } from "../experiment/manifest.js";

/** The settings with which a cell's calls were made. Each is `null` for a reference solver. */
export interface UsedSettings {
  /** After any override in `extra`. `null` if the model rejected it, and so used its own default. */
  temperature: number | null;
  /** The manifest's `model.settings` as JSON, such as `maxReplyTokens` and the masked `extra`. */
  settings: string | null;
  /** The model identifier in the server's responses. */
  servedModel: string | null;
}

export function getUsedSettings(
  { model }: Manifest,
  { sampling }: CellPlan,
  dropped: string[],
  servedModel?: string,
): UsedSettings {
  if (!model || !sampling) return { temperature: null, settings: null, servedModel: null };
  const { temperature = sampling.temperature } = model.overrides ?? {};
  return {
    temperature:
      typeof temperature === "number" && !dropped.includes("temperature") ? temperature : null,
    settings: JSON.stringify(model.settings),
    servedModel: servedModel || null,
  };
}
