import { dirname } from "node:path";
import { group, range } from "d3-array";
import { InputError, withErrorSource } from "../core/errors.js";
import type { BounceSetup } from "../physics/bounce/setup.js";
import { formatInputName, readInputText } from "./files.js";

export type SetupOptions = Omit<BounceSetup, "terrain">;

export interface InputOptions extends SetupOptions {
  terrain?: string;
  height?: number;
  velocity?: number;
  input?: string;
}

/** The throws to simulate, by column. */
export interface ThrowTable {
  terrain: string[];
  height: number[];
  velocity: number[];
  /** The option columns of the --input file. An empty cell is `undefined`. */
  optionColumns: [name: keyof SetupOptions, values: (string | number | undefined)[]][];
  /** For --input: its name, each throw's row number, and the base directory of terrain paths. */
  source?: { name: string; rowNumbers: number[]; directory: string };
}

const OPTION_COLUMN_TYPES: Record<keyof SetupOptions, "text" | "number"> = {
  engine: "text",
  gravity: "number",
  restitution: "number",
  friction: "number",
  radius: "number",
  bounces: "number",
  step: "number",
  extent: "number",
};

/** Returns the rows of --input, or the single throw that the other flags describe. */
export async function readThrowTable(options: InputOptions): Promise<ThrowTable> {
  const { input, terrain, height, velocity } = options;
  if (input === undefined) {
    if (terrain === undefined || height === undefined || velocity === undefined)
      throw new InputError("Give --terrain, --height and --velocity, or else --input.");
    return { terrain: [terrain], height: [height], velocity: [velocity], optionColumns: [] };
  }
  const { readCsv } = await import("../core/csv.js");
  const csv = await readInputText(input);
  const name = formatInputName(input);
  const { text, numbers, optional, rows } = withErrorSource(name, () =>
    readCsv(csv, {
      text: ["terrain"],
      numbers: ["height", "velocity"],
      optional: OPTION_COLUMN_TYPES,
    }),
  );
  optional.engine &&= optional.engine.map((engine) => engine?.toString().toLowerCase());
  const optionColumns = Object.entries(optional) as ThrowTable["optionColumns"];
  for (const [option, values] of optionColumns) {
    const flag = options[option];
    const index = values.findIndex((value) => value !== undefined && value !== flag);
    if (flag !== undefined && index >= 0)
      throw new InputError(
        `${name}: Row ${rows[index]}: ${option} ${values[index]} conflicts with --${option} ${flag}. Remove the flag or the column.`,
      );
  }
  const source = { name, rowNumbers: rows, directory: dirname(input) };
  return { ...text, ...numbers, optionColumns, source };
}

/** Returns the options that row `index` sets, not yet validated. */
export const getRowOptions = ({ optionColumns }: ThrowTable, index: number): SetupOptions =>
  Object.fromEntries(
    optionColumns
      .map(([name, values]) => [name, values[index]])
      .filter(([, value]) => value !== undefined),
  );

/** Groups the row indices from `start` up to `end` by terrain and options. */
export function groupRowsBySetup(
  table: ThrowTable,
  start: number,
  end: number,
): Iterable<number[]> {
  function getSetupKey(index: number): string {
    let key = table.terrain[index];
    for (const [, values] of table.optionColumns) key += `\0${values[index] ?? ""}`;
    return key;
  }
  return group(range(start, end), getSetupKey).values();
}
