import { InputError } from "../core/errors.js";
import type { Templates } from "../trial/templates.js";

const MAX_LABEL_LENGTH = 64;

/** A label is part of a directory name. `--` separates a model's label from a prompt's. */
export const LABEL_PATTERN = /^(?!.*--)[A-Za-z0-9]([\w.-]{0,62}[A-Za-z0-9])?$/;
/** Windows reserves these names, with any extension. */
const DEVICE_NAME = /^(con|prn|aux|nul|com\d|lpt\d)\./i;

/** The labels of a study's run of reference solvers, and of every solver's rows. */
export const REFERENCE_LABEL = "none";

export function checkLabel(label: unknown): void {
  if (typeof label !== "string" || !LABEL_PATTERN.test(label)) {
    throw new InputError(
      `A label has 1 to ${MAX_LABEL_LENGTH} letters, digits, ".", "_" or single "-", and starts and ends with a letter or digit.`,
    );
  }
  if (label === REFERENCE_LABEL || DEVICE_NAME.test(label))
    throw new InputError(`The label "${label}" is reserved.`);
}

/** The label of a model that has none, such as `openai-gpt-4.1`. */
export const getDefaultModelLabel = (modelName: string): string =>
  modelName
    .replace(/[^\w.]+/g, "-")
    .slice(-MAX_LABEL_LENGTH)
    .replace(/^[-_.]+|[-_.]+$/g, "");

export const getDefaultPromptLabel = (templates?: Templates): string =>
  templates ? "custom" : "default";
