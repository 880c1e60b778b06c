import { readFileSync } from "node:fs";
import { escapeHtml } from "../core/escape.js";
import { type Figure, toPlotly } from "../figures/base/figure.js";
import { PLOTLY_FILE } from "./assets.js";

/** Returns an interactive HTML page with Plotly inlined, which works offline. */
export function toHtml(figure: Figure): string {
  const alt = escapeHtml(figure.alt);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>${alt}</title>
<div id="figure" role="figure" aria-label="${alt}"></div>
<script>${readFileSync(PLOTLY_FILE, "utf8")}</script>
<script>Plotly.newPlot("figure", ${JSON.stringify(toPlotly(figure)).replaceAll("<", "\\u003c")});</script>
</html>
`;
}
