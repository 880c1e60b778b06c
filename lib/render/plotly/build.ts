// The last step of `npm run build`: bundles Plotly with its DOM, and writes V8's code cache.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { build, type Plugin } from "esbuild";
import { toPlotly } from "../../figures/base/figure.js";
import { axis } from "../../figures/base/style.js";
import { PLOTLY_FILE } from "../assets.js";
import { BUNDLE_FILE, CODE_CACHE_FILE, loadPlotlyRuntime } from "./load.js";

const resolveSibling = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

/** Replaces the registration of Plotly's 47 optional modules with `Plotly.moduleLoaders`. */
function deferRegistration(source: string): string {
  const registration = source.match(/Plotly\.register\(\[\s*\/\/ traces[^\]]*\]\);/)?.[0];
  if (!registration) throw new Error(`${PLOTLY_FILE} has no Plotly.register call for its traces.`);
  const entries = Array.from(
    registration.matchAll(/require_(\w+?)\d*(?=\(\))/g),
    ([loader, name]) => `["${name}", ${loader}]`,
  );
  return source.replace(registration, `Plotly.moduleLoaders = new Map([${entries}]);`);
}

/** Empties the libraries behind 3D scenes and tile maps, which `toSvg` refuses: half of the source. */
const removeWebGlLibraries = (source: string): string =>
  source.replace(
    /^( {4}"(?:stackgl_modules|node_modules\/maplibre-gl)\/[^"]+\.m?js"\(.*\{\n)[\s\S]*?^(?= {4}\}\n {2}\}\);\n\n {2}\/\/ )/gm,
    "$1",
  );

const patchPlugin: Plugin = {
  name: "patch",
  setup({ onLoad }) {
    onLoad({ filter: /plotly\.js-dist[\\/]plotly\.js$/ }, ({ path }) => ({
      contents: deferRegistration(removeWebGlLibraries(readFileSync(path, "utf8"))).replaceAll(
        "Math.random()",
        "randomSource.sample()",
      ),
    }));
    // domino exports each element class under its name, to which esbuild may append a number.
    onLoad({ filter: /domino[\\/]lib[\\/]defineElement\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace("[c.name]", "[c.name.replace(/\\d+$/, '')]"),
    }));
    onLoad({ filter: /domino[\\/]lib[\\/]CSSStyleDeclaration\.js$/ }, () => ({
      contents: `module.exports = require(${JSON.stringify(resolveSibling("style.js"))}).InlineStyle;`,
    }));
  },
};

/** The licences of the bundled packages require their notices in each copy. */
const notices = ["plotly.js-dist/LICENSE", "domino/LICENSE", "w3c-xmlserializer/LICENSE.md"].map(
  (file) => `/* ${file}\n${readFileSync(createRequire(import.meta.url).resolve(file), "utf8")}*/\n`,
);

const { outputFiles } = await build({
  entryPoints: [resolveSibling("runtime.js")],
  write: false,
  bundle: true,
  format: "iife",
  platform: "node",
  globalName: "runtime",
  banner: { js: `${notices.join("")}(function (require) {` },
  footer: { js: "return runtime; })" },
  inject: [resolveSibling("globals.js")],
  external: ["@napi-rs/canvas"],
  plugins: [patchPlugin],
  minifyWhitespace: true,
  // Node prints the source line of an uncaught error.
  lineLimit: 200,
  logLevel: "error",
});
// esbuild leaves a few non-ASCII characters, with which V8 would store two bytes per character.
const escapeCharacter = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
writeFileSync(BUNDLE_FILE, outputFiles[0].text.replace(/[\u0080-\uffff]/g, escapeCharacter));

// V8 compiles functions lazily, so draw a typical figure before the cache is created.
const { runtime, script } = loadPlotlyRuntime();
const size = { width: 600, height: 400 };
const sampleFigure = toPlotly({
  data: [
    { type: "heatmap", z: [[0, 1]], x0: 0, dx: 1, y0: 0, dy: 1, coloraxis: "coloraxis" },
    { type: "scatter", x: [0, 1], y: [0, 1], error_y: { type: "data", array: [1, 1] } },
    { type: "bar", x: [0, 1], y: [0, 1], text: ["a", "b"] },
  ],
  layout: {
    title: { text: "<b>a</b><br>b", subtitle: { text: "c" } },
    xaxis: axis("x"),
    yaxis: axis("y"),
    coloraxis: { colorbar: { title: { text: "z", side: "right" } } },
    annotations: [{ text: "a" }],
    shapes: [{ type: "rect" }],
  },
  ...size,
  alt: "",
  rows: [],
});
await runtime.drawFigure(sampleFigure, { ...size, random: Math.random });
writeFileSync(CODE_CACHE_FILE, script.createCachedData());
