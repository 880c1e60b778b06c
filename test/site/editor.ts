import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { countRandomShots, dryRun, loadRuns, SEVEN_BALL, sweep } from "../../lib/index.js";
import { createTemporaryDirectory } from "../support/cli.js";
import {
  findNotebookPage,
  openEditor,
  readOutputs,
  runAllCells,
  setSource,
  waitForCells,
} from "../support/editor.js";
import { getOutputs } from "../support/notebook.js";
import {
  clickButton,
  downloadFile,
  expectText,
  MARKUP,
  MODEL,
  openPage,
  site,
} from "../support/site.js";
import { expectAccessible } from "./pages.js";

/** The draft notebook has a title cell, then this many code cells. */
const DRAFT_CELL_COUNT = 3;

/** Opens the draft notebook's editor, and replaces its code with `sources`. */
async function openDraft(sources: string[] = [], options = {}) {
  const page = await openPage(findNotebookPage(join(site.out, "site"), "draft"), options);
  page.on("dialog", (dialog) => dialog.accept());
  await openEditor(page);
  if (sources.length === 0) return page;
  for (let index = 0; index < Math.max(sources.length, DRAFT_CELL_COUNT); index++) {
    if (index >= DRAFT_CELL_COUNT)
      await page.getByRole("button", { name: "Add cell" }).last().click();
    await setSource(page, index, sources[index] ?? " ");
  }
  return page;
}

/** Runs `source` as the code cell at `index`, and returns its outputs as one text. */
async function runSource(page, index: number, source: string) {
  await setSource(page, index, source);
  await page.keyboard.press("Shift+Enter");
  await waitForCells(page);
  return (await readOutputs(page))[index].join("\n");
}

