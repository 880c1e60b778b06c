import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { InputError } from "../../core/errors.js";

/** Lists each file that the export wrote, with the SHA-256 hashes that identify it as unmodified. */
const INDEX_FILE = ".simlm-export.json";

const indexSchema = z.record(
  z.string().regex(/^((tables|figures)\/)?[\w+][\w.+-]*$/),
  z.array(z.string()),
);
type FileIndex = z.infer<typeof indexSchema>;

export type FileContents = Map<string, string | Buffer>;

const computeHash = (content: string | Buffer): string =>
  createHash("sha256").update(content).digest("hex");

/** `undefined` if `path` does not exist. A link or directory has a hash that no content has. */
function hashFile(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats && (stats.isFile() ? computeHash(readFileSync(path)) : "not a file");
}

function readIndex(directory: string): FileIndex {
  const path = join(directory, INDEX_FILE);
  if (hashFile(path) === undefined) return {};
  try {
    return indexSchema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    throw new InputError(`"${path}" is not an export's index. Move it, or use another --out.`);
  }
}

const writeIndex = (directory: string, index: FileIndex): Promise<void> =>
  writeFileAtomic(join(directory, INDEX_FILE), `${JSON.stringify(index, null, 2)}\n`);

/**
 * Makes `files` the export in `directory`, and deletes the unmodified files of an earlier export
 * that it omits. Throws before any change if it would overwrite a foreign or modified file.
 */
export async function writeExport(directory: string, files: FileContents): Promise<void> {
  const parents = new Set([...files.keys()].map((name) => dirname(join(directory, name))));
  for (const parent of [directory, ...parents]) {
    if (statSync(parent, { throwIfNoEntry: false })?.isDirectory() === false)
      throw new InputError(`"${parent}" is not a directory. Move it, or use another --out.`);
  }
  const oldIndex = readIndex(directory);
  const newIndex = Object.fromEntries(
    Array.from(files, ([name, content]) => [name, [computeHash(content)]]),
  );
  const mergedIndex = { ...oldIndex };
  for (const [name, hashes] of Object.entries(newIndex))
    mergedIndex[name] = [...(oldIndex[name] ?? []), ...hashes];
  function isReplaceable(name: string): boolean {
    const hash = hashFile(join(directory, name));
    return hash === undefined || mergedIndex[name].includes(hash);
  }
  const conflicts = [...files.keys()].filter((name) => !isReplaceable(name));
  if (conflicts.length > 0) {
    const paths = conflicts.map((name) => `"${join(directory, name)}"`).join(", ");
    throw new InputError(
      `The export would overwrite ${paths}, which simlm did not write or which changed since. Move each file, or use another --out.`,
    );
  }

  for (const parent of parents) mkdirSync(parent, { recursive: true });
  // With both versions' hashes stored, an interrupted export can be repeated.
  await writeIndex(directory, mergedIndex);
  for (const name of Object.keys(oldIndex))
    if (!files.has(name) && isReplaceable(name)) rmSync(join(directory, name), { force: true });
  for (const [name, content] of files) await writeFileAtomic(join(directory, name), content);
  await writeIndex(directory, newIndex);
}
