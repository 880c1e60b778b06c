import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { successShare, sweep, throwBall } from "../../lib/index.js";
import { computeShotsHash } from "../../lib/physics/pool/golden.js";
import { waitUntilIdle } from "../support/chromium.js";
import { createTemporaryDirectory, runCli } from "../support/cli.js";
import { GOLDEN_HASH } from "../support/golden.js";
import {
  clickButton,
  downloadFile,
  dragPointer,
  expectText,
  getPixelPosition,
  MARKUP,
  openPage,
  site,
} from "../support/site.js";
import { expectAccessible } from "./pages.js";

const getField = (page, label) => page.getByLabel(label, { exact: true });
const readView = (page) =>
  Promise.all(
    ["x from (m/s)", "x to (m/s)", "y from (m)", "y to (m)"].map(async (label) =>
      Number(await getField(page, label).inputValue()),
    ),
  );
const formatSuccessRate = async (options) =>
  `${(100 * successShare(await sweep(options))).toFixed(2)}% within 1 m`;

/** Runs the page's command, split into words by a shell, and compares its CSV with the page's. */
async function expectCsvOfCommand(page, directory = createTemporaryDirectory()) {
  await waitUntilIdle(page);
  await clickButton(page, "Command");
  const command = await page.locator(".command").textContent();
  const words = execFileSync("sh", ["-c", `printf '%s\\n' ${command}`], { encoding: "utf8" })
    .trim()
    .split("\n")
    .slice(2, -1)
    .map((word) => (word === "terrain.csv" ? join(directory, word) : word));
  const out = join(directory, "map.csv");
  const { stderr } = await runCli([...words, out]);
  expect(String(await downloadFile(page, "Save CSV")), stderr).toBe(readFileSync(out, "utf8"));
  await expectText(page, ".save [role=status]").toMatch(/^Saved \w+\.csv/);
}

