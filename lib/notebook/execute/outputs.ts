import { basename } from "node:path";
import { InputError } from "../../core/errors.js";
import {
  type CellOutput,
  type DisplayOutput,
  isExecutableCell,
  type MimeBundle,
  type Notebook,
} from "../ipynb.js";

/** A Jupyter protocol message, with the content fields that this client reads. */
export interface KernelMessage {
  type: string;
  content: {
    status?: string;
    evalue?: string;
    execution_state?: string;
    name?: string;
    text?: string;
    data?: MimeBundle;
    metadata?: DisplayOutput["metadata"];
    transient?: { display_id?: string };
  };
}

/** Converts a cell's messages to outputs. `displays` holds, by id, those that can be updated. */
function toOutputs(messages: KernelMessage[], displays: Map<string, DisplayOutput>): CellOutput[] {
  const outputs: CellOutput[] = [];
  for (const { type, content } of messages) {
    const { name = "", text = "", data = {}, metadata = {}, transient } = content;
    const id = transient?.display_id ?? "";
    if (type === "stream") outputs.push({ output_type: "stream", name, text });
    if (type === "update_display_data") Object.assign(displays.get(id) ?? {}, { data, metadata });
    if (type === "display_data") {
      const display: DisplayOutput = { output_type: "display_data", data, metadata };
      outputs.push(display);
      displays.set(id, display);
    }
  }
  return outputs;
}

/** Drops empty displays (finished progress bars), and merges adjacent chunks of one stream. */
function compactOutputs(outputs: CellOutput[]): CellOutput[] {
  const compacted: CellOutput[] = [];
  for (const output of outputs) {
    if ("data" in output && Object.keys(output.data).length === 0) continue;
    const previous = compacted.at(-1);
    if ("text" in output && previous && "text" in previous && previous.name === output.name)
      previous.text += output.text;
    else compacted.push(output);
  }
  return compacted;
}

/** Returns a copy of `notebook` with the outputs in `messagesByCell`, one list per executable cell. */
export function replaceOutputs(notebook: Notebook, messagesByCell: KernelMessage[][]): Notebook {
  // A skipped cell loses its outputs too: nothing saved may predate this execution.
  const cells: Notebook["cells"] = notebook.cells.map(
    ({ outputs, execution_count, ...cell }) => cell,
  );
  const displays = new Map<string, DisplayOutput>();
  const outputsByCell = messagesByCell.map((messages) => toOutputs(messages, displays));
  for (const [index, cell] of cells.filter(isExecutableCell).entries()) {
    cell.execution_count = index + 1;
    cell.outputs = compactOutputs(outputsByCell[index]);
  }
  return { ...notebook, cells };
}

/** Prefixes `message` with the file name, and with the executable cell at `index` if there is one. */
export function createCellError(
  { cells }: Notebook,
  path: string,
  index: number,
  message: string,
): InputError {
  const cell = cells.filter(isExecutableCell)[index];
  const location =
    cell && `, cell ${cells.indexOf(cell) + 1} (${cell.source.trim().split("\n")[0]})`;
  return new InputError(`${basename(path)}${location ?? ""}:\n${message}`);
}
