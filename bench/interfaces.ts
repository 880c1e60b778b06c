import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as simlm from "../dist/index.js";
import { executeNotebook } from "../dist/notebook/execute/execute.js";
import { saveSweep } from "../dist/render/save-sweep.js";
import { createRackLayout, createRandomLayout } from "../test/support/pool-layouts.js";
import { type BenchmarkRow, BIN } from "./measure.js";

/** One job, as CLI arguments and as equivalent library calls. */
type BenchmarkCase = { label: string; args: string[]; callLibrary: () => unknown };

const ROOT = join(BIN, "..", "..");
const FORMULA = "0.4*sin(0.7*x) + 0.01*x";
const SOLVERS = ["random", "secant", "ghost-ball"];
const TASKS = ["flat-varied", "sine-varied", "pool"];
/** Makes a child process report its CPU time, summed over its threads, on a separate pipe. */
const REPORT_CPU = `data:text/javascript,${encodeURIComponent(
  'import { writeSync } from "node:fs"; process.on("exit", () => writeSync(3, JSON.stringify(process.cpuUsage())));',
)}`;

const random = simlm.createRandom("interfaces benchmark");
const createArray = <Item>(length: number, createItem: (i: number) => Item): Item[] =>
  Array.from({ length }, (_, i) => createItem(i));
const formatCount = (value: number): string => value.toLocaleString("en");
const formatMilliseconds = (time: number): string =>
  `${time < 10 ? time.toFixed(1) : formatCount(Math.round(time))} ms`;
const formatTiming = (start: number, { user, system }: NodeJS.CpuUsage): string =>
  `${formatMilliseconds(performance.now() - start)} (CPU ${formatMilliseconds((user + system) / 1000)})`;

function timeNode(args: string[]): string {
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, ["--import", REPORT_CPU, ...args], {
    cwd: ROOT,
    stdio: ["ignore", "ignore", "pipe", "pipe"],
  });
  if (status !== 0) throw new Error(`node ${args.join(" ")} failed:\n${output[2]}`);
  return formatTiming(start, JSON.parse(String(output[3])));
}

async function timeCalls(callLibrary: () => unknown): Promise<string> {
  const start = performance.now();
  const before = process.cpuUsage();
  await callLibrary();
  return formatTiming(start, process.cpuUsage(before));
}

function writeLines(path: string, lines: string[]): string {
  writeFileSync(path, `${lines.join("\n")}\n`);
  return path;
}

function* generateThrowCases(directory: string): Iterable<BenchmarkCase> {
  yield {
    label: "One throw",
    args: ["throw", "--terrain", "difficulty-4", "--height", "12", "--velocity", "7"],
    callLibrary: () => simlm.throwBall({ terrain: "difficulty-4", height: 12, velocity: 7 }),
  };
  for (const size of [100, 200_000]) {
    const throwInputs = createArray(size, () => [2 + 40 * random(), 40 * random()]);
    const lines = ["terrain,height,velocity", ...throwInputs.map((start) => `sine,${start}`)];
    const simulateAllThrows = (): unknown => {
      const thrower = simlm.createThrower({ terrain: "sine" });
      return throwInputs.map(([height, velocity]) => thrower(height, velocity));
    };
    const file = writeLines(join(directory, "throws.csv"), lines);
    yield {
      label: `A CSV of ${formatCount(size)} throws`,
      args: ["throw", "--input", file],
      callLibrary: simulateAllThrows,
    };
  }
}

function* generateSweepCases(directory: string): Iterable<BenchmarkCase> {
  for (const size of [100, 1000]) {
    const args = ["sweep", "--size", String(size), "--terrain"];
    const label = `Sweep ${formatCount(size)} × ${formatCount(size)}`;
    for (const format of ["npy", "csv", "html", "svg", "png"]) {
      const out = join(directory, `map.${format}`);
      const saveResult = async (): Promise<void> =>
        saveSweep(await simlm.sweep({ terrain: "difficulty-4", size }), out);
      yield {
        label: `${label} to .${format}`,
        args: [...args, "difficulty-4", "--out", out],
        callLibrary: saveResult,
      };
    }
    yield {
      label: `${label} on a formula`,
      args: [...args, FORMULA],
      callLibrary: () => simlm.sweep({ terrain: simlm.parseTerrain(FORMULA), size }),
    };
    const pointCount = size ** 2;
    const lines = createArray(pointCount, (i) => {
      const x = -1000 + (2000 * (i + random())) / pointCount;
      return `${x.toFixed(6)},${(Math.cos(x / 3) / 2 - (x > 30 ? 2 : 0)).toFixed(6)}`;
    });
    const file = writeLines(join(directory, "ground.csv"), ["x,y", ...lines]);
    yield {
      label: `${label} on ${formatCount(pointCount)} points`,
      args: [...args, file],
      callLibrary: () =>
        simlm.sweep({ terrain: simlm.terrainFromCsv(readFileSync(file, "utf8")), size }),
    };
  }
}

function* generateMapCases(): Iterable<BenchmarkCase> {
  for (const size of [10, 100]) {
    const label = `${size} × ${size}`;
    yield {
      label: `Map of frequency × amplitude on \`pymunk\`, ${label}`,
      args: `sweep --engine pymunk --x frequency --y amplitude --size ${size}`.split(" "),
      callLibrary: () =>
        simlm.sweepMap({ settings: { engine: "pymunk" }, x: "frequency", y: "amplitude", size }),
    };
    yield {
      label: `Map of \`aim-hard\`, ${label}`,
      args: ["sweep", "--task", "aim-hard", "--size", String(size)],
      callLibrary: () => simlm.sweepMap({ task: "aim-hard", size }),
    };
  }
}

