import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { listNotebookNames } from "../../lib/notebook/execute/reproduce.js";
import { CHROMIUM } from "../support/chromium.js";
import { ROOT } from "../support/cli.js";
import { findNotebookPage, openEditor, readOutputs, runAllCells } from "../support/editor.js";
import { readJson } from "../support/notebook.js";
import { openPage, site, useSite } from "../support/site.js";

/** Builds the site with an empty leaderboard, which is slow to compute and which no notebook reads. */
const BUILD_SCRIPT = `import { buildSite } from "./dist/site/build/build.js";
await buildSite(process.argv[1], undefined, async () => ({ rows: [], rejected: [], unranked: [] }));`;

// browser.test.ts reports a missing browser.
describe.runIf(CHROMIUM)("in Chromium, Run all gives the saved text and tables of", () => {
  useSite(async (out) => {
    for (const part of ["notebooks", "figures"])
      cpSync(join(ROOT, part), join(out, part), { recursive: true });
    await promisify(execFile)(process.execPath, ["--input-type=module", "-e", BUILD_SCRIPT, out], {
      cwd: ROOT,
    });
  });

  test.for(listNotebookNames())("%s", async (name) => {
    const { cells } = readJson(join(ROOT, "notebooks", `${name}.ipynb`));
    const codeCells = cells.filter(({ cell_type }) => cell_type === "code");
    const page = await openPage(findNotebookPage(join(site.out, "site"), name));
    await openEditor(page);
    const savedOutputs = await readOutputs(page);
    expect(savedOutputs.map(({ length }) => length)).toEqual(
      codeCells.map(({ outputs }) => outputs.length),
    );

    await runAllCells(page);
    expect(await page.locator(".editor .error-message").allTextContents()).toEqual([]);
    expect(await page.locator('[data-status="saved"]').count()).toBe(0);
    expect(await readOutputs(page)).toEqual(savedOutputs);
  });
});
