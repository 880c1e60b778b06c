import { clamp } from "../../core/math.js";
import { type Random, sampleInteger, sampleUniform } from "../../core/random.js";
import { computeCutCosine, computeGhostPosition, getMouthCentre, randomShot } from "./aim.js";
import { computeHeading, norm } from "./angles.js";
import { CONSTANTS } from "./constants.js";
import type { Goal } from "./goal.js";
import { type Layout, MAX_V, type Shot } from "./input.js";
import { POCKET_IDS, type Point, TABLE } from "./table.js";

const { R } = CONSTANTS;

/** Clamps each parameter to its range, and reduces `phi` to [0, 360). */
export const clampShot = ({ V, theta, phi, a, b }: Shot): Shot => ({
  V: clamp(V, 0, MAX_V),
  theta: clamp(theta, 0, 90),
  phi: phi - 360 * Math.floor(phi / 360),
  a: clamp(a, -1, 1),
  b: clamp(b, -1, 1),
});

/** Rounds a candidate to three decimals before simulation, so that the printed shot is exact. */
export function roundShot(shot: Shot): Shot {
  const { V, theta, phi, a, b } = clampShot(shot);
  const roundParameter = (value: number): number => Math.round(value * 1000) / 1000 + 0;
  return {
    V: roundParameter(V),
    theta: roundParameter(theta),
    phi: roundParameter(phi),
    a: roundParameter(a),
    b: roundParameter(b),
  };
}

/** Reflects a point in the line that a ball's centre reaches at one of the four rails. */
function reflectInRail([x, y]: Point, rail: number): Point {
  if (rail < 2) return [2 * (rail === 0 ? R : TABLE.width - R) - x, y];
  return [x, 2 * (rail === 2 ? R : TABLE.length - R) - y];
}

/**
 * Creates a sampler of candidate shots: 85% are geometric aims (direct, bank or combination) with
 * lateral noise, and 15% are uniform over the parameter ranges.
 */
export function createShotSampler(
  { ids, positions, cue }: Layout,
  goal: Goal,
  random: Random,
): () => Shot {
  const sampleItem = <T>(items: readonly T[]): T => items[sampleInteger(random, items.length)];
  const getPosition = (id: string): Point => positions[ids.indexOf(id)];
  const cuePosition = positions[cue];
  const movableIds = ids.filter((id) => id !== "cue" && !goal.untouched?.includes(id));
  const pots = (goal.pot ?? []).map(({ ball, pocket }) => ({
    ball,
    mouths: (pocket === "any" ? POCKET_IDS : [pocket]).map(getMouthCentre),
  }));
  const reflectRandomly = (point: Point): Point =>
    random() < 0.3 ? reflectInRail(point, sampleInteger(random, 4)) : point;

  /** Samples an aiming point for the cue ball, and the largest lateral offset from it (m). */
  function sampleAim(): { point: Point; spread: number } {
    const pot = pots.length > 0 ? sampleItem(pots) : undefined;
    const firstBall = goal.hitFirst ?? (pot && random() < 0.8 ? pot.ball : sampleItem(movableIds));
    if (firstBall === undefined) return { point: cuePosition, spread: R };
    if (pot?.ball === "cue" && firstBall === "cue")
      return { point: sampleItem(pot.mouths), spread: R };
    if (!pot) return { point: getPosition(firstBall), spread: 2 * R };
    let target = reflectRandomly(sampleItem(pot.mouths));
    if (firstBall !== pot.ball) target = computeGhostPosition(getPosition(pot.ball), target);
    if (computeCutCosine(cuePosition, getPosition(firstBall), target) <= 0 && random() < 0.7)
      return { point: getPosition(firstBall), spread: 2 * R };
    return {
      point: computeGhostPosition(getPosition(firstBall), target),
      spread: R * random() * random(),
    };
  }

  return () => {
    if (random() < 0.15) return roundShot(randomShot(random));
    const { point, spread } = sampleAim();
    const [x, y] = reflectRandomly(point);
    const dx = x - cuePosition[0];
    const dy = y - cuePosition[1];
    // A cushion's reflection is not specular, so a reflected aim gets a larger offset.
    const lateralOffset =
      sampleUniform(random, -1, 1) * (x === point[0] && y === point[1] ? spread : 8 * R);
    const relativeOffset = lateralOffset / (norm(dx, dy) || 1);
    const phi =
      point === cuePosition
        ? 360 * random()
        : computeHeading(dx - relativeOffset * dy, dy + relativeOffset * dx);
    const a = random() < 0.5 ? 0 : sampleUniform(random, -1, 1);
    return roundShot({
      V: sampleUniform(random, 0.2, MAX_V),
      theta: 0,
      phi,
      a,
      b: sampleUniform(random, -1, 1),
    });
  };
}
