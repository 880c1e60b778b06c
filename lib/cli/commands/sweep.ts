import { Command, Option } from "commander";
import { InputError } from "../../core/errors.js";
import { toSingleLine } from "../../core/escape.js";
import { formatPercent } from "../../core/format.js";
import { LIMITS } from "../../core/limits.js";
import { sweep, sweepMap } from "../../parallel/sweep.js";
import { END_REASONS } from "../../physics/bounce/engine.js";
import { pickSetup } from "../../physics/bounce/setup.js";
import { GOAL_PARTS } from "../../physics/pool/goal.js";
import { createDifficultyTerrain, type Terrain } from "../../physics/terrain/terrain.js";
import { checkOutputIsNotInput } from "../../render/overwrite.js";
import { getSweepFormat, saveMap, saveSweep } from "../../render/save-sweep.js";
import { formatMapSummary } from "../../sweep/map-result.js";
import type { MapSettings } from "../../sweep/system.js";
import { THROW_SYSTEM } from "../../sweep/systems/throw.js";
import { THROW_AXIS_NAMES } from "../../sweep/systems/throw-simulator.js";
import {
  type Aim,
  checkAim,
  type SweepOptions,
  type SweepResult,
  successShare,
} from "../../sweep/throw-sweep.js";
import { addMapOptions, type MapFlags, readMapOptions } from "../options/map.js";
import { parseNumber, parseNumberList } from "../options/parsers.js";
import {
  addGroundOptions,
  addPhysicsOptions,
  readTerrain,
  TERRAIN_HELP,
} from "../options/physics.js";
import { addPuzzleOptions, type PuzzleFlags, parseBalls, readPuzzle } from "../options/puzzle.js";

interface SweepFlags extends Omit<SweepOptions, "terrain" | "size">, Aim, MapFlags, PuzzleFlags {
  terrain?: string;
  difficulty?: number;
  formula?: string;
  size?: number[];
  threads?: number;
  out?: string;
}

const PUZZLE_FLAG_NAMES = ["ball", "goal", ...GOAL_PARTS];
/** With none of these flags, the command maps the error of throws over height and velocity. */
const MAP_FLAG_NAMES = [
  "x",
  "y",
  "metric",
  "set",
  "versus",
  "noise",
  "samples",
  "seed",
  "task",
  "problem",
  "plugin",
  "physics",
  ...PUZZLE_FLAG_NAMES,
];

const hasAnyFlag = (options: SweepFlags, names: string[]): boolean =>
  names.some((name) => name in options);

function showProgress(fraction?: number): void {
  const text = fraction === undefined ? "" : `${Math.floor(100 * fraction)}%`;
  if (process.stderr.isTTY) process.stderr.write(`${text.padEnd(4)}\r`);
}

async function resolveTerrain(options: SweepFlags): Promise<Terrain | undefined> {
  if (options.difficulty !== undefined) return createDifficultyTerrain(options.difficulty);
  if (options.formula !== undefined) return { kind: "formula", formula: options.formula };
  return options.terrain === undefined ? undefined : readTerrain(options.terrain);
}

function formatSummary(map: SweepResult, aim: Required<Aim>): string {
  const { terrain, engine, bounces, heights, velocities, landings } = map;
  const percent = formatPercent(successShare(map, aim));
  // Only the height determines whether a start is valid, so one column is enough to check.
  const invalidHeights = heights.filter((_, row) =>
    Number.isNaN(landings[row * velocities.length]),
  );
  const lines = [
    `${terrain}, ${engine}: ${percent} of ${heights.length} × ${velocities.length} throws succeed (bounce ${bounces} within ${aim.tolerance} m of ${aim.target} m).`,
  ];
  if (invalidHeights.length > 0)
    lines.push(
      `${invalidHeights.length} of the heights start in the ground, and count as failures.`,
    );
  const causes = { "left-terrain": "left the terrain", "out-of-time": "reached the time limit" };
  for (const reason of END_REASONS)
    if (map.unfinished[reason] > 0)
      lines.push(
        `${map.unfinished[reason]} of the throws ${causes[reason]} before bounce ${bounces}, and count as failures.`,
      );
  return lines.join("\n");
}

async function runThrowSweep(options: SweepFlags): Promise<void> {
  const aim = checkAim(options);
  const terrain = await resolveTerrain(options);
  if (terrain === undefined) throw new InputError("Give --terrain, --difficulty or --formula.");
  const { difficulty, formula, out, size, ...sweepOptions } = options;
  const map = await sweep({ ...sweepOptions, terrain, size: size?.[0], onProgress: showProgress });
  showProgress();
  if (out !== undefined) await saveSweep(map, out, aim);
  console.log(formatSummary(map, aim));
}

