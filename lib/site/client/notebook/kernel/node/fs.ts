// The part of node:fs that the library reads with, over a read-only table of the site's data.
import { fromBase64 } from "@exodus/bytes/base64.js";
import { basename, dirname, resolve } from "pathe";
import type { FileTable, VirtualFile } from "../../protocol.js";
import { loadChunk } from "../channel.js";
import { createNodeOnlyFunction } from "../node-only.js";

const files = new Map<string, VirtualFile>();
/** The names in each directory. */
const directories = new Map<string, Set<string>>();

export function mountFiles(table: FileTable): void {
  for (const [filePath, file] of Object.entries(table)) {
    files.set(filePath, file);
    for (let path = filePath; path !== "/"; path = dirname(path)) {
      const names = directories.get(dirname(path)) ?? new Set();
      directories.set(dirname(path), names.add(basename(path)));
    }
  }
}

function getEntry<Entry>(entries: Map<string, Entry>, path: string): Entry {
  const entry = entries.get(resolve(path));
  if (entry !== undefined) return entry;
  throw Object.assign(new Error(`This site has no data at "${path}".`), { code: "ENOENT" });
}

export const existsSync = (path: string): boolean =>
  files.has(resolve(path)) || directories.has(resolve(path));

export function statSync(path: string): {
  size: number;
  isDirectory(): boolean;
  isFile(): boolean;
} {
  const isDirectory = directories.has(resolve(path));
  const size = isDirectory ? 0 : getEntry(files, path).size;
  return { size, isDirectory: () => isDirectory, isFile: () => !isDirectory };
}

export function readdirSync(path: string, options?: { withFileTypes?: boolean }): unknown[] {
  const names = [...getEntry(directories, path)];
  return options?.withFileTypes
    ? names.map((name) => ({ name, ...statSync(resolve(path, name)), isSymbolicLink: () => false }))
    : names;
}

/** Returns the file as text. */
export function readFileSync(path: string): string {
  const file = getEntry(files, path);
  return "text" in file ? file.text : createNodeOnlyFunction(`Reading "${path}" synchronously`)();
}

async function decompressChunk(chunkPath: string): Promise<ArrayBuffer> {
  const compressed = new Response(fromBase64(await loadChunk(chunkPath)));
  return new Response(compressed.body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** Yields the file as text, and loads each chunk on demand. */
export async function* createReadStream(path: string): AsyncIterable<string> {
  const file = getEntry(files, path);
  if ("text" in file) return yield file.text;
  const decoder = new TextDecoder();
  for (const chunkPath of file.chunkPaths)
    yield decoder.decode(await decompressChunk(chunkPath), { stream: true });
  yield decoder.decode();
}
