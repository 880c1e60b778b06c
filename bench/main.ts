import { cpus } from "node:os";
import { requireOneOf } from "../lib/core/errors.js";
import type { BenchmarkRow } from "./measure.js";

const BENCHMARKS = ["baseline", "throws", "pool", "calls", "local", "interfaces", "site"];
const selectedNames = process.argv
  .slice(2)
  .map((name) => requireOneOf("benchmark", name, BENCHMARKS));

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
for (const benchmarkName of selectedNames.length > 0 ? selectedNames : BENCHMARKS) {
  const { runBenchmark }: { runBenchmark: () => AsyncIterable<BenchmarkRow> } = await import(
    `./${benchmarkName}.js`
  );
  console.log(`\n### ${benchmarkName}\n\n| | Measured | Target |\n|---|---|---|`);
  for await (const { label, measured, target = "", met } of runBenchmark()) {
    const verdict = met === undefined ? "" : met ? ": met" : ": **missed**";
    console.log(`| ${label} | ${measured} | ${target}${verdict} |`);
  }
}
