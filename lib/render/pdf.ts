import { createRequire } from "node:module";
import { buffer } from "node:stream/consumers";
import PDFDocument from "pdfkit";
import type { Figure } from "../figures/base/figure.js";
import { FONT_FILES } from "./assets.js";

type SelectFont = (family: string, isBold: boolean, isItalic: boolean) => string;

const drawSvg: (
  document: PDFKit.PDFDocument,
  svg: string,
  x: number,
  y: number,
  options: { fontCallback: SelectFont },
) => void = createRequire(import.meta.url)("svg-to-pdfkit");

const POINTS_PER_PIXEL = 72 / 96;

const selectFont: SelectFont = (_family, isBold, isItalic) =>
  isBold ? FONT_FILES.bold : isItalic ? FONT_FILES.oblique : FONT_FILES.regular;

const MIN_DASH_LENGTH = 1e-6;

class FigureDocument extends PDFDocument {
  /** svg-to-pdfkit emits zero-length dashes, which PDF allows but PDFKit rejects. */
  override dash(lengths: number | number[], options: { phase?: number }): this {
    const positiveLengths = [lengths].flat().map((length) => Math.max(length, MIN_DASH_LENGTH));
    // PDFKit accepts an array, but its type declarations omit that.
    return super.dash(positiveLengths as unknown as number, options);
  }
}

/** A figure that has been drawn as SVG. */
export type PdfJob = Pick<Figure, "width" | "height" | "alt"> & { svg: string };

/** Renders a one-page vector PDF of the figure's size, with subsets of its fonts embedded. */
export default function toPdf({ svg, width, height, alt }: PdfJob): Promise<Uint8Array> {
  const document = new FigureDocument({
    size: [width * POINTS_PER_PIXEL, height * POINTS_PER_PIXEL],
    font: FONT_FILES.regular,
    // Transparency needs PDF 1.4.
    pdfVersion: "1.4",
    // The file id is a hash of `info`, so a fixed date makes the output reproducible.
    info: { Title: alt, CreationDate: new Date(0) },
  });
  drawSvg(document, svg, 0, 0, { fontCallback: selectFont });
  document.end();
  return buffer(document);
}
