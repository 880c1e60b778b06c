import { requireInteger } from "../../../../core/errors.js";
import { toSingleLine } from "../../../../core/escape.js";
import { LIMITS } from "../../../../core/limits.js";
import { ENGINES } from "../../../../physics/bounce/engines.js";
import { resolvePhysics } from "../../../../physics/bounce/setup.js";
import { formatTerrain, parseTerrain, type Terrain } from "../../../../physics/terrain/terrain.js";
import { getTerrainParameters } from "../../../../sweep/systems/throw-terrain.js";
import type { ThrowSpec } from "../../../../tasks/throw/spec.js";
import type { ThrowProblem } from "../../../../tasks/throw/task.js";
import type { FieldReader } from "../field-reader.js";
import type { ExplorerState, Side } from "../state.js";
import { parseVertices, storeVertices } from "../terrain-points.js";
import type { SystemReader } from "./system-reader.js";

export const TERRAIN_KINDS = ["flat", "sine", "rough", "formula", "points"] as const;

/** The parameters of `sine` and `rough` are read with the other axes. */
function readTerrain(reader: FieldReader, side: Side): Terrain {
  const kind = reader.readChoice(`terrain${side}`, "terrain", TERRAIN_KINDS);
  if (kind === "formula")
    return reader.read(`formula${side}`, (text) => parseTerrain(toSingleLine(text)), "flat");
  if (kind === "points") {
    const parsePointTerrain = (text: string): Terrain => ({ kind, ...parseVertices(text) });
    return reader.read(`points${side}`, parsePointTerrain, "flat");
  }
  return kind === "rough" ? "difficulty-1" : kind;
}

/** Keeps one reference for each large terrain, so that all trials of a task have equal states. */
const storedPoints = new WeakMap<object, string>();

function getTerrainState(terrain: Terrain): ExplorerState {
  if (terrain === "flat") return { terrain };
  const { difficulty, amplitude, frequency } = getTerrainParameters(terrain);
  if (difficulty !== undefined) return { terrain: "rough", difficulty: String(difficulty) };
  if (amplitude !== undefined)
    return { terrain: "sine", amplitude: String(amplitude), frequency: String(frequency) };
  if (typeof terrain === "string" || terrain.kind !== "points")
    return { terrain: "formula", formula: formatTerrain(terrain) };
  if (!storedPoints.has(terrain)) storedPoints.set(terrain, storeVertices(terrain));
  return { terrain: "points", points: storedPoints.get(terrain) };
}

export const THROW_READER: SystemReader = {
  readOptions(reader, side) {
    const hasStep = reader.state.step && reader.state[`terrain${side}`] !== "points";
    return {
      terrain: readTerrain(reader, side),
      engine: reader.readChoice(`engine${side}`, "engine", ENGINES),
      bounces: reader.readNumber("bounces", "bounces", 1, [1, LIMITS.bounces], requireInteger),
      tolerance: reader.readNumber("tolerance", "tolerance", 0, [0]),
      step: hasStep ? reader.readNumber("step", "step", 1, [1e-6]) : undefined,
    };
  },

  getGeometryKey(state, side) {
    const kind = state[`terrain${side}`];
    return (kind === "formula" || kind === "points" ? kind : "terrain") + side;
  },

  getTrialState(spec, problem) {
    const { setup, tolerance } = spec as ThrowSpec;
    const { target } = problem as ThrowProblem;
    const settings = { ...resolvePhysics(setup), target, tolerance, step: setup.step ?? "" };
    return {
      ...getTerrainState(setup.terrain),
      ...Object.fromEntries(Object.entries(settings).map(([key, value]) => [key, String(value)])),
    };
  },

  getCoordinates: (answer) => ({ height: answer.height, velocity: answer.horizontal_velocity }),
};
