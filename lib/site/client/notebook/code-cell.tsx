import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { EditorCell, ExecutionStatus } from "./cells.js";
import { createCodeEditor } from "./code-editor.js";
import { completeName } from "./completion.js";
import { OutputView } from "./outputs.js";
import type { Session } from "./session.js";

const STATUS_LABELS: Record<ExecutionStatus, string> = {
  idle: "",
  saved: "saved output",
  queued: "queued",
  running: "running…",
  done: "done",
  failed: "failed",
  stopped: "stopped",
};

export const getCellElementId = ({ id }: EditorCell): string => `editor-cell-${id}`;

/** Focuses the editor of `cell`, once that is rendered. */
export function focusCell(cell: EditorCell, options?: FocusOptions): void {
  requestAnimationFrame(() =>
    document.querySelector<HTMLElement>(`#${getCellElementId(cell)} .cm-content`)?.focus(options),
  );
}

const isCodeCell = ({ content }: EditorCell): boolean => content.cell_type === "code";

export function CodeCell({ session, cell }: { session: Session; cell: EditorCell }): VNode {
  const editorContainer = useRef<HTMLDivElement>(null);
  const elementId = getCellElementId(cell);
  const findNextCodeCell = (): EditorCell | undefined =>
    session.cells.slice(session.cells.indexOf(cell) + 1).find(isCodeCell);

  useLayoutEffect(() => {
    const view = createCodeEditor({
      parent: editorContainer.current as HTMLDivElement,
      source: cell.content.source,
      labelId: `${elementId}-label`,
      completionSource: (context) => completeName(session, cell.id, context),
      onChange: (source) => session.setSource(cell, source),
      onRun(shouldAdvance) {
        session.runCell(cell);
        const nextCell = findNextCodeCell();
        editorContainer.current?.scrollIntoView({ block: "nearest" });
        // Scrolling to the next cell could move this cell's output out of view.
        if (shouldAdvance && nextCell) focusCell(nextCell, { preventScroll: true });
      },
    });
    return () => view.destroy();
  }, [session, cell]);

  function deleteCell(): void {
    if (cell.content.source.trim() !== "" && !confirm("Delete this cell and its code?")) return;
    const neighbour = findNextCodeCell();
    session.deleteCell(cell);
    if (neighbour) focusCell(neighbour, { preventScroll: true });
  }

  const isPending = cell.status === "queued" || cell.status === "running";
  const label = `Cell ${session.cells.indexOf(cell) + 1}`;
  return (
    <div class="code-cell" id={elementId} data-status={cell.status}>
      <div class="cell-header">
        <b id={`${elementId}-label`}>{label}</b>
        <span class="cell-status">{STATUS_LABELS[cell.status]}</span>
        <button
          type="button"
          class="link"
          aria-label={`Run ${label}`}
          onClick={() => session.runCell(cell)}
        >
          Run
        </button>
        <button type="button" class="link" onClick={() => focusCell(session.addCell(cell))}>
          Add cell
        </button>
        <button
          type="button"
          class="link"
          aria-label={`Delete ${label}`}
          disabled={isPending || session.cells.filter(isCodeCell).length === 1}
          onClick={deleteCell}
        >
          Delete
        </button>
      </div>
      <div class="cell-source" ref={editorContainer} />
      <div class="cell-outputs">
        {cell.outputs.map((output, index) => (
          <OutputView key={index} output={output} cell={cell} cells={session.cells} />
        ))}
      </div>
    </div>
  );
}
