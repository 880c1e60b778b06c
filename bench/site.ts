import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { getCellKey, MANIFEST_FILE } from "../lib/experiment/manifest.js";
import { PACKAGE_DIRECTORY } from "../lib/notebook/directories.js";
import { RECORDED_RUNS } from "../lib/store/package-data.js";
import { loadRuns } from "../lib/store/run-directory.js";
import { CHROMIUM, launchChromium, waitUntilIdle } from "../test/support/chromium.js";
import { type BenchmarkRow, computeMedian, measureSeconds, runProgram } from "./measure.js";
import { benchmarkEditor } from "./site-editor.js";

const LARGE_TRIAL_COUNT = 120_000;
const MOVE_COUNT = 15;
const BUILDER = pathToFileURL(join(PACKAGE_DIRECTORY, "dist", "site", "build", "build.js"));

const formatMilliseconds = (time: number): string => `${time.toFixed(0)} ms`;

/** Builds the site in a new process, as `simlm reproduce` does, and returns the duration (s). */
function timeBuild(directory: string, runs: string): Promise<number> {
  const code = `(await import("${BUILDER}")).buildSite(...process.argv.slice(1))`;
  return measureSeconds(
    () => runProgram(process.execPath, ["--input-type=module", "-e", code, directory, runs]),
    1,
  );
}

/** Runs in the page: moves a slider, and times the first new pixels and the finished map (ms). */
const MOVE_SLIDER_SCRIPT = `(slider, value) => new Promise((resolve) => {
  const context = CanvasRenderingContext2D.prototype;
  const { putImageData } = context;
  const start = performance.now();
  let first;
  // Painted pixels become visible on the next animation frame.
  const onNextFrame = (then) => requestAnimationFrame(() => then(performance.now() - start));
  context.putImageData = function (...args) {
    context.putImageData = putImageData;
    onNextFrame((time) => { first = time; });
    putImageData.apply(this, args);
  };
  const map = document.querySelector(".map");
  new MutationObserver((_, observer) => {
    if (map.ariaBusy === "true") return;
    observer.disconnect();
    onNextFrame((full) => resolve({ first, full }));
  }).observe(map, { attributeFilter: ["aria-busy"] });
  slider.value = value;
  slider.dispatchEvent(new Event("input"));
})`;

async function* benchmarkSlider(
  page: Page,
  label: string,
  engine: string,
  getValue: (move: number) => number,
): AsyncIterable<BenchmarkRow> {
  await page.getByLabel("Engine", { exact: true }).selectOption(engine);
  const metric = await page.getByLabel("Metric", { exact: true }).inputValue();
  const times: { first: number; full: number }[] = [];
  const id = await page.getByRole("slider", { name: label }).getAttribute("id");
  for (let move = 0; move < MOVE_COUNT; move++) {
    await waitUntilIdle(page);
    times.push(
      await page.evaluate(
        `(${MOVE_SLIDER_SCRIPT})(document.getElementById("${id}"), ${getValue(move)})`,
      ),
    );
  }
  for (const [stage, description, limit] of [
    ["first", "a new map", 50],
    ["full", "all 500 × 500", 300],
  ] as const) {
    const time = computeMedian(times.map((sample) => sample[stage]));
    yield {
      label: `Explorer, ${engine}, ${metric}: from the ${label.toLowerCase()} slider to ${description}`,
      measured: formatMilliseconds(time),
      ...(engine === "exact" && { target: formatMilliseconds(limit), met: time <= limit }),
    };
  }
}

/** The longest gap between two frames, while planck keeps every worker busy. */
async function measureLongestFrame(page: Page): Promise<BenchmarkRow> {
  await page.getByLabel("Engine", { exact: true }).selectOption("planck");
  const longest: number = await page.evaluate(`(async () => {
    const times = [];
    while (times.length < 180) times.push(await new Promise(requestAnimationFrame));
    return Math.max(...times.slice(1).map((time, index) => time - times[index]));
  })()`);
  return {
    label: "Explorer, planck: the longest of 180 frames while it fills in",
    measured: formatMilliseconds(longest),
  };
}

