import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { createTemporaryDirectory, ROOT } from "../test/support/cli.js";

function createProject() {
  const cwd = createTemporaryDirectory();
  writeFileSync(join(cwd, "package.json"), '{"type": "module"}');
  const runProgram = (program, ...args) =>
    execFileSync(program, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 28 });
  return { cwd, runProgram };
}

const listModificationTimes = (directory) =>
  readdirSync(directory, { recursive: true }).map(
    (name) => `${name} ${statSync(join(directory, name)).mtimeMs}`,
  );

const TYPED_SOURCE = `
import { type Plugin, referenceRun, results, simulateShot, throwBall } from "simlm";
import { axis } from "simlm/figures";
import { showTable } from "simlm/notebook";
const landing: number = throwBall({ terrain: "flat", height: 10, velocity: 10 }).landing;
const plugin: Plugin = {};
const [cell] = results(await referenceRun({ tasks: ["flat"], methods: ["random"], plugins: [plugin] }));
// @ts-expect-error A mean can be missing.
const mean: number = cell.meanError;
// @ts-expect-error A shot has five parameters.
simulateShot({ balls: {}, shot: { V: 1 } });
// @ts-expect-error An axis needs a name.
showTable([axis(landing + mean)]);
`;

test.each([
  [
    "npm pack",
    (runProgram) =>
      `./${JSON.parse(runProgram("npm", "pack", ROOT, "--json", "--ignore-scripts"))[0].filename}`,
  ],
  ["a git URL", () => `git+${pathToFileURL(ROOT)}`],
])(
  "installed from %s, it reproduces everything, is typed, and does not modify node_modules",
  (_, source) => {
    const { cwd, runProgram } = createProject();
    runProgram("npm", "install", source(runProgram), "@types/node@20");
    const before = listModificationTimes(join(cwd, "node_modules"));
    runProgram("npx", "--no-install", "simlm", "reproduce", "--out", "the paper");
    expect(listModificationTimes(join(cwd, "node_modules"))).toEqual(before);
    for (const directory of ["notebooks", "figures"]) {
      expect(readdirSync(join(cwd, "the paper", directory))).toEqual(
        readdirSync(join(ROOT, directory)),
      );
    }
    expect(readdirSync(join(cwd, "the paper", "site"))).toContain("index.html");

    writeFileSync(join(cwd, "typed.ts"), TYPED_SOURCE);
    const options = [
      "--noEmit",
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2022",
      "--types",
      "node",
    ];
    runProgram(
      process.execPath,
      join(ROOT, "node_modules/typescript/bin/tsc"),
      ...options,
      "typed.ts",
    );
  },
);

/** The example in docs/library.md that mentions `library`. */
const findDocsExample = (library) =>
  [...readFileSync(join(ROOT, "docs/library.md"), "utf8").matchAll(/```\w+\n(.*?)```/gs)].find(
    ([, code]) => code.includes(library),
  )[1];

test("the docs' Danfo and pandas examples compute the same means as simlm results", () => {
  const { cwd, runProgram } = createProject();
  runProgram("npm", "install", "--ignore-scripts", "danfojs@1.1.2", ROOT);
  const runSimlm = (...args) => runProgram("npx", "--no-install", "simlm", ...args);
  // Some random throws start under this ground, so some trials have no error.
  const tasks = [
    "--task",
    "flat,sine",
    "--terrain",
    "18",
    "--method",
    "random,secant",
    "--trials",
    "200",
  ];
  runSimlm("run", ...tasks, "--out", "runs/mine");
  writeFileSync(join(cwd, "trials.csv"), runSimlm("results", "runs/mine", "--trials", "--csv"));
  const cells = JSON.parse(runSimlm("results", "runs/mine", "--json"));
  expect(cells.some(({ answered, trials }) => answered > 0 && answered < trials)).toBe(true);
  const expectedMeans = cells
    .filter(({ answered }) => answered > 0)
    .map(({ task, method, meanError }) => [task, method, meanError]);

  writeFileSync(
    join(cwd, "danfo.mjs"),
    `${findDocsExample("danfojs")}\nconsole.log(JSON.stringify(means.values));`,
  );
  const python = `${findDocsExample("import pandas")}\nprint(means.dropna().reset_index().to_json(orient="values"))`;
  for (const stdout of [
    runProgram(process.execPath, "danfo.mjs"),
    runProgram(process.env.PYTHON ?? "python3", "-c", python),
  ]) {
    const actualMeans = JSON.parse(stdout.trim().split("\n").at(-1)).map((row) => [
      row[0],
      row[1],
      row.at(-1),
    ]);
    expect(actualMeans.sort()).toEqual(
      expectedMeans.sort().map(([task, method, mean]) => [task, method, expect.closeTo(mean, 8)]),
    );
  }
});
