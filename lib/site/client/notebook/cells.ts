// The editor's cells, and their conversion from and to a notebook.
import type { CellOutput, Notebook, NotebookCell } from "../../../notebook/ipynb.js";
import type { Output } from "./protocol.js";

/** `saved` shows the outputs of the .ipynb file; `idle` has none. */
export type ExecutionStatus =
  "idle" | "saved" | "queued" | "running" | "done" | "failed" | "stopped";

export interface EditorCell {
  /** Unique within the page, and unchanged when other cells are added or deleted. */
  readonly id: number;
  /** The cell as in an .ipynb file, without outputs. */
  readonly content: NotebookCell;
  status: ExecutionStatus;
  outputs: Output[];
}

let nextCellId = 1;

function convertSavedOutput(output: CellOutput): Output {
  if (output.output_type === "error")
    return { type: "error", message: `${output.ename}: ${output.evalue}`, locations: [] };
  if (output.output_type === "stream")
    return {
      type: "stream",
      name: output.name === "stderr" ? "stderr" : "stdout",
      text: output.text,
    };
  return { type: "display", data: output.data };
}

export function createCell({
  outputs = [],
  execution_count,
  ...content
}: NotebookCell): EditorCell {
  const status = outputs.length > 0 ? "saved" : "idle";
  return { id: nextCellId++, content, status, outputs: outputs.map(convertSavedOutput) };
}

/** Returns the index of the first cell whose source differs, or -1 if none does. */
export function findFirstEdit(original: Notebook, edited: Notebook): number {
  const cellCount = Math.max(original.cells.length, edited.cells.length);
  return Array.from({ length: cellCount }).findIndex(
    (_, index) => original.cells[index]?.source !== edited.cells[index]?.source,
  );
}

/** Creates the cells of `edited`. Only those before its first edit keep the outputs of `original`. */
export function createCells(original: Notebook, edited = original): EditorCell[] {
  const editIndex = findFirstEdit(original, edited);
  return edited.cells.map((cell, index) =>
    createCell(editIndex < 0 || index < editIndex ? original.cells[index] : cell),
  );
}

/** Appends `output`, and joins consecutive text of one stream. */
export function appendOutput({ outputs }: EditorCell, output: Output): void {
  const last = outputs.at(-1);
  if (output.type === "stream" && last?.type === "stream" && last.name === output.name)
    outputs[outputs.length - 1] = { ...last, text: last.text + output.text };
  else outputs.push(output);
}
