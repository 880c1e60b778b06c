import { join } from "node:path";
import Slugger from "github-slugger";
import type { WriteSiteFile } from "../build/directory.js";
import { capitalise } from "../format.js";
import { Contents } from "./contents.js";
import { renderEditButton } from "./edit-button.js";
import { FrontPage } from "./front-page.js";
import { getRootPath, SECTIONS, writePage } from "./layout.js";
import { createLinkResolver, encodePath, type SitePaths } from "./links.js";
import { findManualFiles, writeManual } from "./manual.js";
import { renderArticle } from "./notebook.js";
import { readNotebooks } from "./notebook-files.js";

/** `figure-2-heatmaps` is "Figure 2: heatmaps". */
const formatNotebookLabel = (name: string): string =>
  capitalise(name)
    .replace(/^(\w+-\d+)-/, "$1: ")
    .replaceAll("-", " ");

const FRONT_PAGE = { section: "Report", script: "front-page" } as const;

/** Writes the manual, and a page for each notebook. The first notebook is part of index.html. */
export function writeReport(write: WriteSiteFile, directory: string): void {
  const notebooks = readNotebooks(join(directory, "notebooks")).map((notebook, index) => ({
    ...notebook,
    sourcePath: `notebooks/${notebook.name}.ipynb`,
    path: index === 0 ? SECTIONS.Report.path : `report/${notebook.name}.html`,
    label: formatNotebookLabel(notebook.name),
  }));
  const manualFiles = findManualFiles();
  const sitePaths: SitePaths = new Map([
    ...manualFiles,
    ...notebooks.map(({ sourcePath, path }) => [sourcePath, path] as const),
  ]);
  writeManual(write, manualFiles, sitePaths);
  if (notebooks.length === 0) writePage(write, FRONT_PAGE, <FrontPage />);

  for (const [index, notebook] of notebooks.entries()) {
    const { name, title, json, sourcePath, path } = notebook;
    const root = getRootPath(path);
    const context = {
      write,
      figures: join(directory, "figures"),
      root,
      resolveLink: createLinkResolver(sitePaths, sourcePath, root),
      slugger: new Slugger(),
    };
    const next = notebooks.at(index + 1);
    write(`report/${name}.ipynb`, json);
    const contents = <Contents name="Report" entries={notebooks} currentPath={path} />;
    const article = (
      <article>
        {renderEditButton(notebook, context)}
        {renderArticle(notebook, context)}
        <p class="row article-footer">
          <a href={root + encodePath(`report/${name}.ipynb`)} download>
            This page's notebook
          </a>
          {next && <a href={root + encodePath(next.path)}>Next: {next.label}</a>}
        </p>
      </article>
    );
    if (index === 0)
      writePage(write, FRONT_PAGE, <FrontPage article={article} contents={contents} />);
    else
      writePage(
        write,
        { section: "Report", path, title, script: "report" },
        <div class="report">
          {contents}
          {article}
        </div>,
      );
  }
}
