import { THROW_SYSTEM } from "../../../sweep/systems/throw.js";

/** The text of each URL key. A key that is not in `DEFAULTS` may be absent. */
export type ExplorerState = Record<string, string | undefined>;
/** Merges `update` into the state. With `isUndoable`, the browser's Back button reverts it. */
export type Change = (update: ExplorerState, options?: { isUndoable?: boolean }) => void;
/** The suffix of the keys of the first or second map. */
export type Side = "" | "2";

const SHORT_KEYS: ExplorerState = { height: "h", velocity: "v" };

/** The key of a parameter's value. On an axis, that value is the selected point's coordinate. */
export const getValueKey = (name: string): string =>
  (Object.hasOwn(SHORT_KEYS, name) && SHORT_KEYS[name]) || name;

/** The keys of the lower and upper bound of an axis. */
export const getRangeKeys = (name: string): string[] =>
  ["0", "1"].map((suffix) => getValueKey(name) + suffix);

export const getNoiseKey = (name: string): string => `noise.${name}`;

const THROW_PARAMETERS = THROW_SYSTEM.listAxes({ terrain: "flat" }).map(({ name, value }) => [
  getValueKey(name),
  String(value),
]);

/** The settings of which each map has its own copy. */
const VARIANT_DEFAULTS = {
  terrain: "rough",
  difficulty: "3",
  amplitude: "1",
  frequency: "1",
  formula: "0.5*sin(x) + 0.02*x",
  points: "-20,0,10,0,30,2,50,0,70,3,100,0,200,0",
  engine: "exact",
  physics: "corrected",
};
export const VARIANT_KEYS = Object.keys(VARIANT_DEFAULTS);

export const DEFAULTS: ExplorerState = {
  system: "throw",
  ...Object.fromEntries(THROW_PARAMETERS),
  ...VARIANT_DEFAULTS,
  tolerance: "1",
  bounces: "3",
  step: "",
  puzzle: "two-balls",
  pocket: "",
  phi: "259",
  size: "",
  profile: "row",
  compare: "",
  ...Object.fromEntries(Object.entries(VARIANT_DEFAULTS).map(([key, text]) => [`${key}2`, text])),
  engine2: "pymunk",
  physics2: "paper",
  versus: "",
  run: "",
  cell: "",
  trial: "",
};

export const isComparing = ({ compare = "" }: ExplorerState): boolean =>
  !["", "0", "false"].includes(compare);

/**
 * Turns Compare on or off. The first time, the second map copies the first, with another engine or
 * physics. After that it keeps its settings: `compare=0` records that it has been on.
 */
export function toggleComparison(state: ExplorerState): ExplorerState {
  if (isComparing(state)) return { compare: "0" };
  const isConfigured = VARIANT_KEYS.some((key) => state[`${key}2`] !== DEFAULTS[`${key}2`]);
  if (state.compare !== "" || isConfigured) return { compare: "1" };
  return {
    ...Object.fromEntries(VARIANT_KEYS.map((key) => [`${key}2`, state[key]])),
    compare: "1",
    engine2: state.engine === "exact" ? "pymunk" : "exact",
    physics2: state.physics === "paper" ? "corrected" : "paper",
  };
}

/** Selects a system, and clears the keys that name the previous system's axes, metric or run. */
export const selectSystem = (system: string): ExplorerState => ({
  system,
  x: undefined,
  y: undefined,
  metric: undefined,
  versus: "",
  run: "",
  cell: "",
  trial: "",
});

/** Puts the parameter `name` on `axis`. If it is on the other axis, the two are swapped. */
export function selectAxis(
  axisNames: { x: string; y: string },
  axis: "x" | "y",
  name: string,
): ExplorerState {
  const other = axis === "x" ? "y" : "x";
  return { [axis]: name, [other]: axisNames[other] === name ? axisNames[axis] : axisNames[other] };
}
