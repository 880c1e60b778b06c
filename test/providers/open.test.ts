import { inspect } from "node:util";
import { expect, test, vi } from "vitest";
import { normalizeModelName, openModel } from "../../lib/providers/open.js";
import { resolveEndpoint } from "../../lib/providers/remote/endpoint.js";
import { GEMINI } from "../../lib/providers/remote/gemini.js";
import { OPENAI } from "../../lib/providers/remote/openai.js";
import {
  buildCompletion,
  buildFailure,
  clearProviderVariables,
  createRequest,
  KEY,
  openMockModel,
  openTestModel,
  startServer,
} from "../support/server.js";

clearProviderVariables();

test.each([
  ["openai:meta-llama/llama-2:free", "openai:meta-llama/llama-2:free"],
  // printf %s /scratch/me/Llama-2 | sha256sum
  ["openai:/scratch/me/Llama-2", "openai:Llama-2@d05931385b85"],
  ["ollama:llama2:13b", "ollama:llama2:13b"],
  ["local:my models/a.gguf", "local:a.gguf"],
  ["local:C:\\models\\a.gguf", "local:a.gguf"],
  ["local:hf:owner/repo:Q8_0", "local:hf:owner/repo:Q8_0"],
])("%s is named %s", (argument, name) => {
  expect(normalizeModelName(argument)).toBe(name);
});

test.each([
  ["gpt", {}, /openai:NAME/],
  ["opnai:m", {}, /Did you mean "openai"/],
  ["openai:m", { baseUrl: "localhost:8000" }, /starts with http/],
  ["openai:m", { contextSize: 4096 }, /--context-size\) does not apply/],
  ["openai:m", { timeout: 0 }, /timeout/],
  ["openai:m", { extra: { stream: true } }, /cannot set "stream"/],
  ["openai:m", { temperature: 0, extra: { temperature: 1 } }, /Set only one/],
  ["openai:m", { extra: [] }, /JSON object/],
  ["local:a.gguf", { threads: 1.5 }, /must be an integer/],
  ["local:a.gguf", {}, /--base-url\) does not apply/],
])("%s with %j is rejected", async (name, options, message) => {
  const { url } = await startServer(() => buildCompletion());
  await expect(openModel(name, { baseUrl: url, ...options })).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(message),
  });
});

// resolveEndpoint only parses a URL: none of these hosts is contacted.
test("each key is sent only to its own host, and an error names a missing variable", () => {
  const getKey = (url) => resolveEndpoint(OPENAI, url).key;
  expect(() => getKey()).toThrow("Set OPENAI_API_KEY");
  expect(() => resolveEndpoint(GEMINI)).toThrow("GEMINI_API_KEY");
  vi.stubEnv("OPENAI_API_KEY", "openai\r\n");
  expect(getKey()).toBe("openai");
  expect(getKey("http://localhost:8000/v1")).toBe("openai");
  expect(getKey("https://api.openai.com.example/v1")).toBeUndefined();
  expect(() => getKey("http://api.openai.com/v1")).toThrow("https://");
  expect(() => getKey("https://openrouter.ai/api/v1")).toThrow("Set OPENROUTER_API_KEY");
  vi.stubEnv("OPENAI_BASE_URL", "https://host.example:8443/v1/");
  expect(resolveEndpoint(OPENAI)).toMatchObject({
    key: undefined,
    recordedUrl: "https://host.example:8443/v1",
  });
  vi.stubEnv("SIMLM_API_KEY", "custom");
  expect(getKey()).toBe("custom");
  vi.stubEnv("SIMLM_API_KEY", "“custom”");
  expect(() => getKey()).toThrow(
    /^SIMLM_API_KEY must contain only printable ASCII, without spaces.$/,
  );
});

test("a URL is recorded without credentials, query, key or loopback port", async () => {
  vi.stubEnv("SIMLM_API_KEY", KEY);
  const { url, requests } = await startServer(({ url }) => buildFailure(500, `${url} me:p@ssword`));
  vi.stubEnv("OPENAI_BASE_URL", `${url.replace("//", "//me:p%40ssword@")}/${KEY}/v1?token=hidden`);
  const model = await openTestModel("openai:m");
  expect(model.settings.endpoint).toBe("http://localhost/[key]/v1");
  await expect(model.complete(createRequest())).rejects.toThrow(
    "/[key]/v1/chat/completions?token=[key] [key]",
  );
  expect(requests[0].headers.authorization).toBe(`Basic ${btoa("me:p@ssword")}`);
});

test.each(["openai:m", "gemini:m", "anthropic:m"])(
  "%s redacts a key that a server echoes",
  async (name) => {
    vi.stubEnv("SIMLM_API_KEY", KEY);
    const escaped = JSON.stringify({ error: { message: `Bad ${KEY}` } }).replaceAll("/", "\\/");
    const candidates = [{ content: { parts: [{ text: KEY }] } }];
    for (const response of [
      { status: 401, body: escaped },
      { status: 500, body: `${"x".repeat(480)}${KEY}` },
      buildFailure(401, "Incorrect key: sk-test-0*********cdef"),
      buildFailure(200, KEY),
      buildCompletion(
        KEY,
        {},
        {
          model: KEY,
          modelVersion: KEY,
          candidates,
          content: [{ type: "text", text: KEY }],
          stop_reason: "end_turn",
        },
      ),
    ]) {
      const { model, requests } = await openMockModel(name, response);
      const outcome = inspect(await model.complete(createRequest()).catch((error) => error), {
        depth: 9,
      });
      expect(JSON.stringify(requests[0].headers)).toContain(KEY);
      expect(outcome).toContain("[key]");
      expect(outcome).not.toMatch(/sk-test|cdef/);
    }
  },
);

test("a placeholder key is not redacted from an answer", async () => {
  vi.stubEnv("OPENAI_API_KEY", "1");
  const { model } = await openMockModel("openai:m", buildCompletion('{"height": 11}'));
  expect((await model.complete(createRequest())).text).toBe('{"height": 11}');
});
