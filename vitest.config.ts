import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** These start a kernel, a browser, LaTeX or a compiler, or replay all the data, and take most of the time. */
const END_TO_END_TESTS = [
  "test/{bench,docs,recorded-runs}.test.ts",
  "test/notebook/{display,interpret,jupyter,reproduce,saved-notebooks,study,user-runs,your-model}.test.ts",
  "test/render/latex.test.ts",
  "test/site/{browser,build,editor-notebooks}.test.ts",
];

/** These mock a module or depend on its initial state, so each needs its own copy of the library. */
const ISOLATED_TESTS = [
  "test/core/shared-results.test.ts",
  "test/physics/bounce/planck.test.ts",
  "test/providers/gpu-hint.test.ts",
  "test/store/partitions.test.ts",
];

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    unstubEnvs: true,
    maxWorkers: availableParallelism(),
    projects: [
      {
        extends: true,
        test: {
          name: "quick",
          include: ["test/**/*.test.ts"],
          exclude: [...END_TO_END_TESTS, ...ISOLATED_TESTS],
          // Importing the library again for each file would add a quarter to the time.
          isolate: false,
        },
      },
      { extends: true, test: { name: "isolated", include: ISOLATED_TESTS } },
      { extends: true, test: { name: "end-to-end", include: END_TO_END_TESTS } },
    ],
  },
});