function* generatePoolCases(directory: string): Iterable<BenchmarkCase> {
  for (const size of [10, 100_000]) {
    const shots = createArray(size, () => ({
      balls: createRandomLayout(random, 2),
      shot: simlm.randomShot(random),
    }));
    const lines = shots.map((shot) => JSON.stringify(shot));
    const simulateAll = (): void => {
      for (const shot of shots) simlm.simulateShot(shot);
    };
    const file = writeLines(join(directory, "shots.jsonl"), lines);
    yield {
      label: `${formatCount(size)} shots`,
      args: ["shot", "--input", file],
      callLibrary: simulateAll,
    };
  }
  for (const balls of [createRandomLayout(random, 2), createRackLayout(1e-4)]) {
    const ids = Object.keys(balls);
    const ball = ids.find((id) => id !== "cue") ?? "";
    const ballArguments = ids.flatMap((id) => ["--ball", `${id}=${balls[id]}`]);
    yield {
      label: `Solve with ${ids.length} balls`,
      args: ["solve", ...ballArguments, "--pot", ball],
      callLibrary: () => simlm.solve({ balls, goal: { pot: [{ ball, pocket: "any" }] } }),
    };
  }
}

function* generateDryRunCases(): Iterable<BenchmarkCase> {
  for (const trials of [10, 10_000_000])
    yield {
      label: `Dry run of experiment C, ${formatCount(trials)} trials a cell`,
      args: `run --task C --examples 0,1,2 --trials ${trials} --dry-run`.split(" "),
      callLibrary: () => simlm.dryRun({ tasks: ["C"], examples: [0, 1, 2], trials }),
    };
}

function* generateRunCases(directory: string): Iterable<BenchmarkCase> {
  // Each solver runs on the tasks that it supports, which gives six cells.
  for (const trials of [50, 2000]) {
    const out = join(directory, `command-${trials}`);
    const libraryOut = join(directory, `library-${trials}`);
    const size = `${formatCount(6 * trials)} trials`;
    yield {
      label: `Run solvers, ${size}`,
      args: [
        "run",
        "--task",
        `${TASKS}`,
        "--method",
        `${SOLVERS}`,
        "--trials",
        `${trials}`,
        "--out",
        out,
      ],
      callLibrary: () => simlm.run({ tasks: TASKS, methods: SOLVERS, trials, out: libraryOut }),
    };
    yield {
      label: `Results, ${size}`,
      args: ["results", out],
      callLibrary: async () => simlm.results(await simlm.loadRuns(out, { text: false })),
    };
    yield {
      label: `Results by attempt, ${size}`,
      args: ["results", out, "--by-attempt"],
      callLibrary: async () => simlm.resultsByAttempt(await simlm.loadRuns(out, { text: false })),
    };
    yield {
      label: `Export, ${size}`,
      args: ["export", out, "--out", `${out}-export`],
      callLibrary: () => simlm.exportResults(out, { out: `${libraryOut}-export` }),
    };
    yield { label: `Verify, ${size}`, args: ["verify", out], callLibrary: () => simlm.verify(out) };
    yield {
      label: `Leaderboard, ${size}`,
      args: ["leaderboard", out],
      callLibrary: () => simlm.leaderboard(out),
    };
  }
}

async function timeNotebook(directory: string): Promise<BenchmarkRow> {
  const source = `import { sweep } from "simlm";
    const started = Date.now();
    await sweep({ terrain: "difficulty-4", size: 1000 });
    console.log(Date.now() - started);`;
  const start = performance.now();
  const { cells } = await executeNotebook(
    { cells: [{ cell_type: "code", source, metadata: {} }], metadata: {} },
    join(directory, "bench.ipynb"),
  );
  const [output] = cells[0].outputs ?? [];
  if (output?.output_type !== "stream") throw new Error("The notebook's cell printed nothing.");
  return {
    label: "Sweep 1,000 × 1,000 in a notebook",
    measured: `cell ${formatMilliseconds(Number(output.text))}; with the kernel's start and end ${formatMilliseconds(performance.now() - start)}`,
  };
}

/** Each job runs once: a command from start to exit, and the library's calls in this process. */
export async function* runBenchmark(): AsyncIterable<BenchmarkRow> {
  yield { label: "`node -e 0`", measured: timeNode(["-e", "0"]) };
  yield { label: "`simlm --help`", measured: timeNode([BIN, "--help"]) };
  const importArguments = ["--input-type=module", "-e", 'import "simlm"'];
  yield { label: '`import "simlm"`', measured: timeNode(importArguments) };
  const directory = mkdtempSync(join(tmpdir(), "simlm-bench-"));
  try {
    for (const generateCases of [
      generateThrowCases,
      generateSweepCases,
      generateMapCases,
      generatePoolCases,
      generateDryRunCases,
      generateRunCases,
    ])
      for (const { label, args, callLibrary } of generateCases(directory))
        yield {
          label,
          measured: `command ${timeNode([BIN, ...args])}; library ${await timeCalls(callLibrary)}`,
        };
    yield await timeNotebook(directory);
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}
