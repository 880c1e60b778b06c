import { rgb } from "d3-color";
import { scaleLinear } from "d3-scale";
import type { MapScale } from "../../../figures/shared/map-scale.js";
import type { MapGrid } from "./map-grid.js";

/** Packs `colour` as one element of a Uint32Array view of `ImageData`. */
export function toPixel(colour: string): number {
  const { r, g, b } = rgb(colour);
  return new Uint32Array(Uint8ClampedArray.of(r, g, b, 255).buffer)[0];
}

const SHADE_COUNT = 256;

/** Returns the pixels of `grid`, from its top row, and the cell count of each legend entry. */
export function shadeGrid(
  { size, values, statuses }: MapGrid,
  { stops, legend, getLegendIndex, getPosition }: MapScale,
): { pixels: Uint32Array<ArrayBuffer>; legendCounts: Uint32Array } {
  const getColour = scaleLinear(
    stops.map(({ position }) => position),
    stops.map(({ colour }) => colour),
  );
  const shades = Uint32Array.from({ length: stops.length && SHADE_COUNT + 1 }, (_, index) =>
    toPixel(getColour(index / SHADE_COUNT)),
  );
  const legendPixels = Uint32Array.from(legend, ({ colour }) => toPixel(colour));
  const legendCounts = new Uint32Array(legend.length);
  const pixels = new Uint32Array(size * size);
  for (let row = 0, index = 0; row < size; row++)
    for (let pixel = (size - 1 - row) * size, end = pixel + size; pixel < end; pixel++, index++) {
      const legendIndex = getLegendIndex(values[index], statuses[index]);
      if (legendIndex < 0)
        pixels[pixel] = shades[(SHADE_COUNT * getPosition(values[index]) + 0.5) | 0];
      else {
        pixels[pixel] = legendPixels[legendIndex];
        legendCounts[legendIndex]++;
      }
    }
  return { pixels, legendCounts };
}
