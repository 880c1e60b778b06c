import { type ChildProcess, fork } from "node:child_process";
import { createHmac, randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Dealer, Subscriber } from "zeromq";
import { PACKAGE_DIRECTORY } from "../directories.js";
import { handleRenderRequest, type RenderRequest } from "../host/render.js";
import type { KernelNotification } from "../kernel/main.js";
import type { KernelMessage } from "./outputs.js";

/** A kernel failure, or an uncaught error in work started by the cell with `executionCount`. */
export class KernelError extends Error {
  constructor(
    message: string,
    readonly executionCount?: number,
  ) {
    super(message);
  }
}

const DELIMITER = "<IDS|MSG>";

/** How long `finish` waits for work that the cells did not await. */
const SHUTDOWN_TIMEOUT_MS = 5000;

/** A large young generation suits the compiler's allocations; the old generation grows slowly. */
const HEAP_FLAGS = [
  "--min-semi-space-size=64",
  "--max-semi-space-size=64",
  "--heap-growing-percent=100",
];

/** A Jupyter protocol client for a kernel in a child process, over ZeroMQ. */
export class Kernel {
  /** The IOPub messages received, in order. Callers may remove them. */
  readonly published: KernelMessage[] = [];
  private readonly key = randomUUID();
  private readonly shell = new Dealer({ linger: 0 });
  private readonly iopub = new Subscriber({ linger: 0, receiveHighWaterMark: 0 });
  private readonly events = new EventEmitter();
  private readonly failureController = new AbortController();
  private readonly failed = once(this.failureController.signal, "abort");
  private child?: ChildProcess;
  private exited: Promise<unknown> = Promise.resolve();
  private isClosing = false;

  async start(cwd: string, env: NodeJS.ProcessEnv, signal?: AbortSignal): Promise<void> {
    const temporaryDirectory = await mkdtemp(join(tmpdir(), "simlm-kernel-"));
    try {
      // The kernel picks its own ports, so that two starting together cannot pick the same one.
      const ports = ["shell", "iopub", "stdin", "control", "hb"].map((channel) => [
        `${channel}_port`,
        "*",
      ]);
      const connection = { transport: "tcp", ip: "127.0.0.1", key: this.key };
      const connectionFile = join(temporaryDirectory, "connection.json");
      await writeFile(
        connectionFile,
        JSON.stringify({ ...connection, ...Object.fromEntries(ports) }),
      );
      const [{ shell, iopub }] = await this.raceWithFailure(
        once(this.spawnKernel(connectionFile, cwd, env, signal), "message"),
      );
      this.shell.connect(shell);
      this.iopub.connect(iopub);
    } finally {
      await rm(temporaryDirectory, { recursive: true });
    }
    this.iopub.subscribe();
    for (const socket of [this.shell, this.iopub])
      this.receiveMessages(socket).catch(this.reportFailure);
    // ZeroMQ drops messages until the subscription is active, so poll until one arrives.
    while (this.published.length === 0) {
      await this.raceWithFailure(this.sendRequest("kernel_info_request", {}, ["reply"]));
      await setTimeout(5);
    }
  }

  /** Executes `code`, and returns the reply after all of its output has been received. */
  async execute(code: string): Promise<KernelMessage> {
    const content = { code, silent: false, allow_stdin: false };
    return (
      await this.raceWithFailure(this.sendRequest("execute_request", content, ["reply", "idle"]))
    )[0];
  }

  /** Shuts down after unawaited work has finished, so that its errors are reported. */
  async finish(): Promise<void> {
    this.isClosing = true;
    await this.raceWithFailure(this.sendRequest("shutdown_request", { restart: false }, []));
    await this.raceWithFailure(
      Promise.race([this.exited, setTimeout(SHUTDOWN_TIMEOUT_MS, undefined, { ref: false })]),
    );
  }

  async kill(): Promise<void> {
    this.child?.kill("SIGKILL");
    this.shell.close();
    this.iopub.close();
    await this.exited;
  }

  private spawnKernel(
    connectionFile: string,
    cwd: string,
    env: NodeJS.ProcessEnv,
    signal?: AbortSignal,
  ): ChildProcess {
    const child = fork(
      join(PACKAGE_DIRECTORY, "dist", "notebook", "kernel", "main.js"),
      [connectionFile],
      {
        cwd,
        env,
        signal,
        killSignal: "SIGKILL",
        execArgv: HEAP_FLAGS,
        stdio: ["ignore", "ignore", "inherit", "ipc"],
      },
    );
    this.child = child;
    this.exited = new Promise((resolve) => child.on("close", resolve));
    child.on("error", this.reportFailure);
    child.on("message", async (message: KernelNotification | RenderRequest) => {
      if ("uncaughtError" in message)
        this.reportFailure(new KernelError(message.uncaughtError, message.executionCount));
      // Ignore a send error: the close handler reports a kernel that has exited.
      if ("renderId" in message) child.send(await handleRenderRequest(message), () => {});
    });
    child.on("close", (code, exitSignal) => {
      if (code !== 0 || !this.isClosing)
        this.reportFailure(
          new KernelError(`The kernel stopped (${exitSignal ?? `exit code ${code}`}).`),
        );
    });
    return child;
  }

  private readonly reportFailure = (error: unknown): void => this.failureController.abort(error);

  /** Awaits `promise`, but rejects as soon as the kernel fails. */
  private async raceWithFailure<Value>(promise: Promise<Value>): Promise<Value> {
    const value = await Promise.race([promise, this.failed]);
    this.failureController.signal.throwIfAborted();
    return value as Value;
  }

  private async sendRequest(
    type: string,
    content: object,
    awaitedEvents: string[],
  ): Promise<KernelMessage[]> {
    const id = randomUUID();
    const responses = Promise.all(
      awaitedEvents.map((event) => once(this.events, `${event} ${id}`)),
    );
    const header = { msg_id: id, msg_type: type, session: "simlm", version: "5.3" };
    const parts = [header, {}, {}, content].map((part) => JSON.stringify(part));
    const signature = createHmac("sha256", this.key).update(parts.join("")).digest("hex");
    await this.shell.send([DELIMITER, signature, ...parts]);
    return (await responses).flat();
  }

  private async receiveMessages(socket: Dealer | Subscriber): Promise<void> {
    for await (const frames of socket) {
      const [header, parent, , content] = frames.slice(-4).map((part) => JSON.parse(`${part}`));
      const message: KernelMessage = { type: header.msg_type, content };
      if (socket === this.shell) this.events.emit(`reply ${parent.msg_id}`, message);
      else this.published.push(message);
      if (content.execution_state === "idle") this.events.emit(`idle ${parent.msg_id}`);
    }
  }
}
