import {
  acceptCompletion,
  autocompletion,
  type CompletionSource,
  closeBrackets,
  closeBracketsKeymap,
  completionKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { localCompletionSource, typescriptLanguage } from "@codemirror/lang-javascript";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

export interface CodeEditorOptions {
  parent: Element;
  source: string;
  /** The id of the element that names the editor. */
  labelId: string;
  completionSource: CompletionSource;
  onChange(source: string): void;
  /** `shouldAdvance` is true for Shift+Enter, which moves to the next cell. */
  onRun(shouldAdvance: boolean): void;
}

/** Creates a CodeMirror editor for one cell. Colours are in editor.css. */
export function createCodeEditor(options: CodeEditorOptions): EditorView {
  const createRunCommand = (shouldAdvance: boolean) => (): boolean => {
    options.onRun(shouldAdvance);
    return true;
  };
  return new EditorView({
    parent: options.parent,
    doc: options.source,
    extensions: [
      keymap.of([
        { key: "Shift-Enter", run: createRunCommand(true) },
        { key: "Mod-Enter", run: createRunCommand(false) },
        // Only Tab accepts a completion, so Enter after a complete word starts a new line.
        { key: "Tab", run: acceptCompletion },
        ...completionKeymap.filter(({ key }) => key !== "Enter"),
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      autocompletion({
        override: [localCompletionSource, options.completionSource],
        defaultKeymap: false,
        icons: false,
      }),
      typescriptLanguage,
      syntaxHighlighting(classHighlighter),
      lineNumbers(),
      history(),
      closeBrackets(),
      bracketMatching(),
      indentOnInput(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-labelledby": options.labelId }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) options.onChange(state.doc.toString());
      }),
    ],
  });
}
