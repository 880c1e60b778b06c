import type { VNode } from "preact";
import type { EditorData } from "../client/notebook/launch.js";
import { createDataScript } from "../urls.js";
import { listLinks } from "./markdown.js";
import type { RenderContext } from "./notebook.js";
import type { NotebookFile } from "./notebook-files.js";

/** Resolves each link in the notebook's Markdown cells and outputs, which the editor renders again. */
function resolveLinks({ cells }: NotebookFile, context: RenderContext): EditorData["links"] {
  const texts = cells.flatMap(({ cell_type, source, outputs = [] }) =>
    cell_type === "markdown"
      ? [source]
      : outputs.map((output) => ("data" in output && output.data["text/markdown"]) || ""),
  );
  return Object.fromEntries(
    texts.flatMap(listLinks).map((href) => [href, context.resolveLink(href)]),
  );
}

/**
 * Writes the data script of `notebook`, and returns the button that opens it in the editor. The
 * button must be a child of the element that holds the article, whose content the editor replaces.
 */
export function renderEditButton(notebook: NotebookFile, context: RenderContext): VNode {
  const { name, json } = notebook;
  const data: EditorData = { name, json, links: resolveLinks(notebook, context) };
  context.write(`report/${name}.ipynb.js`, createDataScript(JSON.stringify(data)));
  return (
    <button
      type="button"
      class="edit-button"
      data-notebook={`report/${encodeURIComponent(name)}.ipynb.js`}
    >
      Edit and run
    </button>
  );
}
