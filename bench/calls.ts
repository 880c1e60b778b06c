import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import {
  BASELINE_BIN,
  type BenchmarkRow,
  BIN,
  computeMedian,
  createSpeedupRow,
  hasModule,
  measureSeconds,
  PYTHON,
  REPEAT_COUNT,
  runProgram,
} from "./measure.js";

const CONCURRENCY = "32";
const TRIALS = { simlm: 3000, inspect: 200 };
const PRINT_PEAK =
  "data:text/javascript,process.on('exit',()=>console.log('\\n'+process.resourceUsage().maxRSS))";

const resolveSibling = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

const getModelArguments = (url: string): string[] => [
  "--model",
  "openai:instant",
  "--base-url",
  url,
  "--concurrency",
  CONCURRENCY,
];

/** Returns a CLI command's wall-clock time (s) and peak resident memory (MB). */
async function measureCommand(
  args: string[],
  bin = BIN,
): Promise<{ time: number; peakMegabytes: number }> {
  let stdout = "";
  const time = await measureSeconds(() => {
    stdout = runProgram(process.execPath, ["--import", PRINT_PEAK, bin, ...args]);
  }, 1);
  return { time, peakMegabytes: Number(stdout.trim().split("\n").at(-1)) / 1024 };
}

async function* compareWithInspect(
  method: "simlm" | "tool-use",
  url: string,
  directory: string,
): AsyncIterable<BenchmarkRow> {
  const timeRun = async (trials: number): Promise<number> =>
    (
      await measureCommand([
        "run",
        ...getModelArguments(url),
        "--task",
        "flat",
        "--method",
        method,
        "--trials",
        `${trials}`,
        "--out",
        join(directory, `${trials}`),
      ])
    ).time;
  const startupSeconds = await timeRun(1);
  const simlmRate = (6 * (TRIALS.simlm - 1)) / ((await timeRun(TRIALS.simlm)) - startupSeconds);
  const label = `Calls a second on ${method}, ${CONCURRENCY} at once`;
  if (!hasModule("inspect_ai")) {
    yield {
      label,
      measured: `${simlmRate.toFixed(0)}. Inspect is missing: pip install inspect-ai openai`,
    };
    return;
  }
  const inspectRate = Number(
    runProgram(PYTHON, [
      resolveSibling("calls.py"),
      url,
      join(directory, "1"),
      `${TRIALS.inspect}`,
      CONCURRENCY,
    ]),
  );
  const ratio = simlmRate / inspectRate;
  yield {
    label,
    measured: `${simlmRate.toFixed(0)} against Inspect's ${inspectRate.toFixed(0)}: ${ratio.toFixed(1)}×`,
    target: "20×",
    met: ratio >= 20,
  };
}

async function* measureLargeRun(
  url: string,
  modelArguments: string[],
  directory: string,
): AsyncIterable<BenchmarkRow> {
  const fetchCallTimes = async (): Promise<number[]> =>
    (await fetch(`${url}/times`, { headers: { connection: "close" } })).json();
  const getRunArguments = (out: string): string[] => [
    "run",
    "table1",
    ...modelArguments,
    "--trials",
    "10000",
    // At the default limit, some warm-ups find too few examples and their cells are skipped.
    "--warm-up-max-trials",
    "20000",
    "--out",
    out,
  ];
  await fetchCallTimes();
  const { time, peakMegabytes } = await measureCommand(getRunArguments(directory));
  const times = await fetchCallTimes();
  yield {
    label: "120,000 trials",
    measured: `${peakMegabytes.toFixed(0)} MB at most, ${time.toFixed(0)} s`,
    target: "under 500 MB",
    met: peakMegabytes < 500,
  };

  // Skip the first tenth: it includes the warm-up trials and JIT compilation, so it is slow.
  const tenth = Math.floor(times.length / 10);
  const [earlyRate, lateRate] = [tenth, times.length - 1 - tenth].map(
    (from) => (1e6 * tenth) / (times[from + tenth] - times[from]),
  );
  const rates = `${earlyRate.toFixed(0)} in the second tenth, ${lateRate.toFixed(0)} in the last`;
  yield {
    label: "Its calls a second",
    measured: rates,
    target: "no slower, within 5% noise",
    met: lateRate >= 0.95 * earlyRate,
  };

  const baselineDirectory = `${directory}-baseline`;
  if (BASELINE_BIN) await measureCommand(getRunArguments(baselineDirectory), BASELINE_BIN);
  const followUpCommands = {
    "`results`": (path: string) => ["results", path],
    Resuming: getRunArguments,
    "`verify`": (path: string) => ["verify", path],
  };
  for (const [name, getArguments] of Object.entries(followUpCommands)) {
    const times: number[] = [];
    const baselineTimes: number[] = [];
    let peakMegabytes = 0;
    for (let repeat = 0; repeat < REPEAT_COUNT; repeat++) {
      const current = await measureCommand(getArguments(directory));
      times.push(current.time);
      peakMegabytes = Math.max(peakMegabytes, current.peakMegabytes);
      if (!BASELINE_BIN) continue;
      const baseline = await measureCommand(getArguments(baselineDirectory), BASELINE_BIN);
      baselineTimes.push(baseline.time);
    }
    const time = computeMedian(times);
    const label = `${name} on that run, in ${peakMegabytes.toFixed(0)} MB`;
    yield BASELINE_BIN
      ? createSpeedupRow(label, time, computeMedian(baselineTimes), 2)
      : { label, measured: `${time.toFixed(1)} s` };
  }
}

/** Times `results` on a study of 2 models and 2 prompts, against one run with as many trials. */
async function* measureLargeStudy(
  url: string,
  runDirectory: string,
  directory: string,
): AsyncIterable<BenchmarkRow> {
  const file = `${directory}.json`;
  const study = {
    preset: "table1",
    trials: 2500,
    baseUrl: url,
    concurrency: Number(CONCURRENCY),
    models: ["small", "large"].map((label) => ({ label, model: `openai:${label}` })),
    prompts: [{ label: "default" }, { label: "unlimited", instruction: "Think at length." }],
  };
  writeFileSync(file, JSON.stringify(study));
  await measureCommand(["run", "--config", file, "--out", directory]);
  const runSeconds = (await measureCommand(["results", runDirectory])).time;
  const studySeconds = (await measureCommand(["results", directory])).time;
  yield {
    label: "`results` on a study of 120,000 trials",
    measured: `${studySeconds.toFixed(1)} s, against ${runSeconds.toFixed(1)} s on one run`,
    target: "no slower, within 5% noise",
    met: studySeconds <= 1.05 * runSeconds,
  };
}

export async function* runBenchmark(): AsyncIterable<BenchmarkRow> {
  const server = spawn(process.execPath, [
    ...process.execArgv,
    resolveSibling("instant-server.ts"),
  ]);
  const directory = mkdtempSync(join(tmpdir(), "simlm-bench-"));
  try {
    const url = `http://127.0.0.1:${Number((await once(server.stdout, "data"))[0])}`;
    yield* compareWithInspect("simlm", url, join(directory, "simlm"));
    yield* compareWithInspect("tool-use", `${url}/tools`, join(directory, "tool-use"));
    yield* measureLargeRun(url, getModelArguments(url), join(directory, "large"));
    yield* measureLargeStudy(url, join(directory, "large"), join(directory, "study"));
  } finally {
    server.kill();
    rmSync(directory, { recursive: true, force: true });
  }
}
