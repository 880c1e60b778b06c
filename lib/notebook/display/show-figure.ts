import { toBase64 } from "@exodus/bytes/base64.js";
import type { Data } from "plotly.js-dist";
import { InputError } from "../../core/errors.js";
import { type Figure, toPlotly } from "../../figures/base/figure.js";
import { isHeadless, publishFigure } from "../host/index.js";

/** The maximum number of heatmap cells in a figure's Plotly output, by kind of kernel. */
const MAX_HEADLESS_CELLS = 40_000;
const MAX_INTERACTIVE_CELLS = 400_000;

/** A wider figure (px) has no fixed width, so Plotly fits it to the output area. */
const MAX_FIXED_WIDTH = 800;

/** A heatmap on a uniform grid, as `buildErrorMapTraces` returns. */
type UniformHeatmap = Data & { z: (number | null)[][]; dx: number; dy: number };
const isUniformHeatmap = (trace: Data): trace is UniformHeatmap =>
  trace.type === "heatmap" && Array.isArray(trace.z) && "dx" in trace && "dy" in trace;

/** Encodes every `stride`-th cell as a typed array: Jupyter would save one line per JSON number. */
function encodeHeatmap(heatmap: UniformHeatmap, stride: number): object {
  const downsampleItems = <Item>(items: Item[]): Item[] =>
    items.filter((_, index) => index % stride === 0);
  const rows = downsampleItems(heatmap.z).map(downsampleItems);
  const cells = Float32Array.from(rows.flat(), (value) => value ?? Number.NaN);
  const bdata = toBase64(new Uint8Array(cells.buffer));
  const z = { dtype: "f4", bdata, shape: `${rows.length},${rows[0].length}` };
  return { ...heatmap, z, dx: heatmap.dx * stride, dy: heatmap.dy * stride };
}

function buildPlotlyOutput(figure: Figure): object {
  const cellCount = figure.data
    .filter(isUniformHeatmap)
    .reduce((sum, { z }) => sum + z.length * z[0].length, 0);
  const maxCellCount = isHeadless() ? MAX_HEADLESS_CELLS : MAX_INTERACTIVE_CELLS;
  const stride = Math.ceil(Math.sqrt(cellCount / maxCellCount));
  const data = figure.data.map((trace) =>
    isUniformHeatmap(trace) ? encodeHeatmap(trace, stride) : trace,
  );
  const { layout, ...rest } = toPlotly(figure);
  const width = figure.width > MAX_FIXED_WIDTH ? undefined : figure.width;
  return { ...rest, data, layout: { ...layout, width } };
}

/**
 * Displays `figure`: interactively if the front end has Plotly, and as a PNG otherwise. With a
 * `name`, it also writes NAME.png, NAME.svg and NAME.csv in figures/.
 */
export async function showFigure(figure: Figure, name?: string): Promise<void> {
  if (name !== undefined && !/^\w[\w.-]*$/.test(name))
    throw new InputError(`name must consist of letters, digits, ".", "_" and "-", not "${name}".`);
  const display = {
    data: { "application/vnd.plotly.v1+json": buildPlotlyOutput(figure), "text/plain": figure.alt },
    metadata: { "image/png": { alt: figure.alt }, simlm: { name, grids: figure.grids } },
  };
  await publishFigure({ figure, name, display });
}