/** Writes a large run by repeating recorded zero-shot trials, so that reply lengths are realistic. */
async function writeLargeRun(directory: string): Promise<void> {
  const [{ manifest, trials }] = await loadRuns(join(RECORDED_RUNS, "smollm2-360m"));
  const parts = manifest.cells
    .filter(
      ({ task, method, examples }) =>
        ["flat", "sine"].includes(task) && ["cot", "simlm"].includes(method) && examples === 0,
    )
    .map((cell) => ({
      cell,
      cellTrials: trials.filter((trial) => !trial.warmUp && getCellKey(trial) === getCellKey(cell)),
    }))
    .filter(({ cellTrials }) => cellTrials.length > 0);
  const trialsPerCell = Math.ceil(LARGE_TRIAL_COUNT / parts.length);
  const cells = parts.map(({ cell }) => ({ ...cell, trials: trialsPerCell }));
  mkdirSync(directory);
  writeFileSync(
    join(directory, MANIFEST_FILE),
    JSON.stringify({ ...manifest, cells, warmUps: [] }),
  );
  for (const { cellTrials } of parts)
    for (let index = 0; index < trialsPerCell; index++) {
      const { attempts, ...trial } = cellTrials[index % cellTrials.length];
      const lines = attempts.map(
        (attempt, round) => `${JSON.stringify({ ...trial, index, round, ...attempt })}\n`,
      );
      appendFileSync(join(directory, "trials.jsonl"), lines.join(""));
    }
}

async function* benchmarkLargeRun(page: Page, directory: string): AsyncIterable<BenchmarkRow> {
  const runs = join(directory, "large");
  const name = `${LARGE_TRIAL_COUNT.toLocaleString("en")} trials`;
  await writeLargeRun(runs);
  yield {
    label: `Build with ${name}, verified`,
    measured: `${(await timeBuild(directory, runs)).toFixed(1)} s`,
  };
  const timeAction = async (
    label: string,
    act: () => Promise<unknown>,
    ready: string,
  ): Promise<BenchmarkRow> => {
    const time = await measureSeconds(async () => {
      await act();
      await page.waitForFunction((selector) => document.querySelector(selector), ready, {
        timeout: 120_000,
      });
    }, 1);
    return { label: `Transcripts, ${name}: ${label}`, measured: formatMilliseconds(1000 * time) };
  };
  const loadedSelector = '.trial-viewer[aria-busy="false"] .message';
  yield await timeAction(
    "open the page",
    () => page.goto(`${pathToFileURL(directory)}/site/transcripts.html`),
    loadedSelector,
  );
  await waitUntilIdle(page);
  yield await timeAction(
    "filter, and open a trial",
    () => page.getByLabel("Method").selectOption("simlm"),
    loadedSelector,
  );
  yield await timeAction(
    "import the directory",
    () => page.locator("[type=file]").setInputFiles(runs),
    // After the import, the Run filter selects the imported run.
    `:has(.filters > :first-child :checked:not(:first-child)) > ${loadedSelector}`,
  );
}

export async function* runBenchmark(): AsyncIterable<BenchmarkRow> {
  const directory = mkdtempSync(join(tmpdir(), "simlm-bench-"));
  const browser = CHROMIUM ? await launchChromium() : undefined;
  try {
    for (const part of ["notebooks", "figures"])
      symlinkSync(join(PACKAGE_DIRECTORY, part), join(directory, part), "junction");
    yield {
      label: "Build the site",
      measured: `${(await timeBuild(directory, RECORDED_RUNS)).toFixed(1)} s`,
    };
    if (browser === undefined) {
      yield { label: "The pages", measured: "skipped: no chromium on the PATH or in CHROMIUM" };
      return;
    }
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
    await page.goto(`${pathToFileURL(directory)}/site/explorer.html`);
    // Values never repeat, so the terrain cache is never hit.
    yield* benchmarkSlider(page, "Difficulty", "exact", (move) => 1.15 + 0.6 * move);
    yield* benchmarkSlider(page, "Restitution", "exact", (move) => 0.7 + 0.01 * move);
    await page.getByLabel("Metric", { exact: true }).selectOption("signed-error");
    yield* benchmarkSlider(page, "Difficulty", "exact", (move) => 1.2 + 0.6 * move);
    await page.getByLabel("Metric", { exact: true }).selectOption("error");
    yield* benchmarkSlider(page, "Difficulty", "pymunk", (move) => 1.25 + 0.6 * move);
    yield await measureLongestFrame(page);
    yield* benchmarkEditor(page, directory);
    await page.goto("about:blank");
    yield* benchmarkLargeRun(page, directory);
  } finally {
    await browser?.close();
    rmSync(directory, { recursive: true, force: true });
  }
}
