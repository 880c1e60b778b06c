import { checkArray, checkObject } from "../../core/errors.js";
import {
  formatBallName,
  formatCushionCount,
  formatPocketName,
  type Goal,
  parseGoal,
} from "./goal.js";
import { GoalChecker, type GoalViolation } from "./goal-checker.js";
import { OBSTACLES } from "./obstacles.js";
import type { ShotInput, ShotResult } from "./simulate.js";
import { POCKET_IDS, type PocketId } from "./table.js";
import { type ShotTrace, traceShot } from "./trace.js";

export type Verdict = {
  met: boolean;
  /** If `met` is false, a sentence that describes the first violation. */
  why?: string;
  /** Whether the cue ball was potted, allowed or not. */
  cuePotted: boolean;
};

/** Whether a shot met a goal. */
export function judge(goal: Goal, result: ShotResult): Verdict {
  checkObject("result", result);
  const { events, final, ended } = result;
  checkArray("result.events", events);
  checkObject("result.final", final);
  const ids = Object.keys(final);
  const checker = new GoalChecker(parseGoal(goal, final), ids);
  checker.start();
  for (const {
    type,
    ids: [ball, otherId],
  } of events) {
    if (type === "ball-ball") checker.onBallCollision(ids.indexOf(ball), ids.indexOf(otherId));
    else if (type !== "stick")
      checker.onObstacleContact(
        ids.indexOf(ball),
        OBSTACLES[OBSTACLES.findIndex(({ id }) => id === otherId)],
      );
  }
  const cuePotted = typeof final.cue === "string";
  // A potted cue ball violates `cueStopsIn` before its position is read.
  const [x, y] = typeof final.cue === "string" ? [0, 0] : final.cue;
  checker.finish({ x, y }, ended !== undefined);
  if (checker.violation === undefined) return { met: true, cuePotted };

  const ballId = ids[checker.violatingBallIndex];
  const ball = formatBallName(ballId);
  const finalState = final[ballId];
  const pottedText =
    typeof finalState === "string" && `${ball} fell into ${formatPocketName(finalState)}`;
  const cushionText = `${ball} met ${formatCushionCount(checker.cushionCount)}`;
  const reasons: Record<GoalViolation, string> = {
    "cue potted": `${pottedText}`,
    "wrong pocket": `${pottedText}, which is the wrong one`,
    displaced: `${ball} was displaced`,
    "wrong ball first": `the cue ball hit ${ball} first`,
    "too many cushions": `${cushionText}, which is too many`,
    "too few cushions": `${cushionText}, which is too few`,
    "no ball hit": "the cue ball hit no ball",
    "not potted": `${ball} was not potted`,
    "outside region": `the cue ball stopped ${checker.regionDistance.toFixed(3)} m outside its region`,
    "event limit": "the simulation reached its event limit",
  };
  return { met: false, why: `T${reasons[checker.violation].slice(1)}.`, cuePotted };
}

/** Measures of progress towards potting one ball. */
export type PartialCredit = {
  /** Whether the cue ball hit the ball. */
  hit: boolean;
  /** Whether the ball fell into any pocket. */
  potted: boolean;
  /** The minimum distance from the ball's centre to the pocket's circle (m). */
  nearest: number;
};

/** Simulates `input`, and measures its progress towards potting `ball` in `pocket`. */
export const partialCredit = (
  input: ShotInput,
  ball: string,
  pocket: PocketId | "any",
): PartialCredit => computeCredit(traceShot(input), ball, pocket);

export function computeCredit(
  trace: ShotTrace,
  ball: string,
  pocket: PocketId | "any",
): PartialCredit {
  const { events, final } = trace.result;
  const pockets = pocket === "any" ? POCKET_IDS : [pocket];
  return {
    hit: events.some(
      ({ type, ids }) => type === "ball-ball" && ids.includes("cue") && ids.includes(ball),
    ),
    potted: typeof final[ball] === "string",
    nearest: Math.min(...pockets.map((id) => trace.nearestApproach(ball, id))),
  };
}
