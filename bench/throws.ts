import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { MapEvaluator } from "../dist/sweep/map-evaluator.js";
import { type MapSpec, planMap } from "../dist/sweep/map-plan.js";
import { THROW_SYSTEM } from "../dist/sweep/systems/throw.js";
import { createRandom } from "../lib/core/random.js";
import {
  type BenchmarkRow,
  BIN,
  computeMedian,
  hasModule,
  measureSeconds,
  PYTHON,
  runProgram,
} from "./measure.js";

const LIBRARY = new URL("../dist/index.js", import.meta.url).href;
const TERRAINS = ["sine", "flat", "difficulty-10"];
const FIGURE_2 = ["flat", "sine", ...[1, 3, 6, 10].map((k) => `difficulty-${k}`)];
const ENGINES = [
  { engine: "exact", size: 3000, minSpeedup: 10_000, targetTerrains: ["sine", "difficulty-10"] },
  { engine: "pymunk", size: 2000, minSpeedup: 2_500, targetTerrains: ["sine"] },
];

const runCli = (...args: string[]): string => runProgram(process.execPath, [BIN, ...args]);
const formatMicroseconds = (seconds: number): string => `${(seconds * 1e6).toFixed(2)} µs a throw`;
const formatRatio = (value: number): string => `${Math.round(value).toLocaleString("en")}×`;

/** Returns the time (s) per throw of `simlm sweep`, including output and excluding startup. */
async function measureSecondsPerThrow(
  directory: string,
  size: number,
  args: string[],
  threads = 1,
): Promise<number> {
  const common = ["sweep", ...args, "--out", join(directory, "map.npy")];
  const measureSweepSeconds = (side: number, count: number): Promise<number> =>
    measureSeconds(() => runCli(...common, "--size", String(side), "--threads", String(count)));
  return (
    ((await measureSweepSeconds(size, threads)) - (await measureSweepSeconds(2, 1))) / size ** 2
  );
}

/** Runs library calls in a new process, so that nothing is warm or cached. */
function measureInNewProcess(calls: string): { time: number; megabytes: number } {
  const script = `const { sweep } = await import(${JSON.stringify(LIBRARY)});
    const start = performance.now();
    ${calls};
    const time = (performance.now() - start) / 1000;
    console.log(JSON.stringify({ time, megabytes: process.resourceUsage().maxRSS / 1024 }));`;
  return JSON.parse(runProgram(process.execPath, ["--input-type=module", "--eval", script]));
}

async function* compareWithPymunk(directory: string): AsyncIterable<BenchmarkRow> {
  const script = fileURLToPath(new URL("throws.py", import.meta.url));
  const peer: Record<string, number> | undefined = hasModule("pymunk")
    ? JSON.parse(runProgram(PYTHON, [script]))
    : undefined;
  if (!peer) yield { label: "Pymunk", measured: 'missing: pip install "pymunk<7"' };
  for (const terrain of TERRAINS) {
    if (peer) {
      const measured = `${(peer[terrain] * 1000).toFixed(2)} ms a throw`;
      yield { label: `Pymunk 6 from Python, ${terrain}`, measured };
    }
    for (const { engine, size, minSpeedup, targetTerrains } of ENGINES) {
      const secondsPerThrow = await measureSecondsPerThrow(directory, size, [
        "--terrain",
        terrain,
        "--engine",
        engine,
      ]);
      const speedup = peer && peer[terrain] / secondsPerThrow;
      yield {
        label: `\`${engine}\`, one thread, ${terrain}`,
        measured: speedup
          ? `${formatMicroseconds(secondsPerThrow)}, ${formatRatio(speedup)} Pymunk`
          : formatMicroseconds(secondsPerThrow),
        ...(speedup &&
          targetTerrains.includes(terrain) && {
            target: `${formatRatio(minSpeedup)} Pymunk`,
            met: speedup >= minSpeedup,
          }),
      };
    }
  }
  const planck = await measureSecondsPerThrow(directory, 50, [
    "--terrain",
    "sine",
    "--engine",
    "planck",
  ]);
  yield { label: "`planck`, one thread, sine", measured: formatMicroseconds(planck) };
}

async function* measureScaling(directory: string): AsyncIterable<BenchmarkRow> {
  const oneThreadSeconds = await measureSecondsPerThrow(directory, 4000, ["--terrain", "sine"]);
  const twoThreadSeconds = await measureSecondsPerThrow(directory, 4000, ["--terrain", "sine"], 2);
  yield {
    label: "Two threads, 4,000 × 4,000",
    measured: `${(oneThreadSeconds / twoThreadSeconds).toFixed(2)}× one thread`,
    target: "1.8×",
    met: oneThreadSeconds / twoThreadSeconds >= 1.8,
  };
  for (const { engine } of ENGINES) {
    const calls = `for (const terrain of ${JSON.stringify(FIGURE_2)}) await sweep({ terrain, engine: "${engine}" })`;
    const seconds = computeMedian([0, 1, 2].map(() => measureInNewProcess(calls).time));
    yield {
      label: `Figure 2's six 500 × 500 sweeps, \`${engine}\``,
      measured: `${seconds.toFixed(2)} s`,
      target: "under 1 s",
      met: seconds < 1,
    };
  }
  const sizes = [500, 2500, 5000];
  const peaks = sizes.map(
    (size) =>
      measureInNewProcess(`await sweep({ terrain: "flat", size: ${size}, threads: 2 })`).megabytes,
  );
  // A cell takes 9 bytes. Node's baseline dominates the smallest grid's peak, so the slope omits it.
  const bytes = ((peaks[2] - peaks[1]) * 2 ** 20) / (sizes[2] ** 2 - sizes[1] ** 2);
  yield {
    label: `Peak memory at sizes ${sizes.join(", ")}`,
    measured: `${peaks.map(Math.round).join(", ")} MB: ${bytes.toFixed(1)} bytes for each added throw`,
    target: "linear in the grid",
    met: bytes < 12,
  };
}

