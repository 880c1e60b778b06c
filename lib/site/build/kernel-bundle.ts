// Bundles the library for the browser. Its code is unchanged; only the modules that use Node differ.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { build, type Plugin } from "esbuild";
import { PACKAGE_DIRECTORY } from "../../notebook/directories.js";
import { PACKAGE_VERSION } from "../../store/package-version.js";

const DIST_DIRECTORY = join(PACKAGE_DIRECTORY, "dist");
const KERNEL_DIRECTORY = join(DIST_DIRECTORY, "site", "client", "notebook", "kernel");

/** The modules of dist/ that a module of kernel/overrides/ replaces. */
const OVERRIDES = new Map(
  Object.entries({
    "notebook/host/index.js": "host.js",
    "parallel/worker-pool.js": "worker-pool.js",
    "providers/open.js": "open-model.js",
  }).map(([path, file]) => [join(DIST_DIRECTORY, path), join(KERNEL_DIRECTORY, "overrides", file)]),
);

/** Packages and modules that only write files or start threads. Each of their exports throws. */
const NODE_ONLY_PATTERN =
  /^(fs-native-extensions|write-file-atomic|tinypool)$|\/(svg|png|pdf|html)\.js$/;
const RENDER_DIRECTORY = join(DIST_DIRECTORY, "render");

/** Returns the source of a module that has what kernel/node/ implements of `specifier`. */
function createPartialModuleSource(specifier: string): string {
  const path = `./node/${specifier.replace("node:", "").replace("/", "-")}.js`;
  const implementation = existsSync(join(KERNEL_DIRECTORY, path)) ? `require("${path}")` : "{}";
  return `module.exports = require("./node-only.js").createPartialModule(${JSON.stringify(specifier)}, ${implementation})`;
}

const replaceNode: Plugin = {
  name: "replace-node",
  setup({ onResolve, onLoad }) {
    const namespace = "node";
    onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace }));
    onResolve({ filter: NODE_ONLY_PATTERN }, ({ path, resolveDir }) =>
      !path.startsWith(".") || resolve(resolveDir, path, "..") === RENDER_DIRECTORY
        ? { path, namespace }
        : null,
    );
    onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: createPartialModuleSource(path),
      resolveDir: KERNEL_DIRECTORY,
    }));
    onResolve(
      { filter: /^\..*\/(index|worker-pool|open)\.js$/ },
      ({ path, resolveDir, importer }) => {
        const override = OVERRIDES.get(resolve(resolveDir, path));
        // An override may import the module that it replaces.
        return override && override !== importer ? { path: override } : null;
      },
    );
    onLoad({ filter: /store.package-version\.js$/ }, () => ({
      contents: `export const PACKAGE_VERSION = ${JSON.stringify(PACKAGE_VERSION)}`,
    }));
  },
};

/** Returns the source of the worker that executes cells. */
export async function bundleKernel(): Promise<string> {
  const { outputFiles } = await build({
    absWorkingDir: PACKAGE_DIRECTORY,
    entryPoints: [join(KERNEL_DIRECTORY, "main.js")],
    write: false,
    bundle: true,
    // Identifiers are kept, since printed values show the names of their classes and functions.
    minifyWhitespace: true,
    minifySyntax: true,
    format: "iife",
    target: "es2022",
    define: {
      // The modules that locate the package are one directory below dist/, so it becomes "/".
      "import.meta.url": '"file:///dist/layer/module.js"',
      "process.env": "{}",
      // With one thread, no memory is shared.
      SharedArrayBuffer: "ArrayBuffer",
    },
    plugins: [replaceNode],
    logLevel: "silent",
  });
  return outputFiles[0].text;
}
