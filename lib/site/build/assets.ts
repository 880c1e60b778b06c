import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_DIRECTORY } from "../../notebook/directories.js";
import { PLOTLY_FILE } from "../../render/assets.js";
import { FILES } from "../urls.js";
import type { WriteSiteFile } from "./directory.js";

/** The output directory of bundle-assets.ts. */
export const BUNDLE_DIRECTORY = join(PACKAGE_DIRECTORY, "dist", "site", "assets");

/** Starts a worker from a message's source. It ignores a parent that did not sandbox the frame. */
const SANDBOX_SCRIPT = `if (origin === "null") onmessage = ({ data, ports, source }) => {
  if (source !== parent) return;
  new Worker(URL.createObjectURL(new Blob([data], { type: "text/javascript" }))).postMessage(0, ports);
};`;

/** The worker inherits this policy: cells and arquero may use `eval`, and nothing can be loaded. */
const SANDBOX_POLICY = [
  "default-src 'none'",
  `script-src 'sha256-${createHash("sha256").update(SANDBOX_SCRIPT).digest("base64")}' 'unsafe-eval'`,
  "worker-src blob:",
].join("; ");

const SANDBOX_HTML = `<!doctype html>
<html lang="en-GB"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${SANDBOX_POLICY}">
<title>Notebook kernel</title>
<script>${SANDBOX_SCRIPT}</script></html>
`;

/** Writes the scripts, styles and fonts, and the sandbox of the editor's kernel. */
export function writeAssets(write: WriteSiteFile): void {
  for (const file of readdirSync(BUNDLE_DIRECTORY).sort())
    write(`assets/${file}`, readFileSync(join(BUNDLE_DIRECTORY, file)));
  write(FILES.plotly, readFileSync(PLOTLY_FILE));
  write(FILES.sandbox, SANDBOX_HTML);
}
