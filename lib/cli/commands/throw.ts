import { Command, Option } from "commander";
import { InputError } from "../../core/errors.js";
import type { Throw } from "../../physics/bounce/engine.js";
import { loadEngine } from "../../physics/bounce/engines.js";
import { pickSetup, resolvePhysics } from "../../physics/bounce/setup.js";
import { createThrower, type Thrower } from "../../physics/bounce/throw.js";
import type { Terrain } from "../../physics/terrain/terrain.js";
import { parseNumber } from "../options/parsers.js";
import {
  addGroundOptions,
  addPhysicsOptions,
  readTerrain,
  TERRAIN_HELP,
} from "../options/physics.js";
import {
  getRowOptions,
  groupRowsBySetup,
  type InputOptions,
  readThrowTable,
  type SetupOptions,
  type ThrowTable,
} from "../throw-input.js";
import { formatUserError } from "../user-error.js";

interface ThrowFlags extends InputOptions {
  json?: boolean;
  path?: boolean;
}

/** A thrower for one terrain and one row's options, with their formatted output fields. */
interface PreparedSetup {
  thrower: Thrower;
  terrain: Terrain;
  terrainLabel: string;
  terrainCell: string;
  rowOptions: SetupOptions;
  /** The row's option columns as CSV, each preceded by a comma. */
  optionCells: string;
}

/** Throws per write, which bounds the memory that the output needs. */
const BLOCK_SIZE = 10_000;

/** Conditions that the CSV output has no column for, and that are counted on stderr. */
const WARNINGS: { message: string; predicate: (result: Throw) => unknown }[] = [
  {
    message: "left the terrain before the last bounce",
    predicate: ({ ended }) => ended === "left-terrain",
  },
  {
    message: "ran out of time before the last bounce",
    predicate: ({ ended }) => ended === "out-of-time",
  },
  {
    message: "bounced on the floor under the terrain",
    predicate: ({ bounces }) => bounces.some(({ floor }) => floor),
  },
  {
    message: "sank too deep for the pymunk engine to follow Pymunk",
    predicate: ({ overlap }) => overlap,
  },
];

/** `fileCache` holds the last setup of each terrain file. The library caches other terrains. */
async function prepareSetup(
  table: ThrowTable,
  index: number,
  options: ThrowFlags,
  fileCache: Map<string, PreparedSetup>,
): Promise<PreparedSetup> {
  const name = table.terrain[index];
  const optionCells = table.optionColumns.map(([, values]) => `,${values[index] ?? ""}`).join("");
  const cached = fileCache.get(name);
  if (cached?.optionCells === optionCells) return cached;
  const terrain = cached?.terrain ?? (await readTerrain(name, table.source?.directory));
  const rowOptions = getRowOptions(table, index);
  const setup = pickSetup({ ...options, ...rowOptions, terrain });
  await loadEngine(setup.engine);
  const thrower = createThrower(setup);
  const [terrainLabel, terrainCell] =
    typeof terrain === "string"
      ? [terrain, terrain]
      : [name, (await import("../../core/csv.js")).formatCsvCell(name)];
  const prepared = { thrower, terrain, terrainLabel, terrainCell, rowOptions, optionCells };
  if (typeof terrain === "object" && terrain.kind === "points") fileCache.set(name, prepared);
  return prepared;
}

/** Prefixes an input error with the file and row number of throw `index`. */
function addRowToError(error: unknown, { source }: ThrowTable, index: number): unknown {
  const message = formatUserError(error);
  return source && message
    ? new InputError(`${source.name}: Row ${source.rowNumbers[index]}: ${message}`)
    : error;
}

