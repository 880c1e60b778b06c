import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { buildJupyterEnvironment } from "../../lib/notebook/execute/lab.js";
import { listNotebookNames } from "../../lib/notebook/execute/reproduce.js";
import { launchChromium } from "../support/chromium.js";
import { BIN, createTemporaryDirectory, ROOT, runCli } from "../support/cli.js";
import { readJson, writeDraftNotebook } from "../support/notebook.js";

const PYTHON = process.env.PYTHON ?? "python3";
const hasJupyter = spawnSync(PYTHON, ["-c", "import nbconvert, nbformat"]).status === 0;

const runPython = (...args) =>
  promisify(execFile)(PYTHON, args, { env: buildJupyterEnvironment() });
const runNbconvert = (path) => runPython("-m", "nbconvert", "--execute", "--inplace", path);
const VALIDATE =
  "import json, sys, nbformat; nbformat.validate(json.load(open(sys.argv[1], 'rb')))";

function requireJupyter(skip) {
  if (process.env.CI === "true") expect(hasJupyter, `${PYTHON} needs nbconvert`).toBe(true);
  if (!hasJupyter) skip(`${PYTHON} has no nbconvert; set $PYTHON to one that has`);
}

const countFigures = (path) =>
  readJson(path)
    .cells.flatMap((cell) => cell.outputs ?? [])
    .filter(({ data }) => data?.["image/png"]).length;

/** Returns each cell's printed text, Markdown, tables and figure descriptions, concatenated. */
const readCellTexts = (path) =>
  readJson(path).cells.map(({ outputs = [] }) =>
    outputs
      .flatMap(
        ({ text, data = {} }) =>
          text ?? data["text/markdown"] ?? data["text/html"] ?? data["text/plain"] ?? [],
      )
      .join(""),
  );

// This is the type check of the package's notebooks, which `simlm reproduce` skips.
test.for(listNotebookNames())("%s runs under nbconvert, and is valid", async (name, { skip }) => {
  requireJupyter(skip);
  const [saved, copy] = [ROOT, createTemporaryDirectory()].map((directory) =>
    join(directory, "notebooks", `${name}.ipynb`),
  );
  cpSync(saved, copy);
  await runNbconvert(copy);
  for (const path of [saved, copy]) await runPython("-W", "error", "-c", VALIDATE, path);
  expect(countFigures(copy)).toBe(countFigures(saved));
  expect(readCellTexts(copy)).toEqual(readCellTexts(saved));
});

test("nbconvert fails on an unawaited rejection, and reports its message", async ({ skip }) => {
  requireJupyter(skip);
  const path = writeDraftNotebook(["1"]);
  await runCli(["reproduce", path]);
  const notebook = readJson(path);
  notebook.cells[1].source = `void Promise.reject(new Error("bo" + "om"))`;
  writeFileSync(path, JSON.stringify(notebook));
  await expect(runNbconvert(path)).rejects.toThrow("boom");
});

test("without JupyterLab, simlm lab says in one line how to install it", async () => {
  const { code, stderr } = await runCli(["lab"], { env: { PATH: createTemporaryDirectory() } });
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/^error: .*pip install jupyterlab.*\n$/),
  ]);
});

test("JupyterLab scales a wide figure to its cell before it is hovered", {
  timeout: 120_000,
}, async ({ skip }) => {
  if (spawnSync(PYTHON, ["-c", "import jupyterlab, plotly"]).status !== 0)
    skip(`${PYTHON} has no jupyterlab or plotly; set $PYTHON to one that has`);
  const directory = createTemporaryDirectory();
  const env = {
    ...process.env,
    PATH: [dirname(PYTHON), process.env.PATH].join(delimiter),
    JUPYTER_CONFIG_DIR: join(directory, "config"),
    JUPYTER_DATA_DIR: join(directory, "data"),
  };
  const jupyterArguments = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
  ];
  const server = spawn(
    process.execPath,
    [BIN, "lab", "--out", directory, "--", ...jupyterArguments],
    { env },
  );
  const exited = once(server, "exit");
  onTestFinished(async () => {
    server.kill();
    await exited;
  });
  let log = "";
  server.stderr.on("data", (chunk) => {
    log += chunk;
  });
  const [, origin, query] = await vi.waitUntil(
    () => /(http:\/\/127.0.0.1:[1-9]\d*)\S*(\?token=\w+)\s/.exec(log),
    60_000,
  );
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1100, height: 3000 } });
  await page.goto(`${origin}/lab/tree/notebooks/figure-2-heatmaps.ipynb${query}`);
  const preview = page.locator(".plot-img").nth(1);
  await preview.waitFor({ timeout: 60_000 });
  const widths = await preview.evaluate((image: HTMLImageElement) => ({
    natural: image.naturalWidth,
    displayed: image.clientWidth,
    available: image.parentElement.clientWidth,
  }));
  expect(widths.natural).toBeGreaterThan(widths.available);
  expect(widths.displayed).toBeLessThanOrEqual(widths.available);
});
