import { existsSync, linkSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkFigureFiles, checkOutputIsNotInput } from "../../lib/render/overwrite.js";
import { toSvg } from "../../lib/render/svg.js";
import { openSiteDirectory } from "../../lib/site/build/directory.js";
import { createTemporaryDirectory, runCli } from "../support/cli.js";

test.each([
  ["sweep", "--terrain", "x,y\n0,0\n100,0\n"],
  ["solve", "--goal", '{"balls":{"cue":[0.5,1],"red":[0.5,0.5]},"goal":{"pot":[{"ball":"red"}]}}'],
])("%s refuses an --out that is its %s file", async (command, option, content) => {
  const cwd = createTemporaryDirectory();
  writeFileSync(join(cwd, "a.csv"), content);
  const { code, stderr } = await runCli([command, option, "a.csv", "--out", "./a.csv"], { cwd });
  expect([code, readFileSync(join(cwd, "a.csv"), "utf8")]).toEqual([1, content]);
  expect(stderr).toContain(`would overwrite the input file of ${option}`);
});

test.skipIf(process.platform === "win32")(
  "a link to an input is refused, but a copy is not",
  () => {
    const directory = createTemporaryDirectory();
    const [input, hardLink, symlink, copy] = ["a", "b", "c", "d"].map((name) =>
      join(directory, name),
    );
    for (const path of [input, copy]) writeFileSync(path, "data");
    linkSync(input, hardLink);
    symlinkSync(input, symlink);
    for (const output of [hardLink, symlink])
      expect(() => checkOutputIsNotInput(output, { "--goal": input })).toThrow("--goal");
    expect(() => checkOutputIsNotInput(copy, { "--goal": input })).not.toThrow();
  },
);

test("a named figure replaces only the files of an earlier figure", async () => {
  const basePath = join(createTemporaryDirectory(), "figure");
  const checkFiles = () => checkFigureFiles(basePath, ["svg", "png"]);
  writeFileSync(`${basePath}.png`, "the user's");
  expect(checkFiles).toThrow("figure.png");
  writeFileSync(`${basePath}.svg`, "<svg></svg>");
  expect(checkFiles).toThrow("figure.svg");
  const figure = { data: [], layout: {}, rows: [], alt: "Empty", width: 100, height: 100 };
  writeFileSync(`${basePath}.svg`, await toSvg(figure));
  expect(checkFiles).not.toThrow();
});

test("a second site build deletes and overwrites only the files of the first", () => {
  const site = join(createTemporaryDirectory(), "site");
  openSiteDirectory(site)("data/stale.js", "");
  mkdirSync(join(site, "figures"));
  writeFileSync(join(site, "figures/logo.png"), "the user's");
  const write = openSiteDirectory(site);
  expect(existsSync(join(site, "data/stale.js"))).toBe(false);
  expect(() => write("figures/logo.png", "")).toThrow("did not write");
  expect(readFileSync(join(site, "figures/logo.png"), "utf8")).toBe("the user's");
});
