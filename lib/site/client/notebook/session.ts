import { getErrorMessage } from "../../../core/errors.js";
import { isExecutableCell, type Notebook } from "../../../notebook/ipynb.js";
import { appendOutput, createCell, createCells, type EditorCell, findFirstEdit } from "./cells.js";
import { KernelClient } from "./kernel-client.js";
import { loadEdits, saveEdits } from "./storage.js";

/** An open notebook: its cells, its kernel and the queue of cells to execute. */
export class Session {
  cells: EditorCell[];
  kernel = this.#startKernel();
  /** Why edits are not being kept across a reload. */
  storageError?: string;
  /** Called after a change. `isOutput` is true for outputs, which may arrive in thousands. */
  onChange: (isOutput?: boolean) => void = () => {};
  /** The first cell is running. */
  #queue: EditorCell[] = [];
  /** The cells that the kernel has executed, and one that was stopped. */
  #startedCells = new Set<EditorCell>();

  constructor(
    readonly name: string,
    private readonly original: Notebook,
  ) {
    this.cells = createCells(
      original,
      this.#accessStorage(() => loadEdits(name)),
    );
  }

  get isBusy(): boolean {
    return this.#queue.length > 0;
  }

  get isEdited(): boolean {
    return findFirstEdit(this.original, this.toNotebook()) >= 0;
  }

  /** Returns the edited notebook. It has no outputs, which might not match the sources. */
  toNotebook(): Notebook {
    return { ...this.original, cells: this.cells.map(({ content }) => content) };
  }

  setSource(cell: EditorCell, source: string): void {
    cell.content.source = source;
    this.#saveEdits();
  }

  /** Inserts an empty code cell after `previous`, and returns it. */
  addCell(previous: EditorCell): EditorCell {
    const cell = createCell({ cell_type: "code", source: "", metadata: {} });
    this.cells.splice(this.cells.indexOf(previous) + 1, 0, cell);
    this.#saveEdits();
    return cell;
  }

  /** `cell` must not be queued or running. */
  deleteCell(cell: EditorCell): void {
    this.cells = this.cells.filter((other) => other !== cell);
    this.#saveEdits();
  }

  /** Runs `cell`, after the cells above it that have not run, whose variables it may need. */
  runCell(cell: EditorCell): void {
    const prerequisites = this.cells
      .slice(0, this.cells.indexOf(cell))
      .filter((other) => isExecutableCell(other.content) && !this.#startedCells.has(other));
    this.#enqueueCells([...prerequisites, cell]);
  }

  /** Runs every cell, starting with no variables. */
  runAll(): void {
    if (this.isBusy) this.stop();
    this.kernel.clear();
    this.#startedCells.clear();
    for (const cell of this.cells) Object.assign(cell, { status: "idle", outputs: [] });
    this.#enqueueCells(this.cells.filter(({ content }) => isExecutableCell(content)));
  }

  /** Replaces the kernel, which loses all variables. */
  stop(): void {
    const [runningCell] = this.#queue;
    this.kernel.terminate();
    this.kernel = this.#startKernel();
    this.#clearQueue();
    // Running a later cell must not start the same infinite loop again.
    this.#startedCells = new Set(this.cells.filter(({ status }) => status === "stopped"));
    if (runningCell) {
      this.#startedCells.add(runningCell);
      runningCell.status = "stopped";
      // A progress bar can no longer remove itself.
      runningCell.outputs = runningCell.outputs.filter(
        (output) => output.type !== "display" || output.displayId === undefined,
      );
    }
    this.onChange();
  }

  /** Discards all edits, outputs and variables. */
  reset(): void {
    this.stop();
    this.cells = createCells(this.original);
    this.#saveEdits();
  }

  #startKernel(): KernelClient {
    return new KernelClient((message) => {
      const cell = this.cells.find(({ id }) => id === message.cellId);
      if (!cell) return;
      if (message.type === "output") appendOutput(cell, message.output);
      else
        cell.outputs = cell.outputs.map((output) =>
          output.type === "display" && output.displayId === message.displayId
            ? { ...output, data: message.data }
            : output,
        );
      this.onChange(true);
    });
  }

  #enqueueCells(cells: EditorCell[]): void {
    const wasBusy = this.isBusy;
    for (const cell of cells.filter((cell) => !this.#queue.includes(cell))) {
      Object.assign(cell, { status: "queued", outputs: [] });
      this.#queue.push(cell);
    }
    if (!wasBusy) void this.#processQueue();
    this.onChange();
  }

  #clearQueue(): void {
    for (const cell of this.#queue) cell.status = "idle";
    this.#queue = [];
  }

  async #processQueue(): Promise<void> {
    const { kernel } = this;
    while (this.isBusy) {
      const [cell] = this.#queue;
      cell.status = "running";
      this.#startedCells.add(cell);
      const isSuccessful = await kernel.execute(cell.id, cell.content.source).catch((error) => {
        if (kernel === this.kernel)
          appendOutput(cell, { type: "error", message: getErrorMessage(error), locations: [] });
        return false;
      });
      if (kernel !== this.kernel) return;
      this.#queue.shift();
      cell.status = isSuccessful ? "done" : "failed";
      if (!isSuccessful) this.#clearQueue();
      this.onChange();
    }
  }

  #saveEdits(): void {
    this.#accessStorage(() => saveEdits(this.name, this.isEdited ? this.toNotebook() : undefined));
    this.onChange();
  }

  /** Local storage throws if it is blocked or full, which must not end the session. */
  #accessStorage<Value>(operation: () => Value): Value | undefined {
    try {
      this.storageError = undefined;
      return operation();
    } catch (error) {
      this.storageError = getErrorMessage(error);
      return undefined;
    }
  }
}
