import { readFile } from "node:fs/promises";
import writeFileAtomic from "write-file-atomic";
import { type Notebook, parseNotebook, serializeNotebook } from "../ipynb.js";

/** Reads an .ipynb file. `TextDecoder` strips a byte-order mark. */
export const readNotebook = async (path: string): Promise<Notebook> =>
  parseNotebook(new TextDecoder().decode(await readFile(path)), path);

export const writeNotebook = (path: string, notebook: Notebook): Promise<void> =>
  writeFileAtomic(path, serializeNotebook(notebook));
