import { createRequire } from "node:module";
import type { Sharp } from "sharp";
import { FONT_FILES } from "./assets.js";
import type { Bitmap } from "./plotly/canvas.js";

// `require` loads these packages in half the time of `import`.
const require = createRequire(import.meta.url);
const { Resvg }: typeof import("@resvg/resvg-js") = require("@resvg/resvg-js");
const sharp: typeof import("sharp").default = require("sharp");

// No image is processed twice, so libvips' operation cache would only retain memory.
sharp.cache(false);

/** A 256-colour palette cuts the size of a rough terrain's heatmap to a third. */
const encodePalettePng = (image: Sharp): Promise<Buffer> =>
  image.png({ palette: true, dither: 0, effort: 1 }).toBuffer();

/** The last result of `outlineText`, as a notebook rasterizes each figure at two scales. */
let lastOutline: { svg: string; outlinedSvg: Buffer } | undefined;

/** Converts the text of `svg` to paths, as sharp cannot load our font. */
function outlineText(svg: string): Buffer {
  // resvg ignores Plotly's `image-rendering` CSS, and would interpolate a heatmap.
  const pixelatedSvg = svg.replace(
    /(<image [^>]*?)style="image-rendering:[^"]*"/g,
    '$1image-rendering="optimizeSpeed"',
  );
  const outlinedSvg = new Resvg(pixelatedSvg, {
    font: {
      loadSystemFonts: false,
      fontFiles: Object.values(FONT_FILES),
      defaultFontFamily: "DejaVu Sans",
    },
  }).toString();
  return Buffer.from(outlinedSvg);
}

/** Rasterizes `svg` at `scale` pixels per CSS pixel. 2 gives about 300 dpi at page width. */
export function toPng(svg: string, scale = 2): Promise<Buffer> {
  if (lastOutline?.svg !== svg) lastOutline = { svg, outlinedSvg: outlineText(svg) };
  // sharp rasterizes, as resvg aborts the process on a point far outside the axes.
  return encodePalettePng(sharp(lastOutline.outlinedSvg, { density: 72 * scale, unlimited: true }));
}

/** Encodes an image that an SVG embeds, such as a heatmap. */
export const encodeBitmap = ({ data, width, height }: Bitmap): Promise<Buffer> =>
  encodePalettePng(sharp(data, { raw: { width, height, channels: 4 } }));
