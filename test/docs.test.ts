import { execFile } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { createTemporaryDirectory, ROOT, runCli } from "./support/cli.js";

const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const readPage = (page) => readFileSync(join(ROOT, page), "utf8");
const findCodeBlocks = (page) => [...readPage(page).matchAll(/^```(js|sh)\n(.*?)^```/gms)];

/** Splits a command line into arguments, and removes its quotes and trailing comment. */
const splitArguments = (line) =>
  [...line.replace(/\s+#.*/, "").matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map(
    ([, double, single, bare]) => double ?? single ?? bare,
  );

test.each(PAGES.filter((page) => findCodeBlocks(page).length > 0))(
  "the examples of %s run",
  async (page) => {
    const cwd = createTemporaryDirectory();
    mkdirSync(join(cwd, "node_modules"));
    symlinkSync(ROOT, join(cwd, "node_modules", "simlm"), "junction");
    for (const [, language, code] of findCodeBlocks(page)) {
      if (language === "js") {
        writeFileSync(join(cwd, "example.mjs"), code);
        await promisify(execFile)(process.execPath, ["example.mjs"], { cwd });
        continue;
      }
      for (const line of code.replaceAll("\\\n", " ").trim().split("\n")) {
        expect(line).toMatch(/^npx simlm /);
        expect({ line, ...(await runCli(splitArguments(line).slice(2), { cwd })) }).toMatchObject({
          line,
          code: 0,
        });
      }
    }
  },
);

test.each(PAGES)("the links of %s resolve", (page) => {
  const listAnchors = (text) =>
    [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const brokenLinks = [
    ...readPage(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
  ].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return (
      !existsSync(join(ROOT, target)) || (anchor && !listAnchors(readPage(target)).includes(anchor))
    );
  });
  expect(brokenLinks.map(([link]) => link)).toEqual([]);
});

/** Returns the values and types that a declaration file exports, following `export *`. */
function listExports(path) {
  const source = readFileSync(path, "utf8");
  const namedExports = [...source.matchAll(/^export (?:type )?\{([^}]*)\}/gm)].flatMap(
    ([, list]) => list.match(/\w+(?=\s*(?:,|$))/g) ?? [],
  );
  const declarations =
    source.match(/(?<=^export (?:declare )?(?:function|const|class|interface|type) )\w+/gm) ?? [];
  const reexports = [...source.matchAll(/^export (?:type )?\* from "(.*)\.js"/gm)].flatMap(
    ([, specifier]) => listExports(join(dirname(path), `${specifier}.d.ts`)),
  );
  return [...namedExports, ...declarations, ...reexports];
}

/** Returns the names that are the subject of an inline code span, or that an example imports from simlm. */
function findDocumentedNames(markdown) {
  const spans = markdown.replace(/^```.*?^```/gms, "").matchAll(/(`+)(.+?)\1(?!`)/gs);
  const subjects = [...spans].flatMap(
    ([, , code]) => /^(?:await |new )?(\w+)(?:$|[(<:`])/.exec(code)?.[1] ?? [],
  );
  const imports = [...markdown.matchAll(/^import (?:type )?\{([^}]*)\} from "simlm[/"]/gm)];
  return new Set([...subjects, ...imports.flatMap(([, list]) => list.match(/\w+/g))]);
}

test("a name in prose, in a command or in an argument list is not documented", () => {
  const markdown = [
    "`a` run `b`, `simlm verify`, `--solve`, `sweep --out`, `await judge(goal)` and `Shot`.",
    '```js\nimport { holm } from "simlm";\nimport { join } from "node:path";\n// results\n```',
  ].join("\n");
  expect([...findDocumentedNames(markdown)]).toEqual(["a", "b", "judge", "Shot", "holm"]);
});

test.each(["index", "figures/index", "notebook/index"])(
  "the docs show every value and type that lib/%s.ts exports",
  async (entry) => {
    const names = listExports(join(ROOT, "dist", `${entry}.d.ts`));
    const runtimeNames = Object.keys(await import(join(ROOT, "dist", `${entry}.js`)));
    expect(names).toEqual(expect.arrayContaining(runtimeNames));
    const documentedNames = findDocumentedNames(PAGES.map(readPage).join("\n"));
    expect(names.filter((name) => !documentedNames.has(name))).toEqual([]);
  },
);
