import { createRandom } from "../core/random.js";
import { randomShot } from "../physics/pool/aim.js";
import { GoalTester, type Puzzle } from "../physics/pool/goal-tester.js";
import { claimNextIndex } from "./worker-pool.js";

/** Each block of shots has its own random stream, so the count is independent of scheduling. */
export const BLOCK_SIZE = 2_000;

export interface CountJob {
  puzzle: Puzzle;
  shots: number;
  maxV: number;
  seed: number;
  nextIndex: Int32Array;
  /** The number of shots that met the goal, in shared memory. */
  successCount: Int32Array;
}

/** Returns a function that simulates the next unclaimed block, and returns whether there was one. */
export function createBlockCounter({
  puzzle,
  shots,
  maxV,
  seed,
  nextIndex,
  successCount,
}: CountJob): () => boolean {
  const tester = new GoalTester(puzzle);
  return () => {
    const blockIndex = claimNextIndex(nextIndex);
    const shotCount = Math.min(BLOCK_SIZE, shots - blockIndex * BLOCK_SIZE);
    const random = createRandom("random shots", seed, blockIndex);
    for (let i = 0; i < shotCount; i++)
      if (tester.meets(randomShot(random, maxV))) Atomics.add(successCount, 0, 1);
    return shotCount > 0;
  };
}

export default function countRemainingBlocks(job: CountJob): void {
  const countNextBlock = createBlockCounter(job);
  while (countNextBlock());
}
