import { requireOneOf } from "../core/errors.js";
import { BENCHMARK_TASKS, VARIED_TRACK } from "../experiment/presets.js";
import { ERROR_METRIC } from "../trial/metrics.js";

/** One table of the leaderboard. If its tasks change, add a track with a new name. */
export interface TrackDefinition {
  name: string;
  /** The heading and introduction of the track on the site. */
  title: string;
  description: string;
  /** A row has the same number of trials of each task. */
  tasks: readonly string[];
  /** `primaryMetric`: the mean of the tasks' first metric, capped if it has a cap. */
  rankedBy: "primaryMetric" | "successRate";
  /** Shows each task's success rate in place of the metrics, which differ between its tasks. */
  hasTaskColumns?: boolean;
  /** Default: every method. */
  includesMethod?(method: string): boolean;
  /** The reference solvers that are listed, each with its trial count per task. */
  solvers: Record<string, number>;
}

/** These methods simulate thousands of shots for one answer, so they are ranked separately. */
const usesSearch = (method: string): boolean => ["planner", "search"].includes(method);

export const TRACKS: readonly TrackDefinition[] = [
  {
    name: "varied-target",
    title: "Throws at varied targets",
    description: `Flat and sine ground, with a new target in each trial, so that no one answer does well. Ordered by the mean error, with each error capped at ${ERROR_METRIC.cap} m. The solver “search” is a ceiling: it may simulate thousands of throws for its one answer.`,
    tasks: VARIED_TRACK,
    rankedBy: "primaryMetric",
    solvers: { random: 1000, constant: 1000, secant: 1000, search: 100 },
  },
  {
    name: "pool",
    title: "Pool",
    description: "Pot the red ball in a named pocket. Ordered by success.",
    tasks: ["pool"],
    rankedBy: "successRate",
    includesMethod: (method) => !usesSearch(method),
    solvers: { random: 1000, "ghost-ball": 1000 },
  },
  {
    name: "pool with search",
    title: "Pool with a search",
    description: "A search aims the shot, by simulating thousands. Ordered by success.",
    tasks: ["pool"],
    rankedBy: "successRate",
    includesMethod: usesSearch,
    solvers: { search: 100 },
  },
  {
    name: "benchmark-v1",
    title: "Hidden physics, version 1",
    description:
      "Each trial has its own hidden gravity, restitution and terrain offset. Ordered by success over all tasks, with each task's success rate beside it. The solver “constant” is the floor: it uses no feedback. The solver “least-squares” is the ceiling: it fits the hidden parameters to what a model is shown.",
    tasks: BENCHMARK_TASKS,
    rankedBy: "successRate",
    hasTaskColumns: true,
    solvers: { constant: 200, "least-squares": 25 },
  },
];

export function getTrack(name: string): TrackDefinition {
  const names = TRACKS.map((track) => track.name);
  return TRACKS[names.indexOf(requireOneOf("track", name, names))];
}
