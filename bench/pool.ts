import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createRandom, sampleUniform } from "../dist/core/random.js";
import { countRandomShots } from "../dist/parallel/shots.js";
import {
  type Balls,
  POCKETS,
  type Puzzle,
  randomShot,
  type ShotInput,
  simulateShot,
  solve,
} from "../dist/physics/pool/index.js";
import {
  createPaperLayout,
  createRackLayout,
  createRandomLayout,
} from "../test/support/pool-layouts.js";
import {
  type BenchmarkRow,
  BIN,
  computeMedian,
  measureSeconds,
  PYTHON,
  runProgram,
} from "./measure.js";

const POOLTOOL_SCRIPT = fileURLToPath(new URL("pool.py", import.meta.url));
const random = createRandom("pool benchmark");
const createArray = <T>(length: number, createItem: (i: number) => T): T[] =>
  Array.from({ length }, (_, i) => createItem(i));
const formatRate = (rate: number): string => `${Math.round(rate).toLocaleString("en")}/s`;

/** The physics of PoolTool 0.2.1 and of the experiments. */
const physics = "paper";

const createPotRedPuzzle = (balls: Balls, i: number): Puzzle => ({
  balls,
  physics,
  goal: { pot: [{ ball: "red", pocket: POCKETS[i % 6].id }] },
});

/** Returns `simulateShot` calls per second, including input validation and event lists. */
async function measureShotRate(inputs: ShotInput[]): Promise<number> {
  const simulateAll = (): void => {
    for (const input of inputs) simulateShot(input);
  };
  simulateAll();
  return inputs.length / (await measureSeconds(simulateAll, 5));
}

function measurePoolToolRate(
  inputs: ShotInput[],
  directory: string,
): { version: string; rate: number } | undefined {
  const file = join(directory, "peer.json");
  writeFileSync(file, JSON.stringify(inputs.map(({ balls, shot }) => ({ balls, shot }))));
  // PoolTool reads and rewrites settings in the home directory. An empty one selects its defaults.
  const homeVariables = { HOME: directory, USERPROFILE: directory };
  const hasPeer = spawnSync(PYTHON, ["-m", "pip", "show", "pooltool-billiards"]).status === 0;
  return hasPeer
    ? JSON.parse(runProgram(PYTHON, [POOLTOOL_SCRIPT, file], homeVariables))
    : undefined;
}

async function compareWithPoolTool(
  label: string,
  inputs: ShotInput[],
  poolToolShotCount: number,
  directory: string,
  minRatio?: number,
): Promise<BenchmarkRow> {
  const shotRate = await measureShotRate(inputs);
  const peer = measurePoolToolRate(inputs.slice(0, poolToolShotCount), directory);
  const target = minRatio === undefined ? undefined : `${minRatio}× PoolTool 0.6`;
  if (!peer)
    return { label, measured: `${formatRate(shotRate)} (PoolTool is not installed)`, target };
  const ratio = shotRate / peer.rate;
  return {
    label,
    measured: `${formatRate(shotRate)}, ${ratio.toFixed(0)}× PoolTool ${peer.version} (${peer.rate.toFixed(1)}/s)`,
    target,
    met: minRatio !== undefined && peer.version.startsWith("0.6") ? ratio >= minRatio : undefined,
  };
}

/** Times `job` on one thread and on two, including worker startup. */
async function measureThreadScaling(
  label: string,
  shots: number,
  job: (threads: number) => unknown,
  minRatio?: number,
): Promise<BenchmarkRow> {
  const oneThreadSeconds = await measureSeconds(() => job(1));
  const twoThreadSeconds = await measureSeconds(() => job(2));
  const speedup = oneThreadSeconds / twoThreadSeconds;
  const measured = `${formatRate(shots / twoThreadSeconds)} on two threads, ${speedup.toFixed(2)}× one`;
  return minRatio === undefined
    ? { label, measured }
    : { label, measured, target: `${minRatio}×`, met: speedup >= minRatio };
}

function* measureSearches(
  name: string,
  puzzles: Puzzle[],
  minRatio: number,
): Generator<BenchmarkRow> {
  const timeSolve = (puzzle: Puzzle, robust: boolean) => {
    const start = performance.now();
    return { ...solve({ ...puzzle, robust }), ms: performance.now() - start };
  };
  const first = puzzles.map((puzzle) => timeSolve(puzzle, false));
  const robust = puzzles.slice(0, 120).map((puzzle) => timeSolve(puzzle, true));
  const solved = first.filter(({ shot }) => shot).length;
  const [firstMs, robustMs] = [first, robust].map((searches) =>
    computeMedian(searches.map(({ ms }) => ms)),
  );
  const medianRobustness = computeMedian(robust.map(({ robustness }) => robustness ?? 0));
  yield {
    label: `Solved, ${name}`,
    measured: `${solved} of ${puzzles.length}`,
    target: `${100 * minRatio}%`,
    met: solved >= minRatio * puzzles.length,
  };
  yield {
    label: `First shot, ${name}`,
    measured: `median ${firstMs.toFixed(2)} ms`,
    target: "under 1 ms",
    met: firstMs < 1,
  };
  yield {
    label: `Robust shot, ${name}`,
    measured: `median ${robustMs.toFixed(1)} ms, robustness ${(100 * medianRobustness).toFixed(0)}%`,
    target: "under 50 ms",
    met: robustMs < 50,
  };
}

export async function* runBenchmark(): AsyncIterable<BenchmarkRow> {
  const directory = mkdtempSync(join(tmpdir(), "simlm-pool-"));
  try {
    const shots = createArray<ShotInput>(100_000, () => ({
      balls: createRandomLayout(random, 2),
      shot: randomShot(random),
      physics,
    }));
    yield await compareWithPoolTool(
      "Two-ball random shots, one thread",
      shots,
      2000,
      directory,
      400,
    );
    const breaks = createArray<ShotInput>(1000, () => ({
      balls: createRackLayout(1e-4),
      physics,
      shot: { V: 4, theta: 0, phi: sampleUniform(random, 89, 91), a: 0, b: 0 },
    }));
    yield await compareWithPoolTool("16-ball breaks, one thread", breaks, 30, directory);

    const count = { ...createPotRedPuzzle(createPaperLayout(random, false), 0), shots: 5_000_000 };
    yield await measureThreadScaling(
      "Counting 5,000,000 random shots",
      count.shots,
      (threads) => countRandomShots({ ...count, threads }),
      1.8,
    );
    const input = join(directory, "shots.jsonl");
    writeFileSync(
      input,
      shots
        .map((line) => `${JSON.stringify(line)}\n`)
        .join("")
        .repeat(3),
    );
    yield await measureThreadScaling(
      "`simlm shot` on 300,000 lines",
      3 * shots.length,
      (threads) => {
        const args = [BIN, "shot", "--input", input, "--threads", String(threads)];
        const { status, stderr } = spawnSync(process.execPath, args, {
          stdio: ["ignore", "ignore", "pipe"],
        });
        if (status !== 0) throw new Error(String(stderr));
      },
    );
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
  yield* measureSearches(
    "the paper's layouts",
    createArray(6000, (i) => createPotRedPuzzle(createPaperLayout(random, i % 12 < 6), i)),
    1,
  );
  yield* measureSearches(
    "both balls anywhere",
    createArray(6000, (i) => createPotRedPuzzle(createRandomLayout(random, 2), i)),
    0.995,
  );
}
