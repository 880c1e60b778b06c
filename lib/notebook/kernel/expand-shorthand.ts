import { compiler } from "./cell-imports.js";

/** The subset of `ts.Node` that this module uses. */
interface SyntaxNode {
  end: number;
  name: SyntaxNode;
  propertyName?: SyntaxNode;
  getStart(): number;
  getText(): string;
}

/**
 * Rewrites `{ size }` as `{ size: size }`, and `const { x: a } = …` as `const { "x": a } = …`. When
 * such a name is from an earlier cell, tslab cannot resolve the first and miscompiles the second.
 */
export function expandShorthand(source: string): string {
  let output = "";
  let sourceOffset = 0;
  function replaceNode(name: SyntaxNode, text: string): void {
    output += source.slice(sourceOffset, name.getStart()) + text;
    sourceOffset = name.end;
  }
  function visitNode(node: SyntaxNode): void {
    const key = compiler.isBindingElement(node) && node.propertyName;
    if (key && compiler.isIdentifier(key)) replaceNode(key, `"${key.getText()}"`);
    if (compiler.isShorthandPropertyAssignment(node))
      replaceNode(node.name, `${node.name.getText()}: ${node.name.getText()}`);
    compiler.forEachChild(node, visitNode);
  }
  visitNode(compiler.createSourceFile("cell.ts", source, compiler.ScriptTarget.Latest, true));
  return output + source.slice(sourceOffset);
}
