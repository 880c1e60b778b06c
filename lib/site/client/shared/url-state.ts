import { formatFragment } from "../../urls.js";

export type UrlState = Record<string, string | undefined>;

export interface UrlStateOptions {
  /** Keeps the keys that are not in `defaults`, which are otherwise ignored. */
  keepUnknownKeys?: boolean;
}

/** Parses a URL hash. Keys missing from `hash` get their default. */
export function parseUrlState<State extends UrlState>(
  hash: string,
  defaults: State,
  { keepUnknownKeys }: UrlStateOptions = {},
): State {
  const entries = [...new URLSearchParams(hash.slice(1))].filter(
    ([key]) => keepUnknownKeys || Object.hasOwn(defaults, key),
  );
  return { ...defaults, ...Object.fromEntries(entries) };
}

/** Formats the defined, non-default values of `state` as a URL hash, or `""` if there are none. */
export function formatUrlState<State extends UrlState>(state: State, defaults: State): string {
  const changed = Object.entries(state).flatMap(([key, value]) =>
    value === undefined || value === defaults[key] ? [] : [[key, value]],
  );
  return changed.length > 0 ? `#${formatFragment(Object.fromEntries(changed))}` : "";
}
