import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

/** Lists each URL in the pages of `directory` whose file or anchor does not exist. */
export function findDeadLinks(directory) {
  const pages = new Map(
    readdirSync(directory, { recursive: true })
      .filter((name) => name.endsWith(".html"))
      .map((name) => [join(directory, name), readFileSync(join(directory, name), "utf8")]),
  );
  return [...pages].flatMap(([path, html]) =>
    [...html.matchAll(/<[^<>]*? (href|src|data-figure)="([^"]+)"/g)].flatMap(
      ([, attribute, link]) => {
        const url = new URL(
          link,
          pathToFileURL(attribute === "data-figure" ? `${directory}/` : path),
        );
        if (url.protocol !== "file:") return [];
        const id = decodeURIComponent(url.hash.slice(1));
        // A fragment with "=" is a page's state.
        const hasAnchor =
          id === "" || id.includes("=") || pages.get(fileURLToPath(url))?.includes(` id="${id}"`);
        return existsSync(url) && hasAnchor ? [] : `${path.slice(directory.length)}: ${link}`;
      },
    ),
  );
}
