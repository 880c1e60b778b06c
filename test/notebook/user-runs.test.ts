import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { JSDOM } from "jsdom";
import { expect, test } from "vitest";
import { run } from "../../lib/index.js";
import { createTemporaryDirectory, runCli } from "../support/cli.js";
import { createMockModel, respondWithSeededHits } from "../support/mock-model.js";
import { readJson } from "../support/notebook.js";

const NAMES = [
  "table-1-errors",
  "figure-1-examples",
  "figure-3-difficulty",
  "figure-4-methods",
  "does-feedback-help",
  "your-model",
];
const MARKUP = "<img src=x> $x$ *a*";

/** Reproduces the notebooks from `runs`, and returns each one's text and the figures directory. */
async function reproduceWithRuns(runs) {
  const out = join(createTemporaryDirectory(), "my paper");
  const { code, stderr } = await runCli(["reproduce", ...NAMES, "--runs", runs, "--out", out]);
  expect(code, stderr).toBe(0);
  const textByNotebook = NAMES.map((name) => {
    const outputs = readJson(join(out, "notebooks", `${name}.ipynb`)).cells.flatMap(
      ({ outputs = [] }) => outputs,
    );
    const page = JSDOM.fragment(
      outputs.flatMap(({ data }) => data["text/html"] ?? data["text/markdown"] ?? []).join(""),
    );
    expect(page.querySelector("img")).toBeNull();
    expect(page.textContent).not.toMatch(/SmolLM|NaN|undefined|Infinity/);
    return [name, page.textContent];
  });
  return { ...Object.fromEntries(textByNotebook), figures: join(out, "figures") };
}

test("the notebooks render unusual user runs, and no recorded run", {
  timeout: 240_000,
}, async () => {
  const runs = createTemporaryDirectory();
  const model = {
    ...createMockModel((request) => `${MARKUP} ${respondWithSeededHits(request)}`),
    name: MARKUP,
  };
  const unusualOptions = {
    model,
    protocol: "released",
    target: 30,
    rounds: 2,
    trials: 3,
    out: join(runs, "odd one"),
  };
  await run({ ...unusualOptions, tasks: ["A"], examples: [0, 3], warmUp: { examples: 6 } });
  await run({
    ...unusualOptions,
    tasks: ["sine", "difficulty-9"],
    methods: ["simlm", "shuffled", "random"],
  });
  const nonAnsweringModel = { ...createMockModel(() => "No."), name: "mute" };
  const tasks = ["B", "difficulty-2", "pool"];
  await run({ model: nonAnsweringModel, tasks, trials: 1, out: join(runs, "mute") });
  await run({
    model: createMockModel(),
    preset: "table1",
    maxCalls: 1,
    out: join(runs, "barely begun"),
  });

  const textByNotebook = await reproduceWithRuns(runs);
  expect(textByNotebook["table-1-errors"]).toContain(`by ${MARKUP} (measured)`);
  expect(textByNotebook["table-1-errors"]).toContain(`model, answer 1${MARKUP} Some thought.`);
  expect(textByNotebook["figure-1-examples"]).toMatch(/target=30.*no answer|no answer.*target=30/s);
  expect(textByNotebook["figure-3-difficulty"]).toContain("1 of 3");
  expect(textByNotebook["does-feedback-help"]).toContain("copy-example (reference)");
  expect(readFileSync(join(textByNotebook.figures, "figure-4-methods.csv"), "utf8")).toContain(
    "odd one",
  );
  expect(readdirSync(textByNotebook.figures)).toContain("feedback-attempts.png");
});

test("with only solver runs, the notebooks report that no model was run", {
  timeout: 240_000,
}, async () => {
  const out = createTemporaryDirectory();
  await run({ tasks: ["A", "difficulty-1"], methods: ["random"], trials: 2, out });
  const textByNotebook = await reproduceWithRuns(out);
  for (const name of NAMES) expect(textByNotebook[name]).toMatch(/Not run|No model has/);
});