/** The settings that have their own flags. */
async function readFlagSettings(options: SweepFlags): Promise<MapSettings> {
  const { target, tolerance, physics, ball, set = [] } = options;
  const setup = pickSetup({ ...options, terrain: (await resolveTerrain(options)) as Terrain });
  const settings = { ...setup, target, tolerance, physics };
  if (!hasAnyFlag(options, PUZZLE_FLAG_NAMES)) return settings;
  const hasGoalElsewhere =
    options.task !== undefined || set.some((text) => text.startsWith("goal="));
  if (ball && hasGoalElsewhere && !hasAnyFlag(options, ["goal", ...GOAL_PARTS]))
    return { ...settings, balls: parseBalls(ball) };
  return { ...settings, ...readPuzzle(options) };
}

async function runMapSweep(options: SweepFlags): Promise<void> {
  const { heights, velocities, size, threads, out } = options;
  if (heights || velocities)
    throw new InputError(
      "With this map, give --heights and --velocities as axes, such as --y height=1,20 --x velocity=1,20.",
    );
  const flagSettings = await readFlagSettings(options);
  const mapOptions = await readMapOptions(options, flagSettings);
  for (const axis of [mapOptions.x, mapOptions.y]) {
    const name = typeof axis === "object" ? axis.name : axis;
    if (name !== undefined && mapOptions.settings?.[name] !== undefined)
      throw new InputError(`${name} is given both as an axis and as a fixed setting.`);
  }
  const map = await sweepMap({
    ...mapOptions,
    size: size?.length === 1 ? size[0] : (size as [number, number] | undefined),
    threads,
    onProgress: showProgress,
  });
  showProgress();
  if (out !== undefined) await saveMap(map, out);
  const missingLines = Object.entries(map.counts)
    .filter(([status, count]) => status !== "ok" && count > 0)
    .map(([status, count]) => `${count} of the cells have no value: ${status}`);
  const summary = `${map.x.name} × ${map.y.name}, ${formatMapSummary(map)}`;
  console.log([map.title, ...map.details, summary, ...missingLines].map(toSingleLine).join("\n"));
}

async function runSweepCommand(options: SweepFlags): Promise<void> {
  const { out, terrain, goal, size = [] } = options;
  if (out !== undefined) getSweepFormat(out);
  checkOutputIsNotInput(out, { "--terrain": terrain, "--goal": goal });
  for (const text of [options.versus, ...(options.set ?? [])])
    checkOutputIsNotInput(out, { "terrain=": text?.match(/^\s*terrain\s*=(.*)/)?.[1].trim() });
  const isMap = hasAnyFlag(options, MAP_FLAG_NAMES) || size.length > 1;
  await (isMap ? runMapSweep : runThrowSweep)(options);
}

export const command = new Command("sweep")
  .description("Map a metric of throws, pool shots or any task over two parameters")
  .option("--terrain <terrain>", TERRAIN_HELP)
  .addOption(
    new Option("--difficulty <k>", "the paper's terrain, at any k from 1 to 10")
      .argParser(parseNumber)
      .conflicts(["terrain", "formula"]),
  )
  .addOption(new Option("--formula <y>", "the ground's height at x").conflicts("terrain"))
  .option("--heights <low,high>", "in m (default: 1,50)", parseNumberList)
  .option("--velocities <low,high>", "in m/s (default: 1,50)", parseNumberList)
  .option(
    "--size <n[,rows]>",
    `cells along each side, up to ${LIMITS.gridSize} (default: 500 for throws)`,
    parseNumberList,
  )
  .option("--target <m>", "where the last bounce should be (default: 50)", parseNumber)
  .option("--tolerance <m>", "how near counts as a success (default: 1)", parseNumber);

addPuzzleOptions(addMapOptions(addGroundOptions(addPhysicsOptions(command))))
  .option("--threads <n>", "(default: the core count, or fewer for a small grid)", parseNumber)
  .option(
    "--out <file>",
    "the figure (.png, .svg, .pdf, .html), the cells (.csv) or their matrix (.npy)",
  )
  .addHelpText(
    "after",
    `
Throws
  Axes: ${THROW_AXIS_NAMES.join(", ")}
  Metrics: ${THROW_SYSTEM.listMetrics({}, [])
    .map(({ name }) => name)
    .join(", ")}
Pool
  Axes: V, theta, phi, a, b, BALL.x, BALL.y
  Metrics: outcome, nearest, probability

Examples:
  simlm sweep --terrain difficulty-6 --size 500 --out map.png
  simlm sweep --x difficulty=1,10 --y velocity=1,20 --set height=7 --metric sensitivity --out map.png
  simlm sweep --terrain sine --versus engine=pymunk --out difference.png
  simlm sweep --ball cue=0.5,1 --ball red=0.4,0.6 --pot red:lb --x a --y b --set phi=258 --out spin.png`,
  )
  .action(runSweepCommand);
