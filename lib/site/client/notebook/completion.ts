import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  insertCompletionText,
  pickedCompletion,
} from "@codemirror/autocomplete";
import { typescriptLanguage } from "@codemirror/lang-javascript";
import { syntaxTree } from "@codemirror/language";
import type { Session } from "./session.js";

/** The syntax nodes in which a word is not a variable's name. */
const TEXT_NODE_PATTERN = /String|Comment|RegExp|Property/;
/** The syntax nodes whose declarations are not visible to other cells. */
const LOCAL_SCOPE_PATTERN = /^(Block|ParamList|ArrowFunction|ClassBody|ForStatement)$|Expression$/;

/** Returns the names that `source` imports or declares at its top level. */
function listDeclaredNames(source: string): string[] {
  const names: string[] = [];
  typescriptLanguage.parser.parse(source).iterate({
    enter({ name, from, to, node }) {
      const isShorthand =
        name === "PropertyName" &&
        node.parent?.name === "PatternProperty" &&
        node.nextSibling?.name !== ":";
      if (name === "VariableDefinition" || isShorthand) names.push(source.slice(from, to));
      return !LOCAL_SCOPE_PATTERN.test(name);
    },
  });
  return names;
}

/** Inserts the completed name, and its import at the top of the cell. */
const applyWithImport =
  (specifier: string): Completion["apply"] =>
  (view, completion, from, to) =>
    view.dispatch(
      {
        ...insertCompletionText(view.state, completion.label, from, to),
        annotations: pickedCompletion.of(completion),
      },
      {
        changes: { from: 0, insert: `import { ${completion.label} } from "${specifier}"\n` },
        sequential: true,
      },
    );

/** Completes the library's exports, and the names that the cells above `cellId` declare. */
export async function completeName(
  session: Session,
  cellId: number,
  context: CompletionContext,
): Promise<CompletionResult | null> {
  const word = context.matchBefore(/[\w$]+/);
  const from = word?.from ?? context.pos;
  const node = syntaxTree(context.state).resolveInner(context.pos, -1);
  if ((!word && !context.explicit) || TEXT_NODE_PATTERN.test(node.name) || node.name === ".")
    return null;
  const isInImport = [node, node.parent].some((ancestor) => ancestor?.name === "ImportGroup");
  if (node.name === "VariableDefinition" && !isInImport) return null;

  const cellIndex = session.cells.findIndex(({ id }) => id === cellId);
  const earlierNames = new Set(
    session.cells
      .slice(0, cellIndex)
      .filter(({ content }) => content.cell_type === "code")
      .flatMap(({ content }) => listDeclaredNames(content.source)),
  );
  // CodeMirror itself completes the names that this cell declares.
  const localNames = new Set(listDeclaredNames(context.state.doc.toString()));
  const options = new Map<string, Completion>();
  for (const [specifier, names] of Object.entries(await session.kernel.exportNames))
    for (const label of names) {
      const isImported = isInImport || earlierNames.has(label) || localNames.has(label);
      const apply = isImported ? undefined : applyWithImport(specifier);
      if (!options.has(label) && (isInImport || !localNames.has(label)))
        options.set(label, { label, detail: specifier, apply });
    }
  for (const label of isInImport ? [] : earlierNames)
    if (!options.has(label) && !localNames.has(label)) options.set(label, { label, boost: 1 });
  return { from, options: [...options.values()], validFor: /^[\w$]*$/ };
}
