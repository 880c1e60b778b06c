import { z } from "zod";
import { InputError, requireFinite } from "../../core/errors.js";
import { createObjectSchema } from "../../core/schema.js";
import type { BounceSetup } from "../../physics/bounce/setup.js";
import { TERRAINS, type Terrain } from "../../physics/terrain/terrain.js";
import { DEFAULT_RULES, type ProtocolName, type Rules } from "../../trial/rules.js";
import { baseSpecSchema, type TaskContext } from "../family.js";

export const throwSpecSchema = baseSpecSchema.extend({
  kind: z.literal("throw"),
  /** The simulator validates its fields. */
  setup: createObjectSchema<BounceSetup & { terrain: Terrain }>(),
  /** In metres. With `varied`, each trial draws its own. */
  target: z.union([z.number(), z.literal("varied")]),
  tolerance: z.number(),
  /** The range of the height (m) and velocity (m/s) of a random answer. */
  range: z.tuple([z.number(), z.number()]),
  /** The rule of run format 1: an unfinished throw is scored at the x where it ended. */
  unfinished: z.literal("scored").optional(),
});
export type ThrowSpec = z.infer<typeof throwSpecSchema>;

export interface ThrowOptions
  extends Pick<BounceSetup, "engine" | "gravity" | "restitution" | "friction" | "radius" | "step"> {
  /** In metres. Default 50. */
  target?: number;
  /** In metres. Default: the protocol's. */
  tolerance?: number;
  /** The range of the height (m) and velocity (m/s) of a random throw. Default 1 to 20. */
  range?: [number, number];
  /** The terrain of the task `custom`. */
  terrain?: Terrain;
}

export type ThrowDefaults = Rules & { engine: "exact" | "pymunk"; tolerance: number };

export const THROW_DEFAULTS: Record<ProtocolName, ThrowDefaults> = {
  paper: { ...DEFAULT_RULES.paper, engine: "exact", tolerance: 1 },
  released: { ...DEFAULT_RULES.released, engine: "pymunk", tolerance: 3 },
};
export const PAPER_TARGET = 50;
export const RANDOM_RANGE: [number, number] = [1, 20];
export const THROW_PHYSICS = { gravity: 9.81, restitution: 0.9, friction: 0, radius: 0.2 };
/** The terrains of each of the paper's experiments. */
export const EXPERIMENTS: Record<string, string[]> = {
  A: ["flat"],
  B: ["sine"],
  C: TERRAINS.slice(2),
};
export const VARIED_SUFFIX = "-varied";

/** The built-in, plugin and `custom` terrains, by name. */
export function getTerrains({ options, plugins }: TaskContext<ThrowOptions>): Map<string, Terrain> {
  const terrains = new Map<string, Terrain>([
    ...TERRAINS.map((name) => [name, name] as const),
    ...Object.entries(plugins.terrains ?? {}),
  ]);
  return options.terrain === undefined ? terrains : terrains.set("custom", options.terrain);
}

export function resolveThrowSpec(name: string, context: TaskContext<ThrowOptions>): ThrowSpec {
  const { options, protocol } = context;
  const defaults = THROW_DEFAULTS[protocol];
  const { engine = defaults.engine, range = RANDOM_RANGE } = options;
  // A default is omitted even when it is given, so that equal problems have equal specs.
  const physics = Object.entries(THROW_PHYSICS).flatMap(([key, defaultValue]) => {
    const value = Reflect.get(options, key) ?? defaultValue;
    return value === defaultValue ? [] : [[key, value]];
  });
  const terrains = getTerrains(context);
  const isVaried = !terrains.has(name);
  const terrainName = isVaried ? name.slice(0, -VARIED_SUFFIX.length) : name;
  const terrain = terrains.get(terrainName);
  if (range.length !== 2) throw new InputError("range must be two numbers, such as 1,20.");
  return {
    kind: "throw",
    name,
    experiment:
      Object.keys(EXPERIMENTS).find((key) => EXPERIMENTS[key].includes(terrainName)) ?? terrainName,
    setup: { terrain, engine, ...Object.fromEntries(physics), step: options.step },
    target: isVaried ? "varied" : requireFinite("The target", options.target ?? PAPER_TARGET),
    tolerance: requireFinite("The tolerance", options.tolerance ?? defaults.tolerance, 0),
    range: [
      requireFinite("The range's start", range[0]),
      requireFinite("The range's end", range[1], range[0]),
    ],
  };
}
