import {
  checkOptionNames,
  createUnknownNameError,
  InputError,
  requireFinite,
  requireOneOf,
} from "../../core/errors.js";
import { sin } from "../../core/math.js";
import { checkCallParentheses, compileFormula, type Surface } from "./formula.js";
import { interpolateHeight, toPolyline } from "./polyline.js";

/** The ground, as plain JSON: one of `TERRAINS`, or a description. Lengths are in metres. */
export type Terrain =
  | string
  /** amplitude · sin(frequency · x). Both default to 1. */
  | { kind: "sine"; amplitude?: number; frequency?: number }
  /** The paper's easy surface at d = 0, its hard one at d = 1. */
  | { kind: "blend"; d: number }
  | { kind: "formula"; formula: string }
  /** Joined by straight lines. Two points with equal x form a vertical segment. */
  | { kind: "points"; x: number[]; y: number[] };

const DIFFICULTY_COUNT = 10;

/** The paper's terrains. */
export const TERRAINS: readonly string[] = [
  "flat",
  "sine",
  ...Array.from({ length: DIFFICULTY_COUNT }, (_, k) => `difficulty-${k + 1}`),
];

// Section 4 of the paper.
const computeEasyHeight: Surface = (x) => 0.15 * sin(0.25 * x);
const computeHardHeight: Surface = (x) =>
  0.6 * sin(0.9 * x) + 0.15 * sin(2.25 * x) + 0.05 * sin(4.5 * x);

/** The paper's terrain of difficulty k, which may be any number from 1 to 10. */
export const createDifficultyTerrain = (k: number): { kind: "blend"; d: number } => ({
  kind: "blend",
  d: (requireFinite("difficulty", k, 1, DIFFICULTY_COUNT) - 1) / (DIFFICULTY_COUNT - 1),
});

/** Returns the description that one of `TERRAINS` abbreviates. `flat` is a sine of amplitude 0. */
export function expandTerrainName(name: string): Exclude<Terrain, string> {
  requireOneOf("terrain", name, TERRAINS);
  if (name === "flat") return { kind: "sine", amplitude: 0 };
  return name === "sine" ? { kind: "sine" } : createDifficultyTerrain(Number(name.split("-")[1]));
}

/** A terrain's y(x), for drawing. It is NaN beyond the ends of a list of points. */
export function surfaceOf(terrain: Terrain | Surface): Surface {
  if (typeof terrain === "function") return terrain;
  if (terrain === "flat") return () => 0;
  if (typeof terrain === "string") return surfaceOf(expandTerrainName(terrain));
  switch (terrain?.kind) {
    case "sine": {
      checkOptionNames("sine terrain", terrain, ["kind", "amplitude", "frequency"]);
      const amplitude = requireFinite("amplitude", terrain.amplitude ?? 1);
      const frequency = requireFinite("frequency", terrain.frequency ?? 1);
      return (x) => amplitude * sin(frequency * x);
    }
    case "blend": {
      checkOptionNames("blend terrain", terrain, ["kind", "d"]);
      const d = requireFinite("The blend d", terrain.d, 0, 1);
      return (x) => (1 - d) * computeEasyHeight(x) + d * computeHardHeight(x);
    }
    case "formula":
      checkOptionNames("formula terrain", terrain, ["kind", "formula"]);
      return compileFormula(String(terrain.formula));
    case "points": {
      checkOptionNames("points terrain", terrain, ["kind", "x", "y"]);
      const line = toPolyline(terrain);
      return (x) => interpolateHeight(line, x);
    }
  }
  throw new InputError(
    "A terrain is a name, a function, or an object whose kind is sine, blend, formula or points.",
  );
}

/** Parses a name ("sine"), a blend ("blend-0.35") or a formula ("0.5*sin(x)"). */
export function parseTerrain(text: string): Terrain {
  if (typeof text !== "string") throw new InputError("parseTerrain requires a string.");
  const formula = text.trim().replace(/^(y|[a-z]\(x\))\s*=(?!=)\s*/i, "");
  const name = formula.toLowerCase();
  if (TERRAINS.includes(name)) return name;
  const blend = /^blend[-:= ](-?[\d.]+(e-?\d+)?)$/.exec(name);
  const terrain: Terrain = blend
    ? { kind: "blend", d: Number(blend[1]) }
    : { kind: "formula", formula };
  checkCallParentheses(formula);
  // "x-1" is a formula, and "dificulty-1" a mistyped name.
  if (!blend && /^([a-z]{3}[\w .-]*)?$/.test(name))
    throw createUnknownNameError("terrain", name, TERRAINS);
  surfaceOf(terrain);
  return terrain;
}

/** A short label. For a name, a blend or a formula, `parseTerrain` is its inverse. */
export function formatTerrain(terrain: Terrain | Surface): string {
  if (typeof terrain === "function") return terrain.name || "function";
  if (typeof terrain === "string") return terrain;
  switch (terrain.kind) {
    case "sine":
      return `${terrain.amplitude ?? 1}*sin(${terrain.frequency ?? 1}*x)`;
    case "blend":
      return `blend-${terrain.d}`;
    case "formula":
      return terrain.formula;
    case "points":
      return `${terrain.x.length} points`;
  }
}
