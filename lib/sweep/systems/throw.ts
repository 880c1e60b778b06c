import { InputError, requireFinite } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { getMaxVelocity, loadEngine } from "../../physics/bounce/engines.js";
import {
  type BounceSetup,
  pickSetup,
  prepareScene,
  resolvePhysics,
} from "../../physics/bounce/setup.js";
import { surfaceOf, type Terrain } from "../../physics/terrain/terrain.js";
import { type Aim, checkAim, getMaxError } from "../aim.js";
import {
  type MapAxis,
  type MapMetric,
  type MapSettings,
  type MapSystem,
  PROBABILITY_METRIC,
} from "../system.js";
import { THROW_AXIS_NAMES, type ThrowContext, ThrowSimulator } from "./throw-simulator.js";
import {
  createParametricTerrain,
  describeTerrain,
  formatTerrainArguments,
  getTerrainParameters,
  TERRAIN_AXIS_NAMES,
} from "./throw-terrain.js";

export type ThrowSettings = MapSettings &
  BounceSetup &
  Aim & { height?: number; velocity?: number };

const DEFAULTS = { ...resolvePhysics({}), ...checkAim({}) };

/** Moves the terrain's parameters from `settings` into its `terrain`, which they may imply. */
function resolveSettings(settings: MapSettings, axisNames: readonly string[]): MapSettings {
  const isUsed = (name: string): boolean => name in settings || axisNames.includes(name);
  const impliedTerrain = isUsed("difficulty")
    ? "difficulty-1"
    : TERRAIN_AXIS_NAMES.some(isUsed)
      ? "sine"
      : "flat";
  const { difficulty, amplitude, frequency, ...resolved } = settings;
  const terrain = (settings.terrain ?? impliedTerrain) as Terrain;
  surfaceOf(terrain);
  resolvePhysics(resolved);
  checkAim(resolved);
  const parameters = getTerrainParameters(terrain);
  const givenNames = TERRAIN_AXIS_NAMES.filter((name) => name in settings);
  for (const name of givenNames) {
    if (!(name in parameters))
      throw new InputError(`${name} is not a parameter of ${describeTerrain(terrain)}.`);
    parameters[name] = requireFinite(name, settings[name]);
  }
  resolved.terrain = givenNames.length > 0 ? createParametricTerrain(parameters) : terrain;
  return resolved;
}

function listAxes(settings: MapSettings): MapAxis[] {
  const { terrain, engine } = settings as ThrowSettings;
  const { difficulty, amplitude, frequency } = getTerrainParameters(terrain);
  const maxVelocity = getMaxVelocity(engine);
  const planckRequirement = engine === "planck" ? undefined : "the planck engine";
  const sineRequirement = amplitude === undefined ? "the sine terrain" : undefined;
  const axes: Record<(typeof THROW_AXIS_NAMES)[number], Omit<MapAxis, "name">> = {
    height: {
      label: "Height",
      unit: "m",
      limits: [-LIMITS.start, LIMITS.start],
      range: [1, 50],
      value: 10,
      noise: 0.1,
    },
    velocity: {
      label: "Horizontal velocity",
      unit: "m/s",
      limits: [-maxVelocity, maxVelocity],
      range: [1, 50],
      value: 10,
      noise: 0.1,
    },
    restitution: {
      label: "Restitution",
      unit: "",
      limits: [0, 1],
      range: [0.3, 1],
      value: DEFAULTS.restitution,
    },
    gravity: {
      label: "Gravity",
      unit: "m/s²",
      limits: [1e-6, 1e6],
      range: [2, 20],
      value: DEFAULTS.gravity,
    },
    target: { label: "Target", unit: "m", range: [10, 100], value: DEFAULTS.target },
    friction: {
      label: "Friction",
      unit: "",
      limits: [0, 100],
      range: [0, 1],
      value: DEFAULTS.friction,
      requires: planckRequirement,
    },
    difficulty: {
      label: "Difficulty",
      unit: "",
      limits: [1, 10],
      range: [1, 10],
      value: difficulty ?? 1,
      isCostly: true,
      requires: difficulty === undefined ? "a difficulty terrain" : undefined,
    },
    amplitude: {
      label: "Amplitude",
      unit: "m",
      limits: [-1e6, 1e6],
      range: [0, 2],
      value: amplitude ?? 1,
      isCostly: true,
      requires: sineRequirement,
    },
    frequency: {
      label: "Frequency",
      unit: "rad/m",
      limits: [-1e4, 1e4],
      range: [0, 2],
      value: frequency ?? 1,
      isCostly: true,
      requires: sineRequirement,
    },
    radius: {
      label: "Ball radius",
      unit: "m",
      limits: [0.02, 10],
      range: [0.05, 1],
      value: DEFAULTS.radius,
      isCostly: true,
      requires:
        planckRequirement ??
        (typeof terrain === "function" ? "a terrain that is not a function" : undefined),
    },
  };
  return THROW_AXIS_NAMES.map((name) => ({ name, ...axes[name] }));
}

