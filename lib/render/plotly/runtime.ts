// The entry point of the bundle that `build.ts` writes and `load.ts` runs.

import Plotly from "plotly.js-dist";
import type { PlotlyFigure } from "../../figures/base/figure.js";
import { type Bitmap, takeBitmaps } from "./canvas.js";
import { randomSource } from "./globals.js";

/** `build.ts` adds these loaders, in place of the registration of every module on load. */
const { moduleLoaders } = Plotly as unknown as {
  moduleLoaders: Map<string, () => Parameters<typeof Plotly.register>[0]>;
};

function registerModule(name: string): void {
  const loadModule = moduleLoaders.get(name);
  if (loadModule) Plotly.register(loadModule());
  moduleLoaders.delete(name);
}

/** Copies `figure` as JSON, because Plotly mutates its input. It does not mutate a heatmap's grid. */
function serializeFigure(figure: PlotlyFigure): { json: string; grids: unknown[] } {
  const grids = figure.data.map((trace) => (trace.type === "heatmap" ? trace.z : undefined));
  const data = figure.data.map((trace, index) => (grids[index] ? { ...trace, z: null } : trace));
  return { json: JSON.stringify({ ...figure, data }), grids };
}

/** An SVG document, in which each key of `bitmaps` is the placeholder URL of an image. */
export interface Drawing {
  svg: string;
  bitmaps: Map<string, Bitmap>;
}

/** Draws `figure`, with element ids from `random`. Calls must not overlap: they share a document. */
export async function drawFigure(
  figure: PlotlyFigure,
  { width, height, random }: { width: number; height: number; random: () => number },
): Promise<Drawing> {
  const { json, grids } = serializeFigure(figure);
  const copy = JSON.parse(json);
  for (const [index, grid] of grids.entries()) if (grid) copy.data[index].z = grid;
  for (const { type } of figure.data) if (type) registerModule(type);
  if (json.includes('calendar":')) registerModule("calendars");
  randomSource.sample = random;
  const options = { format: "svg", imageDataOnly: true, width, height } as const;
  const svg = await Plotly.toImage(copy, options);
  return { svg, bitmaps: takeBitmaps(svg) };
}
