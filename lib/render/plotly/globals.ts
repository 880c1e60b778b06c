// The browser globals that Plotly reads. The build binds Plotly's free variables to these exports,
// so Plotly runs in the main realm and leaves `globalThis` unchanged. In a `node:vm` context, each
// access to a global such as `Math` would go through a slow interceptor.

import { createWindow } from "domino";
import serializeXml from "w3c-xmlserializer";
import { installCanvas } from "./canvas.js";
import { installGeometry } from "./geometry.js";
import { installSimpleSelectors } from "./selectors.js";

export { Image, XMLHttpRequest } from "./network.js";

// This element tells Plotly not to insert its style sheet, which an exported SVG does not use.
const { document } = createWindow(
  '<!doctype html><style id="plotly.js-style-global" class="no-inline-styles"></style>',
);
const dominoWindow = document.defaultView as Window & typeof globalThis;

installCanvas(document);
installSimpleSelectors(dominoWindow.SVGElement.prototype);
installGeometry(dominoWindow.SVGElement.prototype, dominoWindow.HTMLElement.prototype);

/** Plotly assigns this to `window`, but reads it as a free variable. */
export const PlotlyGeoAssets = { topojson: {} };

const browserMembers = {
  PlotlyGeoAssets,
  navigator: { userAgent: "simlm" },
  // Plotly draws a uniform heatmap with one pixel per cell if `image-rendering` is supported.
  CSS: { supports: () => true },
  matchMedia: () => ({ matches: false }),
  requestAnimationFrame: (callback: () => void) => setTimeout(callback),
  cancelAnimationFrame: clearTimeout,
  // Plotly constructs a parser on load, but uses it only for the mode bar.
  DOMParser: class {},
  XMLSerializer: class {
    serializeToString = serializeXml;
  },
};

export const window = Object.defineProperties(
  dominoWindow,
  Object.getOwnPropertyDescriptors(browserMembers),
);
export const { navigator, getComputedStyle, requestAnimationFrame, cancelAnimationFrame } = window;
export const { DOMParser, Document, Element, HTMLElement, HTMLCanvasElement, Node } = window;
export { document, window as self };

/** The source of Plotly's element ids. */
export const randomSource = { sample: Math.random };