export function registerExplorerTests() {
  test.for(["disk", "http"])("the browser computes the golden hashes, from %s", async (from) => {
    const page = await openPage("explorer.html#terrain=flat", { from });
    await page.getByText("Check this browser").click();
    await expectText(page, ".self-check code").toBe(`${GOLDEN_HASH}\n${computeShotsHash()}`);
    await expectText(page, ".self-check b").toBe("the same as\nthe same as");
  });

  test("flat ground's successes are painted where the closed form puts them", async () => {
    const page = await openPage("explorer.html#terrain=flat");
    const painted = await page.evaluate(() => {
      const { data } = document
        .querySelector("canvas")
        .getContext("2d")
        .getImageData(0, 0, 500, 500);
      const isVermilion = (index) => data.subarray(4 * index, 4 * index + 3).join() === "213,94,0";
      return Array.from({ length: 250_000 }, (_, index) => index).filter(isVermilion);
    });
    const expected = Array.from({ length: 250_000 }, (_, index) => index).filter((index) => {
      const [h, v] = [499 - Math.floor(index / 500), index % 500].map(
        (cell) => 1 + (49 * cell) / 499,
      );
      return Math.abs(v * Math.sqrt((2 * h) / 9.81) * (1 + 2 * 0.9 ** 2 + 2 * 0.9 ** 4) - 50) <= 1;
    });
    expect(painted).toEqual(expected);
  });

  test("every control updates the URL, the command, the CSV and the PNG", async () => {
    const page = await openPage("explorer.html#size=30");
    const choices = {
      Terrain: "formula",
      Engine: "pymunk",
      Metric: "probability",
      "y axis": "gravity",
    };
    for (const [label, value] of Object.entries(choices))
      await getField(page, label).selectOption(value);
    const fieldValues = {
      "Formula y(x), in m": "-x/50 + (x > 20 && x < 30 ? 1 : 0)",
      "Height (m)": "7",
      Restitution: "0.8",
      "Target (m)": "-20",
      "Tolerance (m)": "4",
      "Which bounce": "2",
      "± velocity (m/s)": "2",
      Samples: "5",
      "x from (m/s)": "-9",
      "x to (m/s)": "14",
    };
    for (const [label, value] of Object.entries(fieldValues))
      await getField(page, label).fill(value);
    await page.waitForURL(/v1=14/);
    await page.reload();
    for (const [label, value] of Object.entries({ ...choices, ...fieldValues }))
      expect(await getField(page, label).inputValue()).toBe(value);
    await expectCsvOfCommand(page);
    const picture = sharp(await downloadFile(page, "Save PNG"));
    expect((await picture.stats()).entropy).toBeGreaterThan(1);
  });

  test.for([
    "system=pool&x=red.x&y=red.y&size=25",
    "terrain=sine&compare=1&terrain2=sine&x=amplitude&h0=-2&metric=signed-error&size=20",
  ])("the CSV equals the command's, and the page is accessible: %s", async (hash) => {
    const page = await openPage(`explorer.html#${hash}`, { colorScheme: "dark" });
    await expectCsvOfCommand(page);
    await expectAccessible(page);
  });

  test("a terrain is read from a CSV file and edited by dragging", async () => {
    const directory = createTemporaryDirectory();
    const file = join(directory, "terrain.csv");
    writeFileSync(file, "x,y\n-100,0\n0,0\n100,0\n");
    const page = await openPage("explorer.html#terrain=points&size=20");
    await page.getByLabel("Open CSV").setInputFiles(file);
    await page.waitForURL(/points=-100,0,0,0,100,0&/);
    await dragPointer(page, page.getByLabel("Terrain editor"), [0.7, 0.9], [0.75, 0.5]);
    await page.waitForURL(/points=-100,0,0,0,5[45][\d.]*,2\.[3-7],100,0&/);
    writeFileSync(file, await downloadFile(page, "Save terrain"));
    await expectCsvOfCommand(page, directory);
    await expectText(page, ".map .legend").toContain("left the terrain");
    await expectAccessible(page);
  });

  test("pointing, dragging and keys select a throw and a view, and Back undoes a zoom", async () => {
    const page = await openPage("explorer.html#terrain=sine&size=80");
    const area = page.getByRole("application");
    await page.mouse.move(...(await getPixelPosition(area, 0.25, 0.75)));
    await expectText(page, ".readout").toMatch(/velocity = 13\.\d+ m\/s, height = 37\.\d+ m/);
    const [velocity, height] = (await page.locator(".readout b").textContent())
      .match(/[\d.]+/g)
      .map(Number);
    const { landing } = throwBall({ terrain: "sine", height, velocity });
    await expectText(page, ".landing").toContain(`at ${landing.toFixed(2).replace("-", "−")} m`);
    await expectText(page, ".profile p").toMatch(/^At height = 3[78]\./);

    await dragPointer(page, area, [0.1, 0.2], [0.3, 0.3]);
    const boxView = await readView(page);
    await area.press("+");
    const view = await readView(page);
    expect(view).toEqual([8.35, 13.25, 12.025, 14.475].map((bound) => expect.closeTo(bound, 0)));
    await expectText(page, ".success-rate").toContain(
      await formatSuccessRate({
        terrain: "sine",
        size: 80,
        velocities: view.slice(0, 2),
        heights: view.slice(2),
      }),
    );
    await clickButton(page, "Reset");
    expect(await readView(page)).toEqual([1, 50, 1, 50]);
    for (const expected of [view, boxView, [1, 50, 1, 50]]) {
      await page.goBack();
      await expect.poll(() => readView(page)).toEqual(expected);
    }
    await clickButton(page, "Zoom out");
    await expectText(page, ".success-rate").toMatch(/% starts in the ground.*count as failures/);
  });

  test("on a phone, the controls, map and landing fit the screen, and a tall drag zooms", async () => {
    const viewport = { width: 360, height: 740 };
    const page = await openPage("explorer.html#size=80", { viewport, hasTouch: true });
    const top = await page.locator(".toolbars").boundingBox();
    const bottom = await page.locator(".landing").boundingBox();
    expect(bottom.y + bottom.height - top.y).toBeLessThan(viewport.height);
    const session = await page.context().newCDPSession(page);
    for (const [step, type] of ["touchStart", "touchMove", "touchMove", "touchEnd"].entries()) {
      const [x, y] = await getPixelPosition(
        page.getByRole("application"),
        0.1 + 0.05 * step,
        0.1 + 0.3 * step,
      );
      await session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: type === "touchEnd" ? [] : [{ x, y }],
      });
    }
    await expect
      .poll(() => readView(page))
      .toEqual([5.9, 10.8, 5.9, 35.3].map((bound) => expect.closeTo(bound, 0)));
  });

  test("a slow map blocks neither the other nor the next, and side views share a scale", async () => {
    const page = await openPage("explorer.html#terrain=flat&compare=1&h=30&v=40&size=20");
    await expectText(page, ".preview >> nth=1").toContain("Lands on pymunk's floor");
    expect(await page.locator(".floor").count()).toBe(1);
    const [firstAxes, secondAxes] = await page.locator(".preview .axes").allTextContents();
    expect(firstAxes).toBe(secondAxes);
    await getField(page, "Engine").first().selectOption("planck");
    await getField(page, "Terrain").last().selectOption("flat");
    await getField(page, "Cells per side").fill("300");
    await expectText(page, ".success-rate >> nth=1").toContain(
      await formatSuccessRate({ terrain: "flat", engine: "pymunk", size: 300 }),
    );
    await expectText(page, ".success-rate >> nth=0").toContain("Computing");
    await getField(page, "Engine").first().selectOption("exact");
    await expectText(page, ".success-rate >> nth=0").toContain(
      await formatSuccessRate({ terrain: "flat", size: 300 }),
    );
  });

  test("a recorded or imported run's attempts are drawn on the map of their task", async () => {
    const page = await openPage("explorer.html#size=20");
    await page.getByText("Show a run's attempts").click();
    await getField(page, "Run").selectOption("scripted");
    await expectText(page, ".attempts .note").toMatch(/\d+ attempts of 20 trials \(measured\)/);
    expect(await getField(page, "Terrain").inputValue()).toBe("flat");
    expect(await page.locator(".dots").first().getAttribute("d")).not.toBe("");
    await page.getByLabel("Open run").setInputFiles(join(site.runs, "scripted"));
    await page.waitForURL(/import/);
    await getField(page, "Task/method/examples").selectOption("pool/simlm/0");
    await expectText(page, ".attempts .note").toMatch(/of 1 trial .* Not drawn: 19 trials/);
    expect(await page.locator(".map .mark").count()).toBeGreaterThan(0);
  });

  test("an invalid field has a message and no result, and the page recovers", async () => {
    const page = await openPage(`explorer.html#size=20&engine=${encodeURIComponent(MARKUP)}`);
    await expectText(page, ".field-error").toContain(`Unknown engine "${MARKUP}"`);
    await getField(page, "Engine").selectOption("exact");
    await getField(page, "Terrain").selectOption("formula");
    await clickButton(page, "Command");
    for (const [label, invalidValue, message, validValue] of [
      ["Formula y(x), in m", "1/x", "must be a finite number", "0*x"],
      ["Tolerance (m)", "-1", "must be at least 0", "1"],
    ]) {
      const field = getField(page, label);
      await field.fill(invalidValue);
      await expectText(page, ".field-error").toContain(message);
      expect(await field.getAttribute("aria-invalid")).toBe("true");
      expect(await page.locator(".map, .readout, .landing, .command").count()).toBe(0);
      await field.fill(validValue);
    }
    await expectText(page, ".success-rate").toContain(
      await formatSuccessRate({ terrain: "flat", size: 20 }),
    );
  });

  test("a failed load of the worker can be retried", async () => {
    const page = await openPage("explorer.html#size=2");
    // Until `isBlocked` is cleared, a script's element reports an error instead of loading.
    await page.addInitScript(`window.isBlocked = true;
      HTMLHeadElement.prototype.append = function (script) {
        isBlocked ? setTimeout(script.onerror) : this.appendChild(script);
      };`);
    await page.reload();
    await expectText(page, ".no-map").toContain("Cannot load the site's file assets/worker.js");
    await page.evaluate("isBlocked = false");
    await clickButton(page, "Try again");
    await expectText(page, ".map .legend").toContain("of 4 cells");
    await expectText(page, ".landing").toContain("Lands at");
  });
}
