import { dirname } from "node:path";
import { buildKernelEnvironment } from "../directories.js";
import { listExecutableSources, type Notebook } from "../ipynb.js";
import { Kernel, KernelError } from "./kernel-client.js";
import { createCellError, type KernelMessage, replaceOutputs } from "./outputs.js";

export interface ExecuteOptions {
  runs?: string;
  signal?: AbortSignal;
}

/** Executes `notebook` in a new kernel in the directory of `path`, and returns a copy with the new outputs. */
export async function executeNotebook(
  notebook: Notebook,
  path: string,
  { runs, signal }: ExecuteOptions = {},
): Promise<Notebook> {
  const messagesByCell: KernelMessage[][] = [];
  const kernel = new Kernel();
  let executionCount = 0;
  try {
    await kernel.start(
      dirname(path),
      { ...buildKernelEnvironment(runs), SIMLM_HEADLESS: "1" },
      signal,
    );
    for (const source of listExecutableSources(notebook)) {
      executionCount++;
      const { content } = await kernel.execute(source);
      if (content.status !== "ok")
        throw new KernelError(
          content.evalue ?? `The kernel replied with status ${content.status}.`,
        );
      messagesByCell.push(kernel.published.splice(0));
    }
    await kernel.finish();
  } catch (error) {
    signal?.throwIfAborted();
    if (!(error instanceof KernelError)) throw error;
    const cellIndex = (error.executionCount ?? executionCount) - 1;
    throw createCellError(notebook, path, cellIndex, error.message);
  } finally {
    await kernel.kill();
  }
  return replaceOutputs(notebook, messagesByCell);
}
