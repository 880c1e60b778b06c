import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { formatPercent } from "../../lib/core/format.js";
import { successShare, sweepSync } from "../../lib/sweep/throw-sweep.js";
import { findNotebookPage } from "../support/editor.js";
import { FIREFOX, HAS_PUPPETEER, launchFirefox } from "../support/firefox.js";
import { computeFlatVelocity, runWithMockModel } from "../support/mock-model.js";
import { site } from "../support/site.js";

let browser: Awaited<ReturnType<typeof launchFirefox>>;

/** Opens a page from disk. The test fails if the page throws an error. */
async function openPage(path) {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", ({ message }) => errors.push(message));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(site.disk + path);
  return page;
}

const expectText = (page, selector) =>
  expect.poll(
    () => page.$$eval(selector, (all) => all.map(({ textContent }) => textContent).join("\n")),
    { timeout: 30_000 },
  );

const clickButton = (page, name) => page.locator(`button::-p-text(${name})`).click();

async function pressWith(page, modifier, key) {
  await page.keyboard.down(modifier);
  await page.keyboard.press(key);
  await page.keyboard.up(modifier);
}

/** WebDriver can neither drag from the desktop nor select a directory, so this drops its files. */
async function dropFiles(page, directory) {
  const input = await page.evaluateHandle(() =>
    document.body.appendChild(
      Object.assign(document.createElement("input"), { type: "file", multiple: true }),
    ),
  );
  await input.uploadFile(...["manifest.json", "trials.jsonl"].map((name) => join(directory, name)));
  await input.evaluate(({ files }) => {
    const dataTransfer = new DataTransfer();
    for (const file of files) dataTransfer.items.add(file);
    document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
  });
}

export function registerFirefoxTests() {
  if (!FIREFOX || !HAS_PUPPETEER)
    return test("the site's main paths", ({ skip }) => {
      const reason =
        "it needs firefox-esr on the PATH, or its path in FIREFOX, and npm install --no-save puppeteer-core@24";
      if (process.env.CI === "true") throw new Error(reason);
      skip(reason);
    });

  beforeAll(async () => {
    browser = await launchFirefox();
  });
  afterAll(() => browser?.close());

  test("the front page's map matches Node's, and opens in the Explorer", async () => {
    const share = formatPercent(successShare(sweepSync({ terrain: "difficulty-3" })));
    const page = await openPage("index.html");
    await expectText(page, ".success-rate").toContain(`${share} within 1 m of 250,000`);
    await Promise.all([page.waitForNavigation(), page.click(".live-map a")]);
    await expectText(page, "h1").toContain("Explorer");
    await expectText(page, ".success-rate").toContain(share);
  });

  test("Transcripts reads a run's dropped files", async () => {
    const { out } = await runWithMockModel(undefined, { trials: 7, methods: ["cot"] });
    const page = await openPage("transcripts.html");
    await expectText(page, ".trial-viewer h2").toContain("trial 0");
    await dropFiles(page, out);
    await expectText(page, "[role=status], .error-message").toContain("of 7 trials");
    await expectText(page, ".message.assistant").toContain("Some thought.");
  });

  test("Edit and run runs an edited cell", async () => {
    const page = await openPage(findNotebookPage(join(site.out, "site"), "draft"));
    await clickButton(page, "Edit and run");
    await page.locator(".cm-content").click();
    await pressWith(page, "Control", "a");
    await page.keyboard.type(
      'import * as s from "simlm"; console.log(s.throwBall({ terrain: "flat", height: 10, velocity: 10 }).landing)',
    );
    await pressWith(page, "Shift", "Enter");
    const closedForm = 10 * Math.sqrt(20 / 9.81) * (1 + 2 * 0.9 ** 2 + 2 * 0.9 ** 4);
    await expectText(page, ".editor .text-output").toContain(String(closedForm).slice(0, 8));
  });

  test("a game continues after a reload, and is ranked", async () => {
    const page = await openPage("play.html");
    await page.waitForSelector("form input");
    const [height, velocity] = await page.$$("form input");
    await height.type("10");
    await velocity.type(computeFlatVelocity(50.5).toFixed(4));
    await clickButton(page, "Throw");
    await page.waitForFunction(() => location.hash.includes("moves="));
    await page.reload();
    await clickButton(page, "Stop with my last answer");
    await expectText(page, ".game-result h2").toContain("Success: 0.50");
    await expectText(page, ".ranking").toContain("secant");
  });
}
