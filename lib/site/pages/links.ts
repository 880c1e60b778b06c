import { posix } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { slug } from "github-slugger";

/** The site path of each project file that has one, by the file's path in the project. */
export type SitePaths = ReadonlyMap<string, string>;

export const encodePath = (path: string): string =>
  path.split("/").map(encodeURIComponent).join("/");

/** Has a scheme, such as `https:` or `data:`. */
export const isExternalLink = (href: string): boolean => /^[a-z][a-z\d+.-]*:/i.test(href);

/** The project path that the relative link `href` in the file `sourcePath` refers to. */
export const getLinkedPath = (sourcePath: string, href: string): string =>
  posix.join(posix.dirname(sourcePath), unescapeUrl(href.split("#")[0]));

/**
 * Returns a function that converts a link in the project file `sourcePath` to a URL in the site,
 * or to `undefined` if the site lacks the file. `root` is the relative URL of the site root.
 */
export const createLinkResolver =
  (sitePaths: SitePaths, sourcePath: string, root: string) =>
  (href: string): string | undefined => {
    if (isExternalLink(href)) return href;
    const [file, fragment] = href.split("#");
    // Jupyter's heading ids keep capitals and punctuation, whereas the site's are GitHub's. A
    // figure's id may also contain ".".
    const id = unescapeUrl(fragment ?? "");
    const anchor = id && `#${/^[a-z\d_.-]+$/.test(id) ? id : slug(id)}`;
    if (file === "") return anchor || "#";
    const sitePath = sitePaths.get(getLinkedPath(sourcePath, file));
    return sitePath && root + encodePath(sitePath) + anchor;
  };
