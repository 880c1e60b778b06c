import { basename, dirname } from "node:path";
import PQueue from "p-queue";
import { getErrorMessage, InputError } from "../../core/errors.js";
import { type FigureOutput, renderFigureOutput } from "../host/figure-output.js";
import type { ModuleJob, ThreadMessage } from "../interpreter/thread.js";
import { listExecutableSources, type Notebook } from "../ipynb.js";
import { createCellError, type KernelMessage, replaceOutputs } from "./outputs.js";
import type { NotebookJob } from "./plan.js";
import { groupJobs, MODULE_JOB } from "./schedule.js";
import { runOnThreads } from "./threads.js";

/** One figure's PNG is encoded while the next figure's SVG is drawn. */
const RENDER_CONCURRENCY = 2;

export interface InterpretOptions {
  runs?: string;
  signal: AbortSignal;
  moduleJob?: ModuleJob;
}

export interface Execution {
  notebook: Notebook;
  startEpochMs: number;
}

/** Collects the messages of one job. */
class JobRecord {
  /** By executable cell. A figure's message is pending until it has been rendered. */
  readonly messagesByCell: Promise<KernelMessage>[][] = [];
  startEpochMs = 0;
  failure?: { cellIndex: number; text: string };
  markEnded = (): void => {};
  readonly ended = new Promise<void>((resolve) => {
    this.markEnded = resolve;
  });

  constructor(private readonly renderFigure?: (output: FigureOutput) => Promise<object>) {}

  addMessage(message: ThreadMessage): void {
    const { cellIndex } = message;
    this.messagesByCell[cellIndex] ??= [];
    const messages = this.messagesByCell[cellIndex];
    if (message.type === "start") this.startEpochMs = message.epochMs;
    if (message.type === "message") messages.push(Promise.resolve(message.message));
    if (message.type === "figure")
      messages.push(this.createFigureMessage(cellIndex, message.output));
    if (message.type === "error") this.failure ??= { cellIndex, text: message.text };
    if (message.type === "end") this.markEnded();
  }

  private async createFigureMessage(
    cellIndex: number,
    output: FigureOutput,
  ): Promise<KernelMessage> {
    const content = await this.renderFigure?.(output).catch((error: unknown) => {
      this.failure ??= { cellIndex, text: String(error) };
    });
    return { type: "display_data", content: content ?? {} };
  }
}

/**
 * Executes the package's notebooks on worker threads, without a type check, and renders their
 * figures on this thread. Returns a promise for each of `jobs`, and one for `moduleJob`.
 */
export function interpretNotebooks(
  jobs: NotebookJob[],
  { runs, signal, moduleJob }: InterpretOptions,
): { executions: Promise<Execution>[]; moduleResult: Promise<void> } {
  const renderQueue = new PQueue({ concurrency: RENDER_CONCURRENCY });
  const notebookEntries = jobs.map(({ notebook, path }) => ({
    name: basename(path, ".ipynb"),
    job: { sources: listExecutableSources(notebook) },
    record: new JobRecord((output) =>
      renderQueue.add(() => {
        signal.throwIfAborted();
        return renderFigureOutput(output, dirname(path));
      }),
    ),
  }));
  const moduleEntries = moduleJob
    ? [{ name: MODULE_JOB, job: moduleJob, record: new JobRecord() }]
    : [];
  const entries = [...notebookEntries, ...moduleEntries];
  const threadsExited = runOnThreads(
    groupJobs(entries.map(({ name }) => name)).map((indices) =>
      indices.map((index) => [index, entries[index].job]),
    ),
    { runs, signal, onMessage: (message) => entries[message.jobIndex].record.addMessage(message) },
  );

  async function waitForEnd(name: string, { ended }: JobRecord): Promise<void> {
    const cause = await Promise.race([
      ended,
      threadsExited.then(() => "it exited", getErrorMessage),
    ]);
    if (cause !== undefined) throw new InputError(`${name}: the worker thread stopped (${cause}).`);
  }

  async function collectExecution(
    { notebook, path }: NotebookJob,
    index: number,
  ): Promise<Execution> {
    const { job, record } = notebookEntries[index];
    await waitForEnd(basename(path), record);
    const messagesByCell = await Promise.all(
      job.sources.map((_, cellIndex) => Promise.all(record.messagesByCell[cellIndex] ?? [])),
    );
    const { failure, startEpochMs } = record;
    if (failure) throw createCellError(notebook, path, failure.cellIndex, failure.text);
    return { notebook: replaceOutputs(notebook, messagesByCell), startEpochMs };
  }

  async function collectModuleResult(): Promise<void> {
    for (const { name, record } of moduleEntries) {
      await waitForEnd(name, record);
      if (record.failure) throw new InputError(record.failure.text);
    }
  }

  return { executions: jobs.map(collectExecution), moduleResult: collectModuleResult() };
}
