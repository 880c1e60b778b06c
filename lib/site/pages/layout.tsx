import type { ComponentChildren } from "preact";
import { render } from "preact-render-to-string";
import type { WriteSiteFile } from "../build/directory.js";

/** The site's sections, in navigation order. */
export const SECTIONS = {
  Report: {
    path: "index.html",
    description: "The paper's claims, figures and tables, computed again.",
  },
  Explorer: {
    path: "explorer.html",
    description: "Map throws and pool shots over any two parameters.",
  },
  Transcripts: {
    path: "transcripts.html",
    description: "Read what a model said, and watch what followed.",
  },
  Play: { path: "play.html", description: "Take the model's place, on throws and on pool." },
  Leaderboard: {
    path: "leaderboard.html",
    description: "Verified runs, ranked beside simple solvers.",
  },
  Lesson: { path: "lesson.html", description: "A 90-minute worksheet for a class." },
  Manual: { path: "manual/index.html", description: "Install it, and test your own model." },
} as const;

export const PAPER = "SimLM: Can Language Models Infer Parameters of Physical Systems?";

/** Content security policy: no other hosts, no inline scripts and no `eval`. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self' file:",
  "worker-src blob:",
  // The notebook kernel's sandbox, which has a policy of its own.
  "frame-src 'self' file:",
  "style-src 'self' file: 'unsafe-inline'",
  "font-src 'self' file:",
  "img-src 'self' file: data: blob:",
].join("; ");

const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E%3Cpath d='M1 2Q4 2 6 14Q9 2 13 12' fill='none' stroke='%230072B2' stroke-width='1.6'/%3E%3Ccircle cx='13' cy='12.500' r='2.400' fill='%23D55E00'/%3E%3C/svg%3E";

export interface Page {
  section: keyof typeof SECTIONS;
  /** Relative to the site root. Default: the section's page. */
  path?: string;
  title?: string;
  /** The name of its bundle in assets/. */
  script?: string;
}

/** The relative URL of the site root from the page at `path`. */
export const getRootPath = (path: string): string => "../".repeat(path.split("/").length - 1);

export function writePage(write: WriteSiteFile, page: Page, content: ComponentChildren): void {
  const { section, path = SECTIONS[section].path, title = section, script } = page;
  const root = getRootPath(path);
  const html = (
    <html lang="en-GB">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content={CONTENT_SECURITY_POLICY} />
        <meta name="description" content={SECTIONS[section].description} />
        <title>{`${title} · SimLM`}</title>
        <link rel="icon" href={ICON} />
        <link rel="stylesheet" href={`${root}assets/site.css`} />
        {script && <script defer src={`${root}assets/${script}.js`} />}
      </head>
      <body data-root={root}>
        <header class="site-header">
          <a class="name" href={`${root}index.html`}>
            SimLM
          </a>
          <nav aria-label="Site">
            {Object.entries(SECTIONS).map(([name, { path: href }]) => (
              <a key={name} href={root + href} aria-current={name === section ? "page" : undefined}>
                {name}
              </a>
            ))}
          </nav>
        </header>
        <main>{content}</main>
        <footer>
          An independent implementation of S. Memery, M. Lapata and K. Subr,{" "}
          <a href="https://arxiv.org/abs/2312.14215">{PAPER}</a> Numbers are <b>published</b> (the
          paper's), <b>measured</b> (a real model's stored trials) or <b>reference</b> (no language
          model).
        </footer>
      </body>
    </html>
  );
  write(path, `<!doctype html>\n${render(html)}\n`);
}