function listMetrics(settings: MapSettings): MapMetric[] {
  const aim = checkAim(settings);
  const maxError = getMaxError(aim);
  return [
    {
      name: "error",
      label: "Error",
      unit: "m",
      scale: "sequential",
      domain: [0, maxError],
      tolerance: aim.tolerance,
    },
    { name: "signed-error", label: "Signed error", unit: "m", scale: "diverging" },
    { name: "landing", label: "Landing", unit: "m", scale: "sequential" },
    { name: "flight-time", label: "Flight time", unit: "s", scale: "sequential" },
    {
      name: "sensitivity",
      label: "Largest change in the landing",
      unit: "m",
      scale: "log",
      underNoise: { quantity: "landing", statistic: "max-change" },
    },
    PROBABILITY_METRIC,
  ];
}

function describeSettings(settings: MapSettings, axisNames: readonly string[]): string[] {
  const { terrain, step, extent, tolerance = DEFAULTS.tolerance } = settings as ThrowSettings;
  const { engine, bounces } = resolvePhysics(settings);
  return [
    `bounce ${bounces} on ${describeTerrain(terrain, axisNames)}`,
    `${engine} engine`,
    ...(tolerance === DEFAULTS.tolerance ? [] : [`tolerance ${tolerance} m`]),
    ...(step === undefined ? [] : [`step ${step} m`]),
    ...(extent === undefined ? [] : [`extent ${extent} m`]),
  ];
}

const FLAG_NAMES = [
  "engine",
  "gravity",
  "restitution",
  "friction",
  "radius",
  "bounces",
  "step",
  "extent",
  "target",
  "tolerance",
];

function formatArguments({ terrain, ...settings }: MapSettings) {
  const terrainFlags = formatTerrainArguments(terrain as Terrain);
  const flags = terrainFlags ?? [];
  const remaining: MapSettings = terrainFlags ? {} : { terrain };
  for (const [name, value] of Object.entries(settings)) {
    if (!FLAG_NAMES.includes(name)) remaining[name] = value;
    else if (value !== Reflect.get(DEFAULTS, name)) flags.push(`--${name}`, String(value));
  }
  return { flags, remaining };
}

/** A ball thrown over a terrain. */
export const THROW_SYSTEM: MapSystem<ThrowContext> = {
  name: "throw",
  optionNames: ["terrain", "engine", "bounces", "tolerance", "step", "extent"],
  defaultAxes: { x: "velocity", y: "height" },
  defaultSize: 500,
  resolveSettings,
  listAxes,
  listMetrics,
  describeSettings,
  formatArguments,
  prepare(settings) {
    const setup = pickSetup(settings as ThrowSettings);
    return {
      scene: prepareScene(setup),
      setup: typeof setup.terrain === "function" ? { ...setup, terrain: undefined } : setup,
      tolerance: checkAim(settings).tolerance,
    };
  },
  load: ({ scene }) => loadEngine(scene.engine),
  createSimulator: (context, quantity, axisNames) =>
    new ThrowSimulator(context, quantity, axisNames),
};
