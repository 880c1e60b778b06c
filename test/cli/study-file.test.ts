import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { createStudyJsonSchema } from "../../lib/experiment/study-schema.js";
import { dryRunStudy, loadRuns, loadStudy, results } from "../../lib/index.js";
import { createTemporaryDirectory, runCli } from "../support/cli.js";
import { startServedRun } from "../support/mock-model.js";

const STUDY = `tasks: [flat-varied, aim-medium]
methods: [cot, simlm, tool-use]
trials: 100
maxCost: 20
models:
  - { label: small, model: "openai:a", baseUrl: "http://127.0.0.1:1/v1", price: { input: 0.15, output: 0.6 } }
  - { label: large, model: "anthropic:b", extra: { thinking: { type: adaptive } } }
prompts:
  - { label: default }
  - { label: unlimited, instruction: "Think as long as you need." }
`;

function writeStudy(text, directory = createTemporaryDirectory()) {
  const file = join(directory, "study.yaml");
  writeFileSync(file, text);
  return file;
}

test("the JSON Schema is current: update it with vitest -u", async () => {
  await expect(`${JSON.stringify(createStudyJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    "../../data/study.schema.json",
  );
});

test("a dry run has a row for each combination, and needs no key", async () => {
  const out = createTemporaryDirectory();
  const estimate = await dryRunStudy(await loadStudy(writeStudy(STUDY), { out }));
  expect(estimate.rows).toHaveLength(2 * 3 * 2 * 2);
  // A trial takes at most 1 call with cot, 6 with simlm and 7 with tool-use.
  expect(estimate).toMatchObject({ mostCalls: 100 * 14 * 8, unpricedModels: ["large"] });
});

test("a BOM, UTF-16, CRLF and JSON give the same study", async () => {
  const text = `${STUDY}templates:\n  system: |\n    First.\n\n    Second.\n`;
  const expected = await loadStudy(writeStudy(text));
  expect(expected.templates).toEqual({ system: "First.\n\nSecond.\n" });
  for (const variant of [
    `\uFEFF${text.replaceAll("\n", "\r\n")}`,
    Buffer.from(`\uFEFF${text}`, "utf16le"),
    JSON.stringify({ $schema: "study.schema.json", ...parse(text) }, null, "\t"),
  ])
    expect(await loadStudy(writeStudy(variant))).toEqual(expected);
});

test.each([
  ["trials: 100", "trails: 100", 'line 3: trails: Unknown key "trails". Did you mean "trials"?'],
  ["trials: 100", "trials: many", "line 3: trials: Invalid input: expected number"],
  ["trials: 100", "trials: 0", "line 3: trials: The number of trials must be at least 1"],
  ["trials: 100", "gravity: -1", "line 3: gravity: "],
  ["trials: 100", "preset: quik", 'line 3: preset: Unknown preset "quik". Did you mean "quick"?'],
  ["trials: 100", "terrain: absent.csv", "line 3: terrain: ENOENT"],
  ["trials: 100", "plugins: [absent.mjs]", "line 3: plugins[0]: There is no plugin file"],
  ["trials: 100", "maxCost: 1", "line 4: Map keys must be unique."],
  ["aim-medium", "aim-medum", /line 1: tasks\[1\]: .*Did you mean "aim-medium"/],
  ["tool-use", "tooluse", /line 2: methods\[2\]: .*Did you mean "tool-use"/],
  ["maxCost: 20", "maxCost: -1", "line 4: maxCost: "],
  ["baseUrl", "baseURL", /line 6: models\[0\]\.baseURL: .*Did you mean "baseUrl"/],
  ["http://127", "127", "line 6: models[0].baseUrl: baseUrl (--base-url) must be a URL"],
  ["input:", "inpt:", /line 6: models\[0\]\.price\.inpt: .*Did you mean "input"/],
  ["anthropic:", "antropic:", /line 7: models\[1\]\.model: .*Did you mean "anthropic"/],
  ["extra:", "temperature: 3, extra:", "line 7: models[1].temperature: The temperature must be"],
  ["label: large", "label: Small", 'line 7: models[1].label: "Small" is also the label of'],
  ["label: large", "label: ../large", "line 7: models[1].label: A label has"],
  ["label: unlimited", "label: a--b", "line 10: prompts[1].label: A label has"],
  ["instruction", "instructions", /line 10: prompts\[1\]\.instructions: .*mean "instruction"/],
  ["as you need", "as {{wrds}}", /line 10: prompts\[1\]\.instruction: .*Did you mean "words"/],
  ['instruction: "', 'question: "{{problem.goal}}', "line 10: prompts[1].question: The template"],
  ['need." }', 'need."', /line 1[01]: /],
  [STUDY, "", "study.yaml: A study is a mapping"],
])("replacing %j with %j is an error at its line", async (valid, invalid, message) => {
  await expect(loadStudy(writeStudy(STUDY.replace(valid, invalid)))).rejects.toThrow(message);
});

test.each([
  "apiKey: sk-SECRET",
  "baseUrl: !sk-SECRET a",
  'baseUrl: "sk-SECRET',
  "trials: sk-SECRET",
])("the error for %j does not quote the value", async (line) => {
  const error = await loadStudy(writeStudy(`tasks: [flat]\n${line}\n`)).catch((error) => error);
  expect(error.message).toMatch(/line [23]/);
  expect(error.message).not.toContain("SECRET");
});

test("paths are relative to the file, and overrides replace its values in every model", async () => {
  const directory = join(createTemporaryDirectory(), "nested");
  mkdirSync(directory);
  writeFileSync(join(directory, "ground.csv"), "x,y\n0,0\n200,1\n");
  writeFileSync(join(directory, "plugin.mjs"), "export default { methods: [] };");
  const text = `terrain: ground.csv
plugins: [plugin.mjs]
out: results
trials: 5
models: [{ model: "local:weights/a.gguf", concurrency: 4 }]`;
  const study = await loadStudy(writeStudy(text, directory), { trials: 2, concurrency: 1 });
  expect(study).toMatchObject({
    terrain: { kind: "points" },
    plugins: [{ methods: [] }],
    out: join(directory, "results"),
    trials: 2,
    concurrency: 1,
  });
  expect(study.models).toEqual([{ model: `local:${join(directory, "weights", "a.gguf")}` }]);
});

test("the command runs a study file, and stores none of its keys", async () => {
  const { url, out } = await startServedRun();
  const file = writeStudy(`tasks: [flat-varied]
methods: [cot]
models:
  - { label: a, model: "openai:a", baseUrl: "${url}?key=SECRET-12345", extra: { api_key: SECRET-67890 } }
prompts: [{ label: default }, { label: long, instruction: Think. }]`);
  const { code, stderr } = await runCli(["run", "--config", file, "--out", out, "--trials", "2"]);
  expect({ code, stderr }).toEqual({
    code: 0,
    stderr: expect.stringContaining("The study has made 4 calls"),
  });
  const storedText = readdirSync(out, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8"))
    .join();
  expect(storedText).toContain("api_key");
  expect(storedText).not.toContain("SECRET");
});

test("a repeated --model runs a study, and any other repeated single value is an error", async () => {
  const { args, out } = await startServedRun();
  const options = ["--model", "openai:other", "--trials", "1", "--template", "instruction=a=b"];
  expect(await runCli([...args, ...options, "--seed", "1", "--seed", "2"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--seed is given twice"),
  });
  await runCli([...args, ...options, "--method", "cot", "--method", "best-of-n"]);
  const runs = await loadRuns(out);
  expect(runs.map(({ name }) => name)).toEqual(["openai-other--custom", "openai-test--custom"]);
  expect(runs[0].manifest.templates.instruction).toBe("a=b");
  expect(results(runs).map(({ trials }) => trials)).toEqual([1, 1, 1, 1]);
});
