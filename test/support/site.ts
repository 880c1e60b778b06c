import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { run } from "../../lib/index.js";
import { launchChromium, waitUntilIdle } from "./chromium.js";
import { ROOT, runCli } from "./cli.js";
import { createMockModel, respondWithSeededHits } from "./mock-model.js";
import { writeDraftNotebook } from "./notebook.js";

/** Markup that must stay text wherever it is shown. */
export const MARKUP = `</script><b id="markup">$x$</b>`;
export const MODEL = `model ${MARKUP}`;

const CONTENT_TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const SUB_PATH = "/some/project/";

const CELLS = [
  `import { throwsFigure } from "simlm/figures"
   import { showFigure, showMarkdown, showTable } from "simlm/notebook"
   const name = ${JSON.stringify(MARKUP)}
   await showFigure(throwsFigure({ terrain: "sine" }, [{ height: 10, velocity: 10 }]), "one-throw")`,
  `await showFigure(throwsFigure({ terrain: "flat" }, []))
   showTable([{ name }]); console.log(name)`,
  `showMarkdown\`Said \${name}, and $h^2$. See [the maps](figure-2-heatmaps.ipynb).\``,
];

const generateReply = (request) =>
  request.messages[0].content.includes("pool")
    ? `{"V": 2, "theta": 0, "phi": ${80 + (request.seed % 20)}, "a": 0, "b": 0}`
    : request.seed % 7 === 0
      ? "No idea."
      : `${MARKUP} ${respondWithSeededHits(request)}`;

/** The directories and base URLs of the site that `useSite` built. */
export const site = { out: "", runs: "", disk: "", http: "" };
let browser: Browser;

/** Builds a site with the CLI from the saved notebooks, a draft notebook and a mock model's run. */
async function buildMockSite(out: string) {
  await run({
    tasks: ["flat", "flat-varied", "sine-varied", "pool"],
    trials: 20,
    model: { ...createMockModel(generateReply), name: MODEL },
    out: join(site.runs, "scripted"),
  });
  for (const part of ["notebooks", "figures"])
    cpSync(join(ROOT, part), join(out, part), { recursive: true });
  const buildResult = await runCli([
    "reproduce",
    writeDraftNotebook(CELLS, out),
    "--site",
    "--runs",
    site.runs,
    "--out",
    out,
  ]);
  expect(buildResult.stdout, buildResult.stderr).toContain(join(out, "site", "index.html"));
}

/** Serves the site that `build` writes in a temporary directory, and launches a browser. */
export function useSite(build = buildMockSite) {
  const server = createServer(async ({ url }, response) => {
    const path = decodeURIComponent(new URL(url, site.http).pathname);
    const file = path.startsWith(SUB_PATH)
      ? join(site.out, "site", path.slice(SUB_PATH.length))
      : "";
    const body = await readFile(file).catch(() => undefined);
    response.writeHead(body ? 200 : 404, {
      "content-type": CONTENT_TYPES[extname(path)] ?? "application/octet-stream",
    });
    response.end(body);
  });
  beforeAll(async () => {
    const out = mkdtempSync(join(tmpdir(), "simlm site "));
    Object.assign(site, { out, runs: join(out, "runs"), disk: `${pathToFileURL(out)}/site/` });
    await build(out);
    await once(server.listen(0, "127.0.0.1"), "listening");
    site.http = `http://127.0.0.1:${server.address().port}${SUB_PATH}`;
    browser = await launchChromium();
  });
  afterAll(async () => {
    await browser?.close();
    server.close();
    rmSync(site.out, { recursive: true, force: true });
  });
}

/** Opens a page. The test fails if it logs an error or requests a URL outside the site. */
export async function openPage(path, { from = "disk", ...options } = {}) {
  const viewport = { width: 1280, height: 900 };
  const page = await browser.newPage({ viewport, reducedMotion: "reduce", ...options });
  const errors = [];
  page.on("pageerror", ({ message }) => errors.push(message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("request", (request) => {
    if (![site[from], "blob:", "data:"].some((start) => request.url().startsWith(start)))
      errors.push(request.url());
  });
  onTestFinished(async () => {
    const markup = await page.locator("#markup").count();
    await page.close();
    expect({ errors, markup }).toEqual({ errors: [], markup: 0 });
  });
  await page.goto(site[from] + path);
  await waitUntilIdle(page);
  return page;
}

export const clickButton = (page, name) =>
  page.getByRole("button", { name, exact: true }).first().click();

/** Polls the text content of `selector` until the chained matcher passes. */
export const expectText = (page, selector) =>
  expect.poll(
    async () =>
      (await page.locator(selector).allTextContents()).join("\n").replaceAll("\u00a0", " "),
    { timeout: 30_000 },
  );

export async function downloadFile(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), clickButton(page, button)]);
  return readFileSync(await download.path());
}

/** The viewport position at the given fractions of `area`, measured from its bottom left. */
export async function getPixelPosition(area, xFraction, yFraction) {
  await area.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await area.boundingBox();
  return [x + xFraction * width, y + (1 - yFraction) * height];
}

export async function dragPointer(page, area, from, to) {
  await page.mouse.move(...(await getPixelPosition(area, ...from)));
  await page.mouse.down();
  await page.mouse.move(...(await getPixelPosition(area, ...to)), { steps: 3 });
  await page.mouse.up();
}
