import { createRequire } from "node:module";
import { dirname, join, relative, sep } from "node:path";
import { PACKAGE_DIRECTORY } from "../directories.js";

// A notebook may be outside any npm project. Its cells still resolve this installation
// of simlm and its dependencies, with their types.

const require = createRequire(import.meta.url);
const requireFromTslab = createRequire(require.resolve("tslab"));
const { dependencies } = require("../../../package.json") as { dependencies: object };

const getPackageName = (id: string): string => id.split("/", id.startsWith("@") ? 2 : 1).join("/");
const isProvidedModule = (id: string): boolean =>
  id !== "tslab" &&
  (getPackageName(id) === "simlm" || Object.hasOwn(dependencies, getPackageName(id)));

const compilerPath = requireFromTslab.resolve("@tslab/typescript-for-tslab");

/** The TypeScript that tslab compiles cells with. */
export const compiler = requireFromTslab(compilerPath);

interface WatchHost {
  setTimeout(callback: () => void): unknown;
}

/**
 * tslab crashes if two timers are pending, and any change to a watched directory or package.json starts
 * a second one. That timer is redundant, since each compilation invalidates failed lookups itself.
 */
function skipInvalidationTimer(host: WatchHost): WatchHost {
  const { setTimeout } = host;
  host.setTimeout = (callback) =>
    callback.name === "invalidateResolutionsOfFailedLookup" ? undefined : setTimeout(callback);
  return host;
}

/** Injects compiler options by wrapping the compiler module, as tslab has no setting for them. */
export function configureCellImportTypes(): void {
  const searchPaths = require.resolve.paths("tslab") ?? [];
  const overrides = {
    // Relative patterns let the compiler emit declarations for any type shared between cells.
    baseUrl: PACKAGE_DIRECTORY,
    paths: {
      simlm: ["dist/index.d.ts"],
      "simlm/*": ["dist/*"],
      "*": searchPaths.map((directory) =>
        relative(PACKAGE_DIRECTORY, join(directory, "*")).replaceAll(sep, "/"),
      ),
    },
    // By default every package in @types is parsed, the DOM among them, which doubles start-up.
    types: ["node"],
    typeRoots: [dirname(dirname(requireFromTslab.resolve("@types/node/package.json")))],
  };
  (require.cache[compilerPath] as NodeJS.Module).exports = {
    ...compiler,
    createWatchCompilerHost: (files: string[], options: object, ...rest: unknown[]): WatchHost =>
      skipInvalidationTimer(
        compiler.createWatchCompilerHost(files, { ...options, ...overrides }, ...rest),
      ),
  };
}

/** Redirects the cells' `require`. Call it after `createExecutor`, which defines that function. */
export function resolveCellImports(): void {
  const { __tslab__: scope } = globalThis as unknown as { __tslab__: { require: NodeJS.Require } };
  scope.require = new Proxy(scope.require, {
    apply: (localRequire, _this, [id]: [string]): unknown =>
      (isProvidedModule(id) ? require : localRequire)(id),
  });
}
