import type { StoredTrial } from "../../../log/reader.js";
import { formatCount } from "../../format.js";
import type { ExplorerConfig, SelectedPoint } from "./config.js";
import { type ExplorerState, getValueKey } from "./state.js";
import type { SystemReader } from "./systems/system-reader.js";

export interface AttemptMark extends SelectedPoint {
  /** The attempt's number within its trial, from 1. */
  number: number;
  isSuccess: boolean;
}

export interface AttemptOverlay {
  marks: AttemptMark[];
  /** The number of trials whose problem is the one that the map shows. */
  matchingTrialCount: number;
}

/**
 * Positions the attempts of `trials` on the map of `state`. A trial whose problem differs from the
 * map's settings is omitted, since the colours under its attempts would not be its results.
 */
export function locateAttempts(
  trials: StoredTrial[],
  taskSpec: unknown,
  system: SystemReader,
  state: ExplorerState,
  axisNames: { x: string; y: string },
): AttemptOverlay {
  const axisKeys = [axisNames.x, axisNames.y].map(getValueKey);
  const isEqual = (a?: string, b?: string): boolean =>
    a === b || (Boolean(a && b) && Number(a) === Number(b));
  const marks: AttemptMark[] = [];
  let matchingTrialCount = 0;
  for (const { problem, attempts } of trials) {
    const trialState = system.getTrialState(taskSpec, problem);
    const isMatch = Object.entries(trialState).every(
      ([key, text]) => axisKeys.includes(key) || isEqual(text, state[key]),
    );
    if (!isMatch) continue;
    matchingTrialCount++;
    for (const [index, { answer, outcome }] of attempts.entries()) {
      if (!answer) continue;
      const coordinates = system.getCoordinates(answer);
      const [x, y] = [axisNames.x, axisNames.y].map(
        (name) => coordinates[name] ?? Number(trialState[getValueKey(name)]),
      );
      if (Number.isFinite(x) && Number.isFinite(y))
        marks.push({ x, y, number: index + 1, isSuccess: outcome?.verdict === "success" });
    }
  }
  return { marks, matchingTrialCount };
}

/** The caption of `overlay`. `source` is where its numbers come from: measured or reference. */
export function describeOverlay(
  source: string,
  config: ExplorerConfig,
  overlay?: AttemptOverlay,
): string {
  if (!overlay?.matchingTrialCount) return "";
  const { marks, matchingTrialCount } = overlay;
  const [{ x, y, parameters }] = config.variants;
  const outsideCount = marks.filter(
    (mark) =>
      mark.x < x.range[0] || mark.x > x.range[1] || mark.y < y.range[0] || mark.y > y.range[1],
  ).length;
  const ignoredNames = parameters
    .filter(({ name, noise }) => noise !== undefined && name !== x.name && name !== y.name)
    .map(({ name }) => name);
  return [
    `${formatCount(marks.length, "attempt")} of ${formatCount(matchingTrialCount, "trial")} (${source}); successes are blue.`,
    outsideCount > 0 ? `Outside the view: ${outsideCount}.` : "",
    ignoredNames.length > 0
      ? `An attempt's own ${ignoredNames.join(", ")} may differ from the map's.`
      : "",
  ].join(" ");
}
