import { InputError, requireFinite, requireInteger, requireOneOf } from "../../core/errors.js";
import { isRecord } from "../../core/json.js";
import { describePoint } from "./describe.js";
import { formatValue } from "./input.js";
import type { Board } from "./simulate.js";
import { getPocket, POCKET_IDS, POCKETS, type PocketId, TABLE } from "./table.js";

/** The conditions on a shot. Every field is optional, and all that are set must hold. */
export type Goal = {
  /** Balls to pot. Other balls may also be potted. */
  pot?: { ball: string; pocket: PocketId | "any" }[];
  /** Balls that nothing may touch. */
  untouched?: string[];
  /** The ball that the cue ball must hit before any other. */
  hitFirst?: string;
  /** The required number of rail contacts. The cue ball's count ends when it first hits a ball. */
  cushions?: { ball: string; min: number; max?: number };
  /** A circle, in metres, in which the cue ball's centre must come to rest. */
  cueStopsIn?: { x: number; y: number; radius: number };
  /** Whether the cue ball may be potted. It may not, unless this or `pot` says so. */
  allowCuePot?: boolean;
};

export const GOAL_PARTS = ["pot", "untouched", "hitFirst", "cushions", "cueStopsIn", "allowCuePot"];

/** Returns the fields of `value`, which must be among `keys`. Null fields are treated as omitted. */
function parseFields(name: string, value: unknown, keys: string[]): Record<string, unknown> {
  if (!isRecord(value))
    throw new InputError(
      `${name} must be an object with the fields ${keys.join(", ")}, not ${formatValue(value)}.`,
    );
  for (const key of Object.keys(value)) requireOneOf(`${name} field`, key, keys);
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null));
}

function parseArray(name: string, value: unknown = []): unknown[] {
  if (!Array.isArray(value))
    throw new InputError(`${name} must be an array, not ${formatValue(value)}.`);
  return value;
}

function parsePocket(value: unknown = "any"): PocketId | "any" {
  const pocket = POCKETS.find(({ name }) => name === value);
  return pocket?.id ?? requireOneOf("pocket", String(value), [...POCKET_IDS, "any"]);
}

/** Rejects a goal with contradictory conditions, which no search could satisfy. */
function checkConsistency({
  pot = [],
  untouched = [],
  hitFirst,
  cushions,
  cueStopsIn,
}: Goal): void {
  const potted = pot.map(({ ball }) => ball);
  const duplicate = potted.find((ball, i) => potted.indexOf(ball) < i);
  if (duplicate) throw new InputError(`pot lists ball "${duplicate}" more than once.`);
  const moved = ["cue", ...potted, hitFirst, cushions?.min ? cushions.ball : undefined];
  const conflicting = untouched.find((ball) => moved.includes(ball));
  if (conflicting)
    throw new InputError(
      `untouched must not list ball "${conflicting}", because the goal requires it to move.`,
    );
  if (hitFirst === "cue") throw new InputError('hitFirst must be a ball other than "cue".');
  if (cueStopsIn && potted.includes("cue"))
    throw new InputError('cueStopsIn must be omitted when pot lists ball "cue".');
}

