import { mkdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import PQueue from "p-queue";
import { getErrorMessage, InputError } from "../../core/errors.js";
import { type Execution, type InterpretOptions, interpretNotebooks } from "./interpret.js";
import { writeNotebook } from "./notebook-file.js";
import { checkSourcesUnchanged, type NotebookJob } from "./plan.js";

export { listNotebookNames } from "./plan.js";

export interface ReproduceOptions extends InterpretOptions {
  onSaved?: (path: string, seconds: number) => void;
}

/** Each kernel loads a TypeScript compiler, so more kernels would exceed 2 GB of memory. */
const MAX_KERNELS = 2;

async function executeInKernel(
  { notebook, path }: NotebookJob,
  options: InterpretOptions,
): Promise<Execution> {
  options.signal.throwIfAborted();
  const startEpochMs = Date.now();
  const { executeNotebook } = await import("./execute.js");
  return { notebook: await executeNotebook(notebook, path, options), startEpochMs };
}

/**
 * Executes notebooks concurrently, and saves each with its outputs. A failed notebook is left
 * unchanged, and does not stop the others.
 */
export async function reproduce(jobs: NotebookJob[], options: ReproduceOptions): Promise<void> {
  const failures: string[] = [];
  async function saveExecution(
    { notebook, path }: NotebookJob,
    execution: Promise<Execution>,
  ): Promise<void> {
    try {
      const { notebook: executed, startEpochMs } = await execution;
      await checkSourcesUnchanged(notebook, path);
      await writeNotebook(path, executed);
      options.onSaved?.(path, (Date.now() - startEpochMs) / 1000);
    } catch (error) {
      failures.push(getErrorMessage(error));
    }
  }

  for (const { path } of jobs) mkdirSync(dirname(path), { recursive: true });
  const checkedJobs = jobs.filter(({ isTypeChecked }) => isTypeChecked);
  const failureController = new AbortController();
  const signal = AbortSignal.any([options.signal, failureController.signal]);
  const { executions, moduleResult } = interpretNotebooks(checkedJobs, { ...options, signal });
  const moduleSettled = Promise.allSettled([moduleResult]);
  const kernelQueue = new PQueue({ concurrency: Math.min(availableParallelism(), MAX_KERNELS) });
  await Promise.all(
    jobs.map((job) =>
      saveExecution(
        job,
        executions[checkedJobs.indexOf(job)] ??
          kernelQueue.add(() => executeInKernel(job, options)),
      ),
    ),
  );
  // The result of `moduleJob` is not used after a failure.
  if (failures.length > 0) failureController.abort();
  await moduleSettled;
  options.signal.throwIfAborted();
  if (failures.length > 0) throw new InputError(failures.sort().join("\n\n"));
  await moduleResult;
}
