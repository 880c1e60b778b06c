import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { exportResults, loadRuns, results } from "../../lib/index.js";
import { addCharacterMacros, formatParagraph } from "../../lib/render/export/latex-text.js";
import { formatTables } from "../../lib/render/export/tables.js";
import { createTemporaryDirectory } from "../support/cli.js";
import { runMockStudy } from "../support/study.js";

const LAYOUT_WARNING = /^Overfull.*|Float too large.*|^Missing character.*/gm;

/** Compiles `NAME.tex`, and returns its errors, its layout warnings and a reader of its text. */
function compileDocument(cwd, name) {
  spawnSync("pdflatex", ["-interaction=nonstopmode", "-no-shell-escape", name], { cwd });
  const log = readFileSync(join(cwd, `${name}.log`), "utf8");
  return {
    errors: log.match(/^! .*/gm) ?? [],
    warnings: log.match(LAYOUT_WARNING) ?? [],
    readText: () => execFileSync("pdftotext", [`${name}.pdf`, "-"], { cwd, encoding: "utf8" }),
  };
}

function compileBody(cwd, body, { preamble = "", classOptions = "" } = {}) {
  writeFileSync(
    join(cwd, "main.tex"),
    `\\documentclass[${classOptions}]{article}\\usepackage{array,booktabs}${preamble}\n\\begin{document}\n${body}\n\\end{document}\n`,
  );
  return compileDocument(cwd, "main");
}

const hasLatex = spawnSync("pdflatex", ["--version"]).status === 0;

describe.skipIf(!hasLatex)("pdflatex", { timeout: 120_000 }, () => {
  test("compiles an export, with embedded vector fonts and no overfull box", async () => {
    const runs = createTemporaryDirectory();
    const out = createTemporaryDirectory();
    await runMockStudy(runs, ["small", "β_1 & 50% é 模型"]);
    await exportResults(runs, { out });
    const preview = compileDocument(out, "preview");
    expect(preview).toMatchObject({ errors: [], warnings: [] });
    expect(preview.readText()).toMatch(/capped gravity error.*\[U\+6A21\].*Error against cost/s);
    const runPoppler = (command, ...args) =>
      execFileSync(command, [...args, "preview.pdf"], { cwd: out, encoding: "utf8" })
        .trim()
        .split("\n")
        .slice(2);
    const fonts = runPoppler("pdffonts");
    expect(fonts.join()).toContain("DejaVuSans");
    for (const font of fonts) expect(font).toMatch(/(Type 1|TrueType) +\S+ +yes yes/);
    expect(runPoppler("pdfimages", "-list")).toEqual([]);

    const options = { preamble: "\\input{numbers}", classOptions: "twocolumn" };
    const number = "\\simlm{small/flat-varied/cot/0/inputTokens}";
    const paper = compileBody(out, `\\section{Used ${number}}\\input{tables}`, options);
    expect(paper).toMatchObject({ errors: [], warnings: [] });
    expect(paper.readText()).toContain("Used 600");
    expect(compileBody(out, "\\simlm{small/no_task}", options).errors).toEqual([
      "! Package simlm Error: Unknown number small/no_task.",
    ]);
  });

  test("fits the tables of a large study with long labels on pages", async () => {
    const directory = createTemporaryDirectory();
    await runMockStudy(directory, ["small"], { tasks: ["flat-varied"], methods: ["cot"] });
    const [cell] = results(await loadRuns(directory));
    const cells = Array.from({ length: 4 * 24 * 5 }, (_, index) => ({
      ...cell,
      run: `run-${index % 4}`,
      modelLabel: `${"W".repeat(60 * (index % 4))} 模型`,
      variant: `extra=${"x".repeat(100 * (index % 3))}`,
      method: `[*${"M".repeat(Math.floor(index / 4) % 24)}`,
      task: `${"W@".repeat(4 * Math.floor(index / 96))}task`,
      trials: 10 ** (index % 8),
      cappedError: 7 ** (index % 11),
      cappedErrorLow: -(7 ** (index % 11)),
      cappedErrorHigh: 7 ** (index % 12),
    }));
    const tables = formatTables(cells).map(({ latex }) => latex);
    expect(tables.join("").match(/\\simlmsmall\[/g)).toHaveLength(2 * cells.length);
    const document = compileBody(directory, addCharacterMacros(tables.join("\\clearpage\n")));
    expect(document).toMatchObject({ errors: [], warnings: [] });
  });

  test("typesets labels as text, for any character", () => {
    const directory = createTemporaryDirectory();
    const label = String.raw`\input{x} #1 50% a&b <c> a--b "q" [d] *`;
    const characters = [
      ...Array.from({ length: 0x460 }, (_, index) => index),
      ...Array.from({ length: 0x200 }, (_, index) => 0x2000 + index),
      0x1ec7,
      0x1f600,
    ].map((codePoint) => String.fromCodePoint(codePoint));
    const body = [label, "Ж😀", characters.join(" ")]
      .map((text) => formatParagraph(text).latex.replaceAll(" ", "\n"))
      .join("\n\n");
    const document = compileBody(directory, addCharacterMacros(`\\raggedright ${body}`));
    expect(document).toMatchObject({ errors: [], warnings: [] });
    expect(document.readText()).toContain(label);
    expect(document.readText()).toContain("[U+0416][U+1F600]");
  });
});
