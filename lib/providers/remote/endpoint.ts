import { InputError } from "../../core/errors.js";
import { findUrlSecrets, getCredentials, getPath, isLoopback, maskUrl } from "../url.js";

/** A hosted provider requires an API key, and no environment variable holds one. */
export class MissingKeyError extends InputError {}

/** A provider's default URL, and the environment variables that configure it. */
export interface Provider {
  defaultUrl: string;
  urlVariable: string;
  /** In order of precedence. */
  keyVariables: string[];
  /** The provider's own hosts, which require its key. */
  hosts: RegExp;
}

export interface Endpoint {
  /** Without credentials, query or trailing slash. */
  baseUrl: string;
  /** The URL that a run stores: without secrets, and without the port of a loopback host. */
  recordedUrl: string;
  query: string;
  /** `user:password`, from the URL. */
  credentials?: string;
  key?: string;
  /** The environment variable from which this host's key is read. */
  keyVariable: string;
  host: "provider" | "openrouter" | "loopback" | "other";
  secrets: string[];
}

const CUSTOM_SERVER_KEY_VARIABLE = "SIMLM_API_KEY";

/** Resolves the URL of a provider and the key that may be sent to it. Opens no connection. */
export function resolveEndpoint(provider: Provider, baseUrl?: string): Endpoint {
  const url = URL.parse(baseUrl ?? (readVariable(provider.urlVariable) || provider.defaultUrl));
  if (!url || !/^https?:$/.test(url.protocol)) {
    // The message omits the value, which may contain a key.
    const source = baseUrl === undefined ? provider.urlVariable : "baseUrl (--base-url)";
    throw new InputError(`${source} must be a URL that starts with http:// or https://.`);
  }
  const host = classifyHost(provider, url.hostname);
  const isHosted = host === "provider" || host === "openrouter";
  if (isHosted && url.protocol !== "https:") {
    throw new InputError(`Use https:// for ${url.hostname}: http:// sends the key unencrypted.`);
  }

  const variables = {
    provider: provider.keyVariables,
    openrouter: ["OPENROUTER_API_KEY"],
    loopback: [CUSTOM_SERVER_KEY_VARIABLE, ...provider.keyVariables],
    other: [CUSTOM_SERVER_KEY_VARIABLE],
  }[host];
  const keyVariable = variables.find(readVariable) ?? variables[0];
  const key = readVariable(keyVariable) || undefined;
  if (isHosted && !key) {
    throw new MissingKeyError(`Set ${variables.join(" or ")} to your key for ${url.hostname}.`);
  }
  if (key && /[^!-~]/.test(key)) {
    throw new InputError(`${keyVariable} must contain only printable ASCII, without spaces.`);
  }

  const keys = key ? [key] : [];
  return {
    baseUrl: url.origin + getPath(url),
    recordedUrl: maskUrl(url, keys),
    query: url.search,
    credentials: getCredentials(url),
    key,
    keyVariable,
    host,
    secrets: [...keys, ...findUrlSecrets(url)],
  };
}

const readVariable = (name: string): string => process.env[name]?.trim() ?? "";

function classifyHost(provider: Provider, hostname: string): Endpoint["host"] {
  if (provider.hosts.test(hostname)) return "provider";
  if (/(^|\.)openrouter\.ai$/.test(hostname)) return "openrouter";
  return isLoopback(hostname) ? "loopback" : "other";
}
