// A step of `npm run build`: bundles the site's scripts, styles and fonts into dist/.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build, type Plugin } from "esbuild";
import { PACKAGE_DIRECTORY } from "../../notebook/directories.js";
import { createDataScript, FILES } from "../urls.js";
import { BUNDLE_DIRECTORY } from "./assets.js";
import { bundleKernel } from "./kernel-bundle.js";

const ENTRIES = {
  worker: "dist/site/client/worker/main.js",
  explorer: "dist/site/client/explorer/main.js",
  transcripts: "dist/site/client/transcripts/main.js",
  play: "dist/site/client/play/main.js",
  "front-page": "dist/site/client/front-page.js",
  report: "dist/site/client/report.js",
  editor: "dist/site/client/notebook/main.js",
  site: "lib/site/styles/site.css",
};

/** KaTeX lists each font in three formats; all supported browsers load the first, WOFF2. */
const woff2Only: Plugin = {
  name: "woff2-only",
  setup: ({ onResolve }) => onResolve({ filter: /\.(woff|ttf)$/ }, () => ({ external: true })),
};

const writeBundle = (path: string, content: string | Uint8Array): void =>
  writeFileSync(join(BUNDLE_DIRECTORY, basename(path)), content);

const [{ outputFiles }, kernelSource] = await Promise.all([
  build({
    absWorkingDir: PACKAGE_DIRECTORY,
    entryPoints: ENTRIES,
    outdir: BUNDLE_DIRECTORY,
    write: false,
    bundle: true,
    minify: true,
    // Scripts are classic, since `file://` refuses modules.
    format: "iife",
    target: "es2022",
    loader: { ".woff2": "file" },
    assetNames: "[name]",
    plugins: [woff2Only],
    logLevel: "silent",
  }),
  bundleKernel(),
]);
mkdirSync(BUNDLE_DIRECTORY, { recursive: true });
for (const file of outputFiles) {
  const isWorker = basename(file.path) === basename(FILES.worker);
  writeBundle(file.path, isWorker ? createDataScript(JSON.stringify(file.text)) : file.contents);
}
writeBundle(FILES.kernel, createDataScript(JSON.stringify(kernelSource)));
