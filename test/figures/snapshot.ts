import { expect } from "vitest";
import type { Figure } from "../../lib/figures/base/figure.js";
import { toSvg } from "../../lib/render/svg.js";

/**
 * Compares a figure with snapshots/NAME.svg beside the test. Embedded images are omitted, as
 * their compression differs between processors: test a heatmap's cells in its data.
 */
export async function expectSnapshot(figure: Figure, name: string) {
  const svg = (await toSvg(figure))
    .replace(/;base64,[^"]+/g, ";base64,")
    .replaceAll("><g", ">\n<g");
  await expect(svg).toMatchFileSnapshot(`snapshots/${name}.svg`);
}
