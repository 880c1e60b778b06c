import { InputError, requireFinite, requireOneOf } from "../../core/errors.js";
import { isRecord } from "../../core/json.js";
import { LIMITS } from "../../core/limits.js";
import { norm } from "./angles.js";
import { CONSTANTS } from "./constants.js";
import { KINDS, MOUTHS, OBSTACLES, type Obstacle } from "./obstacles.js";
import { type Point, TABLE } from "./table.js";

const { R, OVERLAP_TOLERANCE } = CONSTANTS;
const { width: WIDTH, length: LENGTH, cushionDepth: DEPTH } = TABLE;

/** Each ball's centre by name. The stick strikes the ball named `cue`. */
export type Balls = Record<string, Point>;

export type Shot = {
  /** The stick's speed, 0 to 5 m/s. */
  V: number;
  /** The stick's elevation, 0 to 90°. */
  theta: number;
  /** The heading, in degrees anticlockwise from +x. */
  phi: number;
  /** Where the tip strikes, from −1 (right of centre) to 1 (left). */
  a: number;
  /** Where the tip strikes, from −1 (below centre) to 1 (above). */
  b: number;
};

export const MAX_V = 5;

/** Every pool function accepts these, so that a puzzle or a stored problem can be spread into it. */
export const PROBLEM_OPTION_NAMES = ["balls", "shot", "physics", "goal", "request"];

export const PHYSICS = ["paper", "corrected"] as const;
/** `isCorrected` has a strike and cushions that never add energy. */
export type Physics = (typeof PHYSICS)[number];

/** Validated ball names and positions, by index. */
export interface Layout {
  ids: string[];
  positions: Point[];
  cue: number;
}

/** Validates a physics name. Experiments pass their protocol's, and never use this default. */
export const parsePhysics = (name: string = "corrected"): Physics =>
  requireOneOf("physics", name, PHYSICS);

const MAX_QUOTED_LENGTH = 60;

/** Formats an invalid value for an error message: JSON, truncated to `MAX_QUOTED_LENGTH`. */
export function formatValue(value: unknown): string {
  const text =
    typeof value === "object" || typeof value === "string" ? JSON.stringify(value) : String(value);
  return text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}...` : text;
}

function parseParameter(name: string, value: unknown, min: number, max: number): number {
  if (value === undefined) throw new InputError(`The shot parameter ${name} is missing.`);
  const number = requireFinite(name, value);
  if (number < min || number > max)
    throw new InputError(`${name} must be from ${min} to ${max}, not ${number}.`);
  return number;
}

/** Validates the range of the five shot parameters, and drops any other field. */
export function parseShot(shot: unknown): Shot {
  if (!isRecord(shot))
    throw new InputError(
      `shot must be an object with the fields V, theta, phi, a, b, not ${formatValue(shot)}.`,
    );
  return {
    V: parseParameter("V", shot.V, 0, MAX_V),
    theta: parseParameter("theta", shot.theta, 0, 90),
    phi: parseParameter("phi", shot.phi, -Infinity, Infinity),
    a: parseParameter("a", shot.a, -1, 1),
    b: parseParameter("b", shot.b, -1, 1),
  };
}

/** The distance (m) from (x, y) to a circle's centre, or to the nearest point of a cushion. */
function computeDistance(obstacle: Obstacle, x: number, y: number): number {
  const dx = x - obstacle.x;
  const dy = y - obstacle.y;
  if (obstacle.kind !== KINDS.CUSHION) return norm(dx, dy);
  const projection = dx * obstacle.alongX + dy * obstacle.alongY;
  const overshoot =
    Math.max(0, -projection, projection - 1) / norm(obstacle.alongX, obstacle.alongY);
  return norm(dx * obstacle.nx + dy * obstacle.ny, overshoot);
}

const isInBounds = (x: number, y: number, margin: number): boolean =>
  x >= margin && x <= WIDTH - margin && y >= margin && y <= LENGTH - margin;

/** Returns the reason that (x, y) is an invalid ball position, if any. A pocket's mouth is valid. */
function describeInvalidPosition(x: number, y: number): string | undefined {
  const contact = OBSTACLES.find(
    (obstacle) => computeDistance(obstacle, x, y) <= obstacle.contactRadius - OVERLAP_TOLERANCE,
  );
  if (contact?.kind === KINDS.POCKET) return `is in pocket ${contact.id}`;
  const isInMouth = MOUTHS.some(
    (mouth) =>
      norm(x - mouth.x, y - mouth.y) < mouth.contactRadius &&
      mouth.facings.every((facing) => (x - facing.x) * facing.nx + (y - facing.y) * facing.ny > 0),
  );
  if (!isInBounds(x, y, 0) && !(isInMouth && isInBounds(x, y, -DEPTH)))
    return `is off the table, which is ${WIDTH} m by ${LENGTH} m`;
  return contact && `overlaps a cushion: its centre must be at least ${R} m from it`;
}

const isPoint = (value: unknown): value is Point =>
  Array.isArray(value) &&
  value.length === 2 &&
  Number.isFinite(value[0]) &&
  Number.isFinite(value[1]);

const BALL_NAME_PATTERN = /^[\p{L}\p{N}][\p{L}\p{N}_ -]{0,31}$/u;

export function parseLayout(balls: unknown): Layout {
  if (!isRecord(balls))
    throw new InputError('balls must be an object such as {"cue": [0.5, 1], "red": [0.4, 0.6]}.');
  const ids = Object.keys(balls);
  if (ids.length > LIMITS.balls)
    throw new InputError(`There are ${ids.length} balls, and the limit is ${LIMITS.balls}.`);
  const cue = ids.indexOf("cue");
  if (cue < 0) throw new InputError('One ball must be named "cue".');
  const positions: Point[] = [];
  for (const id of ids) {
    if (!BALL_NAME_PATTERN.test(id)) {
      const quotedName = JSON.stringify(id.slice(0, 40));
      throw new InputError(
        `A ball's name is 1 to 32 letters, digits, spaces, - or _, not ${quotedName}.`,
      );
    }
    const point = balls[id];
    if (!isPoint(point))
      throw new InputError(`Ball ${id} must be at [x, y], two numbers in metres.`);
    const x = point[0];
    const y = point[1];
    const reason = !isInBounds(x, y, R) && describeInvalidPosition(x, y);
    if (reason) throw new InputError(`Ball ${id} at (${x}, ${y}) ${reason}.`);
    for (let i = 0; i < positions.length; i++) {
      const distance = norm(x - positions[i][0], y - positions[i][1]);
      if (distance <= 2 * R - OVERLAP_TOLERANCE) {
        throw new InputError(
          `Balls ${ids[i]} and ${id} overlap: their centres are ${distance.toFixed(6)} m apart, and must be at least ${2 * R} m.`,
        );
      }
    }
    positions.push(point);
  }
  return { ids, positions, cue };
}
