import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { run } from "../../lib/index.js";
import { createTemporaryDirectory, runCli } from "../support/cli.js";
import { createMockModel } from "../support/mock-model.js";
import { readJson } from "../support/notebook.js";

test("the study notebook draws the quick preset, and says how to get a cost figure", {
  timeout: 240_000,
}, async () => {
  const runs = createTemporaryDirectory();
  const out = createTemporaryDirectory();
  await run({ preset: "quick", model: createMockModel(), trials: 4, out: runs });
  const { code, stderr } = await runCli(["reproduce", "study", "--runs", runs, "--out", out]);
  expect(code, stderr).toBe(0);
  const csvFiles = readdirSync(join(out, "figures")).filter((name) => name.endsWith(".csv"));
  expect(csvFiles.sort()).toEqual(
    ["error", "simulations", "success", "tokens"].map((kind) => `study-${kind}-1.csv`),
  );
  for (const name of csvFiles) {
    expect(readFileSync(join(out, "figures", name), "utf8")).toMatch(
      /measured,scripted.*flat-varied,simlm.*reference.*sine-varied,simlm/s,
    );
  }
  const text = readJson(join(out, "notebooks", "study.ipynb"))
    .cells.flatMap(({ outputs = [] }) => outputs)
    .flatMap(({ data }) => data["text/markdown"] ?? [])
    .join("");
  expect(text).toMatch(/\d of 2\*\* tests.*No cost is drawn.*--price/s);
});
