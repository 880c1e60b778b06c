// The notebook editor. launch.ts loads this bundle when "Edit and run" is pressed.
import "../shared/zod-config.js";
import { render, type VNode } from "preact";
import { useLayoutEffect, useReducer, useRef } from "preact/hooks";
import { parseNotebook, serializeNotebook } from "../../../notebook/ipynb.js";
import { downloadBlob } from "../shared/download.js";
import { CodeCell, getCellElementId } from "./code-cell.js";
import type { OpenEditor } from "./launch.js";
import { LinksContext, Markdown } from "./outputs.js";
import { Session } from "./session.js";

/** Renders again after each change of `session`, but at most once per frame for outputs. */
function useSessionChanges(session: Session): void {
  const [, forceRender] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => {
    let frameId = 0;
    session.onChange = (isOutput): void => {
      cancelAnimationFrame(frameId);
      if (isOutput) frameId = requestAnimationFrame(() => forceRender());
      else forceRender();
    };
  }, [session]);
}

/** Names the cell that is running or has failed, which may be out of view. */
function Status({ session }: { session: Session }): VNode {
  const { cells } = session;
  const index = cells.findIndex(({ status }) => status === (session.isBusy ? "running" : "failed"));
  const scrollToCell = (): void =>
    document.getElementById(getCellElementId(cells[index]))?.scrollIntoView({ block: "center" });
  return (
    <span class="editor-status" role="status">
      {index >= 0 && (
        <button type="button" class="link" onClick={scrollToCell}>
          Cell {index + 1} {session.isBusy ? "is running" : "failed"}
        </button>
      )}
      {index < 0 && session.isEdited && "Edited"}
    </span>
  );
}

function Toolbar({ session, onClose }: { session: Session; onClose(): void }): VNode {
  const runAllButton = useRef<HTMLButtonElement>(null);
  // Restore the focus, since the button that opened the editor has been removed.
  useLayoutEffect(() => runAllButton.current?.focus({ preventScroll: true }), []);
  function resetNotebook(): void {
    if (!session.isEdited || confirm("Discard your edits to this notebook?")) session.reset();
  }
  function downloadNotebook(): void {
    const json = serializeNotebook(session.toNotebook());
    downloadBlob(`${session.name}.ipynb`, new Blob([json], { type: "application/x-ipynb+json" }));
  }
  return (
    <div class="editor-toolbar buttons">
      <button type="button" class="primary" ref={runAllButton} onClick={() => session.runAll()}>
        Run all
      </button>
      <button type="button" disabled={!session.isBusy} onClick={() => session.stop()}>
        Stop
      </button>
      <button type="button" onClick={resetNotebook}>
        Reset
      </button>
      <button type="button" onClick={downloadNotebook}>
        Download
      </button>
      <button type="button" onClick={onClose}>
        Close
      </button>
      <Status session={session} />
    </div>
  );
}

function Editor({ session, onClose }: { session: Session; onClose(): void }): VNode {
  useSessionChanges(session);
  return (
    <div class="editor">
      <Toolbar session={session} onClose={onClose} />
      <p class="note">
        Shift+Enter runs a cell, after any above it that have not run. Tab accepts a completion.
        Code runs in this browser, which also keeps your edits.
      </p>
      {session.storageError && (
        <p class="error-message" role="alert">
          This browser cannot keep your edits, so download them before you leave.{" "}
          {session.storageError}
        </p>
      )}
      <div class="editor-cells" aria-busy={session.isBusy}>
        {session.cells.map((cell) => {
          const { cell_type, source } = cell.content;
          if (cell_type === "code") return <CodeCell key={cell.id} session={session} cell={cell} />;
          return cell_type === "markdown" && <Markdown key={cell.id} text={source} />;
        })}
      </div>
    </div>
  );
}

const openEditor: OpenEditor = (article, { name, json, links }) => {
  const session = new Session(name, parseNotebook(json, `${name}.ipynb`));
  const staticContent = [...article.childNodes];
  const root = document.createElement("div");
  function closeEditor(): void {
    session.kernel.terminate();
    render(null, root);
    article.replaceChildren(...staticContent);
    article.querySelector<HTMLElement>("button[data-notebook]")?.focus();
  }
  article.replaceChildren(root);
  render(
    <LinksContext.Provider value={links}>
      <Editor session={session} onClose={closeEditor} />
    </LinksContext.Provider>,
    root,
  );
};

// `loadScript` returns the `data` of the script's element.
Object.assign(document.currentScript as HTMLScriptElement, { data: openEditor });
