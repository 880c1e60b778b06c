import type { Manifest } from "../../experiment/manifest.js";
import type { MODEL_OPTION_SHAPE } from "../../experiment/study-schema.js";
import type { Model } from "../../trial/model.js";
import type { Templates } from "../../trial/templates.js";
import type { Estimate, EstimateRow } from "../estimate.js";
import type { RunOptions, RunReport } from "../options.js";

export interface StudyModel extends Pick<RunOptions, keyof typeof MODEL_OPTION_SHAPE> {
  /** Default: derived from the model's name. */
  label?: string;
  model: string | Model;
}

/** A label, and the templates that the prompt replaces. */
export type StudyPrompt = { label: string } & Templates;

/** The limits apply to the whole study. A model's option, such as `price`, is the default of every model. */
export interface StudyOptions extends Omit<RunOptions, "model" | "onEstimate"> {
  models?: StudyModel[];
  /** Default: one, labelled `default`. */
  prompts?: StudyPrompt[];
  /** The parent directory of the study's runs. Default `runs/study`. */
  out?: string;
  /** Called once, before the first call. */
  onEstimate?(estimate: StudyEstimate): void;
}

export type Labels = NonNullable<Manifest["labels"]>;

interface LabelFields {
  modelLabel: string;
  promptLabel: string;
}

export const toLabelFields = ({ model, prompt }: Labels): LabelFields => ({
  modelLabel: model,
  promptLabel: prompt,
});

export interface StudyEstimate extends Estimate {
  rows: (LabelFields & EstimateRow)[];
  /** The labels of the models that have no price. `cost` omits them. */
  unpricedModels: string[];
}

/** `calls`, the token counts and `cost` cover every run in the study's directory. */
export interface StudyReport extends Omit<RunReport, "lacking" | "truncatedReplies" | "servedBy"> {
  runs: (LabelFields & RunReport)[];
  /** The amount that counts towards `maxCost`. `null` if no model has a price. */
  cost: number | null;
}