/** Returns the largest `bounces` of any row, which is the number of bounce columns to print. */
function getMaxBounceCount(table: ThrowTable, options: ThrowFlags): number {
  // The flags are validated alone unless an engine column determines which of them apply.
  const { engine, friction, radius, ...engineIndependent } = options;
  const hasEngineColumn = table.optionColumns.some(([name]) => name === "engine");
  const defaultCount = resolvePhysics(hasEngineColumn ? engineIndependent : options).bounces;
  const counts = new Map(table.optionColumns).get("bounces") ?? [];
  let maxCount = counts.length > 0 ? 0 : defaultCount;
  for (const [index, count = defaultCount] of counts.entries()) {
    try {
      if (Number(count) > maxCount) maxCount = resolvePhysics({ bounces: Number(count) }).bounces;
    } catch (error) {
      throw addRowToError(error, table, index);
    }
  }
  return maxCount;
}

async function printThrows(options: ThrowFlags): Promise<void> {
  const table = await readThrowTable(options);
  const bounceCount = getMaxBounceCount(table, options);
  const throwCount = table.terrain.length;
  const fileCache = new Map<string, PreparedSetup>();
  const warningCounts = WARNINGS.map(() => 0);
  const throwOptions = options.path ? { path: true } : undefined;

  function simulateRow(setup: PreparedSetup, index: number): string {
    const height = table.height[index];
    const velocity = table.velocity[index];
    const result = setup.thrower(height, velocity, throwOptions);
    if (options.json) {
      const rowOptions = setup.optionCells === "" ? undefined : setup.rowOptions;
      return `${JSON.stringify({ terrain: setup.terrainLabel, height, velocity, options: rowOptions, ...result })}\n`;
    }
    for (let i = 0; i < WARNINGS.length; i++) if (WARNINGS[i].predicate(result)) warningCounts[i]++;
    let line = `${setup.terrainCell},${height},${velocity}`;
    for (let i = 0; i < bounceCount; i++) line += `,${result.bounces[i]?.x.toFixed(6) ?? ""}`;
    return `${line}${setup.optionCells}\n`;
  }

  const columns = [
    ...Array.from({ length: bounceCount }, (_, index) => `bounce${index + 1}`),
    ...table.optionColumns.map(([name]) => name),
  ];
  const header = options.json ? "" : `terrain,height,velocity,${columns}\n`;
  const blockSize = Math.ceil(BLOCK_SIZE / (options.path ? bounceCount : 1));
  for (let start = 0; start === 0 || start < throwCount; start += blockSize) {
    const lines = new Array<string>(Math.min(blockSize, throwCount - start));
    for (const group of groupRowsBySetup(table, start, start + lines.length)) {
      let [index] = group;
      try {
        const setup = await prepareSetup(table, index, options, fileCache);
        for (index of group) lines[index - start] = simulateRow(setup, index);
      } catch (error) {
        throw addRowToError(error, table, index);
      }
    }
    const text = (start === 0 ? header : "") + lines.join("");
    await new Promise((resolve) => process.stdout.write(text, resolve));
  }
  for (const [index, count] of warningCounts.entries()) {
    const subject = table.source ? `${count} of ${throwCount} throws` : "The ball";
    if (count > 0) console.error(`${subject} ${WARNINGS[index].message}; --json has the details.`);
  }
}

export const command = new Command("throw")
  .description("Throw a ball and print the x of each bounce, in metres")
  .option("--terrain <terrain>", TERRAIN_HELP)
  .option("--height <m>", "at the start", parseNumber)
  .option("--velocity <m/s>", "horizontal, at the start", parseNumber)
  .addOption(
    new Option(
      "--input <file>",
      "CSV with the columns terrain, height, velocity and any of the options below; - is standard input",
    ).conflicts(["terrain", "height", "velocity"]),
  );

addGroundOptions(addPhysicsOptions(command))
  .option("--json", "print everything about each throw, as a line of JSON")
  .addOption(new Option("--path", "as --json, with the flight path").implies({ json: true }))
  .addHelpText("after", "\nExample:\n  simlm throw --terrain sine --height 10 --velocity 10")
  .action(printThrows);
