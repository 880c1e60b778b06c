import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";
import { FONT_FILES } from "../assets.js";

export type PlotlyRuntime = typeof import("./runtime.js");

/** The path is the same from lib/ and from dist/. */
export const BUNDLE_FILE = fileURLToPath(
  new URL("../../../dist/render/plotly/bundle.cjs", import.meta.url),
);
/** V8's bytecode for the bundle. Any other runtime finds no such file, and compiles the source. */
export const CODE_CACHE_FILE = `${BUNDLE_FILE}.${process.version}-${process.platform}-${process.arch}.cache`;

/** Evaluates the bundle of Plotly and its DOM. */
export function loadPlotlyRuntime(): { runtime: PlotlyRuntime; script: Script } {
  const require = createRequire(import.meta.url);
  const { GlobalFonts }: typeof import("@napi-rs/canvas") = require("@napi-rs/canvas");
  for (const file of Object.values(FONT_FILES)) GlobalFonts.registerFromPath(file);
  const script = new Script(readFileSync(BUNDLE_FILE, "utf8"), {
    filename: BUNDLE_FILE,
    cachedData: existsSync(CODE_CACHE_FILE) ? readFileSync(CODE_CACHE_FILE) : undefined,
  });
  return { runtime: script.runInThisContext()(require), script };
}
