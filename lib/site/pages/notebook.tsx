import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type Slugger from "github-slugger";
import type { VNode } from "preact";
import { escapeHtml } from "../../core/escape.js";
import type { CellOutput, DisplayOutput } from "../../notebook/ipynb.js";
import type { WriteSiteFile } from "../build/directory.js";
import { Scroll } from "../scroll.js";
import { createDataScript } from "../urls.js";
import { encodePath } from "./links.js";
import { Html, highlightCode, makeScrollable, toHtml } from "./markdown.js";
import type { NotebookFile } from "./notebook-files.js";

const PLOTLY_MIME_TYPE = "application/vnd.plotly.v1+json";
/** Byte offset of the width in a PNG header. The height follows it. */
const PNG_SIZE_OFFSET = 16;
/** A wider figure (px) scrolls rather than shrink below `MIN_FIGURE_SCALE`, to stay legible. */
const MAX_UNSCROLLED_WIDTH = 800;
const MIN_FIGURE_SCALE = 0.55;

export interface RenderContext {
  write: WriteSiteFile;
  /** The directory of saved figure files. */
  figures: string;
  /** The relative URL of the site root. */
  root: string;
  resolveLink(href: string): string | undefined;
  /** Generates the ids of the page's headings. */
  slugger: Slugger;
}

/** Renders a figure as an image with an interactive toggle, and links to its notebook and data. */
function renderFigure(
  output: DisplayOutput,
  notebook: string,
  id: string,
  context: RenderContext,
): VNode {
  const { write, figures, root } = context;
  const { data, metadata } = output;
  const { name, grids = [] } = metadata.simlm ?? {};
  const pngBytes = Buffer.from(data["image/png"] ?? "", "base64");
  const [width, height] = [0, 4].map((offset) => pngBytes.readUInt32BE(PNG_SIZE_OFFSET + offset));
  const toUrl = (path: string): string => root + encodePath(path);
  const [csv, svg, png] = ["csv", "svg", "png"].map((format) => {
    const file = `${name}.${format}`;
    if (!/^\w[\w.-]*$/.test(name ?? "") || !existsSync(join(figures, file))) return undefined;
    write(`figures/${file}`, readFileSync(join(figures, file)));
    return toUrl(`figures/${file}`);
  });
  if (png === undefined) write(`report/${id}.png`, pngBytes);
  const plotlyJson = data[PLOTLY_MIME_TYPE] ? JSON.stringify(data[PLOTLY_MIME_TYPE]) : undefined;
  if (plotlyJson) write(`report/${id}.js`, createDataScript(plotlyJson));
  // The Plotly JSON has what a CSV omits, such as the points of a path.
  const json = plotlyJson && `report/${id}.json`;
  if (json) write(json, plotlyJson);
  const source = png ?? toUrl(`report/${id}.png`);
  const minWidth = width > MAX_UNSCROLLED_WIDTH ? Math.round(MIN_FIGURE_SCALE * width) : 0;
  const alt = data["text/plain"] ?? "";
  return (
    <figure class="report-figure" id={name} style={`max-width:${width}px`}>
      <Scroll>
        <div class="figure-frame" style={`min-width:${minWidth}px;aspect-ratio:${width}/${height}`}>
          <img src={source} width={width} height={height} alt={alt} loading="lazy" />
          <div class="interactive-plot" />
        </div>
      </Scroll>
      <figcaption>
        {plotlyJson && (
          <button
            type="button"
            aria-pressed="false"
            data-figure={`report/${encodeURIComponent(id)}.js`}
          >
            Interactive
          </button>
        )}
        <a href={toUrl(`report/${notebook}.ipynb`)} download>
          Notebook
        </a>
        {csv && (
          <a href={csv} download>
            {grids.length > 0 ? "Summary (CSV)" : "Data (CSV)"}
          </a>
        )}
        {json && (
          <a href={toUrl(json)} download>
            {csv || grids.length > 0 ? "Plotly JSON" : "Data (JSON)"}
          </a>
        )}
        {svg && <a href={svg}>SVG</a>}
        <a href={source}>PNG</a>
        {grids.length > 0 && (
          <span class="grid-downloads">
            Data (CSV):
            {grids.map((grid, index) => (
              <button
                key={index}
                type="button"
                class="link"
                data-grid={JSON.stringify(grid)}
                data-file-name={`${name ?? id}-${index + 1}.csv`}
              >
                {grid.label}
              </button>
            ))}
          </span>
        )}
      </figcaption>
    </figure>
  );
}

function renderText(text = ""): VNode {
  const escaped = escapeHtml(stripVTControlCharacters(text));
  return <Html html={escaped && `<pre class="text-output">${escaped}</pre>`} />;
}

function renderOutput(
  output: CellOutput,
  notebook: string,
  id: string,
  context: RenderContext,
): VNode {
  if (output.output_type === "error") return renderText("");
  if (output.output_type === "stream") return renderText(output.text);
  const { data } = output;
  if (data["image/png"]) return renderFigure(output, notebook, id, context);
  if (data["text/markdown"])
    return <Html html={toHtml(data["text/markdown"], context.resolveLink, context.slugger)} />;
  if (data["text/html"])
    return (
      <div class="html-output" data-name={id}>
        <Html html={makeScrollable(data["text/html"])} />
      </div>
    );
  return renderText(data["text/plain"]);
}

/** Renders a notebook. Code between two Markdown cells is collapsed below its outputs. */
export function renderArticle({ name, cells }: NotebookFile, context: RenderContext): VNode[] {
  const code: string[] = [];
  const flushCode = (open = false): VNode[] => {
    if (code.length === 0) return [];
    const html = makeScrollable(
      `<pre><code>${highlightCode(code.splice(0).join("\n\n"))}</code></pre>`,
    );
    return [
      <details key="code" class="code" open={open}>
        <summary>Code</summary>
        <Html html={html} />
      </details>,
    ];
  };
  // By convention, the parameters are a first code cell that has no imports.
  const firstCodeCell = cells.find(({ cell_type }) => cell_type === "code");
  const parametersIndex =
    firstCodeCell && !/^import /m.test(firstCodeCell.source) ? cells.indexOf(firstCodeCell) : -1;
  const parts = cells.flatMap(({ cell_type, source, outputs = [] }, cell): VNode[] => {
    if (cell_type === "markdown")
      return [
        ...flushCode(),
        <Html key="prose" html={toHtml(source, context.resolveLink, context.slugger)} />,
      ];
    if (cell_type === "code" && source.trim()) code.push(source);
    const renderedOutputs = outputs.map((output, outputIndex) =>
      renderOutput(output, name, `${name}-${cell}-${outputIndex}`, context),
    );
    return cell === parametersIndex ? [...flushCode(true), ...renderedOutputs] : renderedOutputs;
  });
  return [...parts, ...flushCode()];
}
