import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { getErrorMessage, InputError } from "../core/errors.js";
import type { KeyPath } from "../experiment/study-error.js";
import { formatInputName, getFileSize, readInputText, STDIN_ARGUMENT } from "./files.js";

const MAX_FILE_BYTES = 2 ** 20;

export interface YamlFile {
  value: unknown;
  /** The file's name, with the line of the deepest key of `path` that it has. */
  formatLocation(path: KeyPath): string;
}

function findKeyOffset(document: Document, path: KeyPath): number | undefined {
  let node: unknown = document.contents;
  let offset: number | undefined;
  for (const key of path) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const located = pair ? pair.key : node;
    if (!isNode(located)) break;
    offset = located.range?.[0];
  }
  return offset;
}

/** Reads YAML or JSON. An error gives the line but never quotes it, since it may hold a key. */
export async function readYamlFile(file: string): Promise<YamlFile> {
  const name = formatInputName(file);
  if (file !== STDIN_ARGUMENT && getFileSize(file) > MAX_FILE_BYTES)
    throw new InputError(`${name} exceeds the limit of ${MAX_FILE_BYTES} bytes.`);
  const text = (await readInputText(file)).replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  const options = { lineCounter, merge: true, prettyErrors: false, logLevel: "error" } as const;
  const document = parseDocument(text, options);
  const formatOffset = (offset?: number): string =>
    offset === undefined ? name : `${name}, line ${lineCounter.linePos(offset).line}`;
  const [problem] = [...document.errors, ...document.warnings];
  if (problem) {
    // The parser appends the offending text after a colon.
    const reason =
      problem.code === "MULTIPLE_DOCS"
        ? "The file must hold one document"
        : problem.message.replace(/: .*/s, "");
    throw new InputError(`${formatOffset(problem.pos[0])}: ${reason}.`);
  }
  try {
    return {
      value: document.toJS(),
      formatLocation: (path) => formatOffset(findKeyOffset(document, path)),
    };
  } catch (error) {
    // An undefined alias, or one that expands too far.
    throw new InputError(`${name}: ${getErrorMessage(error)}.`);
  }
}