/** The processor time (s) of each throw of a map: the minimum of several runs, after a warm-up. */
function measureSecondsPerCell(spec: MapSpec): number {
  const plan = planMap(spec);
  const times = Array.from({ length: 4 }, () => {
    const start = process.cpuUsage();
    new MapEvaluator(plan).evaluateRows();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1e6;
  });
  return Math.min(...times.slice(1)) / (plan.x.values.length * plan.y.values.length);
}

/** Compares every pair of axes with height × velocity. Fixed values are at the middle of that map. */
function* measureAxisPairs(): Iterable<BenchmarkRow> {
  for (const { engine } of ENGINES)
    for (const terrain of TERRAINS) {
      const settings = { terrain, engine, height: 25, velocity: 25 };
      const baseline = measureSecondsPerCell({ settings, size: 300 });
      const axes = THROW_SYSTEM.listAxes(settings).filter(({ requires }) => !requires);
      const pairs = axes.flatMap((x, index) =>
        axes.slice(0, index).map((y) => {
          // A column shares one terrain, so it has its default length. A polyline for each cell is very slow.
          const isRebuilt = engine !== "exact" && x.isCostly && y.isCostly;
          const size: MapSpec["size"] = isRebuilt ? 10 : [60, 500];
          const ratio = measureSecondsPerCell({ settings, x: x.name, y: y.name, size }) / baseline;
          return { name: `${x.name} × ${y.name}`, ratio };
        }),
      );
      const [slowestPair] = pairs.sort((a, b) => b.ratio - a.ratio);
      const metCount = pairs.filter(({ ratio }) => ratio <= 2).length;
      yield {
        label: `\`${engine}\`, ${terrain}: a throw on any pair of axes`,
        measured: `at most ${slowestPair.ratio.toFixed(1)}× (${slowestPair.name}) of ${formatMicroseconds(baseline)}; ${metCount} of ${pairs.length} pairs within 2×`,
        target: "2× height × velocity",
        met: metCount === pairs.length,
      };
    }
}

async function* measureStartUp(): AsyncIterable<BenchmarkRow> {
  for (const terrain of TERRAINS) {
    const args = ["throw", "--terrain", terrain, "--height", "10", "--velocity", "10"];
    // The two maps alternate, so that drift in machine load affects both equally.
    const overheads: number[] = [];
    while (overheads.length < 15) {
      const baseline = await measureSeconds(() => runProgram(process.execPath, ["-e", "0"]), 1);
      overheads.push((await measureSeconds(() => runCli(...args), 1)) - baseline);
    }
    const overhead = 1000 * computeMedian(overheads);
    yield {
      label: `\`simlm throw\`, start to exit, ${terrain}`,
      measured: `${overhead.toFixed(0)} ms more than \`node -e 0\``,
      target: "within 100 ms",
      met: overhead <= 100,
    };
  }
}

/** Unevenly spaced, noisy ground with a cliff every 20 m: the worst case for the strides. */
async function* measurePointTerrains(directory: string): AsyncIterable<BenchmarkRow> {
  for (const count of [100_000, 1_000_000]) {
    const random = createRandom("survey");
    const lines = Array.from({ length: count }, (_, i) => {
      const x = -1000 + (2000 * (i + random())) / count;
      const y = Math.sin(x) / 2 + random() / 1000 - (Math.abs(Math.floor(x / 20)) % 2);
      return `${x.toFixed(6)},${y.toFixed(6)}`;
    });
    const file = join(directory, "survey.csv");
    writeFileSync(file, `x,y\n${lines.join("\n")}\n`);
    for (const { engine } of ENGINES) {
      const seconds = await measureSeconds(() =>
        runCli("sweep", "--terrain", file, "--engine", engine),
      );
      yield {
        label: `500 × 500 on a CSV of ${count.toLocaleString("en")} rough points, \`${engine}\``,
        measured: `${seconds.toFixed(2)} s, start to exit`,
      };
    }
  }
}

export async function* runBenchmark(): AsyncIterable<BenchmarkRow> {
  const directory = mkdtempSync(join(tmpdir(), "simlm-bench-"));
  try {
    yield* compareWithPymunk(directory);
    yield* measureScaling(directory);
    yield* measureAxisPairs();
    yield* measureStartUp();
    yield* measurePointTerrains(directory);
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}
