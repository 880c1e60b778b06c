import { mkdir, writeFile } from "node:fs/promises";
import { dirname, extname } from "node:path";
import { requireOneOf } from "../core/errors.js";
import type { Figure } from "../figures/base/figure.js";

/** Renderers are imported lazily, because Plotly and PDFKit are slow to load. */
const RENDERERS = {
  ".png": async (figure: Figure): Promise<Buffer> =>
    (await import("./png.js")).toPng(await RENDERERS[".svg"](figure)),
  ".svg": async (figure: Figure): Promise<string> => (await import("./svg.js")).toSvg(figure),
  ".pdf": async (figure: Figure): Promise<Uint8Array> =>
    (await import("./pdf.js")).default({ ...figure, svg: await RENDERERS[".svg"](figure) }),
  ".html": async (figure: Figure): Promise<string> => (await import("./html.js")).toHtml(figure),
  ".csv": async (figure: Figure): Promise<string> =>
    (await import("../core/csv.js")).toCsv(figure.rows),
};

export const FIGURE_FORMATS = Object.keys(RENDERERS) as (keyof typeof RENDERERS)[];

/** Writes an image (.png, .svg, .pdf), an interactive page (.html) or the plotted rows (.csv). */
export async function saveFigure(figure: Figure, path: string): Promise<void> {
  const format = requireOneOf("figure format", extname(path).toLowerCase(), FIGURE_FORMATS);
  const content = await RENDERERS[format](figure);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content);
}
