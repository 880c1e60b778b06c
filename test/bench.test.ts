import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";

test("the benchmarks type-check against the library", () => {
  const files = readdirSync("bench")
    .filter((file) => file.endsWith(".ts"))
    .map((file) => `bench/${file}`);
  // The benchmarks import helpers from test/support, whose parameters have no types.
  const flags =
    "--ignoreConfig --noEmit --skipLibCheck --noImplicitAny false --module nodenext --types node";
  const { status, stdout } = spawnSync(
    process.execPath,
    ["node_modules/typescript/bin/tsc", ...flags.split(" "), ...files],
    { encoding: "utf8" },
  );
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});
