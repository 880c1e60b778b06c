import { unescape as decodePercent } from "node:querystring";
import { computeDigest, Redactor } from "./secrets.js";

/** Any other path segment may be a token or an account identifier. */
const PUBLIC_SEGMENT =
  /^(|v\d{1,2}((alpha|beta)\d?)?|api|openai|anthropic|compat|compatible-mode|inference|deployments|engines|models|chat|completions|\[key\])$/;

/** The `user:password` of `url`, decoded. */
export const getCredentials = ({ username, password }: URL): string | undefined =>
  username || password ? `${decodePercent(username)}:${decodePercent(password)}` : undefined;

/** The parts of `url` that may be secret: credentials, query values and unknown path segments. */
export function findUrlSecrets(url: URL): string[] {
  return [
    getCredentials(url) ?? "",
    decodePercent(url.password || url.username),
    ...[...url.searchParams].map(([name, value]) => value || name),
    ...url.pathname
      .split("/")
      .filter((segment) => !PUBLIC_SEGMENT.test(segment))
      .map((segment) => decodePercent(segment)),
  ].filter(Boolean);
}

/** Replaces each segment of `path` that may be secret with its digest. */
const maskUrlPath = (path: string): string =>
  path.replace(/[^/]+/g, (segment) =>
    PUBLIC_SEGMENT.test(segment) ? segment : `[sha256:${computeDigest(segment)}]`,
  );

export const isLoopback = (hostname: string): boolean =>
  /^(localhost|127\.\d+\.\d+\.\d+|\[::1\]|0\.0\.0\.0)$/.test(hostname);

/** The path of `url`, without a trailing slash. */
export const getPath = ({ pathname }: URL): string => pathname.replace(/\/+$/, "");

/**
 * The form of `url` that a run stores: without secrets, and without the port of a loopback host.
 * `keys` get no digest, so a run resumes after a key is rotated.
 */
export function maskUrl(url: URL, keys: string[] = []): string {
  const host = isLoopback(url.hostname) ? "localhost" : url.host;
  return `${url.protocol}//${host}${maskUrlPath(new Redactor(keys).redactText(getPath(url)))}`;
}
