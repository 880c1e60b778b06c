import { z } from "zod";
import { isRecord } from "../../core/json.js";
import { numberOptionSchema } from "../../core/schema.js";
import { COPY_EXAMPLE_SOLVER } from "../../methods/solvers.js";
import { ENGINE_VERSIONS, loadEngine } from "../../physics/bounce/engines.js";
import { createThrower } from "../../physics/bounce/throw.js";
import { THROW_SYSTEM } from "../../sweep/systems/throw.js";
import type { BuiltInFamily } from "../family.js";
import { THROW_SOLVERS } from "./solvers.js";
import {
  EXPERIMENTS,
  getTerrains,
  PAPER_TARGET,
  RANDOM_RANGE,
  resolveThrowSpec,
  THROW_DEFAULTS,
  THROW_PHYSICS,
  type ThrowOptions,
  type ThrowSpec,
  throwSpecSchema,
  VARIED_SUFFIX,
} from "./spec.js";
import { createThrowTask } from "./task.js";

/** The segment length (m) at which each engine of format 1 sampled a formula. */
const FORMAT_1_STEPS = { exact: 0.01, pymunk: 0.1, planck: 0.05 };

function migrateFormat1(spec: ThrowSpec): { spec: ThrowSpec; labels: string[] } {
  const { engine = "exact", terrain } = spec.setup;
  const kind = typeof terrain === "object" ? terrain.kind : "named";
  // The other engines keep their default step, but without `step` they refuse some formulas.
  const needsStep = engine === "exact" ? kind !== "points" : kind === "formula";
  const setup = needsStep ? { ...spec.setup, step: FORMAT_1_STEPS[engine] } : spec.setup;
  const stepLabels = setup.step === undefined ? [] : [`step=${setup.step}`];
  return {
    spec: { ...spec, setup, unfinished: "scored" },
    labels: [...stepLabels, "stop=any-done", "unfinished=scored"],
  };
}

const addVariedSuffix = (name: string): string => name + VARIED_SUFFIX;

/** Experiments A, B and C. Each terrain is a task with a fixed target, and a `-varied` task. */
export const THROW_FAMILY = {
  kind: "throw",
  specSchema: throwSpecSchema,
  optionSchemas: {
    engine: z.string(),
    gravity: numberOptionSchema,
    restitution: numberOptionSchema,
    friction: numberOptionSchema,
    radius: numberOptionSchema,
    step: numberOptionSchema,
    target: numberOptionSchema,
    tolerance: numberOptionSchema,
    range: z.array(numberOptionSchema),
    terrain: z.custom(
      (value) => typeof value === "string" || isRecord(value),
      "expected a terrain name or object",
    ),
  } satisfies Record<keyof ThrowOptions, z.ZodType>,
  methods: [...THROW_SOLVERS, COPY_EXAMPLE_SOLVER],
  taskGroups: Object.fromEntries(
    Object.entries(EXPERIMENTS).flatMap(([letter, tasks]) => [
      [letter, tasks],
      [addVariedSuffix(letter), tasks.map(addVariedSuffix)],
    ]),
  ),
  optionTasks: { terrain: "custom" },
  listTaskNames(context) {
    const names = [...getTerrains(context).keys()];
    return [...names, ...names.map(addVariedSuffix)];
  },
  resolveSpec: resolveThrowSpec,
  createTask: createThrowTask,
  getDefaults: (protocol) => THROW_DEFAULTS[protocol],
  getOptionDefaults: ({ target }, protocol) => ({
    engine: THROW_DEFAULTS[protocol].engine,
    tolerance: THROW_DEFAULTS[protocol].tolerance,
    ...THROW_PHYSICS,
    range: RANDOM_RANGE,
    ...(target !== "varied" && { target: PAPER_TARGET }),
    step: undefined,
  }),
  listWarmUpTasks: ({ experiment }) =>
    Object.hasOwn(EXPERIMENTS, experiment) ? EXPERIMENTS[experiment] : [experiment],
  load: ({ setup }) => loadEngine(setup.engine),
  validate: ({ setup }) => void createThrower(setup),
  getEngine: ({ setup: { engine = "exact" } }) => ({
    name: engine,
    version: ENGINE_VERSIONS[engine],
  }),
  getProblemDefinition: ({ setup, target }) => [setup.terrain, target],
  getMapSystem: (spec, problem) => ({
    system: THROW_SYSTEM,
    settings: {
      ...spec.setup,
      target: (problem as { target: number }).target,
      tolerance: spec.tolerance,
    },
  }),
  migrateFormat1,
} satisfies BuiltInFamily<ThrowSpec, ThrowOptions>;
