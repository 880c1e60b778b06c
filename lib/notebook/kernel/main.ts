// The tslab kernel, as Jupyter and `simlm reproduce` start it: node main.js CONNECTION_FILE
import { AsyncLocalStorage } from "node:async_hooks";
import { createRequire } from "node:module";
import { setImmediate } from "node:timers/promises";
import { format } from "node:util";
import type { Socket } from "zeromq";
import { InputError } from "../../core/errors.js";
import { interruptSignalStorage } from "../../parallel/interrupt.js";
import { configureCellImportTypes, resolveCellImports } from "./cell-imports.js";
import { expandShorthand } from "./expand-shorthand.js";

/** An IPC message from a kernel to `simlm reproduce`, outside the Jupyter protocol. */
export type KernelNotification =
  { shell: string; iopub: string } | { uncaughtError: string; executionCount: number };

const require = createRequire(import.meta.url);
const notifyParent = (notification: KernelNotification): unknown => process.send?.(notification);

configureCellImportTypes();
const { createConverter } = require("tslab/dist/converter");
const { createExecutor } = require("tslab/dist/executor");
const { JupyterHandlerImpl, ZmqServer } = require("tslab/dist/jupyter");

/** The error messages of the running cell. */
let failures: string[] = [];
function reportFailure(...parts: unknown[]): void {
  const text = parts[0] instanceof InputError ? String(parts[0]) : format(...parts);
  failures.push(text);
  console.error(text);
}

const converter = createConverter({ isJS: false, isBrowser: false });
function convertCell(previousDeclarations: string, source: string): unknown {
  const converted = converter.convert(previousDeclarations, expandShorthand(source));
  // An error's column must refer to the cell as it was typed.
  return converted.diagnostics.length > 0
    ? converter.convert(previousDeclarations, source)
    : converted;
}
const converters = {
  node: { ...converter, convert: convertCell },
  browser: converter,
  close: converter.close,
};
const executor = createExecutor(process.cwd(), converters, {
  log: console.log,
  error: reportFailure,
});
resolveCellImports();

/** The execution count of the cell that began the current work, even after that cell has ended. */
const executionCountStorage = new AsyncLocalStorage<number>();
let executionCount = 0;

/** Cancels the parallel jobs of every cell that started since the previous interrupt. */
let interruptController = new AbortController();
class InterruptError extends Error {}

function interruptCells(): void {
  executor.interrupt();
  interruptController.abort(new InterruptError("Interrupted"));
  interruptController = new AbortController();
}

/** Node restores SIGINT's default action if a cell adds a listener before its first await. */
function reinstallSigintListeners(): void {
  const listeners = process.rawListeners("SIGINT") as (() => void)[];
  process.removeAllListeners("SIGINT");
  for (const listener of listeners) process.on("SIGINT", listener);
}

/** Returns whether the cell succeeded. Unlike tslab, it counts an unhandled rejection as failure. */
async function executeCell(source: string): Promise<boolean> {
  failures = [];
  const execution = executionCountStorage.run(++executionCount, () =>
    interruptSignalStorage.run(interruptController.signal, () => executor.execute(source)),
  );
  reinstallSigintListeners();
  const isSuccessful = await execution;
  await setImmediate();
  return isSuccessful && failures.length === 0;
}

function handleUncaughtError(error: unknown): void {
  // A cancelled job that no cell awaits must not fail the next cell.
  if (error instanceof InterruptError) return;
  notifyParent({
    uncaughtError: format(error),
    executionCount: executionCountStorage.getStore() ?? executionCount,
  });
  reportFailure(error);
}

const handler = new JupyterHandlerImpl({ ...executor, execute: executeCell }, false);
const handleExecute = handler.handleExecute.bind(handler);
// Clients such as nbconvert report a failure from these fields, which tslab leaves out.
handler.handleExecute = async (...request: unknown[]): Promise<object> => {
  const reply = await handleExecute(...request);
  if (reply.status !== "error") return reply;
  return { ...reply, ename: "Error", evalue: failures.join("\n"), traceback: [] };
};

const server = new ZmqServer(handler, process.argv[2]);
const bindSocket = server.bindSocket.bind(server);
// With the default limits, ZeroMQ drops output about every 512 messages.
server.bindSocket = (socket: Socket, port: number): Promise<void> => {
  if (socket === server.iopub) Object.assign(socket, { sendTimeout: 0, sendHighWaterMark: 0 });
  return bindSocket(socket, port);
};

server.init().then(() => {
  process.on("SIGINT", interruptCells);
  process
    .on("uncaughtException", handleUncaughtError)
    .on("unhandledRejection", handleUncaughtError);
  // A kernel does not outlive the command that started it, nor wait for it once shut down.
  process.on("disconnect", () => process.exit(1));
  process.channel?.unref();
  notifyParent({ shell: server.shell.lastEndpoint, iopub: server.iopub.lastEndpoint });
});
