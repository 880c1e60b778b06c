import OpenAI, { type ClientOptions } from "openai";
import type { Connection, RequestTarget } from "./connection.js";

type RequestOptions = Parameters<OpenAI["buildRequest"]>[0];
type BuiltRequest = Awaited<ReturnType<OpenAI["buildRequest"]>>;

const JSON_HEADERS = new Headers({ "content-type": "application/json" });

/**
 * The SDK's client, for JSON requests without streaming, retries or their own headers. It omits the
 * work that is the same in every such call, which is much of a call's processor time.
 */
export class OpenAiClient extends OpenAI {
  /** By path: the URL and headers that the SDK built for the first request. */
  readonly #targets = new Map<string, RequestTarget>();

  constructor(
    options: ClientOptions,
    private readonly connection: Connection,
  ) {
    super({ ...options, fetch: connection.fetch });
  }

  override async buildRequest(options: RequestOptions): Promise<BuiltRequest> {
    const { path, body, signal } = options;
    if (!this.#targets.has(path)) {
      const { url, req } = await super.buildRequest(options);
      this.#targets.set(path, this.connection.resolveTarget(url, req));
    }
    // The SDK only logs the URL and headers of the result, and passes it to `fetchWithTimeout`.
    const req = { body: JSON.stringify(body), signal } as BuiltRequest["req"];
    return { req, url: path, timeout: this.timeout };
  }

  /** `createRemoteModel` enforces the timeout, and `connection` throws for an error response. */
  override async fetchWithTimeout(
    path: string | URL | Request,
    init: RequestInit = {},
  ): Promise<Response> {
    const target = this.#targets.get(String(path)) as RequestTarget;
    const body = await this.connection.sendToTarget(target, init);
    // These are the fields that the SDK reads. A real `Response` is slow to construct.
    const response = { ok: true, status: 200, headers: JSON_HEADERS, json: async () => body };
    return response as Response;
  }
}
