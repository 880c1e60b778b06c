import {
  type ImportDeclaration,
  type ModuleDeclaration,
  type Node,
  type Pattern,
  parse,
  type Statement,
  type Token,
  tokTypes,
} from "acorn";
import { transform } from "sucrase";

/** The variable through which compiled code reaches its `CellContext`. */
export const CONTEXT_NAME = "__cell__";

/** What compiled code requires of the kernel. */
export interface CellContext {
  /** The line of the top-level statement in progress, for errors that have no stack. */
  line: number;
  /** Assigns variables of the scope that all cells share. */
  define(values: Record<string, unknown>): void;
  importModule(specifier: string): Promise<object>;
}

export interface CellImport {
  specifier: string;
  line: number;
  /** Maps each local name to an export's name, or to `*` for the whole module. */
  bindings: Record<string, string>;
}

export interface CompiledCell {
  /** The imports, which `code` expects to find in the shared scope. */
  imports: CellImport[];
  /**
   * An expression for an async function of a `CellContext`, on the lines of the source. Its result is
   * `[value]` if the cell ends with an expression; the array keeps a promise from being awaited.
   */
  code: string;
  /** The `let` and `var` variables that `code` assigns, which the shared scope must declare first. */
  variableNames: string[];
}

/** Replaces the source from `start` to `end`. */
interface Edit {
  start: number;
  end: number;
  text: string;
}

const insertText = (offset: number, text: string): Edit => ({ start: offset, end: offset, text });

/** Returns a statement that copies the variables `names` to the shared scope. */
const shareNames = (names: string[]): string => `;${CONTEXT_NAME}.define({${names}});`;

function listBoundNames(pattern: Pattern | null): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ArrayPattern":
      return pattern.elements.flatMap(listBoundNames);
    case "ObjectPattern":
      return pattern.properties.flatMap((property) =>
        listBoundNames(property.type === "Property" ? property.value : property),
      );
    case "RestElement":
      return listBoundNames(pattern.argument);
    case "AssignmentPattern":
      return listBoundNames(pattern.left);
    default:
      return [];
  }
}

const getLine = ({ loc }: Node): number => loc?.start.line ?? 1;

function describeImport(declaration: ImportDeclaration): CellImport {
  const bindings = declaration.specifiers.map((specifier) => {
    const { name } = specifier.local;
    if (specifier.type === "ImportNamespaceSpecifier") return [name, "*"];
    if (specifier.type === "ImportDefaultSpecifier") return [name, "default"];
    const { imported } = specifier;
    return [name, imported.type === "Identifier" ? imported.name : imported.value];
  });
  return {
    specifier: String(declaration.source.value),
    line: getLine(declaration),
    bindings: Object.fromEntries(bindings),
  };
}

function applyEdits(source: string, edits: Edit[]): string {
  let output = "";
  let offset = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start)) {
    // Keeping the replaced line breaks keeps the line numbers of stack traces right.
    output += source.slice(offset, start) + text + source.slice(start, end).replace(/[^\n]/g, "");
    offset = end;
  }
  return output + source.slice(offset);
}

/**
 * Strips the types of `typescript`, and adds its top-level declarations to the shared scope, so that
 * they carry over to other cells and can be redeclared, as in tslab.
 * A syntax error has `loc.line`.
 */
export function compileCell(typescript: string): CompiledCell {
  const { code: source } = transform(typescript, {
    transforms: ["typescript"],
    disableESTransforms: true,
    // A later cell may use what this one imports.
    keepUnusedImports: true,
  });
  const tokens: Token[] = [];
  const { body } = parse(source, {
    ecmaVersion: "latest",
    sourceType: "module",
    locations: true,
    onToken: tokens,
  });
  const edits: Edit[] = [];
  const variableNames: string[] = [];
  const imports: CellImport[] = [];
  /** Shares the functions, which are hoisted. */
  let prologue = "";

  function compileStatement(node: Statement | ModuleDeclaration): void {
    const { start, end } = node;
    switch (node.type) {
      case "ImportDeclaration":
        imports.push(describeImport(node));
        edits.push({ start, end, text: "" });
        break;
      case "ExportNamedDeclaration":
        edits.push({ start, end: node.declaration?.start ?? end, text: "" });
        if (node.declaration) compileStatement(node.declaration);
        break;
      case "FunctionDeclaration":
        prologue += shareNames([node.id.name]);
        break;
      case "ClassDeclaration":
        edits.push(insertText(end, shareNames([node.id.name])));
        break;
      case "VariableDeclaration": {
        const { declarations } = node;
        const names = declarations.flatMap(({ id }) => listBoundNames(id));
        if (node.kind === "const") {
          edits.push(insertText(end, shareNames(names)));
          break;
        }
        // A mutable variable exists only in the shared scope, so that all cells see each assignment.
        variableNames.push(...names);
        edits.push({ start, end: declarations[0].start, text: "(" });
        for (const declarator of declarations)
          if (!declarator.init) edits.push(insertText(declarator.end, "=void 0"));
        edits.push(insertText(declarations[declarations.length - 1].end, ")"));
        break;
      }
      case "ExpressionStatement":
        if (node !== body.at(-1)) break;
        edits.push(
          insertText(start, "return[("),
          insertText(source[end - 1] === ";" ? end - 1 : end, ")]"),
        );
    }
  }
  for (const node of body) {
    edits.push(insertText(node.start, `;${CONTEXT_NAME}.line=${getLine(node)};`));
    compileStatement(node);
  }
  for (const [index, { type, start, end }] of tokens.entries())
    if (type === tokTypes._import && tokens[index + 1].type === tokTypes.parenL)
      edits.push({ start, end, text: `${CONTEXT_NAME}.importModule` });

  return {
    code: `(async(${CONTEXT_NAME})=>{${prologue}${applyEdits(source, edits)}\n})`,
    variableNames,
    imports,
  };
}
