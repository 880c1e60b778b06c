import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openModel } from "../lib/providers/open.js";
import type { Message } from "../lib/trial/model.js";
import {
  BASELINE_BIN,
  type BenchmarkRow,
  BIN,
  computeMedian,
  measureSeconds,
  runProgram,
} from "./measure.js";

const { GGUF, LLAMA_SERVER = "llama-server" } = process.env;
const THREADS = Number(process.env.THREADS ?? 1);
const REPEATS = Number(process.env.REPEATS ?? 3);
const COT_TRIAL_COUNT = 16;
const TARGET_SPEEDUP = 1.7;
const TRIAL_COUNT = 8;
const ROUND_COUNT = 2;
const CONTEXT_SIZE = 1024;
const TEMPERATURE = 0.7;
const NUMBER = { type: "number" };
const SCHEMA = {
  type: "object",
  properties: { height: NUMBER, horizontal_velocity: NUMBER },
  required: ["height", "horizontal_velocity"],
};

/** Makes one model call, and returns the reply's text and output token count. */
type CallModel = (
  messages: Message[],
  trial: number,
  seed: number,
) => Promise<{ text: string; tokenCount: number }>;

/** Returns output tokens per second over concurrent trials whose prompts share no prefix. */
async function measureThroughput(callModel: CallModel): Promise<number> {
  await callModel([{ role: "user", content: "Hello." }], 0, TRIAL_COUNT * ROUND_COUNT);
  let tokens = 0;
  const start = performance.now();
  await Promise.all(
    Array.from({ length: TRIAL_COUNT }, async (_, trial) => {
      const content = `${20 + 10 * trial} m is the target of a ball's third bounce. Reason step by step, then give its height and horizontal_velocity as JSON.`;
      const messages: Message[] = [{ role: "user", content }];
      for (let round = 0; round < ROUND_COUNT; round++) {
        const { text, tokenCount } = await callModel(messages, trial, trial * ROUND_COUNT + round);
        tokens += tokenCount;
        messages.push({ role: "assistant", content: text });
        messages.push({ role: "user", content: "It landed at 31 m. Try again." });
      }
    }),
  );
  return (1000 * tokens) / (performance.now() - start);
}

/** Returns the throughput of `local:`, and stores each reply's token count in `lengths`. */
async function measureLocalThroughput(file: string, lengths: number[]): Promise<number> {
  const options = { threads: THREADS, concurrency: TRIAL_COUNT, contextSize: CONTEXT_SIZE };
  const model = await openModel(`local:${file}`, options);
  try {
    return await measureThroughput(async (messages, trial, seed) => {
      const { text, usage } = await model.complete({
        messages,
        seed,
        temperature: TEMPERATURE,
        proseTokens: 16,
        schema: SCHEMA,
        conversation: String(trial),
      });
      lengths[seed] = usage?.output ?? 0;
      return { text, tokenCount: lengths[seed] };
    });
  } finally {
    await model.close?.();
  }
}

/**
 * Returns llama-server's throughput on replies of the same `lengths`, with default sampling and no
 * grammar, and the SIMD extension of its build. A generic x86 build is several times slower.
 */
