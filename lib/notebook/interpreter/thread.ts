// A worker thread of `simlm reproduce`. It executes jobs in order, until all have been claimed.
import { Console } from "node:console";
import { Writable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { format } from "node:util";
import { parentPort, workerData } from "node:worker_threads";
import { InputError } from "../../core/errors.js";
import { enableResultSharing } from "../../core/shared-results.js";
import { claimNextIndex } from "../../parallel/worker-pool.js";
import type { KernelMessage } from "../execute/outputs.js";
import type { FigureOutput } from "../host/figure-output.js";
import { setOutputHandler } from "../host/kernel.js";

/** Calls the default export of `lib/${modulePath}.ts` with `args`. */
export interface ModuleJob {
  modulePath: string;
  args: unknown[];
}

/** The sources of a notebook's executable cells, or a `ModuleJob`. */
export type ThreadJob = { sources: string[] } | ModuleJob;

/** Jobs that one thread executes in order, each with the index that identifies its messages. */
export type JobGroup = [jobIndex: number, job: ThreadJob][];

export interface ThreadData {
  /** All groups, in this thread's order. */
  groups: JobGroup[];
  /** Counts the groups that all threads have claimed. */
  claimCounter: Int32Array;
}

export type JobEvent =
  | { type: "start"; epochMs: number }
  | { type: "message"; message: KernelMessage }
  | { type: "figure"; output: FigureOutput }
  | { type: "error"; text: string }
  | { type: "end" };

/** `cellIndex` counts executable cells. */
export type ThreadMessage = JobEvent & { jobIndex: number; cellIndex: number };

const position = { jobIndex: 0, cellIndex: 0 };
const postEvent = (event: JobEvent): void => parentPort?.postMessage({ ...event, ...position });
const postMessage = (type: string, content: object): void =>
  postEvent({ type: "message", message: { type, content } });

const createOutputStream = (name: string): Writable =>
  new Writable({
    decodeStrings: false,
    write(text, _encoding, callback): void {
      postMessage("stream", { name, text });
      callback();
    },
  });

const MODULE_LOADERS: Record<string, () => Promise<object>> = {
  simlm: async () => {
    const { loadSharedRuns, computeSharedLeaderboard } = await import("./shared-runs.js");
    const library = await import("../../index.js");
    return { ...library, loadRuns: loadSharedRuns, leaderboard: computeSharedLeaderboard };
  },
  "simlm/figures": () => import("../../figures/index.js"),
  "simlm/notebook": () => import("../index.js"),
  arquero: () => import("arquero"),
};

async function executeCells(sources: string[]): Promise<void> {
  const { Interpreter } = await import("./interpreter.js");
  const modules: Record<string, object> = {};
  for (const [specifier, loadModule] of Object.entries(MODULE_LOADERS))
    if (sources.some((source) => source.includes(`"${specifier}"`)))
      modules[specifier] = await loadModule();
  const interpreter = new Interpreter(modules);
  for (const [cellIndex, source] of sources.entries()) {
    position.cellIndex = cellIndex;
    const result = await interpreter.execute(cellIndex, source);
    if ("error" in result) throw new InputError(result.error.message);
    if (result.value != null) console.log(result.value);
    // An unhandled rejection is reported in a later task, and must fail this cell, not the next.
    await setImmediate();
  }
}

async function executeJob(job: ThreadJob): Promise<void> {
  if ("sources" in job) return executeCells(job.sources);
  const module = await import(`../../${job.modulePath}.js`);
  await module.default(...job.args);
}

/** A bug is reported with its stack; invalid input or a failed system call, with only its message. */
function postError(error: unknown): void {
  const isExpected = error instanceof InputError || (error instanceof Error && "syscall" in error);
  postEvent({ type: "error", text: isExpected ? error.message : format(error) });
}

enableResultSharing();
globalThis.console = new Console(createOutputStream("stdout"), createOutputStream("stderr"));
setOutputHandler({
  publish: (display, isUpdate) =>
    postMessage(isUpdate ? "update_display_data" : "display_data", display),
  // The main thread renders the figure, while the cell continues.
  publishFigure: (output) => postEvent({ type: "figure", output }),
});
process.on("uncaughtException", postError).on("unhandledRejection", postError);

const { groups, claimCounter } = workerData as ThreadData;
for (const group of groups) {
  if (claimNextIndex(claimCounter) >= groups.length) break;
  for (const [jobIndex, job] of group) {
    Object.assign(position, { jobIndex, cellIndex: 0 });
    postEvent({ type: "start", epochMs: Date.now() });
    await executeJob(job).catch(postError);
    postEvent({ type: "end" });
  }
}
process.exit();
