import { checkArray, checkObject } from "../../core/errors.js";
import type { Board, PoolEvent, ShotResult } from "./simulate.js";
import { POCKETS, type Point } from "./table.js";

/** This many consecutive contacts between the same two objects are merged into one sentence. */
const MIN_GROUP_SIZE = 4;
/** Later contacts are only counted. Pocket events are always listed. */
const MAX_CONTACT_SENTENCES = 24;

/** Formats `point` (m) to three decimals. */
export const describePoint = (point: Point): string =>
  `(${point.map((value) => Math.round(value * 1000) / 1000).join(",")})`;

/** The paper's board text, `cue=(0.5,1) red=(0.4,0.6)`, for balls before a shot or after it. */
export const describeBoard = (board: Board): string =>
  Object.entries(board)
    .map(([id, at]) => `${id}=${typeof at === "string" ? `(in pocket ${at})` : describePoint(at)}`)
    .join(" ");

/** Each pocket's id, nominal position and name: `lb=(0,0) back left, …`. */
export const describePockets = (): string =>
  POCKETS.map(({ id, nominal, name }) => `${id}=${describePoint(nominal)} ${name}`).join(", ");

type EventGroup = { first: PoolEvent; last: PoolEvent; count: number };

/** Groups consecutive repeats of one contact. Events of other balls do not end a group. */
function groupRepeatedContacts(events: PoolEvent[]): EventGroup[] {
  const lastGroupByBall = new Map<string, EventGroup>();
  const groups = events.map((event) => {
    const balls = event.type === "ball-ball" ? event.ids : [event.ids[0]];
    const openGroup = lastGroupByBall.get(balls[0]);
    const isRepeat =
      openGroup?.first.type === event.type &&
      openGroup.first.ids[1] === event.ids[1] &&
      balls.every((ball) => lastGroupByBall.get(ball) === openGroup);
    const group = isRepeat ? openGroup : { first: event, last: event, count: 0 };
    group.last = event;
    group.count++;
    for (const ball of balls) lastGroupByBall.set(ball, group);
    return group;
  });
  return events.flatMap((event, i) => {
    if (groups[i].count < MIN_GROUP_SIZE) return [{ first: event, last: event, count: 1 }];
    return groups[i].first === event ? [groups[i]] : [];
  });
}

function describeGroup({ first: { type, ids, at }, last, count }: EventGroup): string {
  if (type === "pocket") return `Ball ${ids[0]} fell into pocket ${ids[1]}.`;
  const position = `position ${describePoint(at)}`;
  if (type === "stick") return `The stick struck ball ${ids[0]} at ${position}.`;
  const [ball, other] = type === "ball-ball" && ids[1] === "cue" ? [ids[1], ids[0]] : ids;
  const counterpart = { "ball-ball": `ball ${other}`, cushion: "a cushion", jaw: "a pocket's jaw" }[
    type
  ];
  const location =
    count > 1 ? `${count} times, from ${position} to ${describePoint(last.at)}` : `at ${position}`;
  return `Ball ${ball} collided with ${counterpart} ${location}.`;
}

type EventLog = Pick<ShotResult, "events" | "ended">;

/** Returns each sentence of `describeEvents` with the position of its event. */
export function listEventSentences(result: EventLog): { text: string; at?: Point }[] {
  checkObject("result", result);
  const { events, ended } = result;
  checkArray("result.events", events);
  if (events.length === 0) return [{ text: "No ball moved." }];
  const sentences: { text: string; at?: Point }[] = [];
  let contactCount = 0;
  let omittedCount = 0;
  for (const group of groupRepeatedContacts(events)) {
    if (group.first.type === "pocket" || contactCount++ <= MAX_CONTACT_SENTENCES)
      sentences.push({ text: describeGroup(group), at: group.first.at });
    else omittedCount += group.count;
  }
  if (omittedCount > 0)
    sentences.push({
      text: `${omittedCount} later collision${omittedCount > 1 ? "s are" : " is"} not listed.`,
    });
  if (ended)
    sentences.push({ text: "The simulation stopped at its event limit, with balls still moving." });
  return sentences;
}

/** Returns the paper's sentences for a shot's events, in order. Their number is bounded. */
export const describeEvents = (result: EventLog): string[] =>
  listEventSentences(result).map(({ text }) => text);
