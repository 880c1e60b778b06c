import type { BuiltInFamily } from "../family.js";
import { loadOptimiser } from "../hidden/fit.js";
import { DIFFICULTIES, getLevel, LEVELS, type Level } from "../hidden/physics.js";
import { declareBoundedAxis } from "../map-system.js";
import { IDENTIFY_SOLVERS } from "./solvers.js";
import {
  createIdentifyTask,
  IDENTIFY_LIMITS,
  IDENTIFY_TOLERANCES,
  type IdentifySpec,
  identifySpecSchema,
} from "./task.js";

export const IDENTIFY_TASKS = LEVELS.map((level) => `identify-${level}`);

/** The standard deviation (m) of an observed position. */
const NOISE: Record<Level, number> = { easy: 0.1, medium: 0.4, hard: 1 };

/** Estimation of gravity and restitution from noisy observations of bounces. */
export const IDENTIFY_FAMILY = {
  kind: "identify",
  version: 1,
  specSchema: identifySpecSchema,
  methods: IDENTIFY_SOLVERS,
  listTaskNames: () => IDENTIFY_TASKS,
  resolveSpec: (name, _context): IdentifySpec => ({
    kind: "identify",
    name,
    experiment: name,
    difficulty: DIFFICULTIES[getLevel(name)],
    noise: NOISE[getLevel(name)],
  }),
  createTask: createIdentifyTask,
  load: loadOptimiser,
  declareMap: () => ({
    axes: [
      declareBoundedAxis("gravity", "Estimated gravity", "m/s²", IDENTIFY_LIMITS.gravity),
      declareBoundedAxis("restitution", "Estimated restitution", "", IDENTIFY_LIMITS.restitution),
    ],
    metrics: [
      { name: "gravityError", label: "Error in gravity", tolerance: IDENTIFY_TOLERANCES.gravity },
      {
        name: "restitutionError",
        label: "Error in restitution",
        tolerance: IDENTIFY_TOLERANCES.restitution,
      },
    ],
  }),
} satisfies BuiltInFamily<IdentifySpec>;
