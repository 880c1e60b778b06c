import { once } from "node:events";
import { createServer } from "node:http";
import { beforeEach, onTestFinished, vi } from "vitest";
import { openModel } from "../../lib/providers/open.js";

export const KEY = "sk-test-0123456789/abcdef";

export const createRequest = (overrides = {}) => ({
  messages: [{ role: "user", content: "Throw the ball." }],
  temperature: 0.7,
  proseTokens: 20,
  schema: {
    type: "object",
    properties: { height: { type: "number" }, horizontal_velocity: { type: "number" } },
    required: ["height", "horizontal_velocity"],
  },
  seed: 7,
  conversation: "trial",
  ...overrides,
});

/** Unsets provider keys and URLs in the environment for each test. */
export function clearProviderVariables() {
  beforeEach(() => {
    for (const name of Object.keys(process.env)) {
      if (/^(OPENAI|ANTHROPIC|OPENROUTER|GOOGLE|GEMINI|OLLAMA|SIMLM|HF|MODEL)_/.test(name)) {
        vi.stubEnv(name, undefined);
      }
    }
    return () => vi.unstubAllEnvs();
  });
}

/** A loopback server for one test. `respond` returns `{ status, headers, body }`, or writes the response. */
export async function startServer(respond) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const text = Buffer.concat(await incoming.toArray()).toString();
    const call = {
      url: incoming.url,
      headers: incoming.headers,
      body: text && JSON.parse(text),
    };
    requests.push(call);
    const reply = await respond(call, response);
    if (!reply) return;
    const { status = 200, headers, body } = reply;
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stopServer = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(stopServer);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, stop: stopServer };
}

export async function openTestModel(name, options) {
  const model = await openModel(name, options);
  onTestFinished(() => model.close());
  return model;
}

/** Opens a model on a loopback server. `response` is a constant or a request handler. */
export async function openMockModel(name, response, options = {}) {
  const server = await startServer(typeof response === "function" ? response : () => response);
  return { ...server, model: await openTestModel(name, { baseUrl: server.url, ...options }) };
}

export const buildCompletion = (content = "Hello", choice = {}, bodyFields = {}) => ({
  body: { choices: [{ message: { content }, finish_reason: "stop", ...choice }], ...bodyFields },
});

export const buildFailure = (status, message, errorFields = {}, headers = {}) => ({
  status,
  headers,
  body: { error: { message, ...errorFields } },
});
