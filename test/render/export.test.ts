import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exportResults, InputError, loadRuns, run } from "../../lib/index.js";
import { buildTextFiles } from "../../lib/render/export/files.js";
import { encodeName } from "../../lib/render/export/latex-text.js";
import { writeExport } from "../../lib/render/export/output-directory.js";
import { createTemporaryDirectory, ROOT, runCli } from "../support/cli.js";
import { computeFlatVelocity, formatThrowReply, runWithMockModel } from "../support/mock-model.js";
import { runMockStudy } from "../support/study.js";

const parseNumbers = (files) =>
  Array.from(files.get("numbers.tex").matchAll(/^\\simlmdefine\{(.*?)\}\{(.*)\}$/gm), (match) => ({
    key: match[1],
    text: match[2],
  }));

test("macros and tables hold the values that the closed form gives", async () => {
  const { stored } = await runWithMockModel(
    ({ messages }) => formatThrowReply(computeFlatVelocity(messages.length > 2 ? 50 : 62.5)),
    { methods: ["cot", "simlm"], trials: 4, out: join(createTemporaryDirectory(), "my run") },
  );
  const files = buildTextFiles([stored]);
  const numbers = Object.fromEntries(parseNumbers(files).map(({ key, text }) => [key, text]));
  expect(numbers).toMatchObject({
    "my+20+run/flat/cot/0/trials": "4",
    "my+20+run/flat/cot/0/cappedError": "12.50",
    "my+20+run/flat/cot/0/inputTokens": "400",
    "my+20+run/flat/simlm/0/successRate": "100.0\\%",
    // Wilson's lower bound for n of n is n / (n + 1.96²).
    "my+20+run/flat/simlm/0/successRateLow": "51.0\\%",
    "my+20+run/flat/simlm/0/vs:cot:error:errorGap": "\\ensuremath{-}12.50",
    // Fisher's test of 4/4 against 0/4 gives 2 / C(8, 4).
    "my+20+run/flat/simlm/0/vs:cot:error:successP": "0.029",
  });
  expect(numbers).not.toHaveProperty(["my+20+run/flat/cot/0/cost"]);
  expect(files.get("tables/successRate-1.tex")).toMatch(
    /^simlm & 100\.0~.*\[4\].*\(51\.0--100\.0\)/m,
  );
  expect(files.get("tables/cappedError-1.tex")).toMatch(
    /capped error \(m\).*measured.*paper protocol/s,
  );
  expect(files.get("trials.csv").trim().split("\n")).toHaveLength(1 + 8);
});

test("keys are distinct, and do not change when a run is added", async () => {
  const directory = createTemporaryDirectory();
  await runMockStudy(directory, ["a b", "a+20+b"], { trials: 2 });
  const runs = await loadRuns(directory);
  const keys = parseNumbers(buildTextFiles(runs)).map(({ key }) => key);
  expect(new Set(keys).size).toBe(keys.length);
  const singleRunKeys = parseNumbers(buildTextFiles([runs[1]])).map(({ key }) => key);
  expect(singleRunKeys).toContain("a+2b+20+2b+b/identify-easy/cot/0/cappedGravityError");
  expect(keys).toEqual(expect.arrayContaining(singleRunKeys));
  expect(encodeName("é/😀_1.x")).toBe("+e9++2f++1f600+_1.x");
});

test("runs with different protocols or variants keep their own rows and notes", async () => {
  const directory = createTemporaryDirectory();
  await runWithMockModel(undefined, { out: join(directory, "a"), trials: 2, target: 30 });
  await runWithMockModel(undefined, { out: join(directory, "b"), trials: 3, protocol: "released" });
  expect(buildTextFiles(await loadRuns(directory)).get("tables/successRate-1.tex")).toMatch(
    /run a\).*script\{a\}.*\[2\].*run b\).*script\{b\}.*\[3\].*\{a\}paper protocol, target=30.*\{b\}released protocol/s,
  );
});

test("a format-1 run is exported with its variant", async () => {
  const files = buildTextFiles(await loadRuns(join(ROOT, "test/fixtures/format-1")));
  expect(files.get("tables.tex")).toContain("stop=any-done");
});

const toFiles = (contents) => new Map(Object.entries(contents));
const readFiles = (directory) =>
  Object.fromEntries(
    readdirSync(directory)
      .filter((name) => !name.startsWith("."))
      .map((name) => [name, readFileSync(join(directory, name), "utf8")]),
  );

test("a second export updates its own files, and deletes only its unmodified stale ones", async () => {
  const out = createTemporaryDirectory();
  writeFileSync(join(out, "main.tex"), "user");
  await writeExport(out, toFiles({ "a.tex": "1", "stale.tex": "1", "edited.tex": "1" }));
  writeFileSync(join(out, "edited.tex"), "user");
  await writeExport(out, toFiles({ "a.tex": "2" }));
  expect(readFiles(out)).toEqual({ "main.tex": "user", "edited.tex": "user", "a.tex": "2" });
});

test.each(["foreign.tex", "edited.tex", "link.tex"])(
  "%s is not overwritten, and no other file changes",
  async (name) => {
    const out = createTemporaryDirectory();
    await writeExport(out, toFiles({ "a.tex": "1", "edited.tex": "1" }));
    writeFileSync(join(out, "edited.tex"), "user");
    writeFileSync(join(out, "foreign.tex"), "user");
    symlinkSync("foreign.tex", join(out, "link.tex"));
    const before = readFiles(out);
    await expect(writeExport(out, toFiles({ "a.tex": "2", [name]: "2" }))).rejects.toThrow(name);
    expect(readFiles(out)).toEqual(before);
  },
);

test("an invalid index, or a file at a directory's path, is an input error", async () => {
  const out = createTemporaryDirectory();
  writeFileSync(join(out, "tables"), "user");
  const files = toFiles({ "tables/a.tex": "1" });
  await expect(writeExport(out, files)).rejects.toThrow(/tables" is not a directory/);
  writeFileSync(join(out, ".simlm-export.json"), '{"../a.tex": []}');
  await expect(writeExport(out, toFiles({ "a.tex": "1" }))).rejects.toThrow(
    /not an export's index/,
  );
});

test("the command names a run relative to its argument, and rejects bad input", {
  timeout: 120_000,
}, async () => {
  const runs = createTemporaryDirectory();
  const out = join(createTemporaryDirectory(), "paper");
  await run({ tasks: ["flat"], methods: ["random"], trials: 3, out: join(runs, "group", "one") });
  const { code, stdout } = await runCli(["export", runs, "--out", out]);
  expect(code).toBe(0);
  expect(stdout).toContain(join(out, "figures", "error-1.pdf"));
  expect(stdout).not.toMatch(/cost|tokens|comparisons/);
  expect(readFileSync(join(out, "numbers.tex"), "utf8")).toContain(
    "{group/one/flat/random/0/trials}{3}",
  );

  await expect(exportResults(runs, { out, compare: "cot" })).rejects.toThrow(/method to compare/);
  await expect(exportResults(runs, {})).rejects.toThrow(InputError);
  mkdirSync(join(runs, "empty"));
  await expect(exportResults(join(runs, "empty"), { out })).rejects.toThrow(/holds no run/);
});
