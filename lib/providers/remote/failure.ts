/** The `error` property of a response body. Any field may be missing. */
interface ErrorBody {
  message?: unknown;
  code?: unknown;
  param?: unknown;
  metadata?: { raw?: unknown };
}

type ResponseHeaders = Record<string, string | string[] | undefined>;

/** A raw error response. It may contain a key, so it is never thrown out of this directory. */
export class Failure extends Error {
  /** The whole body, since each provider puts codes and details in different fields. */
  readonly body: string;
  /** The server's error message. */
  readonly reason: string;
  /** The invalid request field, if the server names one. */
  readonly parameter?: string;

  constructor(
    readonly status: number,
    body: unknown,
    readonly headers: ResponseHeaders = {},
  ) {
    // A constant message: the OpenAI SDK replaces any error whose message mentions a timeout.
    super("The call failed.");
    this.body = typeof body === "string" ? body : JSON.stringify(body);
    const error: ErrorBody | string = Object(body).error ?? body ?? "";
    const { message, param, metadata } = typeof error === "string" ? { message: error } : error;
    const parts = [message, metadata?.raw].filter((part) => typeof part === "string");
    this.reason = parts.join(": ") || this.body;
    if (typeof param === "string") this.parameter = param;
  }
}

/** A failure reported in the body of an HTTP 200. Its status is `error.code`, or else 502. */
export function createBodyFailure(error: unknown): Failure {
  const status = Number((Object(error) as ErrorBody).code);
  return new Failure(status >= 400 && status < 600 ? status : 502, { error });
}

/** An HTTP 200 whose generation the server did not complete. */
export const createIncompleteFailure = (finishReason?: string | null): Failure =>
  createBodyFailure(
    `The response contains no complete reply (finish reason: ${finishReason || "none"}).`,
  );

/** The SDKs wrap a `Failure` that `fetch` throws in errors of their own. */
export const getRootCause = (error: unknown): unknown =>
  error instanceof Error && error.cause ? getRootCause(error.cause) : error;
