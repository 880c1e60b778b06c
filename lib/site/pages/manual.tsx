import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { PACKAGE_DIRECTORY } from "../../notebook/directories.js";
import type { WriteSiteFile } from "../build/directory.js";
import { capitalise } from "../format.js";
import { Contents } from "./contents.js";
import { getRootPath, SECTIONS, writePage } from "./layout.js";
import { createLinkResolver, getLinkedPath, isExternalLink, type SitePaths } from "./links.js";
import { Html, listLinks, toHtml } from "./markdown.js";

const README = "README.md";

const readPackageText = (path: string): string =>
  readFileSync(join(PACKAGE_DIRECTORY, path), "utf8");

function getSitePath(path: string): string {
  if (path === README) return SECTIONS.Manual.path;
  if (path.endsWith(".md")) return `manual/${path.replace(/^docs\/|\.md$/g, "")}.html`;
  // Browsers display a .txt file, but download source code.
  return `manual/files/${path}${/\.(png|svg)$/.test(path) ? "" : ".txt"}`;
}

/** The README, the package's files that it links to directly or indirectly, and all of docs/. */
export function findManualFiles(): SitePaths {
  const sitePaths = new Map<string, string>();
  const addFile = (path: string): void => {
    const isFile = statSync(join(PACKAGE_DIRECTORY, path), { throwIfNoEntry: false })?.isFile();
    // Notebooks belong to the Report, whose versions may come from other runs.
    if (isFile && !path.startsWith("..") && !path.endsWith(".ipynb"))
      sitePaths.set(path, getSitePath(path));
  };
  const addLinkedFiles = (path: string): void => {
    for (const href of listLinks(readPackageText(path)))
      if (!isExternalLink(href)) addFile(getLinkedPath(path, href));
  };
  addFile(README);
  // The README's links come first, since they set the order of the contents.
  addLinkedFiles(README);
  for (const name of readdirSync(join(PACKAGE_DIRECTORY, "docs")).sort())
    if (name.endsWith(".md")) addFile(`docs/${name}`);
  // A Map's iterator also visits the keys that are added during the loop.
  for (const path of sitePaths.keys()) if (path.endsWith(".md")) addLinkedFiles(path);
  return sitePaths;
}

/** Renders the Markdown files of `manualFiles`, and copies the others. Links resolve in `sitePaths`. */
export function writeManual(
  write: WriteSiteFile,
  manualFiles: SitePaths,
  sitePaths: SitePaths,
): void {
  const pages = [...manualFiles].flatMap(([sourcePath, path]) => {
    if (!sourcePath.endsWith(".md")) return [];
    const text = readPackageText(sourcePath);
    const name = sourcePath === README ? "overview" : posix.basename(sourcePath, ".md");
    return {
      sourcePath,
      path,
      text,
      label: capitalise(name),
      title: /^# (.+)/m.exec(text)?.[1] ?? name,
    };
  });
  const entries = pages.filter(
    ({ sourcePath }) => sourcePath === README || sourcePath.startsWith("docs/"),
  );
  for (const { sourcePath, path, text, title } of pages)
    writePage(
      write,
      { section: "Manual", path, title: sourcePath === README ? "Manual" : title },
      <div class="report">
        <Contents name="Manual" entries={entries} currentPath={path} />
        <article>
          <Html html={toHtml(text, createLinkResolver(sitePaths, sourcePath, getRootPath(path)))} />
        </article>
      </div>,
    );
  for (const [sourcePath, path] of manualFiles)
    if (!sourcePath.endsWith(".md")) write(path, readFileSync(join(PACKAGE_DIRECTORY, sourcePath)));
}
