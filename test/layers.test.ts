import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";

/** The directories of lib/. Each imports only from itself and those before it. */
const LAYERS = [
  "core",
  "stats",
  "physics",
  "sweep",
  "trial",
  "methods",
  "tasks",
  "experiment",
  "log",
  "analysis",
  "paper",
  "figures",
  "providers",
  "parallel",
  "store",
  "runner",
  "render",
  "notebook",
  "site",
  "cli",
];
/** The layers before this one run unchanged in a browser. */
const FIRST_NODE_LAYER = LAYERS.indexOf("providers");
/** Workers' entry points, which no module loads. They give cells the package's public exports. */
const CELL_WORKERS = [
  join("site", "client", "notebook", "kernel", "main.ts"),
  join("notebook", "interpreter", "thread.ts"),
];

const getLayerIndex = (path) => LAYERS.indexOf(path.split(sep)[0]);

const imports = readdirSync("lib", { recursive: true })
  .filter((file) => /\.tsx?$/.test(file) && file !== "index.ts")
  .flatMap((file) =>
    Array.from(
      readFileSync(join("lib", file), "utf8").matchAll(/\b(?:from |import ?\(?)"([^"\n]+)"/g),
      ([, specifier]) => ({ file, specifier }),
    ),
  );

test("every directory of lib is a layer, in the order that the architecture page gives", () => {
  expect(readdirSync("lib").sort()).toEqual([...LAYERS, "index.ts"].sort());
  const rows = readFileSync("docs/architecture.md", "utf8").matchAll(/^\| `(\w+)\/` \|/gm);
  expect(Array.from(rows, ([, name]) => name)).toEqual(LAYERS);
});

test("no module imports from a later layer", () => {
  const relativeImports = imports.filter(({ specifier }) => specifier.startsWith("."));
  expect(relativeImports.length).toBeGreaterThan(LAYERS.length);
  const violations = relativeImports.filter(({ file, specifier }) => {
    const target = join(dirname(file), specifier);
    if (CELL_WORKERS.includes(file) && target === "index.js") return false;
    const targetIndex = getLayerIndex(target);
    return targetIndex < 0 || targetIndex > getLayerIndex(file);
  });
  expect(violations).toEqual([]);
});

test("only the layers from providers onwards import Node's modules", () => {
  const nodeImports = imports.filter(({ specifier }) => isBuiltin(specifier));
  expect(nodeImports.length).toBeGreaterThan(0);
  expect(nodeImports.filter(({ file }) => getLayerIndex(file) < FIRST_NODE_LAYER)).toEqual([]);
});