async function measureServerThroughput(
  file: string,
  lengths: number[],
): Promise<{ rate: number; simdExtension: string }> {
  const port = await findFreePort();
  const flags = {
    "-m": file,
    "--port": port,
    "-t": THREADS,
    "-np": TRIAL_COUNT,
    "-c": TRIAL_COUNT * CONTEXT_SIZE,
    "--verbosity": 4,
  };
  const args = ["--host", "127.0.0.1", ...Object.entries(flags).flat().map(String)];
  const server = spawn(LLAMA_SERVER, args, { stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  server.stderr.on("data", (chunk) => {
    log += chunk;
  });
  const address = `http://127.0.0.1:${port}`;
  try {
    while (!(await fetch(`${address}/health`).catch(() => undefined))?.ok) {
      if (server.exitCode !== null || server.signalCode) throw new Error(log);
      await sleep(100);
    }
    const measured = await measureThroughput(async (messages, trial, seed) => {
      const settings = { seed, temperature: TEMPERATURE, id_slot: trial, ignore_eos: true };
      const response = await fetch(`${address}/v1/chat/completions`, {
        method: "POST",
        body: JSON.stringify({ messages, max_tokens: lengths[seed], ...settings }),
      });
      const { choices, usage } = await response.json();
      return { text: choices[0].message.content, tokenCount: usage.completion_tokens };
    });
    const simdExtension = ["AVX512", "AVX2", "NEON", "SSE3"].find((name) =>
      log.includes(`${name} = 1`),
    );
    return { rate: measured, simdExtension: simdExtension ?? "an unknown processor" };
  } finally {
    server.kill();
  }
}

async function findFreePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Returns the wall-clock seconds of `simlm run`, including model loading, for the CLI at `bin`. */
async function timeCotRun(bin: string, file: string): Promise<number> {
  const outputDirectory = mkdtempSync(join(tmpdir(), "simlm-bench-"));
  const flags = {
    "--model": `local:${file}`,
    "--task": "A",
    "--method": "cot",
    "--trials": COT_TRIAL_COUNT,
    "--concurrency": COT_TRIAL_COUNT,
    "--threads": THREADS,
    "--context-size": CONTEXT_SIZE,
    "--out": outputDirectory,
  };
  const args = [bin, "run", ...Object.entries(flags).flat().map(String)];
  try {
    return await measureSeconds(() => runProgram(process.execPath, args), 1);
  } finally {
    rmSync(outputDirectory, { recursive: true });
  }
}

async function* compareWithBaseline(
  file: string,
  baselineBin: string,
): AsyncIterable<BenchmarkRow> {
  const currentTimes: number[] = [];
  const baselineTimes: number[] = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    currentTimes.push(await timeCotRun(BIN, file));
    baselineTimes.push(await timeCotRun(baselineBin, file));
  }
  const label = `${COT_TRIAL_COUNT} zero-shot \`cot\` trials on \`local:\`, threads: ${THREADS}`;
  yield { label, measured: formatSamples(currentTimes, "s") };
  yield { label: "The same in BASELINE", measured: formatSamples(baselineTimes, "s") };
  const speedup = computeMedian(baselineTimes) / computeMedian(currentTimes);
  yield createRatioRow("Speedup over BASELINE, ratio of medians", speedup, TARGET_SPEEDUP);
}

async function* compareWithServer(file: string): AsyncIterable<BenchmarkRow> {
  const hasServer = spawnSync(LLAMA_SERVER, ["--version"]).status === 0;
  const localRates: number[] = [];
  const serverRates: number[] = [];
  let simdExtension = "";
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    const lengths: number[] = [];
    localRates.push(await measureLocalThroughput(file, lengths));
    if (hasServer)
      ({ rate: serverRates[repeat], simdExtension } = await measureServerThroughput(file, lengths));
  }
  yield {
    label: `\`local:\`, ${TRIAL_COUNT} concurrent trials, threads: ${THREADS}`,
    measured: formatSamples(localRates, "tokens/s"),
  };
  if (!hasServer) {
    yield { label: "llama-server", measured: "missing: put it on PATH, or set LLAMA_SERVER" };
    return;
  }
  yield {
    label: `llama-server built for ${simdExtension}, the same`,
    measured: formatSamples(serverRates, "tokens/s"),
  };
  const ratio = computeMedian(localRates) / computeMedian(serverRates);
  yield createRatioRow("`local:` relative to llama-server, ratio of medians", ratio, 0.9);
}

const formatSamples = (samples: number[], unit: string): string =>
  `${samples.map((sample) => sample.toFixed(1)).join(", ")} ${unit}`;

const createRatioRow = (label: string, ratio: number, target: number): BenchmarkRow => ({
  label,
  measured: `${ratio.toFixed(2)}×`,
  target: `${target}×`,
  met: ratio >= target,
});

/** Both comparisons interleave their runs, so that drift in machine load affects both sides. */
export async function* runBenchmark(): AsyncIterable<BenchmarkRow> {
  if (!GGUF) {
    yield { label: "`local:`", measured: "not run: set GGUF to a model's file" };
    return;
  }
  yield* compareWithServer(GGUF);
  if (BASELINE_BIN) yield* compareWithBaseline(GGUF, BASELINE_BIN);
}
