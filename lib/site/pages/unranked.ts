import { MIN_RANKED_TRIALS } from "../../analysis/leaderboard.js";
import { TRACKS } from "../../analysis/tracks.js";
import type { RunIndex } from "../run-index.js";

/** Explains why a verified run has no row on any track, as a clause. */
export function explainUnrankedRun({ cells }: RunIndex): string {
  const trackCells = cells.filter(({ label }) =>
    TRACKS.some(({ tasks }) => tasks.includes(label.task)),
  );
  if (trackCells.length === 0) return "it has none of the tasks of these tracks";
  if (trackCells.every(({ label }) => label.source !== "measured"))
    return "it has no trials of a language model on these tracks";
  if (trackCells.some(({ label }) => label.variant === ""))
    return `a row needs the first ${MIN_RANKED_TRIALS} trials of each of a track's tasks, with standard settings`;
  const settings = new Set(trackCells.flatMap(({ label }) => label.variant.split(" ")));
  // Only the migration of run format 1 sets this stopping rule.
  const cause = settings.has("stop=any-done")
    ? "it was recorded by an earlier version, whose rules differ"
    : "its settings differ";
  return `${cause} from the standard ones (${[...settings].join(", ")}), so its scores are not comparable`;
}
