import DOMPurify from "dompurify";
import { createContext, type VNode } from "preact";
import { useContext, useEffect, useMemo, useRef, useState } from "preact/hooks";
import { getErrorMessage } from "../../../core/errors.js";
import type { PlotlyFigure } from "../../../figures/base/figure.js";
import type { CellError } from "../../../notebook/interpreter/interpreter.js";
import type { MimeBundle } from "../../../notebook/ipynb.js";
import { Html, makeScrollable, toHtml } from "../../pages/markdown.js";
import { Scroll } from "../../scroll.js";
import { loadPlotly } from "../shared/load.js";
import type { EditorCell } from "./cells.js";
import type { EditorData } from "./launch.js";
import type { Output } from "./protocol.js";

export const LinksContext = createContext<EditorData["links"]>({});

// An output must not cause a request, even to the site's own host. CSS can escape `url(` with `\`.
DOMPurify.addHook("uponSanitizeAttribute", (_node, attribute) => {
  const { attrName, attrValue } = attribute;
  if (attrName === "src" && !attrValue.startsWith("data:")) attribute.keepAttr = false;
  if (attrName === "style" && /url\(|image-set\(|\\/i.test(attrValue)) attribute.keepAttr = false;
});

const sanitizeHtml = (html: string): string =>
  DOMPurify.sanitize(html, {
    // KaTeX's MathML has these two.
    ADD_TAGS: ["semantics", "annotation"],
    FORBID_TAGS: ["style", "form", "image", "feImage"],
    FORBID_ATTR: ["srcset", "background", "poster"],
  });

export function Markdown({ text }: { text: string }): VNode {
  const links = useContext(LinksContext);
  const html = useMemo(() => {
    const resolveLink = (href: string): string | undefined =>
      Object.hasOwn(links, href) ? links[href] : /^(https?:|#).*/.exec(href)?.[0];
    return sanitizeHtml(toHtml(text, resolveLink));
  }, [text, links]);
  return <Html html={html} />;
}

/** A figure without a fixed width fills its container, but is at least this wide (px). */
const MIN_FLUID_WIDTH = 720;

/** Draws `figure` when it first nears the viewport, since Plotly blocks the page while it draws. */
function Plot({ figure, alt }: { figure: PlotlyFigure; alt?: string }): VNode {
  const container = useRef<HTMLDivElement>(null);
  const [error, setError] = useState<string>();
  useEffect(() => {
    const element = container.current as HTMLDivElement;
    let purgePlot = (): void => {};
    async function drawPlot(): Promise<void> {
      const Plotly = await loadPlotly();
      if (!element.isConnected) return;
      purgePlot = (): void => Plotly.purge(element);
      await Plotly.newPlot(element, { ...figure, config: { ...figure.config, responsive: true } });
    }
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      drawPlot().catch((cause) => setError(getErrorMessage(cause)));
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      purgePlot();
    };
  }, [figure]);
  const { width, height } = figure.layout;
  if (error) return <p class="error-message">The figure cannot be drawn: {error}</p>;
  return (
    <figure class="report-figure" aria-label={alt} style={{ maxWidth: width && `${width}px` }}>
      <Scroll>
        <div
          ref={container}
          style={{ minWidth: `${width ?? MIN_FLUID_WIDTH}px`, height: `${height}px` }}
        />
      </Scroll>
    </figure>
  );
}

function Display({ data }: { data: MimeBundle }): VNode | null {
  const { "text/plain": text, "text/markdown": markdown, "text/html": html } = data;
  const figure = data["application/vnd.plotly.v1+json"] as PlotlyFigure | undefined;
  const safeHtml = useMemo(() => html && sanitizeHtml(makeScrollable(html)), [html]);
  // Only a saved figure has an image, which shows without loading Plotly.
  if (data["image/png"])
    return (
      <figure class="report-figure saved-figure">
        <Scroll>
          <img src={`data:image/png;base64,${data["image/png"]}`} alt={text ?? ""} />
        </Scroll>
      </figure>
    );
  if (figure) return <Plot figure={figure} alt={text} />;
  if (markdown) return <Markdown text={markdown} />;
  if (safeHtml) return <Html html={safeHtml} />;
  return text ? <pre class="text-output">{text}</pre> : null;
}

/** Names the innermost and outermost locations. Cells are numbered as in `simlm reproduce`. */
function formatError(
  { message, locations }: CellError,
  cell: EditorCell,
  cells: EditorCell[],
): string {
  const labels = locations.map(({ cellId, line }) => {
    const cellNumber = cells.findIndex(({ id }) => id === cellId) + 1;
    return `${cellNumber > 0 ? `cell ${cellNumber}` : "a deleted cell"}, line ${line}`;
  });
  const [innermost = `cell ${cells.indexOf(cell) + 1}`, ...callers] = new Set(labels);
  const caller = callers.length > 0 ? ` (called from ${callers.at(-1)})` : "";
  return `In ${innermost}${caller}:\n${message}`;
}

export function OutputView(props: {
  output: Output;
  cell: EditorCell;
  cells: EditorCell[];
}): VNode {
  const { output, cell, cells } = props;
  if (output.type === "display") return <Display data={output.data} />;
  if (output.type === "stream")
    return <pre class={`text-output ${output.name}`}>{output.text}</pre>;
  return (
    <pre class="error-message text-output" role="alert">
      {formatError(output, cell, cells)}
    </pre>
  );
}
