import { createRequire } from "node:module";

const { resolve } = createRequire(import.meta.url);

export const PLOTLY_FILE = resolve("plotly.js-dist");

/** The only fonts in a saved image, so that the output does not depend on the system's fonts. */
export const FONT_FILES = {
  regular: resolve("dejavu-fonts-ttf/ttf/DejaVuSans.ttf"),
  bold: resolve("dejavu-fonts-ttf/ttf/DejaVuSans-Bold.ttf"),
  oblique: resolve("dejavu-fonts-ttf/ttf/DejaVuSans-Oblique.ttf"),
};