/** Validates untrusted JSON as a goal for `balls`, and removes empty conditions. */
export function parseGoal(value: unknown, balls: Board): Goal {
  const ids = Object.keys(balls);
  const parseBall = (field: string, id: unknown): string => {
    if (typeof id === "string" || typeof id === "number")
      return requireOneOf("ball", String(id), ids);
    throw new InputError(
      `${field} must be a ball name (${ids.join(", ")}), not ${formatValue(id)}.`,
    );
  };
  const input = parseFields("goal", value, GOAL_PARTS);
  const goal: Goal = {};
  const pot = parseArray("pot", input.pot).map((item, index) => {
    const entry = parseFields(`pot[${index}]`, item, ["ball", "pocket"]);
    return { ball: parseBall(`pot[${index}].ball`, entry.ball), pocket: parsePocket(entry.pocket) };
  });
  if (pot.length > 0) goal.pot = pot;
  const untouched = parseArray("untouched", input.untouched).map((id, index) =>
    parseBall(`untouched[${index}]`, id),
  );
  if (untouched.length > 0) goal.untouched = [...new Set(untouched)];
  if (input.hitFirst !== undefined) goal.hitFirst = parseBall("hitFirst", input.hitFirst);
  if (input.cushions !== undefined) {
    const {
      ball: id = "cue",
      min = 0,
      max,
    } = parseFields("cushions", input.cushions, ["ball", "min", "max"]);
    const cushions = {
      ball: parseBall("cushions.ball", id),
      min: requireInteger("cushions.min", min),
    };
    if (max !== undefined)
      goal.cushions = { ...cushions, max: requireInteger("cushions.max", max, cushions.min) };
    else if (cushions.min > 0) goal.cushions = cushions;
  }
  if (input.cueStopsIn !== undefined) {
    const { x, y, radius } = parseFields("cueStopsIn", input.cueStopsIn, ["x", "y", "radius"]);
    goal.cueStopsIn = {
      x: requireFinite("cueStopsIn.x", x, 0, TABLE.width),
      y: requireFinite("cueStopsIn.y", y, 0, TABLE.length),
      radius: requireFinite("cueStopsIn.radius", radius, 0.001),
    };
  }
  if (Object.keys(goal).length === 0)
    throw new InputError(
      `goal has no conditions. Set at least one of: ${GOAL_PARTS.slice(0, -1).join(", ")}.`,
    );
  if (typeof (input.allowCuePot ?? false) !== "boolean")
    throw new InputError(
      `allowCuePot must be true or false, not ${formatValue(input.allowCuePot)}.`,
    );
  if (input.allowCuePot) goal.allowCuePot = true;
  checkConsistency(goal);
  return goal;
}

/** "the red ball", or "the 7-ball". */
export const formatBallName = (id: string): string =>
  /^\d+$/.test(id) ? `the ${id}-ball` : `the ${id} ball`;

export const formatPocketName = (id: PocketId | "any"): string =>
  id === "any" ? "any pocket" : `the ${getPocket(id).name} pocket`;

export const formatCushionCount = (count: number): string =>
  `${count} cushion${count === 1 ? "" : "s"}`;

const joinWithConjunction = (items: string[], conjunction: string): string =>
  items.length > 1 ? `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}` : items[0];

export const mayPotCue = ({ allowCuePot, pot }: Goal): boolean =>
  Boolean(allowCuePot || pot?.some(({ ball }) => ball === "cue"));

function formatCushionRange(min: number, max: number | undefined): string {
  if (max === undefined) return `at least ${formatCushionCount(min)}`;
  if (max === 0) return "no cushion";
  return `${min === max ? "exactly" : min === 0 ? "at most" : `${min} to`} ${formatCushionCount(max)}`;
}

/** A goal as an instruction: "Pot the red ball into the back left pocket. Do not pot the cue ball." */
export function describeGoal(goal: Goal): string {
  const { pot = [], untouched = [], hitFirst, cushions, cueStopsIn } = goal;
  const pots = pot.map(
    ({ ball, pocket }) => `${formatBallName(ball)} into ${formatPocketName(pocket)}`,
  );
  const sentences = [
    pots.length > 0 && `Pot ${joinWithConjunction(pots, "and")}.`,
    hitFirst && `Hit ${formatBallName(hitFirst)} first.`,
    cushions &&
      `Make ${formatBallName(cushions.ball)} meet ${formatCushionRange(cushions.min, cushions.max)}${cushions.ball === "cue" ? " before it hits a ball" : ""}.`,
    untouched.length > 0 &&
      `Do not displace ${joinWithConjunction(untouched.map(formatBallName), "or")}.`,
    cueStopsIn &&
      `Stop the cue ball within ${cueStopsIn.radius} m of ${describePoint([cueStopsIn.x, cueStopsIn.y])}.`,
    !cueStopsIn && !mayPotCue(goal) && "Do not pot the cue ball.",
  ];
  return sentences.filter(Boolean).join(" ");
}
