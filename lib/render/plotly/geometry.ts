import { createCanvas } from "@napi-rs/canvas";
import { max, min } from "d3-array";
import { svgPathProperties } from "svg-path-properties";

// domino has no layout engine. Without these measurements, Plotly silently clips legends,
// overlaps tick labels and omits bar labels.

type SvgPoint = { x: number; y: number };

/** DejaVu Sans, in ems. */
const ASCENT = 0.928;
const DESCENT = 0.236;

const measuringContext = createCanvas(1, 1).getContext("2d");
const getNumericAttribute = (element: Element, name: string): number =>
  Number.parseFloat(element.getAttribute(name) ?? "") || 0;
const getChildElements = (element: Element): Element[] =>
  [...element.childNodes].filter(
    (child): child is Element => child.nodeType === child.ELEMENT_NODE,
  );
const getCorners = (x: number, y: number, width: number, height: number): SvgPoint[] => [
  { x, y },
  { x: x + width, y },
  { x, y: y + height },
  { x: x + width, y: y + height },
];

function getInheritedStyle(element: Element | null, name: string): string {
  if (!element) return "";
  const value = (element as SVGElement).style?.getPropertyValue(name) || element.getAttribute(name);
  return value || getInheritedStyle(element.parentElement, name);
}

function getFontSize(element: Element | null): number {
  if (!element) return 12;
  const value = (element as SVGElement).style.getPropertyValue("font-size");
  if (value.endsWith("px")) return Number.parseFloat(value);
  return (getFontSize(element.parentElement) * (Number.parseFloat(value) || 100)) / 100;
}

/** Widths in px, by font and text. Plotly measures each label several times in a figure. */
const textWidths = new Map<string, number>();
const MAX_CACHED_TEXT_WIDTHS = 10_000;

function measureString(text: string, font: string): number {
  const key = `${font} ${text}`;
  let width = textWidths.get(key);
  if (width === undefined) {
    if (textWidths.size >= MAX_CACHED_TEXT_WIDTHS) textWidths.clear();
    measuringContext.font = font;
    width = measuringContext.measureText(text).width;
    textWidths.set(key, width);
  }
  return width;
}

function measureTextWidth(element: Element): number {
  const isBold = /bold|[6-9]00/.test(getInheritedStyle(element, "font-weight"));
  const font = `${isBold ? "bold " : ""}${getFontSize(element)}px "DejaVu Sans"`;
  let width = 0;
  for (const child of element.childNodes) {
    if (child.nodeType === child.TEXT_NODE) width += measureString(child.textContent ?? "", font);
    else width += measureTextWidth(child as Element);
  }
  return width;
}

function getTextCorners(text: Element): SvgPoint[] {
  if (!text.textContent) return [];
  const lines = getChildElements(text).filter((child) => child.getAttribute("class") === "line");
  const width = Math.max(...(lines.length > 0 ? lines : [text]).map(measureTextWidth));
  const size = getFontSize(text);
  const anchor = ["middle", "end"].indexOf(getInheritedStyle(text, "text-anchor")) + 1;
  const lastLine = lines.length > 0 ? getNumericAttribute(lines[lines.length - 1], "dy") : 0;
  const top = getNumericAttribute(text, "y") + (getNumericAttribute(text, "dy") - ASCENT) * size;
  const height = (ASCENT + lastLine + DESCENT) * size;
  return getCorners(getNumericAttribute(text, "x") - (anchor * width) / 2, top, width, height);
}

/** Transforms `points` from the coordinates of `element` to those of its parent. */
function applyTransform(element: Element, points: SvgPoint[]): SvgPoint[] {
  const transforms = [...(element.getAttribute("transform") ?? "").matchAll(/(\w+)\(([^)]*)\)/g)];
  return transforms.reduceRight((result, [, kind, parameters]) => {
    const [a, b, c = 0] = parameters.split(/[\s,]+/).map(Number);
    return result.map(({ x, y }): SvgPoint => {
      if (kind === "translate") return { x: x + a, y: y + (b ?? 0) };
      if (kind === "scale") return { x: x * a, y: y * (b ?? a) };
      const cos = Math.cos((a * Math.PI) / 180);
      const sin = Math.sin((a * Math.PI) / 180);
      const dx = x - (b ?? 0);
      const dy = y - c;
      return { x: (b ?? 0) + dx * cos - dy * sin, y: c + dx * sin + dy * cos };
    });
  }, points);
}

function getOutlinePoints(element: Element): SvgPoint[] {
  if (element.localName === "text") return getTextCorners(element);
  if (element.localName === "rect") {
    const [x, y, width, height] = ["x", "y", "width", "height"].map((name) =>
      getNumericAttribute(element, name),
    );
    return getCorners(x, y, width, height);
  }
  return getChildElements(element).flatMap((child) =>
    applyTransform(child, getOutlinePoints(child)),
  );
}

function computeBounds(points: SvgPoint[]): Omit<DOMRect, "toJSON"> {
  // Quantize to 1/64 px, as browsers do, so that rounding in Math.sin cannot change the SVG.
  const quantizeEdge = (edge = 0): number => Math.round(edge * 64) / 64;
  const left = quantizeEdge(min(points, ({ x }) => x));
  const right = quantizeEdge(max(points, ({ x }) => x));
  const top = quantizeEdge(min(points, ({ y }) => y));
  const bottom = quantizeEdge(max(points, ({ y }) => y));
  return { x: left, y: top, left, top, right, bottom, width: right - left, height: bottom - top };
}

/** Implements the measurement methods that Plotly calls. HTML elements have no size. */
export function installGeometry(svgPrototype: SVGElement, htmlPrototype: HTMLElement): void {
  const parsePath = (element: Element): InstanceType<typeof svgPathProperties> =>
    new svgPathProperties(element.getAttribute("d") ?? "");
  const methods: ThisType<Element> = {
    getBBox() {
      return computeBounds(getOutlinePoints(this));
    },
    getBoundingClientRect() {
      let points = getOutlinePoints(this);
      for (let node: Element | null = this; node; node = node.parentElement)
        points = applyTransform(node, points);
      return computeBounds(points);
    },
    getComputedTextLength() {
      return measureTextWidth(this);
    },
    getTotalLength() {
      return parsePath(this).getTotalLength();
    },
    getPointAtLength(length: number) {
      return parsePath(this).getPointAtLength(length);
    },
  };
  Object.assign(svgPrototype, methods);
  Object.assign(htmlPrototype, { getBoundingClientRect: () => computeBounds([]) });
}
