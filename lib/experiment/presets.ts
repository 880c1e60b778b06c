import { requireOneOf } from "../core/errors.js";
import { AIM_TASKS } from "../tasks/aim/family.js";
import { IDENTIFY_TASKS } from "../tasks/identify/family.js";
import type { ProtocolName } from "../trial/rules.js";
import { PROTOCOLS } from "./protocols.js";

const PRESET_NAMES = ["quick", "table1", "figure3", "table2", "benchmark"] as const;

/** The tasks of the leaderboard's varied-target track. */
export const VARIED_TRACK = ["flat-varied", "sine-varied"];

/** The tasks of the preset `benchmark`, and of the leaderboard's track `benchmark-v1`. */
export const BENCHMARK_TASKS = [...AIM_TASKS, ...IDENTIFY_TASKS];

/** Each preset runs the paper's two methods. */
export function getPreset(
  name: string,
  protocol: ProtocolName,
): { tasks: string[]; examples: number[]; trials: number } {
  return {
    quick: { tasks: VARIED_TRACK, examples: [0], trials: 30 },
    table1: { tasks: ["A", "B"], examples: [0, 1, 2], trials: 1000 },
    figure3: { tasks: ["C"], examples: [0, 1, 2], trials: 100 },
    table2: { tasks: ["pool"], examples: [PROTOCOLS[protocol].pool.examples], trials: 1000 },
    benchmark: { tasks: BENCHMARK_TASKS, examples: [0], trials: 100 },
  }[requireOneOf("preset", name, PRESET_NAMES)];
}
