import { execFile } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { createTemporaryDirectory, ROOT, runCli } from "../support/cli.js";
import { editLines, runWithMockModel } from "../support/mock-model.js";
import { writeDraftNotebook } from "../support/notebook.js";
import { findDeadLinks } from "../support/site-links.js";

const listFiles = (directory) =>
  readdirSync(directory, { recursive: true })
    .filter((name) => statSync(join(directory, name)).isFile())
    .sort();

test("an installed package builds the site from its shipped files, and rebuilds it byte for byte", async () => {
  const project = createTemporaryDirectory();
  const out = createTemporaryDirectory();
  const installed = join(project, "node_modules", "simlm");
  const { files } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  for (const part of ["package.json", ...files])
    cpSync(join(ROOT, part), join(installed, part), { recursive: true });
  for (const name of readdirSync(join(ROOT, "node_modules")).filter((name) => name !== "simlm"))
    symlinkSync(join(ROOT, "node_modules", name), join(project, "node_modules", name), "junction");
  const shipped = listFiles(installed);
  const { out: runs } = await runWithMockModel();
  editLines(runs, (lines) => {
    lines[0].outcome.error += 1;
  });
  const site = join(out, "site");
  const build = async () => {
    const args = ["reproduce", writeDraftNotebook([]), "--site", "--runs", runs, "--out", out];
    await promisify(execFile)(process.execPath, [join(installed, "bin", "simlm.js"), ...args]);
    return new Map(listFiles(site).map((name) => [name, readFileSync(join(site, name))]));
  };

  const first = await build();
  expect(String(first.get("leaderboard.html"))).toContain(
    "is not ranked, as it failed verification",
  );
  expect(first.has(join("manual", "tutorial.html"))).toBe(true);
  expect(findDeadLinks(site)).toEqual([]);
  writeFileSync(join(site, "CNAME"), "mine");
  writeFileSync(join(site, "data", "mine.js"), "");
  utimesSync(join(site, "leaderboard.html"), 0, 0);
  const second = await build();
  expect([...second.keys()]).toEqual([...first.keys(), "CNAME", join("data", "mine.js")].sort());
  expect(
    [...first].filter(([name, bytes]) => !bytes.equals(second.get(name))).map(([name]) => name),
  ).toEqual([]);
  expect(listFiles(installed)).toEqual(shipped);
  expect(statSync(join(site, "leaderboard.html")).mtimeMs, "no page is reused").toBeGreaterThan(0);
});

test("a named notebook writes no site without --site", async () => {
  const out = createTemporaryDirectory();
  expect(await runCli(["reproduce", writeDraftNotebook([]), "--out", out])).toMatchObject({
    code: 0,
  });
  expect(readdirSync(out)).toEqual(["notebooks"]);
});

test("another program's site/ is refused before any notebook runs", async () => {
  const out = createTemporaryDirectory();
  mkdirSync(join(out, "site"));
  writeFileSync(join(out, "site", "index.html"), "mine");
  const { code, stderr } = await runCli([
    "reproduce",
    writeDraftNotebook([]),
    "--site",
    "--out",
    out,
  ]);
  expect([code, stderr]).toEqual([
    1,
    expect.stringContaining("holds files that simlm did not write"),
  ]);
  expect(readFileSync(join(out, "site", "index.html"), "utf8")).toBe("mine");
  expect(existsSync(join(out, "notebooks"))).toBe(false);
});
