import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";
import { mergeFields } from "../../core/merge.js";
import type { Endpoint } from "./endpoint.js";
import { createBodyFailure, Failure } from "./failure.js";

export type RequestTarget = Pick<
  Dispatcher.DispatchOptions,
  "origin" | "path" | "method" | "headers"
>;

interface RawResponse {
  statusCode: number;
  headers: Record<string, string | string[] | undefined>;
  text: string;
}

const decoder = new TextDecoder();

/** Sends one request. `Dispatcher.request` would also create a stream for each response. */
function dispatchRequest(
  agent: Dispatcher,
  options: Dispatcher.DispatchOptions,
  signal?: AbortSignal | null,
): Promise<RawResponse> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const response: RawResponse = { statusCode: 0, headers: {}, text: "" };
    const chunks: Buffer[] = [];
    let requestController: Dispatcher.DispatchController | undefined;
    function onAbort(): void {
      requestController?.abort(signal?.reason);
      reject(signal?.reason);
    }
    signal?.addEventListener("abort", onAbort);
    agent.dispatch(options, {
      onRequestStart(controller) {
        requestController = controller;
        if (signal?.aborted) onAbort();
      },
      onResponseStart(_controller, statusCode, headers) {
        response.statusCode = statusCode;
        response.headers = headers;
      },
      onResponseData: (_controller, chunk) => void chunks.push(chunk),
      onResponseEnd() {
        signal?.removeEventListener("abort", onAbort);
        try {
          response.text = decoder.decode(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks));
          resolve(response);
        } catch (error) {
          reject(error);
        }
      },
      onResponseError(_controller, error) {
        signal?.removeEventListener("abort", onAbort);
        reject(error);
      },
    });
  });
}

/** A keep-alive connection pool for one server. Error responses are thrown as `Failure`. */
export class Connection {
  private readonly agent: Dispatcher;

  constructor(private readonly endpoint: Endpoint) {
    // undici's default timeout is five minutes, which a reasoning model can exceed.
    const noTimeoutOptions = { headersTimeout: 0, bodyTimeout: 0 };
    this.agent =
      endpoint.host === "loopback"
        ? new Agent(noTimeoutOptions)
        : new EnvHttpProxyAgent(noTimeoutOptions);
  }

  /** Resolves the part of a request that many calls can share. */
  resolveTarget(url: string, { method = "GET", headers }: RequestInit): RequestTarget {
    const { origin, pathname } = new URL(url);
    const { query, credentials } = this.endpoint;
    const requestHeaders = Object.fromEntries(
      headers instanceof Headers ? headers : new Headers(headers),
    );
    if (credentials)
      requestHeaders.authorization = `Basic ${Buffer.from(credentials).toString("base64")}`;
    return {
      origin,
      path: pathname + query,
      method: method.toUpperCase(),
      headers: requestHeaders,
    };
  }

  requestJson<Body>(url: string, init: RequestInit): Promise<Body> {
    return this.sendToTarget(this.resolveTarget(url, init), init);
  }

  /** Returns the parsed response body. Redirects are not followed, so a key reaches one host only. */
  async sendToTarget<Body>(target: RequestTarget, { body, signal }: RequestInit): Promise<Body> {
    const request = mergeFields(target, { body: body as string | undefined });
    const { statusCode, headers, text } = await dispatchRequest(this.agent, request, signal);
    const parsed = parseBody(text);
    if (statusCode >= 300) throw new Failure(statusCode, parsed, headers);
    if (typeof parsed !== "object" || parsed === null) {
      // HTML indicates an incorrect base URL. Any other body is treated as a truncated response.
      throw String(headers["content-type"]).includes("html")
        ? new Failure(404, "The base URL returns HTML, not JSON.")
        : new Failure(502, "The response body is not JSON.");
    }
    if ("error" in parsed && parsed.error) throw createBodyFailure(parsed.error);
    return parsed as Body;
  }

  /** The SDKs' `fetch`. The built-in one spends more CPU time on streams than on the rest of a call. */
  readonly fetch = async (
    url: string | URL | Request,
    init: RequestInit = {},
  ): Promise<Response> => {
    const body = await this.requestJson(String(url), init);
    const response = new Response(null, { headers: { "content-type": "application/json" } });
    return Object.assign(response, { json: async () => body });
  };

  close(): Promise<void> {
    return this.agent.destroy();
  }
}

function parseBody(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
