import { join } from "node:path";
import { run } from "../../lib/index.js";
import { createMockModel, respondWithSeededHits } from "./mock-model.js";

/** Answers throws as `respondWithSeededHits` does, and other tasks with seeded values. */
function respondToAnyTask(request, salt: number) {
  const seed = request.seed + salt;
  if (!request.schema.properties.gravity) return respondWithSeededHits({ ...request, seed });
  return JSON.stringify({ gravity: 4 + (seed % 16), restitution: 0.6 + (seed % 35) / 100 });
}

/** Stores one run for each of `models` in `directory`: `small` has a price, and the others none. */
export async function runMockStudy(directory: string, models = ["small", "large"], options = {}) {
  for (const name of models) {
    await run({
      model: {
        ...createMockModel((request) => respondToAnyTask(request, name.charCodeAt(0))),
        name,
      },
      tasks: ["flat-varied", "identify-easy"],
      methods: ["cot", "simlm"],
      trials: 6,
      ...(name === "small" && { price: { input: 2, output: 10 } }),
      out: join(directory, name),
      ...options,
    });
  }
}
