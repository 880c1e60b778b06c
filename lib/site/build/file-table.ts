// The data that cells can read in "Edit and run".
import { createReadStream, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { MANIFEST_FILE } from "../../experiment/manifest.js";
import { listLineFiles } from "../../log/reader.js";
import { PACKAGE_DIRECTORY } from "../../notebook/directories.js";
import type { findRuns } from "../../store/run-directory.js";
import type { FileTable, VirtualFile } from "../client/notebook/protocol.js";
import { createDataScript, FILES } from "../urls.js";
import type { WriteSiteFile } from "./directory.js";

/** The uncompressed size of one data script of a run. */
const CHUNK_BYTES = 2 ** 22;

const readTextFile = (path: string): VirtualFile => ({
  size: statSync(path).size,
  text: readFileSync(path, "utf8"),
});

/** Writes the package's published tables, and `runs` in place of its recorded runs. */
export async function writeFileTable(
  write: WriteSiteFile,
  runs: ReturnType<typeof findRuns>,
): Promise<void> {
  const table: FileTable = {};
  const publishedDirectory = join(PACKAGE_DIRECTORY, "data", "published");
  for (const file of readdirSync(publishedDirectory).filter((name) => name.endsWith(".csv")))
    table[`/data/published/${file}`] = readTextFile(join(publishedDirectory, file));
  let chunkCount = 0;
  for (const { directory, name } of runs) {
    table[`/data/runs/${name}/${MANIFEST_FILE}`] = readTextFile(join(directory, MANIFEST_FILE));
    for (const file of listLineFiles(readdirSync(directory))) {
      const path = join(directory, file);
      const chunkPaths: string[] = [];
      for await (const bytes of createReadStream(path, { highWaterMark: CHUNK_BYTES })) {
        const chunkPath = FILES.getFileChunkPath(chunkCount++);
        const compressed = await promisify(gzip)(bytes, { level: 1 });
        write(chunkPath, createDataScript(JSON.stringify(compressed.toString("base64"))));
        chunkPaths.push(chunkPath);
      }
      table[`/data/runs/${name}/${file}`] = { size: statSync(path).size, chunkPaths };
    }
  }
  write(FILES.fileTable, createDataScript(JSON.stringify(table)));
}
