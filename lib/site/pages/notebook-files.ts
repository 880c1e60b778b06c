import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type NotebookCell, parseNotebook } from "../../notebook/ipynb.js";

export interface NotebookFile {
  name: string;
  title: string;
  /** The unmodified file content. */
  json: string;
  cells: NotebookCell[];
}

function readNotebookFile(path: string): NotebookFile {
  const name = basename(path, ".ipynb");
  const json = new TextDecoder().decode(readFileSync(path));
  const { cells } = parseNotebook(json, path);
  const firstMarkdown = cells.find(({ cell_type }) => cell_type === "markdown");
  return { name, title: /^# (.+)/m.exec(firstMarkdown?.source ?? "")?.[1] ?? name, json, cells };
}

/** Sort order by name: findings, claims, walkthrough, the paper's figures and tables, then all others. */
const ORDER = [/^findings$/, /^claims$/, /^walkthrough$/, /^(figure|table)-/, /^/];

export function readNotebooks(directory: string): NotebookFile[] {
  const getSortKey = ({ name }: NotebookFile): number =>
    ORDER.findIndex((pattern) => pattern.test(name));
  return (existsSync(directory) ? readdirSync(directory) : [])
    .filter((file) => file.endsWith(".ipynb") && !file.startsWith("."))
    .sort()
    .map((file) => readNotebookFile(join(directory, file)))
    .sort((a, b) => getSortKey(a) - getSortKey(b));
}
