import { cpSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { InputError } from "../../lib/core/errors.js";
import { StudyError } from "../../lib/experiment/study-error.js";
import { createTemporaryDirectory, ROOT, runCli } from "../support/cli.js";
import { readLines } from "../support/mock-model.js";

const PLUGIN = `
import { InputError } from "./dist/core/errors.js";
import { CallError } from "./dist/trial/model.js";
let callCount = 0;
export default {
  tasks: [{
    name: "guess",
    briefing: "Guess a number.",
    fields: [{ name: "x" }],
    draw: () => ({}),
    question: () => "Which number?",
    simulate() { throw new InputError("x is impossible."); },
    feedback: () => "",
    randomAnswer: () => ({ x: 1 }),
  }],
  models: {
    flaky: () => ({
      async complete() {
        if (callCount++ === 0) throw new CallError("Overloaded.", "transient", 0.01);
        return { text: '{"x": 1}' };
      },
    }),
  },
};`;

test("the errors of a plugin's own copy of simlm are recognised in run and verify", async () => {
  const directory = createTemporaryDirectory();
  for (const path of ["package.json", "dist/core", "dist/trial"])
    cpSync(join(ROOT, path), join(directory, path), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(directory, "node_modules"), "junction");
  const plugin = join(directory, "plugin.mjs");
  writeFileSync(plugin, PLUGIN);
  const out = join(directory, "run");
  const args = "run --model flaky:a --task guess --method cot --trials 1".split(" ");
  expect(await runCli([...args, "--plugin", plugin, "--out", out])).toMatchObject({ code: 0 });
  expect(readLines(out)).toMatchObject([{ fault: expect.stringContaining("x is impossible.") }]);
  expect(await runCli(["verify", out, "--plugin", plugin])).toMatchObject({ code: 0, stderr: "" });
});

test("instanceof still distinguishes other errors, and subclasses", () => {
  expect(new StudyError([], "a")).toBeInstanceOf(InputError);
  expect(new InputError("a")).not.toBeInstanceOf(StudyError);
  expect(new Error("a")).not.toBeInstanceOf(InputError);
  expect({ name: "InputError" }).not.toBeInstanceOf(InputError);
});
