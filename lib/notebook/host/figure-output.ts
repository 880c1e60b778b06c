import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { toCsv } from "../../core/csv.js";
import type { Figure } from "../../figures/base/figure.js";
import { checkFigureFiles } from "../../render/overwrite.js";
import { getFiguresDirectory } from "../directories.js";
import type { DisplayData } from "../ipynb.js";
import { renderImages } from "./render.js";

/** A call of `showFigure`. `display` lacks the figure's PNG. */
export interface FigureOutput {
  figure: Figure;
  name?: string;
  display: DisplayData;
}

/** Writes `basePath.FORMAT` for each key of `contents`. */
async function saveFigureFiles(
  basePath: string,
  contents: Record<string, string | Buffer>,
): Promise<void> {
  checkFigureFiles(basePath, Object.keys(contents));
  await mkdir(dirname(basePath), { recursive: true });
  for (const [format, content] of Object.entries(contents))
    await writeFile(`${basePath}.${format}`, content);
}

/** Returns `display` with the figure's PNG. With a `name`, it also writes the figure's files. */
export async function renderFigureOutput(
  { figure, name, display }: FigureOutput,
  notebookDirectory: string,
): Promise<DisplayData> {
  const { svg, pngs } = await renderImages(figure, name === undefined ? [1] : [1, 2]);
  if (name !== undefined)
    await saveFigureFiles(join(getFiguresDirectory(notebookDirectory), name), {
      svg,
      png: Buffer.from(pngs[1], "base64"),
      csv: toCsv(figure.rows),
    });
  return { ...display, data: { ...display.data, "image/png": pngs[0] } };
}
