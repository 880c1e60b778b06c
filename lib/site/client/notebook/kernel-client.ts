import { getErrorMessage } from "../../../core/errors.js";
import { FILES } from "../../urls.js";
import { loadScript } from "../shared/load.js";
import type { FileTable, KernelRequest, WorkerMessage } from "./protocol.js";

type DisplayMessage = Extract<WorkerMessage, { cellId: number }>;

function loadFrame(frame: HTMLIFrameElement): Promise<unknown> {
  frame.hidden = true;
  frame.title = "Notebook kernel";
  // Without allow-same-origin, cells cannot reach the storage of the site's origin.
  frame.setAttribute("sandbox", "allow-scripts");
  frame.src = document.body.dataset.root + FILES.sandbox;
  return new Promise((resolve) => {
    frame.onload = resolve;
    document.body.append(frame);
  });
}

/** The time for the frame to report a running worker. A frame that fails to load raises no event. */
const START_TIMEOUT_MS = 60_000;

/**
 * A kernel's worker. A worker inherits the content security policy of its document, so it starts in
 * a frame of its own, whose policy allows `eval` and no request. The page's policy forbids `eval`.
 */
export class KernelClient {
  /** Resolves when the kernel is ready, with the names that each module exports. */
  readonly exportNames: Promise<Record<string, string[]>>;
  readonly #frame = document.createElement("iframe");
  readonly #channel = new MessageChannel();
  #chunkPaths = new Set<string>();
  #onDone?: (isSuccessful: boolean) => void;

  constructor(onDisplay: (message: DisplayMessage) => void) {
    this.exportNames = new Promise((resolve, reject) => {
      this.#channel.port1.onmessage = ({ data }: MessageEvent<WorkerMessage>): void => {
        if (data.type === "ready") resolve(data.exportNames);
        else if (data.type === "done") this.#onDone?.(data.isSuccessful);
        else if (data.type === "load-chunk") void this.#sendChunk(data.path);
        else onDisplay(data);
      };
      const timeoutError = new Error(`The kernel did not start in ${FILES.sandbox}.`);
      this.#start().then(() => setTimeout(reject, START_TIMEOUT_MS, timeoutError), reject);
    });
    // `execute` reports a failure to start.
    this.exportNames.catch(() => {});
  }

  /** Resolves with whether the cell succeeded. It never settles if the kernel is terminated. */
  async execute(cellId: number, source: string): Promise<boolean> {
    await this.exportNames;
    return new Promise((resolve) => {
      this.#onDone = resolve;
      this.#send({ type: "execute", cellId, source });
    });
  }

  /** Deletes the variables of all cells. */
  clear(): void {
    this.#send({ type: "clear" });
  }

  /** Terminates the worker, even in an infinite loop. */
  terminate(): void {
    this.#channel.port1.onmessage = null;
    this.#channel.port1.close();
    this.#frame.remove();
  }

  async #start(): Promise<void> {
    const [source, files] = await Promise.all([
      loadScript<string>(FILES.kernel),
      loadScript<FileTable>(FILES.fileTable),
      loadFrame(this.#frame),
    ]);
    this.#chunkPaths = new Set(
      Object.values(files).flatMap((file) => ("chunkPaths" in file ? file.chunkPaths : [])),
    );
    this.#send({ type: "mount", files });
    // The target origin must be "*", since the frame's origin is opaque.
    this.#frame.contentWindow?.postMessage(source, "*", [this.#channel.port2]);
  }

  #send(request: KernelRequest): void {
    this.#channel.port1.postMessage(request);
  }

  /** Loads only listed paths, since a cell's code can forge any message of the kernel. */
  async #sendChunk(path: string): Promise<void> {
    try {
      if (!this.#chunkPaths.has(path)) throw new Error(`${path} is not a chunk of a recorded run.`);
      this.#send({ type: "chunk", path, base64: await loadScript<string>(path) });
    } catch (error) {
      this.#send({ type: "chunk", path, error: getErrorMessage(error) });
    }
  }
}
