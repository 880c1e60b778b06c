import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { readCsv } from "../core/csv.js";
import type { Published } from "../paper/published.js";

const getDataPath = (name: string): string =>
  fileURLToPath(new URL(`../../data/${name}`, import.meta.url));

/** The runs that the package includes. */
export const RECORDED_RUNS = getDataPath("runs");

/** The paper's Tables 1 and 2. */
export function loadPublished(): Published {
  const readTable = (name: string): string =>
    readFileSync(getDataPath(`published/${name}.csv`), "utf8");
  const table1 = readCsv(readTable("table-1"), {
    text: ["model", "task", "method"],
    numbers: ["examples", "mean error"],
  });
  const table2 = readCsv(readTable("table-2"), {
    text: ["model", "method"],
    numbers: ["success percent"],
  });
  const source = "published";
  return {
    table1: table1.rows.map((_, index) => ({
      source,
      model: table1.text.model[index],
      task: table1.text.task[index],
      method: table1.text.method[index],
      examples: table1.numbers.examples[index],
      meanError: table1.numbers["mean error"][index],
    })),
    table2: table2.rows.map((_, index) => ({
      source,
      model: table2.text.model[index],
      method: table2.text.method[index],
      successRate: Math.round(table2.numbers["success percent"][index] * 10) / 1000,
    })),
  };
}
