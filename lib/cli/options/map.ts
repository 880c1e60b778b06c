import type { Command } from "commander";
import { InputError } from "../../core/errors.js";
import type { MapOptions } from "../../parallel/sweep.js";
import { type AxisSpec, DEFAULT_SAMPLE_COUNT } from "../../sweep/map-plan.js";
import type { MapSettings } from "../../sweep/system.js";
import { collectValues, parseNumber } from "./parsers.js";
import { readTerrain } from "./physics.js";
import { loadPlugins, PLUGIN_HELP } from "./plugins.js";
import { createFormatError, parseCoordinates } from "./puzzle.js";

/** The parsed flags of `addMapOptions`. */
export interface MapFlags {
  x?: string;
  y?: string;
  metric?: string;
  set?: string[];
  versus?: string;
  noise?: string[];
  samples?: number;
  seed?: number;
  task?: string;
  problem?: number;
  plugin?: string[];
}

/** Commander's parser for an option that must not be repeated, since it would drop the first value. */
const parseOnce =
  (flag: string) =>
  (text: string, previous?: string): string => {
    if (previous !== undefined) throw new InputError(`${flag} is given twice.`);
    return text;
  };

export const addMapOptions = (command: Command): Command =>
  command
    .option("--x <name[=low,high]>", "the horizontal axis", parseOnce("--x"))
    .option("--y <name[=low,high]>", "the vertical axis", parseOnce("--y"))
    .option(
      "--metric <name>",
      "the quantity to map (default: error, or outcome for pool)",
      parseOnce("--metric"),
    )
    .option("--set <name=value>", "a fixed setting, such as height=7 (repeatable)", collectValues)
    .option(
      "--versus <name=value>",
      "map the change that this setting makes",
      parseOnce("--versus"),
    )
    .option("--noise <name=half-width>", "in a field of the answer (repeatable)", collectValues)
    .option(
      "--samples <n>",
      `for each cell of a probability (default: ${DEFAULT_SAMPLE_COUNT})`,
      parseNumber,
    )
    .option("--seed <n>", "of the noise (default: 0)", parseNumber)
    .option("--task <name>", "map a task of `simlm run`")
    .option("--problem <n>", "which of the task's problems (default: 0)", parseNumber)
    .option("--plugin <file>", PLUGIN_HELP, collectValues);

function parseAxis(flag: string, text?: string): AxisSpec | undefined {
  if (text === undefined || !text.includes("=")) return text;
  const { name, valueText } = splitAssignment(flag, "gravity=2,20", text);
  const bounds = parseCoordinates(valueText, 2);
  if (!bounds) throw createFormatError(flag, "gravity=2,20", text);
  return { name, range: [bounds[0], bounds[1]] };
}

function splitAssignment(
  flag: string,
  example: string,
  text: string,
): { name: string; valueText: string } {
  const match = /^([^=]+)=(.+)$/s.exec(text);
  if (!match) throw createFormatError(flag, example, text);
  return { name: match[1].trim(), valueText: match[2].trim() };
}

/** A value is a JSON object, a terrain as for `--terrain`, a number, or else text. */
async function parseAssignment(
  flag: string,
  text: string,
): Promise<{ name: string; value: unknown }> {
  const { name, valueText } = splitAssignment(flag, "height=0.5", text);
  if (valueText.startsWith("{")) {
    try {
      return { name, value: JSON.parse(valueText) };
    } catch {
      throw new InputError(`The value of ${flag} ${name} is not valid JSON.`);
    }
  }
  if (name === "terrain") return { name, value: await readTerrain(valueText) };
  return { name, value: parseCoordinates(valueText, 1)?.[0] ?? valueText };
}

async function parseAssignments(
  flag: string,
  texts: string[] = [],
  initial: MapSettings = {},
): Promise<MapSettings> {
  const values = new Map(Object.entries(initial).filter(([, value]) => value !== undefined));
  for (const text of texts) {
    const { name, value } = await parseAssignment(flag, text);
    if (values.has(name)) throw new InputError(`${flag}: ${name} is given twice.`);
    values.set(name, value);
  }
  return Object.fromEntries(values);
}

/** Converts the flags to the options of `sweepMap`. `flagSettings` are the settings that have their own flags. */
export async function readMapOptions(
  flags: MapFlags,
  flagSettings: MapSettings,
): Promise<MapOptions> {
  const { metric, samples, seed, task, problem } = flags;
  const settings = await parseAssignments("--set", flags.set, flagSettings);
  const x = parseAxis("--x", flags.x);
  const y = parseAxis("--y", flags.y);
  return {
    system: task === undefined && "balls" in settings ? "pool" : undefined,
    settings,
    x,
    y,
    metric,
    noise:
      flags.noise && ((await parseAssignments("--noise", flags.noise)) as Record<string, number>),
    samples,
    seed,
    versus:
      flags.versus === undefined ? undefined : await parseAssignment("--versus", flags.versus),
    task,
    problem,
    plugins: await loadPlugins(flags.plugin),
  };
}
