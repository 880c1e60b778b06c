import { createRequire } from "node:module";
import { InputError } from "../../core/errors.js";
import type { DisplayData } from "../ipynb.js";
import { type FigureOutput, renderFigureOutput } from "./figure-output.js";

/** Receives the outputs of cells that run without tslab. */
export interface OutputHandler {
  publish(display: DisplayData, isUpdate?: boolean): void;
  publishFigure(output: FigureOutput): void;
}

let outputHandler: OutputHandler | undefined;

/** Redirects all further outputs of this thread to `handler`. */
export function setOutputHandler(handler: OutputHandler): void {
  outputHandler = handler;
}

/** Returns a publisher bound to the running cell. tslab's `display` accepts only one MIME type. */
export function getCellPublisher(): OutputHandler["publish"] {
  if (outputHandler) return outputHandler.publish;
  const { lastWriteDisplayData } = createRequire(import.meta.url)("tslab/dist/jupyter");
  if (!lastWriteDisplayData)
    throw new InputError("simlm/notebook requires a notebook kernel. Start one with `simlm lab`.");
  return (display, isUpdate = false) =>
    lastWriteDisplayData({ metadata: {}, transient: {}, ...display }, isUpdate);
}

/** Renders a figure, and displays it in the running cell. */
export async function publishFigure(output: FigureOutput): Promise<void> {
  if (outputHandler) return outputHandler.publishFigure(output);
  const publish = getCellPublisher();
  publish(await renderFigureOutput(output, process.cwd()));
}

/** Calls `listener` when the kernel is interrupted. Returns a function that removes it. */
export function addInterruptListener(listener: () => void): () => void {
  process.once("SIGINT", listener);
  return () => process.off("SIGINT", listener);
}
