import katex from "@vscode/markdown-it-katex";
import highlighter from "highlight.js/lib/core";
import typescript from "highlight.js/lib/languages/typescript";
import markdownIt from "markdown-it";
import type { VNode } from "preact";

highlighter.registerLanguage("typescript", typescript);

export const highlight = (code: string): string =>
  highlighter.highlight(code, { language: "typescript" }).value;

const markdown = markdownIt({
  html: true,
  highlight: (code, language) => (highlighter.getLanguage(language) ? highlight(code) : ""),
}).use(katex.default);

/** What may be wider than a phone scrolls on its own, and a keyboard can reach it. */
export const scrolling = (html: string): string =>
  html
    .replaceAll("<table>", '<div class="scroll" tabindex="0"><table>')
    .replaceAll("</table>", "</table></div>")
    .replace(/<pre>|<p class="katex-block">/g, (tag) => tag.replace(">", ' tabindex="0">'));

/** Markdown with typeset maths. `relink` gives a link's address in the site, if it has one. */
export function toHtml(
  text: string,
  relink: (href: string) => string | undefined = String,
): string {
  const tokens = markdown.parse(text, {});
  for (const link of tokens.flatMap(({ children }) => children ?? [])) {
    if (link.type !== "link_open") continue;
    const given = String(link.attrGet("href"));
    const href = relink(given);
    // The style sheet names a file that the site lacks, in place of linking to it.
    link.attrs = [
      href === undefined ? ["data-file", given.replace(/^(\.\.\/)+|#.*/g, "")] : ["href", href],
    ];
  }
  return scrolling(markdown.renderer.render(tokens, markdown.options, {}));
}

/** HTML that the builder made, or that a notebook holds. */
export const Html = ({ html }: { html: string }): VNode => (
  <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />
);
