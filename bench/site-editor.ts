import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { NOTEBOOK_DIRECTORY } from "../lib/notebook/directories.js";
import { listNotebookNames } from "../lib/notebook/execute/reproduce.js";
import { findNotebookPage, openEditor, runAllCells, setSource } from "../test/support/editor.js";
import { type BenchmarkRow, BIN, computeMedian, measureSeconds, runProgram } from "./measure.js";

const MAX_ANSWER_SECONDS = 1;
const ANSWER_REPEAT_COUNT = 3;
/** The time from opening the editor to Shift+Enter, in which a reader types an answer. */
const TYPING_DELAY_MS = 2000;

async function openNotebook(page: Page, directory: string, name: string): Promise<void> {
  const site = join(directory, "site");
  await page.goto(pathToFileURL(join(site, findNotebookPage(site, name))).href);
  await page.evaluate("localStorage.clear()");
  await openEditor(page);
}

/** Times the first exercise in a new kernel, which must also run the cells above it. */
async function timeFirstAnswer(page: Page, directory: string): Promise<number> {
  await openNotebook(page, directory, "walkthrough");
  const sources = await page.locator(".cm-content").allInnerTexts();
  const index = sources.findIndex((source) => source.includes("checkAnswer("));
  await setSource(page, index, sources[index].replace("= undefined", "= 1"));
  await page.waitForTimeout(TYPING_DELAY_MS);
  return measureSeconds(async () => {
    await page.keyboard.press("Shift+Enter");
    await page.waitForFunction(
      (index) => document.querySelectorAll(".cell-outputs")[index].textContent?.includes("✗"),
      index,
    );
  }, 1);
}

/** Benchmarks "Edit and run" on the site in `directory`. */
export async function* benchmarkEditor(page: Page, directory: string): AsyncIterable<BenchmarkRow> {
  const answerTimes: number[] = [];
  while (answerTimes.length < ANSWER_REPEAT_COUNT)
    answerTimes.push(await timeFirstAnswer(page, directory));
  yield {
    label: "Edit and run: from Shift+Enter to the answer of the walkthrough's first exercise",
    measured: `${computeMedian(answerTimes).toFixed(2)} s`,
    target: `${MAX_ANSWER_SECONDS} s`,
    met: computeMedian(answerTimes) <= MAX_ANSWER_SECONDS,
  };
  mkdirSync(join(directory, "copies"));
  for (const name of listNotebookNames()) {
    // A copy is executed in place, so the command's time does not include building a site.
    const copy = join(directory, "copies", `${name}.ipynb`);
    copyFileSync(join(NOTEBOOK_DIRECTORY, `${name}.ipynb`), copy);
    const commandSeconds = await measureSeconds(
      () => runProgram(process.execPath, [BIN, "reproduce", copy]),
      1,
    );
    await openNotebook(page, directory, name);
    const pageSeconds = await measureSeconds(() => runAllCells(page), 1);
    const errors = await page.locator(".editor .error-message").allTextContents();
    if (errors.length > 0) throw new Error(`${name} failed in the page: ${errors.join("\n")}`);
    yield {
      label: `Edit and run: Run all of ${name}`,
      measured: `${pageSeconds.toFixed(1)} s`,
      target: `\`simlm reproduce\`, ${commandSeconds.toFixed(1)} s`,
      met: pageSeconds <= commandSeconds,
    };
  }
}
