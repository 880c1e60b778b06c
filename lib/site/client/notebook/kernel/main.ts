// The worker that executes cells. build/kernel-bundle.ts bundles it with the library.
import * as arquero from "arquero";
import { format } from "node-inspect-extracted";
import * as figures from "../../../../figures/index.js";
import * as library from "../../../../index.js";
import * as notebook from "../../../../notebook/index.js";
import { describeError, Interpreter } from "../../../../notebook/interpreter/interpreter.js";
import type { KernelRequest } from "../protocol.js";
import { getOutputWriter, openChannel, receiveChunk, sendMessage, startOutput } from "./channel.js";
import { mountFiles } from "./node/fs.js";
import { setImmediate } from "./node/timers-promises.js";
import { createNodeOnlyFunction } from "./node-only.js";

const MODULES: Record<string, object> = {
  simlm: {
    ...library,
    run: createNodeOnlyFunction("run, which calls a model and stores its trials,"),
    saveFigure: createNodeOnlyFunction("saveFigure, which writes a file,"),
  },
  "simlm/figures": figures,
  "simlm/notebook": notebook,
  arquero,
};

/** The default of 10 frames can end inside the library, before the cell's frame. */
Error.stackTraceLimit = 100;

const CONSOLE_STREAMS = {
  log: "stdout",
  info: "stdout",
  debug: "stdout",
  dir: "stdout",
  warn: "stderr",
  error: "stderr",
} as const;

for (const [method, name] of Object.entries(CONSOLE_STREAMS))
  Reflect.set(console, method, (...values: unknown[]) =>
    getOutputWriter().write({ type: "stream", name, text: `${format(...values)}\n` }),
  );
console.table = (rows: object): void =>
  notebook.showTable(
    Object.entries(rows).map(([index, row]) => ({
      "(index)": index,
      ...(typeof row === "object" ? row : { Values: row }),
    })),
  );

function reportUncaughtError(event: Event, error: unknown): void {
  event.preventDefault();
  getOutputWriter().write({ type: "error", ...describeError(error) });
}
addEventListener("error", (event) => reportUncaughtError(event, event.error));
addEventListener("unhandledrejection", (event) => reportUncaughtError(event, event.reason));

let interpreter = new Interpreter(MODULES);

async function executeCell(cellId: number, source: string): Promise<void> {
  const writer = startOutput(cellId);
  const result = await interpreter.execute(cellId, source);
  try {
    if ("error" in result) writer.write({ type: "error", ...result.error });
    else if (result.value != null) console.log(result.value);
  } finally {
    // An unhandled rejection is reported in a later task, and must fail this cell, not the next.
    await setImmediate();
    await setImmediate();
    sendMessage({ type: "done", isSuccessful: !writer.hasError });
  }
}

function handleRequest(request: KernelRequest): void {
  if (request.type === "mount") mountFiles(request.files);
  if (request.type === "clear") interpreter = new Interpreter(MODULES);
  if (request.type === "execute") void executeCell(request.cellId, request.source);
  if (request.type === "chunk") receiveChunk(request);
}

addEventListener(
  "message",
  ({ ports }) => {
    openChannel(ports[0], handleRequest);
    const entries = Object.entries(MODULES).map(([name, module]) => [name, Object.keys(module)]);
    sendMessage({ type: "ready", exportNames: Object.fromEntries(entries) });
  },
  { once: true },
);
