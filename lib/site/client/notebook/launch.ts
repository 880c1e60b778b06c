// The only part of the editor that a report page loads before "Edit and run" is pressed.
import { getErrorMessage } from "../../../core/errors.js";
import { FILES } from "../../urls.js";
import { loadScript } from "../shared/load.js";

/** The content of a notebook's data script. */
export interface EditorData {
  name: string;
  /** The text of the .ipynb file. */
  json: string;
  /** The URL of each Markdown link, relative to the page. A file outside the site has none. */
  links: Record<string, string | undefined>;
}

/** Replaces the content of `article` with an editor of the notebook in `data`. */
export type OpenEditor = (article: HTMLElement, data: EditorData) => void;

for (const button of document.querySelectorAll<HTMLElement>("button[data-notebook]"))
  button.onclick = async (): Promise<void> => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    try {
      const [openEditor, data] = await Promise.all([
        loadScript<OpenEditor>(FILES.editor),
        loadScript<EditorData>(String(button.dataset.notebook)),
      ]);
      openEditor(button.parentElement as HTMLElement, data);
    } catch (error) {
      button.replaceWith(getErrorMessage(error));
    }
    button.ariaBusy = null;
  };
