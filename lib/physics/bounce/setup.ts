import { InputError, requireFinite, requireInteger, requireOneOf } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import type { Surface } from "../terrain/formula.js";
import {
  type Polyline,
  samplePolyline,
  simplifyPolyline,
  toPolyline,
} from "../terrain/polyline.js";
import { surfaceOf, type Terrain } from "../terrain/terrain.js";
import { buildClearance } from "./clearance.js";
import { checkPolylineResolution, createCurve } from "./curve.js";
import type { EngineName, Scene } from "./engine.js";
import { ENGINES } from "./engines.js";
import { buildGround } from "./ground.js";
import { CONTACT_DISTANCE } from "./pymunk.js";

/** A throw's parameters, except its height and velocity. */
export type BounceSetup = {
  terrain: Terrain | Surface;
  /** Defaults to `exact`, the paper's equations. */
  engine?: EngineName;
  /** In m/s². Defaults to 9.81. */
  gravity?: number;
  /** The paper's e, from 0 to 1. Defaults to 0.9. `pymunk` squares it. */
  restitution?: number;
  /** The bounce at which a throw ends. Defaults to 3. */
  bounces?: number;
  /** For `planck`: Coulomb's coefficient. Defaults to 0. */
  friction?: number;
  /** For `planck`: the ball's radius (m). Defaults to 0.2. */
  radius?: number;
  /** The spacing in x of a polyline's vertices (m). Without it, `exact` uses the curve itself. */
  step?: number;
  /** The ground runs from −extent to extent (m). Each engine has its default. */
  extent?: number;
};

export const SETUP_OPTION_NAMES = [
  "terrain",
  "engine",
  "gravity",
  "restitution",
  "bounces",
  "friction",
  "radius",
  "step",
  "extent",
] as const satisfies (keyof BounceSetup)[];

/** Returns the `BounceSetup` fields of `options`, without any other field. */
export const pickSetup = (options: BounceSetup): BounceSetup =>
  Object.fromEntries(SETUP_OPTION_NAMES.map((name) => [name, options[name]])) as BounceSetup;

type Geometry = Pick<Scene, "ground" | "clearance" | "curve">;

/** The shortest segment for a round ball (m). planck rejects shorter ones, and they slow both engines. */
const MIN_SEGMENT_LENGTH = 0.0075;
/** Added to a planck ball's radius, so that rounding never skips its first contact (m). */
const PLANCK_MARGIN = 0.01;
const MAX_CACHE_SIZE = 16;

/** Returns the ground's range of x and its step (m). The defaults of `pymunk` are the authors'. */
function getSampling({ terrain, engine, step, extent }: BounceSetup): {
  range: [number, number];
  step: number;
} {
  const isSine = terrain === "sine" || (typeof terrain === "object" && terrain?.kind === "sine");
  const pymunkDefaults = isSine
    ? { from: -150, to: 350, step: 0.2 }
    : { from: -100, to: terrain === "flat" ? 500 : 250, step: 0.1 };
  const defaults =
    engine === "pymunk"
      ? pymunkDefaults
      : { from: -1000, to: 1000, step: engine === "planck" ? 0.05 : 0.01 };
  const range: [number, number] =
    extent === undefined
      ? [defaults.from, defaults.to]
      : [-requireFinite("extent", extent, 0.01, LIMITS.start), extent];
  return { range, step: requireFinite("step", step ?? defaults.step, 1e-6, range[1]) };
}

const getPoints = ({ terrain }: BounceSetup) =>
  typeof terrain === "object" && terrain?.kind === "points" ? terrain : undefined;

function createPolyline(setup: BounceSetup): Polyline {
  const points = getPoints(setup);
  if (points) {
    if (setup.step !== undefined || setup.extent !== undefined)
      throw new InputError("step and extent do not apply to a terrain that is a list of points.");
    const line = toPolyline(points);
    const from = line.xs[0];
    const to = line.xs[line.xs.length - 1];
    if (from > 0 || to < 0)
      throw new InputError(`The ball starts at x = 0, but the terrain runs from ${from} to ${to}.`);
    return line;
  }
  const { range, step } = getSampling(setup);
  const { terrain } = setup;
  if (terrain === "flat" && setup.step === undefined) return toPolyline({ x: range, y: [0, 0] });
  const surface = surfaceOf(terrain);
  // The paper's terrains are sums of sines, so y(−x) = −y(x) exactly.
  const isOdd =
    typeof terrain === "string" || (typeof terrain === "object" && terrain.kind !== "formula");
  return samplePolyline(surface, range, step, isOdd);
}

function buildGeometry(setup: BounceSetup, contactDistance: number): Geometry {
  const { terrain, engine } = setup;
  const hasDefaultStep = setup.step === undefined && !getPoints(setup);
  if (hasDefaultStep && engine === "exact") {
    const { range } = getSampling(setup);
    const ground = buildGround(toPolyline({ x: range, y: [0, 0] }));
    return { ground, clearance: ground, curve: createCurve(terrain, range) };
  }
  const line = createPolyline(setup);
  if (hasDefaultStep) checkPolylineResolution(terrain, line, getSampling(setup).step);
  const ground = buildGround(
    contactDistance === 0 ? line : simplifyPolyline(line, MIN_SEGMENT_LENGTH),
  );
  return {
    ground,
    clearance: contactDistance === 0 ? ground : buildClearance(ground, contactDistance),
  };
}

const cache = new Map<string, Geometry>();

/** A function or a list can change between calls, so only the other terrains are cached. */
function getGeometry(setup: BounceSetup, contactDistance: number): Geometry {
  const { terrain, engine, step, extent } = setup;
  if (typeof terrain === "function" || getPoints(setup))
    return buildGeometry(setup, contactDistance);
  surfaceOf(terrain);
  const key = JSON.stringify([terrain, engine, contactDistance, String(step), String(extent)]);
  const geometry = cache.get(key) ?? buildGeometry(setup, contactDistance);
  cache.delete(key);
  cache.set(key, geometry);
  if (cache.size > MAX_CACHE_SIZE) cache.delete([...cache.keys()][0]);
  return geometry;
}

/** Validates a setup's physical parameters and applies their defaults. */
export function resolvePhysics(setup: Omit<BounceSetup, "terrain">): Omit<Scene, keyof Geometry> {
  const engine = requireOneOf("engine", setup.engine ?? "exact", ENGINES);
  if (engine !== "planck" && (setup.friction || setup.radius !== undefined))
    throw new InputError(`Friction and radius need the planck engine; ${engine} has neither.`);
  return {
    engine,
    gravity: requireFinite("gravity", setup.gravity ?? 9.81, 1e-6, 1e6),
    restitution: requireFinite("restitution", setup.restitution ?? 0.9, 0, 1),
    bounces: requireInteger("bounces", setup.bounces ?? 3, 1, LIMITS.bounces),
    friction: requireFinite("friction", setup.friction ?? 0, 0, 100),
    radius: requireFinite("radius", setup.radius ?? 0.2, 0.02, 10),
  };
}

/** Validates a setup and builds its ground. */
export function prepareScene(setup: BounceSetup): Scene {
  const physics = resolvePhysics(setup);
  const { engine, radius } = physics;
  const contactDistance = { exact: 0, pymunk: CONTACT_DISTANCE, planck: radius + PLANCK_MARGIN }[
    engine
  ];
  return { ...physics, ...getGeometry({ ...setup, engine }, contactDistance) };
}
