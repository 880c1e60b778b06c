import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { ROOT } from "../../support/cli.js";
import { GOLDEN_HASH } from "../../support/golden.js";

test("every engine bundles for a browser, and runs without Node's globals", async () => {
  const contents = `
    import { computeThrowsHash } from "./lib/sweep/golden.ts";
    import { loadEngine, throwBall } from "./lib/physics/bounce/index.ts";
    const start = { terrain: "flat", engine: "planck", height: 5.105, velocity: 3, bounces: 1 };
    globalThis.result = loadEngine("planck").then(() => [computeThrowsHash(), throwBall(start).landing]);`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: ROOT },
    bundle: true,
    platform: "browser",
    write: false,
  });
  // Browsers have TextEncoder, but a bare V8 context does not.
  const page = { result: undefined, TextEncoder };
  runInNewContext(outputFiles[0].text, page);
  const [hash, landing] = await page.result;
  expect(hash).toBe(GOLDEN_HASH);
  expect(landing).toBeCloseTo(3, 1);
});
