import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_DIRECTORY } from "../directories.js";
import { listExecutableSources, type Notebook } from "../ipynb.js";

/** Maps the name of each of the package's notebooks to its `computeCodeChecksum`. */
export const CHECKSUMS_FILE = join(PACKAGE_DIRECTORY, "data", "notebook-checksums.json");

/** The SHA-256 hash of the executable cells. Markdown and outputs do not affect it. */
export const computeCodeChecksum = (notebook: Notebook): string =>
  createHash("sha256")
    .update(JSON.stringify(listExecutableSources(notebook)))
    .digest("hex");

/** Whether `notebook` has the code of the package's notebook `name`, which CI type-checks. */
export const hasPackagedCode = (notebook: Notebook, name: string): boolean =>
  JSON.parse(readFileSync(CHECKSUMS_FILE, "utf8"))[name] === computeCodeChecksum(notebook);