export function registerEditorTests() {
  test("nothing loads or runs until asked; then figures draw, and model text stays text", async () => {
    const page = await openPage("report/draft.html#run=all", { from: "http" });
    const resources = await page.evaluate(() =>
      performance.getEntriesByType("resource").map(({ name }) => name),
    );
    expect(resources.filter((url) => /report\.js/.test(url))).toHaveLength(1);
    expect(resources.filter((url) => /editor|kernel|sandbox|ipynb/.test(url))).toEqual([]);
    await openEditor(page);
    expect(await page.locator(".cell-status").allTextContents()).toEqual(
      Array(DRAFT_CELL_COUNT).fill("saved output"),
    );
    const savedOutputs = await readOutputs(page);
    await runAllCells(page);
    expect(await readOutputs(page)).toEqual(savedOutputs);
    expect(savedOutputs[1]).toContain(MARKUP);
    await page.locator(".editor figure .main-svg").first().waitFor();
    const link = page.getByRole("link", { name: "the maps" });
    expect(await link.getAttribute("href")).toMatch(/figure-2-heatmaps\.html$/);
    await expectAccessible(page);
    await clickButton(page, "Close");
    expect(await page.locator("iframe, .editor").count()).toBe(0);
    await openEditor(page);
  });

  test("the editor fits a phone in dark mode, and is accessible with an error", async () => {
    const viewport = { width: 360, height: 740 };
    const page = await openDraft([], { viewport, colorScheme: "dark", hasTouch: true });
    await runSource(page, 2, `throw new Error("${"long".repeat(50)}") // comment`);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(viewport.width);
    await expectAccessible(page);
  });

  test("edits survive a reload, and download as a notebook for which tslab prints the same", async () => {
    const sources = [
      `import { throwBall, type Sweep } from "simlm"
       import * as aq from "arquero"
       const scale = 2
       let count = 0, unset: string
       const { a, b: [c, ...rest], d = 4 } = { a: 1, b: [2, 3], d: undefined }
       console.log(multiply(a), c, rest, d, unset)
       function multiply(x: number) { count++; return x * scale }
       class Point { constructor(public x: number) {} }
       enum Side { Left, Right }
       const name = "shadows a global";
       new Point(Side.Right)`,
      `const scale = 10\nawait new Promise((resolve) => setTimeout(resolve, 1))\n;[multiply(2), scale, count, name]`,
      "class Point { y = 5 }\nnew Map([[1, new Point()]])",
      `aq.table({ x: [1, 2] }).derive({ y: (d: any) => d.x * 2 }).array("y");`,
      `throwBall({ terrain: "sine", height: 10, velocity: 6 }).landing`,
      `Object.keys(await import("simlm/figures")).includes("shotFigure")`,
      "const getScale = () => scale",
      "const scale = 3\ngetScale()",
      "null",
    ];
    const page = await openDraft(sources);
    await page.reload();
    await openEditor(page);
    expect((await readOutputs(page)).flat()).toEqual([]);
    await runAllCells(page);
    const outputs = (await readOutputs(page)).map((texts) => texts.join(""));
    expect(outputs[1]).toBe("[ 4, 10, 2, 'shadows a global' ]");

    const path = join(createTemporaryDirectory(), "downloaded.ipynb");
    writeFileSync(path, await downloadFile(page, "Download"));
    const expected = (await getOutputs(path)).map((cellOutputs) =>
      cellOutputs
        .flatMap(({ text }) => text)
        .join("")
        .trim(),
    );
    expect(outputs).toEqual(expected);

    await page.getByRole("button", { name: "Delete Cell 3" }).click();
    expect(await page.locator(".code-cell").count()).toBe(sources.length - 1);
    await clickButton(page, "Reset");
    await page.reload();
    await openEditor(page);
    expect(await page.locator('[data-status="saved"]').count()).toBe(DRAFT_CELL_COUNT);
  });

  test("an error names its cell and line, and ends Run all", async () => {
    const page = await openDraft([
      `import {\n  throwBall,\n} from "simlm"\ntype Unused = {\n}\nconst fail = () =>\n  throwBall({ height: -1 })`,
      "\nfail()",
      "1",
    ]);
    await runAllCells(page);
    const [, [error], later] = await readOutputs(page);
    expect(error).toMatch(/^In cell 2, line 7 \(called from cell 3, line 2\):\nInputError: /);
    expect(later).toEqual([]);
    await expectText(page, ".editor-status").toBe("Cell 3 failed");
    for (const [source, expected] of [
      ["1\nconst = 2", /^In cell 4, line 2:\nSyntaxError/],
      ["let x\n\nlet x", /^In cell 4, line 3:\nSyntaxError/],
      ["1\nawait 0\nmissing()", /^In cell 4, line 3:\nReferenceError: missing is not defined/],
      ["1\nthrow 'text'", /^In cell 4, line 2:\nUncaught text/],
      ["\nvoid Promise.reject(new Error('late'))", /^In cell 4, line 2:\nError: late/],
      ['\nimport "node:fs"', /^In cell 4, line 2:\n.*"node:fs" requires Node/],
      ['\nawait require("simlm").run({})', /^In cell 4, line 2:\n.*run.* requires Node/],
      ['await require("simlm").openModel("ollama:x")', /model "ollama:x" requires Node/],
      ['require("simlm").saveFigure()', /saveFigure.* requires Node/],
    ] as const)
      expect(await runSource(page, 2, source)).toMatch(expected);
  });

  test("a progress bar updates, and Stop ends an endless loop that floods the output", async () => {
    const page = await openDraft([
      `import { withProgress } from "simlm/notebook"\nconst answer = 42`,
      `await withProgress("Loop", ({ onProgress }) => {
         onProgress(3, 7)
         while (true) console.log("again")
       })`,
    ]);
    await clickButton(page, "Run all");
    await expectText(page, ".cell-outputs").toContain("Output truncated");
    expect(await page.locator("progress").getAttribute("value")).toBe("3");
    await clickButton(page, "Stop");
    await expectText(page, ".cell-status").toBe("done\nstopped\n");
    expect(await page.locator("progress").count()).toBe(0);
    // The first cell runs again to restore `answer`; the stopped cell does not.
    expect(await runSource(page, 2, "answer")).toBe("42");
  });

  test("completion offers the library's names with their import, and earlier cells' names", async () => {
    const page = await openDraft(["const { myAnswer } = { myAnswer: 42 }"]);
    for (const [prefix, name, expected] of [
      ["throwBal", "throwBall", "[Function: throwBall]"],
      ["myAns", "myAnswer", "42"],
    ]) {
      await setSource(page, 1, " ");
      await page.keyboard.type(prefix);
      await page.getByRole("option", { name }).first().click();
      await page.keyboard.press("Shift+Enter");
      await waitForCells(page);
      expect((await readOutputs(page))[1]).toEqual([expected]);
    }
  });

  test("the functions that use files or threads in Node give the same results", async () => {
    const sweepOptions = { terrain: "sine", size: 9, threads: 2 };
    const { balls, goal } = SEVEN_BALL;
    const shotOptions = { balls, goal, shots: 300, threads: 2 };
    const runOptions = { preset: "quick", model: "ollama:name" };
    const page = await openDraft();
    const output = await runSource(
      page,
      0,
      `import * as simlm from "simlm"
       import { runsFolder } from "simlm/notebook"
       const [{ name, manifest, trials }] = await simlm.loadRuns(runsFolder())
       JSON.stringify([
         name, manifest.model.name, trials.at(-1),
         (await simlm.verify(runsFolder())).map(({ verified }) => verified),
         [...(await simlm.sweep(${JSON.stringify(sweepOptions)})).landings],
         await simlm.countRandomShots(${JSON.stringify(shotOptions)}),
         await simlm.dryRun(${JSON.stringify(runOptions)}),
       ])`,
    );
    const [{ name, trials }] = await loadRuns(site.runs);
    expect(output).toBe(
      JSON.stringify([
        name,
        MODEL,
        trials.at(-1),
        [true],
        [...(await sweep(sweepOptions)).landings],
        await countRandomShots(shotOptions),
        await dryRun(runOptions),
      ]),
    );
  });

  test("neither a cell nor its output can make a request or run a script in the page", async () => {
    const requests = [];
    const server = createServer(({ url }, response) => {
      requests.push(url);
      response.writeHead(200, { "access-control-allow-origin": "*" }).end();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const url = `http://127.0.0.1:${server.address().port}/`;
    const page = await openDraft([], { from: "http" });
    // The browser logs each refusal, and Playwright reports some refused requests.
    page.removeAllListeners("console").removeAllListeners("request");
    for (const [source, expected] of [
      [`await fetch("${url}")`, "Failed to fetch"],
      [`importScripts("${url}")`, "NetworkError"],
      [`importScripts("${site.http}data/hashes.js")`, "NetworkError"],
      [`indexedDB.open("name")`, "SecurityError"],
    ])
      expect(await runSource(page, 0, source)).toContain(expected);
    const html = `<p id="kept" style="background:url(x)"><img src="x" onerror="a()"><a href="javascript:a()">link</a><script>a()</script><iframe src="x"></iframe></p>`;
    await runSource(page, 0, `require("simlm/notebook").showMarkdown\`${html}\``);
    expect(await page.locator("#kept").evaluate(({ outerHTML }) => outerHTML)).toBe(
      '<p id="kept"><img><a>link</a></p>',
    );
    expect(requests).toEqual([]);
  });
}
