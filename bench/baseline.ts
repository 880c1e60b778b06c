import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { createRandom, randomShot } from "../dist/index.js";
import { createRandomLayout } from "../test/support/pool-layouts.js";
import {
  BASELINE_BIN,
  type BenchmarkRow,
  BIN,
  computeMedian,
  createSpeedupRow,
  REPEAT_COUNT,
  runProgram,
} from "./measure.js";

const MEMORY_SAMPLE_INTERVAL_MS = 500;
const SHOT_COUNT = 100_000;
const MAX_INSTALL_MEGABYTES = 600;

interface Measurement {
  seconds: number;
  peakMegabytes: number;
}

/** The resident memory of every process in a process group. */
async function readGroupMegabytes(groupId: number): Promise<number> {
  const { stdout } = await promisify(execFile)("ps", ["-A", "-o", "pgid=,rss="]);
  const rows = stdout.split("\n").map((line) => line.trim().split(/\s+/).map(Number));
  return rows.reduce((sum, [id, kilobytes]) => sum + (id === groupId ? kilobytes / 1024 : 0), 0);
}

async function measureProcessGroup(args: string[]): Promise<Measurement> {
  const start = performance.now();
  const child = spawn(process.execPath, args, { detached: true, stdio: "ignore" });
  let peakMegabytes = 0;
  const timer = setInterval(async () => {
    const megabytes = await readGroupMegabytes(child.pid ?? 0);
    peakMegabytes = Math.max(peakMegabytes, megabytes);
  }, MEMORY_SAMPLE_INTERVAL_MS);
  const [exitCode] = await once(child, "exit");
  clearInterval(timer);
  if (exitCode !== 0) throw new Error(`node ${args.join(" ")} exited with code ${exitCode}.`);
  return { seconds: (performance.now() - start) / 1000, peakMegabytes };
}

/** Runs a command in this checkout and in the baseline alternately, and returns both medians. */
async function measureBothSides(
  baselineBin: string,
  getArguments: (side: string) => string[],
): Promise<{ current: Measurement; baseline: Measurement }> {
  const current: Measurement[] = [];
  const baseline: Measurement[] = [];
  for (let repeat = 0; repeat < REPEAT_COUNT; repeat++) {
    current.push(await measureProcessGroup([BIN, ...getArguments("current")]));
    baseline.push(await measureProcessGroup([baselineBin, ...getArguments("baseline")]));
  }
  const computeMedians = (samples: Measurement[]): Measurement => ({
    seconds: computeMedian(samples.map(({ seconds }) => seconds)),
    peakMegabytes: computeMedian(samples.map(({ peakMegabytes }) => peakMegabytes)),
  });
  return { current: computeMedians(current), baseline: computeMedians(baseline) };
}

function writeShots(path: string): string {
  const random = createRandom("baseline benchmark");
  const lines = Array.from({ length: SHOT_COUNT }, () =>
    JSON.stringify({ balls: createRandomLayout(random, 2), shot: randomShot(random) }),
  );
  writeFileSync(path, `${lines.join("\n")}\n`);
  return path;
}

async function* compareCommands(
  baselineBin: string,
  directory: string,
): AsyncIterable<BenchmarkRow> {
  const { current, baseline } = await measureBothSides(baselineBin, (side) => [
    "reproduce",
    "--out",
    mkdtempSync(join(directory, side)),
  ]);
  yield createSpeedupRow("`npm start`", current.seconds, baseline.seconds, 2.5);
  const memoryRatio = current.peakMegabytes / baseline.peakMegabytes;
  yield {
    label: "Its peak memory, summed over its processes",
    measured: `${current.peakMegabytes.toFixed(0)} MB against ${baseline.peakMegabytes.toFixed(0)} MB: ${memoryRatio.toFixed(2)}×`,
    target: "0.5×",
    met: memoryRatio <= 0.5,
  };

  const shots = writeShots(join(directory, "shots.jsonl"));
  const commands = [
    {
      label: "`simlm reproduce figure-2-heatmaps`",
      getArguments: (side: string) => [
        "reproduce",
        "figure-2-heatmaps",
        "--out",
        mkdtempSync(join(directory, side)),
      ],
      target: 3,
    },
    {
      label: "`simlm sweep --size 100 --out map.png`",
      getArguments: (side: string) => {
        const output = join(directory, `${side}.png`);
        return ["sweep", "--terrain", "difficulty-4", "--size", "100", "--out", output];
      },
      target: 3,
    },
    {
      label: "`simlm shot` on 100,000 lines",
      getArguments: () => ["shot", "--physics", "paper", "--input", shots],
      target: 2,
    },
  ];
  for (const { label, getArguments, target } of commands) {
    const sides = await measureBothSides(baselineBin, getArguments);
    yield createSpeedupRow(label, sides.current.seconds, sides.baseline.seconds, target);
  }
}

export async function* runBenchmark(): AsyncIterable<BenchmarkRow> {
  const kilobytes = Number.parseInt(runProgram("du", ["-sk", join(BIN, "../../node_modules")]), 10);
  const megabytes = (kilobytes * 1024) / 1e6;
  yield {
    label: "`node_modules` on disk",
    measured: `${megabytes.toFixed(0)} MB`,
    target: `under ${MAX_INSTALL_MEGABYTES} MB`,
    met: megabytes < MAX_INSTALL_MEGABYTES,
  };
  if (!BASELINE_BIN) {
    yield { label: "Speedups", measured: "not run: set BASELINE to a built checkout of 0.1.0" };
    return;
  }
  const directory = mkdtempSync(join(tmpdir(), "simlm-bench-"));
  try {
    yield* compareCommands(BASELINE_BIN, directory);
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}
