import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { type Command, Option } from "commander";
import { requireOneOf, withErrorSource } from "../../core/errors.js";
import { ENGINES } from "../../physics/bounce/engines.js";
import type { BounceSetup } from "../../physics/bounce/setup.js";
import { parseTerrain, type Terrain } from "../../physics/terrain/terrain.js";
import { formatInputName, readInputText, STDIN_ARGUMENT } from "../files.js";
import { parseNumber } from "./parsers.js";

/** The parsed flags of `addPhysicsOptions`. An omitted flag is `undefined`. */
export type PhysicsOptions = Pick<
  BounceSetup,
  "engine" | "gravity" | "restitution" | "friction" | "radius"
>;

export const TERRAIN_HELP =
  'flat, sine, difficulty-1 to difficulty-10, blend-D, a formula such as "0.5*sin(x)", or a CSV file of x and y';

/** The options that `throw`, `sweep` and `run` share. */
export const addPhysicsOptions = (command: Command): Command =>
  command
    .addOption(
      new Option("--engine <name>", `${ENGINES.join(", ")} (default: exact)`).argParser((name) =>
        requireOneOf("engine", name, ENGINES),
      ),
    )
    .option("--gravity <m/s²>", "(default: 9.81)", parseNumber)
    .option("--restitution <e>", "from 0 to 1; pymunk squares it (default: 0.9)", parseNumber)
    .option("--friction <μ>", "for planck (default: 0)", parseNumber)
    .option("--radius <m>", "of the ball, for planck (default: 0.2)", parseNumber);

/** The options of `throw` and `sweep` that set the last bounce and the terrain's sampling. */
export const addGroundOptions = (command: Command): Command =>
  command
    .option("--bounces <n>", "the bounce at which a throw ends (default: 3)", parseNumber)
    .option("--step <m>", "between the ground's vertices (default: the engine's)", parseNumber)
    .option("--extent <m>", "of the ground on each side (default: the engine's)", parseNumber);

/**
 * Resolves a terrain argument: a name, a blend, a formula or a CSV file. `directory` is the base of
 * a relative path that an input file names; such a path never selects standard input.
 */
export async function readTerrain(argument: string, directory?: string): Promise<Terrain> {
  const file =
    directory === undefined || isAbsolute(argument) ? argument : join(directory, argument);
  const isStandardInput = argument === STDIN_ARGUMENT && directory === undefined;
  if (!isStandardInput && !/\.(csv|tsv|txt|dat)$/i.test(argument)) {
    try {
      return parseTerrain(argument);
    } catch (error) {
      if (file === STDIN_ARGUMENT || !existsSync(file)) throw error;
    }
  }
  const { terrainFromCsv } = await import("../../physics/terrain/points.js");
  const csv = await readInputText(file);
  return withErrorSource(formatInputName(file), () => terrainFromCsv(csv));
}
