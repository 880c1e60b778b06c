import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { InputError } from "../../core/errors.js";
import { refuseForeignFile } from "../../render/overwrite.js";

/** Writes a file, by its path from the site's root. */
export type WriteSiteFile = (path: string, content: string | Uint8Array) => void;

/** Marks a directory as a site of ours. After its header, it lists every file of the last build. */
const MARKER_FILE = ".simlm-site";
const MARKER_HEADER = "The next `simlm reproduce` replaces these files:";

/** Many tools name their output `site`, and theirs must not be overwritten. */
export function checkSiteDirectory(directory: string): void {
  const isMarked = existsSync(join(directory, MARKER_FILE));
  if (existsSync(directory) && !isMarked && readdirSync(directory).length > 0)
    throw new InputError(
      `${directory} holds files that simlm did not write. Move it, or give another --out.`,
    );
}

/** Deletes the files of the previous build, and no others. */
export function openSiteDirectory(directory: string): WriteSiteFile {
  checkSiteDirectory(directory);
  const markerPath = join(directory, MARKER_FILE);
  const [header, ...previousPaths] = existsSync(markerPath)
    ? readFileSync(markerPath, "utf8").trimEnd().split(/\r?\n/)
    : [MARKER_HEADER];
  for (const path of previousPaths.map((path) => resolve(directory, path)))
    if (path.startsWith(resolve(directory) + sep)) rmSync(path, { force: true });
  mkdirSync(directory, { recursive: true });
  writeFileSync(markerPath, `${MARKER_HEADER}\n`);
  // A site from version 0.1.0 has no list, so its files are overwritten in place.
  const hasFileList = header === MARKER_HEADER;
  const writtenPaths = new Set<string>();
  return (path, content) => {
    if (!writtenPaths.has(path)) {
      if (hasFileList) refuseForeignFile(join(directory, path));
      appendFileSync(markerPath, `${path}\n`);
      writtenPaths.add(path);
    }
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), content);
  };
}
