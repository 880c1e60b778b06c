import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { expect, test } from "vitest";
import { leaderboard, readableStandings } from "../../lib/index.js";
import { waitUntilIdle } from "../support/chromium.js";
import {
  clickButton,
  downloadFile,
  expectText,
  MARKUP,
  MODEL,
  openPage,
  site,
} from "../support/site.js";
import { findDeadLinks } from "../support/site-links.js";

const PAGES = [
  "index.html",
  "report/draft.html",
  "explorer.html",
  "transcripts.html#method=simlm",
  "play.html",
  "play.html#task=practice",
  "leaderboard.html",
  "lesson.html",
  "answers.html",
  "manual/site.html",
];
const BROWSER_PROFILES = [
  { from: "disk", colorScheme: "light" },
  { from: "http", colorScheme: "dark", viewport: { width: 360, height: 740 }, hasTouch: true },
];

export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(
    `axe.run({ resultTypes: ["violations"], preload: false })`,
  );
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}

export function registerPageTests() {
  for (const profile of BROWSER_PROFILES)
    test.for(PAGES)(
      `%s, from ${profile.from} in ${profile.colorScheme} mode, fits the viewport and is accessible`,
      async (path) => {
        const page = await openPage(path, profile);
        await expectAccessible(page);
        expect(await page.locator(".error-message").count()).toBe(0);
        expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(
          page.viewportSize().width,
        );
      },
    );

  test("every link resolves to a file and an anchor of the site, and all maths is typeset", () => {
    const directory = join(site.out, "site");
    const pages = readdirSync(directory, { recursive: true }).filter((name) =>
      name.endsWith(".html"),
    );
    expect(pages.length).toBeGreaterThan(PAGES.length);
    expect(findDeadLinks(directory)).toEqual([]);
    for (const name of pages) {
      const html = readFileSync(join(directory, name), "utf8");
      expect(html.match(/katex-error|<a data-file="[^"]*"/g), name).toBeNull();
    }
  });

  test("the report opens with the findings, and a claim of the ledger links to its evidence", async () => {
    const page = await openPage("index.html");
    await expectText(page, ".contents [aria-current]").toBe("Findings");
    await expectText(page, ".success-rate").toContain("of 250,000");
    await page.getByRole("link", { name: "The ledger" }).click();
    await page.locator("li:has(#joints) a").click();
    await page.waitForURL(/figure-2-heatmaps/);
    expect(await page.locator("figure:target").getAttribute("id")).toBe("figure-2-joints");

    const lines = String(await downloadFile(page, "exact"))
      .trimEnd()
      .split("\n");
    expect(lines).toHaveLength(1 + 500 * 500);
    const closedForm = 50 * Math.sqrt(100 / 9.81) * (1 + 2 * 0.9 ** 2 + 2 * 0.9 ** 4);
    expect(lines.at(-1).split(",").map(Number)).toEqual([
      50,
      50,
      expect.closeTo(closedForm, 4),
      expect.closeTo(closedForm - 50, 4),
    ]);
  });

  test("no table, figure or equation is cut off at 1280 px", async () => {
    const page = await openPage("report/figure-2-heatmaps.html");
    await page.locator("#figure-2-joints").getByRole("button", { name: "Interactive" }).click();
    await page.locator("#figure-2-heatmaps").getByRole("button", { name: "Interactive" }).click();
    await waitUntilIdle(page);
    const getRightEdge = async (selector) => {
      const { x, width } = await page
        .locator(`#figure-2-heatmaps ${selector}`)
        .first()
        .boundingBox();
      return x + width;
    };
    expect(await getRightEdge(".main-svg")).toBeCloseTo(await getRightEdge(".scroll"), 0);
    const reportPages = readdirSync(join(site.out, "site", "report")).filter((name) =>
      name.endsWith(".html"),
    );
    for (const path of [
      "index.html",
      "leaderboard.html",
      ...reportPages.map((name) => `report/${name}`),
    ]) {
      await page.goto(site.disk + path);
      const overflowing = await page.locator(".scroll, .katex-block").evaluateAll(async (all) => {
        await document.fonts.ready;
        return all
          .filter((element) => element.scrollWidth > element.clientWidth + 1)
          .map(({ textContent }) => textContent.slice(0, 100));
      });
      expect.soft(overflowing, path).toEqual([]);
    }
  });

  test("a notebook's outputs are shown, and its figures become interactive and link to their data", async () => {
    const page = await openPage("report/draft.html");
    for (const selector of ["td", ".text-output", ".prose p"])
      await expectText(page, selector).toContain(MARKUP);
    await expectText(page, ".katex annotation").toBe("h^2");
    const links = await page
      .locator(".report-figure a")
      .evaluateAll((all) => all.map(({ href }) => href));
    expect(links.filter((href) => href.endsWith("draft.ipynb"))).toHaveLength(2);
    const readLinkedFile = (end) =>
      readFileSync(new URL(links.find((href) => href.endsWith(end))), "utf8");
    expect(readLinkedFile("one-throw.csv")).toContain("19.14");
    expect(JSON.parse(readLinkedFile(".json")).layout.title.text).toContain("sine");
    expect(String(await downloadFile(page, "Data (CSV)"))).toBe(
      `name\n"${MARKUP.replaceAll('"', '""')}"\n`,
    );
    await clickButton(page, "Interactive");
    await expectText(page, ".interactive-plot .legendtext").toContain("lands at 19.14 m");
    await page.getByRole("link", { name: "the maps" }).click();
    await expectText(page, "h1").toContain("Figure 2");
  });

  test("the leaderboard matches the library's, and a row opens exactly its trials", async () => {
    const { rows } = await leaderboard(site.runs);
    const page = await openPage("leaderboard.html");
    const lines = page.locator(".leaderboard tbody tr");
    const rowTexts = await lines.allTextContents();
    for (const [index, { success }] of readableStandings(rows).entries())
      expect(rowTexts[index]).toContain(success);
    expect(rowTexts.join()).toContain(MODEL);
    for (const method of ["simlm", "secant", "ghost-ball"]) {
      const index = rows.findIndex((row) => row.method === method);
      await page.goto(`${site.disk}leaderboard.html`);
      await lines.nth(index).click();
      await expectText(page, "[role=status]").toContain(
        `of ${rows[index].trials.toLocaleString("en")} trials`,
      );
      await page.getByLabel("Outcome").selectOption("success");
      await expectText(page, "[role=status]").toContain(
        `of ${rows[index].successes.toLocaleString("en")} trial`,
      );
    }
  });

  test("the lesson lasts 90 minutes, and its answers are what its links show", async () => {
    const page = await openPage("answers.html");
    const minutes = (await page.locator("h2 small").allTextContents()).map(Number.parseFloat);
    expect(minutes.reduce((sum, part) => sum + part)).toBe(90);
    const answers = await page.locator(".answer").allTextContents();
    const closedForm = 10 * Math.sqrt(20 / 9.81) * (1 + 2 * 0.9 ** 2 + 2 * 0.9 ** 4);
    expect(answers[1]).toContain(closedForm.toFixed(2));
    for (const [name, index] of [
      ["Compare the two maps", 4],
      ["Zoom in on difficulty 10", 5],
    ]) {
      await page.goto(`${site.disk}lesson.html`);
      expect(await page.locator(".answer, [href*=answers]").count()).toBe(0);
      await page.getByRole("link", { name }).click();
      await page.waitForURL(/explorer/);
      await waitUntilIdle(page);
      const shares = (await page.locator(".success-rate").allTextContents()).map(
        (text) => text.split(" ")[0],
      );
      expect(shares).toEqual(answers[index].match(/[\d.]+%/g));
    }
  });
}
