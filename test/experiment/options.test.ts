import { expect, test } from "vitest";
import { dryRun, InputError, referenceRun, run } from "../../lib/index.js";

const VALID_OPTIONS = { tasks: ["flat"], methods: ["constant"], trials: 1 };

test.each([
  [{ trails: 5 }, 'option "trails". Did you mean "trials"?'],
  [{ restitutoin: 0.5 }, 'option "restitutoin". Did you mean "restitution"?'],
  [{ warmUp: { maxTrails: 5 } }, 'option "maxTrails". Did you mean "maxTrials"?'],
  [{ plugins: [{ task: [] }] }, 'option "task". Did you mean "tasks"?'],
  [{ tasks: "flat" }, 'option "tasks": Invalid input: expected array'],
  [{ examples: ["1"] }, 'option "examples": 0: expected a number'],
  [{ terrain: Math.sin }, 'option "terrain": expected a terrain name or object'],
  [{ plugins: {} }, "plugins: Invalid input: expected array"],
])("run, dryRun and referenceRun refuse %o", async (options, message) => {
  for (const start of [run, dryRun, referenceRun]) {
    const error = await start({ ...VALID_OPTIONS, ...options }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(message);
  }
});

test("a runner option is validated by run, and is unknown to referenceRun", async () => {
  await expect(run({ ...VALID_OPTIONS, onProgress: true })).rejects.toThrow(
    '"onProgress": expected a function',
  );
  await expect(referenceRun({ ...VALID_OPTIONS, out: "runs" })).rejects.toThrow(
    'Unknown run option "out"',
  );
});
