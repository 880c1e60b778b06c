import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { maskExtra } from "../../lib/providers/extra.js";
import { createTemporaryDirectory, runCli } from "../support/cli.js";
import {
  buildCompletion,
  buildFailure,
  clearProviderVariables,
  createRequest,
  openMockModel,
  openTestModel,
  startServer,
} from "../support/server.js";

clearProviderVariables();
const SECRET = 'Zq7/x+9"Kv&é=Tail42';
const ENCODED_SECRETS = [
  SECRET,
  encodeURIComponent(SECRET),
  encodeURIComponent(SECRET).replace(/%../g, (code) => code.toLowerCase()),
  encodeURIComponent(encodeURIComponent(SECRET)),
  JSON.stringify(JSON.stringify(SECRET)),
  JSON.stringify(SECRET).replace("/", "\\/").replace("&", "\\u0026").replace("é", "\\u00e9"),
  SECRET.replace("&", "&amp;").replace('"', "&quot;").replace("/", "&#x2F;"),
  Buffer.from(SECRET).toString("base64"),
];

test.each([
  ["the path", `/${encodeURIComponent(SECRET)}/v1`, undefined],
  ["the query", `/v1?key=${encodeURIComponent(SECRET)}`, undefined],
  ["a nested extra value", "", { metadata: { notes: [SECRET] } }],
  ["an extra property name", "", { metadata: { [SECRET]: true } }],
])("a secret in %s is redacted from settings, replies and errors", async (_, suffix, extra) => {
  for (const echo of ENCODED_SECRETS) {
    const message = {
      content: echo,
      reasoning: echo,
      tool_calls: [{ id: echo, function: { name: echo, arguments: echo } }],
    };
    const { url } = await startServer(({ body }) =>
      body.seed === 1 ? buildCompletion("", { message }, { model: echo }) : buildFailure(500, echo),
    );
    const model = await openTestModel("openai:m", { baseUrl: url + suffix, extra });
    const reply = await model.complete(createRequest({ seed: 1 }));
    const error = await model.complete(createRequest()).catch((error) => error);
    expect(reply.text).toContain("[key]");
    expect(JSON.stringify([model.settings, reply, error.stack])).not.toMatch(/Zq7|Tail42|WnE3/);
  }
});

test("well-known settings stay readable, and other values have distinct digests", async () => {
  const extra = {
    reasoning_effort: "low",
    seed: 123456789,
    chat_template_kwargs: { enable_thinking: false },
    generationConfig: { topK: 4, thinkingConfig: { thinkingBudget: 0 } },
  };
  expect(maskExtra(extra).masked).toEqual(extra);
  const masked = ["abc", "abd", 4321, 98765432109].map((pin) => maskExtra({ pin }).masked.pin);
  expect(new Set(masked).size).toBe(4);
  for (const value of masked) expect(value).toMatch(/^\[sha256:\w{12}\]$/);

  const { url } = await startServer(() => buildCompletion());
  const getEndpoint = async (path) =>
    (await openTestModel("openai:m", { baseUrl: url + path })).settings.endpoint;
  expect(await getEndpoint("/api/v1")).toBe("http://localhost/api/v1");
  expect(await getEndpoint("/first/v1")).not.toBe(await getEndpoint("/second/v1"));
});

test("an abbreviated key and the token of a header value are redacted from an error", async () => {
  vi.stubEnv("SIMLM_API_KEY", "Zq7xKv0123456789Tail42");
  const extra = { headers: { authorization: "Bearer token-1234" } };
  const response = buildFailure(400, "input_value='Zq7xKv...Tail42' or token-1234");
  const { model } = await openMockModel("openai:m", response, { extra });
  await expect(model.complete(createRequest())).rejects.toThrow(
    "input_value='[key]...[key]' or [key]",
  );
});

test("values that describe the output are not redacted from a reply", async () => {
  const text = 'All together: {"horizontal_velocity": 9}';
  const extra = {
    provider: { order: ["together"] },
    response_format: { schema: { required: ["horizontal_velocity"] } },
  };
  const { model } = await openMockModel("openai:m", buildCompletion(text), { extra });
  expect((await model.complete(createRequest())).text).toBe(text);
});

test("a run's files and output contain no secret and no directory of the model", async () => {
  const { url, requests } = await startServer(({ url, body }) =>
    requests.length === 1
      ? buildCompletion("Hello", {}, { model: body.model })
      : buildFailure(400, `${url} ${JSON.stringify({ ...body, messages: [] })}`),
  );
  const out = createTemporaryDirectory();
  const runWithExtra = (extra) =>
    runCli([
      "run",
      "--model",
      "openai:/home/Zq7user/merged",
      "--base-url",
      `${url}/Zq7path/v1`,
      "--task",
      "flat",
      "--method",
      "cot",
      "--trials",
      "2",
      "--concurrency",
      "1",
      "--out",
      out,
      "--extra",
      extra,
    ]);
  const first = await runWithExtra('{"note": "Zq7first"}');
  const changed = await runWithExtra('{"note": "Zq7second"}');
  const malformed = await runWithExtra('{"note": Zq7third}');
  expect(first.stderr).toContain("[key]");
  expect(changed.stderr).toContain("note");
  expect(malformed.stderr).toContain("--extra");
  const files = readdirSync(out, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => readFileSync(join(out, name), "utf8"));
  expect(JSON.stringify([first, changed, malformed, files])).not.toContain("Zq7");
});
