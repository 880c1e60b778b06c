// Drives "Edit and run", for the tests and the benchmark.
import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import type { Page } from "playwright-core";

/** Returns the path of the page that edits the notebook `name`, relative to `siteDirectory`. */
export function findNotebookPage(siteDirectory: string, name: string): string {
  const attribute = `data-notebook="report/${encodeURIComponent(name)}.ipynb.js"`;
  const path = readdirSync(siteDirectory, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".html"))
    .find((file) => readFileSync(join(siteDirectory, file), "utf8").includes(attribute));
  if (path === undefined) throw new Error(`No page of ${siteDirectory} edits ${name}.ipynb.`);
  return path.replaceAll(sep, "/");
}

export async function openEditor(page: Page): Promise<void> {
  await page.getByRole("button", { name: "Edit and run" }).click();
  await page.locator(".cm-content").first().waitFor();
}

/** Waits until no cell is queued or running. The caller's own timeout applies. */
export const waitForCells = (page: Page) =>
  page.locator('.editor-cells[aria-busy="false"]').waitFor({ timeout: 0 });

export async function runAllCells(page: Page): Promise<void> {
  await page.getByRole("button", { name: "Run all" }).click();
  await waitForCells(page);
}

/** Replaces the source of the code cell at `index`, and leaves the focus in it. */
export async function setSource(page: Page, index: number, source: string): Promise<void> {
  await page.locator(".cm-content").nth(index).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(source);
}

/** The outputs of each code cell: a figure's description, a table's values, or else the text. */
export const readOutputs = (page: Page) =>
  page.locator(".cell-outputs").evaluateAll((containers) =>
    containers.map(({ children }) =>
      Array.from(children, (output) => {
        if (output.matches("figure"))
          return `figure: ${output.ariaLabel ?? output.querySelector("img")?.alt}`;
        const copy = output.cloneNode(true) as Element;
        for (const tableCell of copy.querySelectorAll("th, td")) tableCell.append("|");
        return copy.textContent.trim();
      }),
    ),
  );
