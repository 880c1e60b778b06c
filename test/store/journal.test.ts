import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Journal } from "../../lib/store/journal.js";
import { createTemporaryDirectory } from "../support/cli.js";

const LINE = { task: "flat", method: "cot", examples: 0, index: 0, failure: "Timeout." };
const TEXT = `${JSON.stringify(LINE)}\n`;

test("the file is created by the first append, which writes synchronously", async () => {
  const path = join(createTemporaryDirectory(), "trials.jsonl");
  const journal = new Journal(path);
  expect(existsSync(path)).toBe(false);
  journal.append(LINE);
  expect(readFileSync(path, "utf8")).toBe(TEXT);
  await journal.close();
});

test("a line that is cut at any byte, with or without zero fill, is removed or completed", async () => {
  const path = join(createTemporaryDirectory(), "trials.jsonl");
  for (let length = 0; length < TEXT.length - 1; length++) {
    writeFileSync(path, TEXT + TEXT.slice(0, length) + "\0".repeat(length % 2));
    await new Journal(path).close();
    expect(readFileSync(path, "utf8")).toBe(TEXT);
  }
  writeFileSync(path, TEXT.trimEnd());
  await new Journal(path).close();
  expect(readFileSync(path, "utf8")).toBe(TEXT);
});

test.each(["my notes", `${TEXT}# checked`, '{"note": "unfinished'])("%j is kept", (content) => {
  const path = join(createTemporaryDirectory(), "trials.jsonl");
  writeFileSync(path, content);
  expect(() => new Journal(path)).toThrow("simlm did not write");
  expect(readFileSync(path, "utf8")).toBe(content);
});
