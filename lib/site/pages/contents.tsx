import type { VNode } from "preact";
import { getRootPath } from "./layout.js";
import { encodePath } from "./links.js";

export interface ContentsEntry {
  /** Relative to the site root. */
  path: string;
  label: string;
  title: string;
}

/** Links to the pages of one section, from the page at `currentPath`. */
export const Contents = (props: {
  name: string;
  entries: ContentsEntry[];
  currentPath: string;
}): VNode => (
  <nav class="contents" aria-label={props.name}>
    {props.entries.map(({ path, label, title }) => (
      <a
        key={path}
        href={getRootPath(props.currentPath) + encodePath(path)}
        title={title}
        aria-current={path === props.currentPath ? "page" : undefined}
      >
        {label}
      </a>
    ))}
  </nav>
);
