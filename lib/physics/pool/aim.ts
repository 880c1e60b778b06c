import { requireFinite, requireOneOf } from "../../core/errors.js";
import { clamp } from "../../core/math.js";
import { type Random, sampleUniform } from "../../core/random.js";
import { computeHeading, norm } from "./angles.js";
import { CONSTANTS } from "./constants.js";
import { type Balls, MAX_V, parseLayout, type Shot } from "./input.js";
import { getPocket, POCKET_IDS, type PocketId, type Point, TABLE } from "./table.js";

const { R } = CONSTANTS;

/** Samples each shot parameter uniformly over the paper's range, with V up to `maxV` (m/s). */
export const randomShot = (random: Random, maxV: number = MAX_V): Shot => ({
  V: requireFinite("maxV", maxV, 0, MAX_V) * random(),
  theta: 90 * random(),
  phi: 360 * random(),
  a: sampleUniform(random, -1, 1),
  b: sampleUniform(random, -1, 1),
});

/** Returns the centre of a pocket's mouth, which is the aiming point. */
export function getMouthCentre(pocket: PocketId): Point {
  const [x, y] = getPocket(pocket).centre;
  const inset = pocket.endsWith("c") ? 0 : R;
  const clampCoordinate = (value: number, size: number): number =>
    clamp(value, inset, size - inset);
  return [clampCoordinate(x, TABLE.width), clampCoordinate(y, TABLE.length)];
}

/**
 * Returns the ghost-ball position: the centre of a ball that sends the one at [x, y] to `target`.
 */
export function computeGhostPosition([x, y]: Point, target: Point): Point {
  const scale = (2 * R) / (norm(target[0] - x, target[1] - y) || 1);
  return [x - scale * (target[0] - x), y - scale * (target[1] - y)];
}

/** Returns the cosine of the cut angle for a ball at `from` that sends `ball` towards `target`. */
export function computeCutCosine(from: Point, ball: Point, target: Point): number {
  const [x, y] = computeGhostPosition(ball, target);
  const dotProduct = (x - from[0]) * (ball[0] - x) + (y - from[1]) * (ball[1] - y);
  return dotProduct / (2 * R * norm(x - from[0], y - from[1])) || 0;
}

/**
 * Aims by the ghost-ball method, without simulation: a level, centre stroke at 2 m/s that sends
 * `ball` towards `pocket`. For "any", it selects the pocket with the smallest cut angle. It ignores
 * other balls, and returns a shot even if the cut angle exceeds 90°.
 */
export function ghostBall(balls: Balls, ball: string, pocket: PocketId | "any"): Shot {
  const objectBallIds = parseLayout(balls).ids.filter((id) => id !== "cue");
  const { cue } = balls;
  const object = balls[requireOneOf("ball", ball, objectBallIds)];
  const [target] = (pocket === "any" ? POCKET_IDS : [requireOneOf("pocket", pocket, POCKET_IDS)])
    .map(getMouthCentre)
    .sort(
      (first, second) =>
        computeCutCosine(cue, object, second) - computeCutCosine(cue, object, first),
    );
  const [x, y] = computeGhostPosition(object, target);
  return { V: 2, theta: 0, phi: computeHeading(x - cue[0], y - cue[1]), a: 0, b: 0 };
}
