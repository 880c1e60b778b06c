import { InputError } from "../core/errors.js";
import type { Manifest } from "../experiment/manifest.js";
import { usesTools } from "../trial/tool-calls.js";

/** Throws if a cell of `plan` uses tools. Call it for a model that does not support them. */
export function rejectToolCells({ cells }: Manifest, modelName: string): void {
  const cell = cells.find(({ policy }) => usesTools(policy));
  if (!cell) return;
  const suggestion = modelName.startsWith("local:")
    ? "Serve the file with llama-server --jinja and use openai:NAME with --base-url"
    : modelName.startsWith("ollama:")
      ? "Choose a model with the tools capability"
      : "Set supportsTools: true if its adapter handles request.tools";
  throw new InputError(
    `The method ${cell.method} requires tool calling, which ${modelName} does not support. ${suggestion}, or use the method simlm.`,
  );
}
