// The kernel's side of its connection to the editor.
import type { DisplayData } from "../../../../notebook/ipynb.js";
import type { KernelRequest, Output, WorkerMessage } from "../protocol.js";

/** Limits on the output of one execution, so that an infinite loop cannot block the page. */
const MAX_OUTPUT_COUNT = 5000;
const MAX_TEXT_LENGTH = 2e6;

let port: MessagePort;

/** Connects to the editor. `onRequest` receives every request. */
export function openChannel(
  editorPort: MessagePort,
  onRequest: (request: KernelRequest) => void,
): void {
  port = editorPort;
  port.onmessage = ({ data }): void => onRequest(data);
}

export const sendMessage = (message: WorkerMessage): void => port.postMessage(message);

/** Sends the outputs of one execution of a cell. */
export class OutputWriter {
  hasError = false;
  #outputCount = 0;
  #textLength = 0;
  #isTruncated = false;

  constructor(private readonly cellId: number) {}

  write(output: Output): void {
    const isFirstError = output.type === "error" && !this.hasError;
    this.hasError ||= isFirstError;
    if (isFirstError || this.#reserveOutput(output))
      sendMessage({ type: "output", cellId: this.cellId, output });
  }

  publish({ data, transient }: DisplayData, isUpdate = false): void {
    const displayId = transient?.display_id;
    if (isUpdate && displayId !== undefined)
      sendMessage({ type: "update-display", cellId: this.cellId, displayId, data });
    else this.write({ type: "display", data, displayId });
  }

  /** Returns whether `output` is within the limits. The first that is not becomes a notice. */
  #reserveOutput(output: Output): boolean {
    if (this.#isTruncated) return false;
    if (output.type === "stream") this.#textLength += output.text.length;
    if (output.type === "display")
      this.#textLength += (output.data["text/html"] ?? output.data["text/markdown"] ?? "").length;
    this.#isTruncated =
      ++this.#outputCount > MAX_OUTPUT_COUNT || this.#textLength > MAX_TEXT_LENGTH;
    if (!this.#isTruncated) return true;
    const text = `Output truncated: a cell can show ${MAX_OUTPUT_COUNT} outputs and ${MAX_TEXT_LENGTH} characters.\n`;
    const notice: Output = { type: "stream", name: "stderr", text };
    sendMessage({ type: "output", cellId: this.cellId, output: notice });
    return false;
  }
}

let currentWriter: OutputWriter;

/** Directs all further output to the cell `cellId`. */
export function startOutput(cellId: number): OutputWriter {
  currentWriter = new OutputWriter(cellId);
  return currentWriter;
}

/** Returns the writer of the cell that started last. */
export const getOutputWriter = (): OutputWriter => currentWriter;

const pendingChunks = new Map<string, (reply: { base64?: string; error?: string }) => void>();
const chunks = new Map<string, Promise<string>>();

/** Asks the editor for the data script at `path`, once. The kernel itself can load nothing. */
export function loadChunk(path: string): Promise<string> {
  const chunk =
    chunks.get(path) ??
    new Promise<string>((resolve, reject) => {
      pendingChunks.set(path, ({ base64, error }) =>
        base64 === undefined ? reject(new Error(error)) : resolve(base64),
      );
      sendMessage({ type: "load-chunk", path });
    });
  chunks.set(path, chunk);
  return chunk;
}

export function receiveChunk(reply: Extract<KernelRequest, { type: "chunk" }>): void {
  if (reply.base64 === undefined) chunks.delete(reply.path);
  pendingChunks.get(reply.path)?.(reply);
  pendingChunks.delete(reply.path);
}
