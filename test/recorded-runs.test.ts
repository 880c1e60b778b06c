import { expect, test } from "vitest";
import { runCli } from "./support/cli.js";

test.each(["data/runs", "data/incomplete-runs"])("the runs in %s verify", async (directory) => {
  expect(await runCli(["verify", directory])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/verified .* 0 failures/),
  });
});
