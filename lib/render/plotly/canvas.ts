import { type Canvas, createCanvas } from "@napi-rs/canvas";

/** Row-major RGBA pixels. */
export interface Bitmap {
  data: Uint8ClampedArray;
  width: number;
  height: number;
}

/** The canvases of the current figure, by the placeholder URL that `toDataURL` returned. */
const exportedCanvases = new Map<string, Canvas>();

/**
 * Implements the 2D canvas, on which Plotly paints heatmaps. `toDataURL` returns a placeholder, so
 * that each image is encoded once, and only if it is in the final SVG.
 */
export function installCanvas(document: Document): void {
  const canvases = new WeakMap<HTMLCanvasElement, Canvas>();
  const getBackingCanvas = (element: HTMLCanvasElement): Canvas => {
    const canvas = canvases.get(element) ?? createCanvas(element.width, element.height);
    canvases.set(element, canvas);
    return canvas;
  };
  const methods: ThisType<HTMLCanvasElement> = {
    getContext(contextType: string) {
      return contextType === "2d" ? getBackingCanvas(this).getContext("2d") : null;
    },
    toDataURL() {
      const url = `data:image/png;canvas,${exportedCanvases.size}`;
      exportedCanvases.set(url, getBackingCanvas(this));
      return url;
    },
  };
  // domino's stubs of these methods are read-only, so each canvas shadows them.
  const createElement = document.createElement.bind(document);
  Object.defineProperty(document, "createElement", {
    value: (name: string) =>
      name === "canvas"
        ? Object.defineProperties(createElement(name), Object.getOwnPropertyDescriptors(methods))
        : createElement(name),
  });
}

/** Returns the pixels for each placeholder URL in `svg`, and releases all exported canvases. */
export function takeBitmaps(svg: string): Map<string, Bitmap> {
  const bitmaps = new Map<string, Bitmap>();
  for (const [url, canvas] of exportedCanvases) {
    if (svg.includes(`href="${url}"`))
      bitmaps.set(url, canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height));
  }
  exportedCanvases.clear();
  return bitmaps;
}
