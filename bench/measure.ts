import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** One row of the benchmark's Markdown table. */
export interface BenchmarkRow {
  label: string;
  measured: string;
  target?: string;
  met?: boolean;
}

export const BIN = fileURLToPath(new URL("../bin/simlm.js", import.meta.url));
/** The command of another built checkout, for side-by-side timings. */
export const BASELINE_BIN =
  process.env.BASELINE && resolve(process.env.BASELINE, "bin", "simlm.js");
export const PYTHON = process.env.PYTHON ?? "python3";
/** The runs of which a time is the median. */
export const REPEAT_COUNT = 3;

/** Whether `PYTHON` can import the module `name`. */
export const hasModule = (name: string): boolean =>
  spawnSync(PYTHON, ["-c", `import ${name}`]).status === 0;

/** Runs `program` to completion, and returns its stdout. Throws on a non-zero exit status. */
export function runProgram(program: string, args: string[], env: NodeJS.ProcessEnv = {}): string {
  const { status, stdout, stderr } = spawnSync(program, args, {
    encoding: "utf8",
    env: { ...process.env, ...env },
    maxBuffer: 2 ** 30,
  });
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed:\n${stderr}`);
  return stdout;
}

export const computeMedian = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1];

/** Returns the median wall-clock time of `repeatCount` calls of `job`, in seconds. */
export async function measureSeconds(
  job: () => unknown,
  repeatCount = REPEAT_COUNT,
): Promise<number> {
  const times: number[] = [];
  for (let repeat = 0; repeat < repeatCount; repeat++) {
    const start = performance.now();
    await job();
    times.push((performance.now() - start) / 1000);
  }
  return computeMedian(times);
}

export function createSpeedupRow(
  label: string,
  seconds: number,
  baselineSeconds: number,
  target: number,
): BenchmarkRow {
  const speedup = baselineSeconds / seconds;
  return {
    label,
    measured: `${seconds.toPrecision(3)} s against ${baselineSeconds.toPrecision(3)} s: ${speedup.toFixed(2)}×`,
    target: `${target}×`,
    met: speedup >= target,
  };
}
