import { readFileSync } from "node:fs";

/** The rows of test/reference/throws-NAME.csv, read without the library's own reader. */
export function loadReferenceThrows(name: "exact" | "smooth" | "pymunk") {
  const csv = readFileSync(new URL(`../reference/throws-${name}.csv`, import.meta.url), "utf8");
  return csv
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => {
      const [terrain, ...cells] = line.split(",");
      const [height, velocity, ...bounces] = cells.map(Number);
      return { terrain, height, velocity, bounces };
    });
}

/** How many of an engine's reference throws `simulate` matches on all three bounces. */
export const countReferenceMatches = (engine, tolerance, simulate) =>
  loadReferenceThrows(engine).filter(({ bounces, ...start }) => {
    const actual = simulate({ ...start, engine }).bounces;
    return bounces.every((x, n) => Math.abs(actual[n]?.x - x) <= tolerance);
  }).length;
