import { InputError } from "../core/errors.js";
import { escapeHtml } from "../core/escape.js";
import { createRandom } from "../core/random.js";
import { type Figure, toPlotly } from "../figures/base/figure.js";
import { loadPlotlyRuntime, type PlotlyRuntime } from "./plotly/load.js";
import type { Drawing } from "./plotly/runtime.js";
import { encodeBitmap } from "./png.js";

/** Without WebGL, Plotly cannot draw these 3D scenes and tile maps, and may never return. */
const UNSUPPORTED_TYPE =
  /^(scatter3d|mesh3d|surface|isosurface|volume|cone|streamtube|(scatter|choropleth|density)map)$/;

let runtime: PlotlyRuntime | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Calls are serialized, because they share one document. */
function enqueueDrawing(figure: Figure): Promise<Drawing> {
  const { width, height, alt } = figure;
  const drawing = queue.then(() => {
    runtime ??= loadPlotlyRuntime().runtime;
    // Seed Plotly's random element ids: reproducible, but distinct between figures.
    const random = createRandom("figure", alt);
    return runtime.drawFigure(toPlotly({ ...figure, frames: undefined }), {
      width,
      height,
      random,
    });
  });
  queue = drawing.then(
    () => {},
    () => {},
  );
  return drawing;
}

/** Renders deterministic SVG. */
export async function toSvg(figure: Figure): Promise<string> {
  for (const { type = "scatter" } of figure.data) {
    if (UNSUPPORTED_TYPE.test(type))
      throw new InputError(`A "${type}" trace requires WebGL, so it can be saved only as .html.`);
  }
  const { svg, bitmaps } = await enqueueDrawing(figure);
  const images = await Promise.all(
    Array.from(bitmaps, async ([url, bitmap]) => ({ url, png: await encodeBitmap(bitmap) })),
  );
  const describedSvg = svg
    // resvg cannot parse quoted URLs, and would fill colour bars with black.
    .replace(/url\('(#[^']*)'\)/g, "url($1)")
    .replace(">", () => ` role="img"><desc>${escapeHtml(figure.alt)}</desc>`);
  return images.reduce(
    (result, { url, png }) =>
      result.replaceAll(`href="${url}"`, `href="data:image/png;base64,${png.toString("base64")}"`),
    describedSvg,
  );
}
