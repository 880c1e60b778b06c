import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createCanvas, loadImage } from "@napi-rs/canvas";
import { JSDOM } from "jsdom";
import { expect, test } from "vitest";
import type { Figure } from "../../lib/figures/base/figure.js";
import { axis, inPanel, panels, seriesColour, sourced } from "../../lib/figures/base/style.js";
import { saveFigure } from "../../lib/render/save.js";
import { expectSnapshot } from "../figures/snapshot.js";
import { createTemporaryDirectory, runCli } from "../support/cli.js";

const SOURCES = ["published", "measured", "reference"] as const;

const buildChart = (label: string): Figure => ({
  data: SOURCES.flatMap((source, index) => {
    const trace = { x: [0, 1], y: [3 + index, 2], ...sourced(source, label, seriesColour(index)) };
    return [
      { type: "scatter", ...trace, ...inPanel(0) },
      { type: "bar", ...trace, ...inPanel(1) },
    ];
  }),
  layout: panels(
    ["A", "B"].map((title) => ({ title, x: axis("Examples"), y: axis("Error", "m") })),
  ),
  width: 900,
  height: 360,
  alt: label,
  rows: [{ label, error: 3, source: "measured" }],
});

async function saveAndRead(figure: Figure, name: string) {
  const path = join(createTemporaryDirectory(), "new directory", name);
  await saveFigure(figure, path);
  return readFileSync(path);
}

/** Returns a function that reads the saved PNG's RGB value at a CSS pixel. */
async function createPixelReader(figure: Figure) {
  const image = await loadImage(await saveAndRead(figure, "a.png"));
  const context = createCanvas(image.width, image.height).getContext("2d");
  context.drawImage(image, 0, 0);
  return (x, y) => [...context.getImageData(2 * x, 2 * y, 1, 1).data.slice(0, 3)];
}

test("the style matches its snapshot", async () => {
  await expectSnapshot(buildChart("A model"), "style");
});

test.for(["png", "svg", "pdf", "html", "csv"])(
  "a .%s is the same after other figures",
  async (format) => {
    const first = await saveAndRead(buildChart("A model"), `a.${format}`);
    const [, second] = await Promise.all(
      ["Another", "A model"].map((label) => saveAndRead(buildChart(label), `b.${format}`)),
    );
    expect(second.equals(first)).toBe(true);
  },
);

test.for([
  `<a href="https://e.org">x</a><br>`,
  "$x^2$ %{y} &lt; &nonsense; a & b",
  "</script><script>alert(1)</script><!--",
])("%s is escaped", async (label) => {
  const svg = new JSDOM(await saveAndRead(buildChart(label), "a.svg"), {
    contentType: "image/svg+xml",
  });
  const entry = svg.window.document.querySelector(".legendtext");
  expect(entry.textContent.replaceAll("\u2060", "")).toBe(`${label} (published)`);
  const page = new JSDOM(await saveAndRead(buildChart(label), "a.html")).window.document;
  expect([page.title, page.scripts.length]).toEqual([label, 2]);
});

test("a heatmap's cells are not interpolated, and its colour bar is filled", async () => {
  const colorscale: [number, string][] = [
    [0, "#ff0000"],
    [1, "#0000ff"],
  ];
  const data: Figure["data"] = [{ type: "heatmap", z: [[0, 1]], colorscale }];
  const readPixel = await createPixelReader({ ...buildChart("A map"), data, layout: {} });
  expect([readPixel(400, 180), readPixel(480, 180)]).toEqual([
    [255, 0, 0],
    [0, 0, 255],
  ]);
  const margin = Array.from({ length: 80 }, (_, step) => readPixel(820 + step, 180));
  const purple = margin.filter(([red, green, blue]) => red > 100 && green === 0 && blue > 100);
  expect(purple.length).toBeGreaterThan(15);
});

test.for([10, -1e3, 1e6, 1e12])(
  "a point at %d, off the axes, changes nothing",
  async (coordinate) => {
    const buildMarker = (position, color, opacity) => ({
      type: "scatter",
      mode: "markers",
      x: [position],
      y: [position],
      opacity,
      marker: { color, size: 40 },
    });
    const range = { range: [0, 1], visible: false };
    const margin = { l: 0, r: 0, t: 0, b: 0 };
    const layout = { xaxis: range, yaxis: range, margin, showlegend: false };
    const outlier = buildMarker(coordinate, "red", 0.5);
    const readOutlierPixel = await createPixelReader({
      ...buildChart("A"),
      layout,
      data: [outlier],
    });
    expect(readOutlierPixel(450, 180)).toEqual([255, 255, 255]);
    const readCombinedPixel = await createPixelReader({
      ...buildChart("A"),
      layout,
      data: [outlier, buildMarker(0.5, "black", 0.6)],
    });
    expect(readCombinedPixel(450, 180)).toEqual([102, 102, 102]);
  },
);

test("a PDF has the figure's size, embeds its fonts, and rasterizes no chart", async () => {
  const figure = buildChart("A model");
  // A zero-length dash, as Plotly writes for a dotted shape.
  figure.data.push({ type: "scatter", x: [0, 1], y: [1, 1], line: { dash: "0px,3px" as "dot" } });
  const pdf = (await saveAndRead(figure, "a.pdf")).toString("latin1");
  expect(pdf).toContain("/MediaBox [0 0 675 270]");
  const fontNames = Array.from(pdf.matchAll(/FontName \/(?:\w+\+)?([\w-]+)/g), ([, name]) => name);
  expect(fontNames).toContain("DejaVuSans");
  expect(pdf.match(/FontFile2/g)).toHaveLength(fontNames.length);
  expect(pdf).not.toMatch(/Helvetica|Subtype \/Image/);
});

test.for([
  "sweep --terrain sine --size 10",
  "solve --ball cue=0.5,1 --ball red=0.4,0.6 --pot red:lb",
])("%s --out writes a PDF", async (command) => {
  const path = join(createTemporaryDirectory(), "figure.pdf");
  expect(await runCli([...command.split(" "), "--out", path])).toMatchObject({ code: 0 });
  expect(readFileSync(path, "latin1")).toMatch(/^%PDF-.*FontFile2.*%%EOF\n$/s);
});

test("an unknown format is refused", async () => {
  await expect(saveAndRead(buildChart("A"), "a.pgn")).rejects.toThrow(`Did you mean ".png"?`);
});
