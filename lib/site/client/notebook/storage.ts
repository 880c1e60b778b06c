// Keeps a page's edited notebook in the browser's local storage.
import { type Notebook, parseNotebook, serializeNotebook } from "../../../notebook/ipynb.js";

/** Sites under different paths of one host share a storage, so the key has the page's directory. */
const getKey = (name: string): string =>
  `simlm-notebook:${new URL(encodeURIComponent(name), location.href).pathname}`;

export function loadEdits(name: string): Notebook | undefined {
  const json = localStorage.getItem(getKey(name));
  return json === null ? undefined : parseNotebook(json, `The stored copy of ${name}.ipynb`);
}

/** Stores `notebook`, or deletes the stored copy if it is `undefined`. */
export function saveEdits(name: string, notebook?: Notebook): void {
  const key = getKey(name);
  if (notebook) localStorage.setItem(key, serializeNotebook(notebook));
  else localStorage.removeItem(key);
}
