import { defineConfig } from "vitest/config";

// These install from the registry and rebuild dist/, so they run apart from `npm test`.
export default defineConfig({
  test: {
    include: [".ci/*.test.ts"],
    testTimeout: 900_000,
    hookTimeout: 300_000,
    fileParallelism: false,
  },
});
