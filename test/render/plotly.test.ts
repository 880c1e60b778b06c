import { execFileSync } from "node:child_process";
import { JSDOM } from "jsdom";
import { expect, onTestFinished, test, vi } from "vitest";
import type { Figure } from "../../lib/figures/base/figure.js";
import { loadPlotlyRuntime } from "../../lib/render/plotly/load.js";
import { toSvg } from "../../lib/render/svg.js";
import { TRACE_SAMPLES } from "./trace-samples.js";

const buildFigure = (data: object[], layout = {}): Figure => ({
  data,
  layout,
  width: 500,
  height: 400,
  alt: "A sample",
  rows: [],
});

async function renderDocument(figure: Figure) {
  return new JSDOM(await toSvg(figure), { contentType: "image/svg+xml" }).window.document;
}

/** Renders in a new process, which has registered no Plotly module. */
function renderInNewProcess(figure: Figure, nodeFlags: string[] = []) {
  const program = `
    const { toSvg } = await import("./dist/render/svg.js");
    const globalNames = Object.keys(globalThis);
    const svg = await toSvg(${JSON.stringify(figure)});
    const addedGlobals = Object.keys(globalThis).filter((name) => !globalNames.includes(name));
    console.log(JSON.stringify({ svg, addedGlobals }));`;
  const args = [...nodeFlags, "--input-type=module", "-e", program];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }));
}

test.for(Object.keys(TRACE_SAMPLES))("a %s trace is drawn", async (type) => {
  const { data, selector } = TRACE_SAMPLES[type];
  expect((await renderDocument(buildFigure(data))).querySelector(selector)).not.toBeNull();
});

test("a date axis uses the trace's calendar", async () => {
  const trace = { x: ["5760-01-01", "5760-06-01"], y: [1, 2], xcalendar: "hebrew" };
  const svg = await toSvg(buildFigure([trace], { xaxis: { calendar: "hebrew" } }));
  expect(svg).toContain("Nis 5760");
});

test("a geographic map loads its outlines with fetch", async () => {
  const coastlines = { type: "GeometryCollection", geometries: [] };
  const topology = { type: "Topology", arcs: [], objects: { coastlines } };
  const fetchMock = vi.spyOn(globalThis, "fetch").mockResolvedValue(Response.json(topology));
  onTestFinished(() => fetchMock.mockRestore());
  const trace = { type: "scattergeo", lon: [0, 9], lat: [0, 9] };
  const document = await renderDocument(buildFigure([trace]));
  expect(document.querySelectorAll(".point")).toHaveLength(2);
  expect(fetchMock).toHaveBeenCalledOnce();
});

test("a 3D trace is refused, and the next figure is drawn", async () => {
  await expect(toSvg(buildFigure([{ type: "surface", z: [[1, 2]] }]))).rejects.toThrow(
    'A "surface" trace requires WebGL',
  );
  expect(await toSvg(buildFigure(TRACE_SAMPLES.bar.data))).toContain("bartext");
});

test("the SVG depends on neither earlier figures nor the code cache, and no global is added", async () => {
  for (const { data } of Object.values(TRACE_SAMPLES)) await toSvg(buildFigure(data));
  const figure = buildFigure([...TRACE_SAMPLES.heatmap.data, ...TRACE_SAMPLES.bar.data]);
  const expected = { svg: await toSvg(figure), addedGlobals: [] };
  expect(renderInNewProcess(figure)).toEqual(expected);
  // V8 rejects a code cache that was created with other flags.
  expect(renderInNewProcess(figure, ["--no-opt"])).toEqual(expected);
});

test("V8 accepts the code cache that the build wrote", () => {
  expect(loadPlotlyRuntime().script.cachedDataRejected).toBe(false);
});

test("rendering does not mutate the figure", async () => {
  const figure = buildFigure([{ type: "heatmap", z: [[1, null, "2"]] }, { y: [1, 2] }], {
    xaxis: {},
  });
  const original = structuredClone(figure);
  await toSvg(figure);
  expect(figure).toEqual(original);
});
