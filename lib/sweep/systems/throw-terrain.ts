import { roundToSignificant } from "../../core/format.js";
import type { Surface } from "../../physics/terrain/formula.js";
import {
  createDifficultyTerrain,
  expandTerrainName,
  formatTerrain,
  type Terrain,
} from "../../physics/terrain/terrain.js";

/** The axes that change the terrain. A terrain has the first, the other two, or none. */
export interface TerrainParameters {
  difficulty?: number;
  amplitude?: number;
  frequency?: number;
}

export const TERRAIN_AXIS_NAMES = ["difficulty", "amplitude", "frequency"] as const;

export function getTerrainParameters(terrain: Terrain | Surface): TerrainParameters {
  if (typeof terrain === "function" || terrain === "flat") return {};
  const expanded = typeof terrain === "string" ? expandTerrainName(terrain) : terrain;
  if (expanded.kind === "blend") return { difficulty: roundToSignificant(1 + 9 * expanded.d, 12) };
  if (expanded.kind !== "sine") return {};
  return { amplitude: expanded.amplitude ?? 1, frequency: expanded.frequency ?? 1 };
}

export const createParametricTerrain = ({
  difficulty,
  amplitude,
  frequency,
}: TerrainParameters): Terrain =>
  difficulty === undefined
    ? { kind: "sine", amplitude, frequency }
    : createDifficultyTerrain(difficulty);

/** Names a terrain for a title, such as "difficulty 3". A parameter in `axisNames` has no value. */
export function describeTerrain(
  terrain: Terrain | Surface,
  axisNames: readonly string[] = [],
): string {
  const { difficulty, amplitude, frequency } = getTerrainParameters(terrain);
  if (difficulty !== undefined)
    return axisNames.includes("difficulty")
      ? "the paper's terrains"
      : `difficulty ${roundToSignificant(difficulty, 6)}`;
  if (amplitude !== undefined) {
    const factors = Object.entries({ amplitude, frequency }).map(([name, value]) =>
      axisNames.includes(name) ? `${name} · ` : value === 1 ? "" : `${value} · `,
    );
    return `y = ${factors[0]}sin(${factors[1]}x)`;
  }
  if (typeof terrain === "object")
    return `${terrain.kind === "formula" ? "y =" : "a terrain of"} ${formatTerrain(terrain)}`;
  return terrain === "flat" ? "flat ground" : formatTerrain(terrain);
}

/** The arguments of `simlm sweep` for `terrain`. A list of points has none. */
export function formatTerrainArguments(terrain: Terrain): string[] | undefined {
  if (typeof terrain === "string") return ["--terrain", terrain];
  if (terrain.kind === "points") return undefined;
  if (terrain.kind === "formula") return ["--formula", terrain.formula];
  const { difficulty = 1, ...sine } = getTerrainParameters(terrain);
  if (terrain.kind === "blend")
    return createDifficultyTerrain(difficulty).d === terrain.d
      ? ["--difficulty", String(difficulty)]
      : ["--terrain", formatTerrain(terrain)];
  const changed = Object.entries(sine).filter(([, value]) => value !== 1);
  return [
    "--terrain",
    "sine",
    ...changed.flatMap(([name, value]) => ["--set", `${name}=${value}`]),
  ];
}
