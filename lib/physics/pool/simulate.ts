import { checkOptionNames } from "../../core/errors.js";
import { type Ball, MOTIONS } from "./ball.js";
import { CONSTANTS } from "./constants.js";
import { PoolEngine } from "./engine.js";
import {
  type Balls,
  type Physics,
  PROBLEM_OPTION_NAMES,
  parseLayout,
  parsePhysics,
  parseShot,
  type Shot,
} from "./input.js";
import { KINDS } from "./obstacles.js";
import type { PocketId, Point } from "./table.js";

const { R } = CONSTANTS;
const { TRANSITION, BALL_BALL, CUSHION, JAW } = KINDS;
/** Indexed by kind. A motion transition is never listed, so "stick" takes its index. */
const EVENT_TYPES = ["stick", "ball-ball", "cushion", "jaw", "pocket"] as const;

export type ShotInput = {
  balls: Balls;
  shot: Shot;
  /** Default: `isCorrected`. */
  physics?: Physics;
};

export type PoolEvent = {
  type: (typeof EVENT_TYPES)[number];
  /** The ball, then the ball, cushion, jaw or pocket that it hit. Two balls are in layout order. */
  ids: string[];
  /** Seconds from the strike. */
  t: number;
  /** The contact point. For the stick and a pocket, the ball's centre. */
  at: Point;
};

/** Each ball's final position, or its pocket. */
export type Board = Record<string, Point | PocketId>;

export type ShotResult = {
  physics: Physics;
  events: PoolEvent[];
  final: Board;
  /** Present if the event limit was reached. `final` then holds the positions at that time. */
  ended?: "event-limit";
};

/**
 * Includes the fields of a result and a solution, so that the JSON output of `simlm shot` and
 * `simlm solve` is a valid input.
 */
export const SHOT_OPTION_NAMES = [
  ...PROBLEM_OPTION_NAMES,
  "events",
  "final",
  "ended",
  "tried",
  "robustness",
  "strokes",
  "strokeError",
];

const engine = new PoolEngine();

const createTuple = <Items extends unknown[]>(...items: Items): Items => items;

function createLastEvent(ids: string[]): PoolEvent {
  const { kind, first, second, obstacle, balls } = engine;
  let { x, y, t } = balls[first];
  if (kind === CUSHION) {
    x -= R * obstacle.nx;
    y -= R * obstacle.ny;
  } else if (kind === BALL_BALL) {
    x += 0.5 * (balls[second].x - x);
    y += 0.5 * (balls[second].y - y);
  } else if (kind === JAW) {
    x += (R / obstacle.contactRadius) * (obstacle.x - x);
    y += (R / obstacle.contactRadius) * (obstacle.y - y);
  }
  // No literals: after one long shot, V8's allocation-site pretenuring would allocate every later
  // event in the old generation, which can double the time of a shot.
  const event = {} as PoolEvent;
  event.type = EVENT_TYPES[kind];
  event.ids = createTuple(ids[first], kind === BALL_BALL ? ids[second] : obstacle.id);
  event.t = t;
  event.at = createTuple(x, y);
  return event;
}

/** Simulates one shot until every ball is at rest. */
export const simulateShot = (input: ShotInput): ShotResult => simulateWithObserver(input);

/**
 * Calls `observeBall` for each ball at the start, after each of its events and at the event limit.
 * @param onEvent Receives each event in place of the result's `events`, once `input` is validated.
 */
export function simulateWithObserver(
  input: ShotInput,
  observeBall?: (index: number, ball: Ball) => void,
  onEvent?: (event: PoolEvent) => void,
): ShotResult {
  checkOptionNames("shot", input, SHOT_OPTION_NAMES);
  const layout = parseLayout(input.balls);
  const shot = parseShot(input.shot);
  const physics = parsePhysics(input.physics);
  const { ids, positions, cue } = layout;
  const at: Point = [positions[cue][0], positions[cue][1]];
  const events: PoolEvent[] = [];
  const addEvent = onEvent ?? ((event: PoolEvent) => events.push(event));
  if (shot.V > 0) addEvent({ type: "stick", ids: ["cue"], t: 0, at });
  engine.start(layout, shot, physics);
  if (observeBall) for (const i of ids.keys()) observeBall(i, engine.balls[i]);
  while (engine.step()) {
    if (engine.kind !== TRANSITION) addEvent(createLastEvent(ids));
    observeBall?.(engine.first, engine.balls[engine.first]);
    if (engine.kind === BALL_BALL) observeBall?.(engine.second, engine.balls[engine.second]);
  }
  if (observeBall && engine.hitEventLimit)
    for (const i of ids.keys()) observeBall(i, engine.balls[i]);
  const final: Board = { ...input.balls };
  for (let i = 0; i < ids.length; i++) {
    const { motion, obstacle, x, y } = engine.balls[i];
    final[ids[i]] = motion === MOTIONS.POCKETED ? (obstacle.id as PocketId) : [x, y];
  }
  return engine.hitEventLimit
    ? { physics, events, final, ended: "event-limit" }
    : { physics, events, final };
}
