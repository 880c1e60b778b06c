import { type Command, Option } from "commander";
import { InputError } from "../../core/errors.js";
import { GOAL_PARTS, type Goal, parseGoal } from "../../physics/pool/goal.js";
import { type Balls, type Physics, parseLayout } from "../../physics/pool/input.js";
import { readGoalFile } from "../files.js";
import { collectNames, collectValues } from "./parsers.js";

/** The parsed flags of `addPuzzleOptions`. */
export interface PuzzleFlags {
  ball?: string[];
  goal?: string;
  pot?: string[];
  untouched?: string[];
  hitFirst?: string;
  cushions?: string;
  cueStopsIn?: string;
  allowCuePot?: boolean;
  physics?: Physics;
}

export const createFormatError = (option: string, example: string, text: string): InputError =>
  new InputError(`${option} must look like ${example}, not "${text}".`);

/** Parses `text` as `count` comma-separated numbers. Returns undefined if it is anything else. */
export function parseCoordinates(text: string, count: number): number[] | undefined {
  const values = text.split(",").map((part) => (part.trim() === "" ? Number.NaN : Number(part)));
  return values.length === count && values.every(Number.isFinite) ? values : undefined;
}

export function parseBalls(texts: string[]): Balls {
  const entries = texts.map((text) => {
    const [id, position = "", extra] = text.split("=");
    const point = parseCoordinates(position, 2);
    if (!point || extra !== undefined) throw createFormatError("--ball", "red=0.4,0.6", text);
    return [id.trim(), point] as const;
  });
  const duplicate = entries.find(([id], i) => entries.findIndex(([other]) => other === id) < i);
  if (duplicate) throw new InputError(`Ball ${duplicate[0]} is given twice.`);
  return Object.fromEntries(entries) as Balls;
}

function parsePot(text: string): unknown {
  const [ball, pocket, extra] = text.split(":").map((part) => part.trim());
  if (extra !== undefined) throw createFormatError("--pot", "red:lb or red", text);
  return { ball, pocket };
}

function parseCushions(text: string): unknown {
  const match = /^(?:(.+):)?(\d+)(?:-(\d+)|(\+))?$/.exec(text.trim());
  if (!match) throw createFormatError("--cushions", "2, 1-3, 2+ or red:1", text);
  const [, ball, min, max = min, orMore] = match;
  return { ball, min: Number(min), max: orMore ? undefined : Number(max) };
}

function parseRegion(text: string): unknown {
  const [x, y, radius] = parseCoordinates(text, 3) ?? [];
  if (radius === undefined) throw createFormatError("--cue-stops-in", "0.5,1,0.1", text);
  return { x, y, radius };
}

function buildGoalInput(options: PuzzleFlags): unknown {
  const { pot, untouched, hitFirst, cushions, cueStopsIn, allowCuePot } = options;
  if (!(pot || untouched || hitFirst || cushions || cueStopsIn))
    throw new InputError("Give a goal, such as --pot red:lb, or --goal FILE.");
  return {
    pot: pot?.map(parsePot),
    untouched,
    hitFirst,
    cushions: cushions && parseCushions(cushions),
    cueStopsIn: cueStopsIn && parseRegion(cueStopsIn),
    allowCuePot,
  };
}

/** Validates the balls and the goal. */
export function readPuzzle(options: PuzzleFlags): { balls: Balls; goal: Goal } {
  const goalFile = options.goal === undefined ? undefined : readGoalFile(options.goal);
  if (options.ball && goalFile?.balls)
    throw new InputError(`${options.goal} places the balls, so omit --ball.`);
  const balls = options.ball ? parseBalls(options.ball) : (goalFile?.balls as Balls | undefined);
  if (!balls) throw new InputError("Give the balls, such as --ball cue=0.5,1 --ball red=0.4,0.6.");
  parseLayout(balls);
  return { balls, goal: parseGoal(goalFile ? goalFile.goal : buildGoalInput(options), balls) };
}

/** The options of `solve` and `sweep` that give the balls, the goal and the physics. */
export const addPuzzleOptions = (command: Command): Command =>
  command
    .option("--ball <name=x,y>", "a ball, in metres; one is named cue (repeatable)", collectValues)
    .option(
      "--pot <ball[:pocket]>",
      "into lb, lc, lt, rb, rc, rt or any (repeatable)",
      collectNames,
    )
    .option("--untouched <balls>", "balls that nothing may touch, such as blue,green", collectNames)
    .option("--hit-first <ball>", "the ball that the cue ball must hit first")
    .option(
      "--cushions <[ball:]n>",
      "2, 1-3 or 2+ rails: the ball's, or the cue ball's before a hit",
    )
    .option("--cue-stops-in <x,y,radius>", "where the cue ball must stop, in metres")
    .option("--allow-cue-pot", "let the cue ball be potted")
    .addOption(
      new Option("--goal <file>", "JSON: a goal, or balls and goal as for `run`").conflicts(
        GOAL_PARTS,
      ),
    )
    .option("--physics <name>", "paper or corrected (default: corrected)");
