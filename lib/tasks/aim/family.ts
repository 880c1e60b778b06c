import { COPY_EXAMPLE_SOLVER } from "../../methods/solvers.js";
import type { BuiltInFamily } from "../family.js";
import { loadOptimiser } from "../hidden/fit.js";
import { DIFFICULTIES, getLevel, LEVELS } from "../hidden/physics.js";
import { declareBoundedAxis } from "../map-system.js";
import { AIM_SOLVERS } from "./solvers.js";
import {
  AIM_LIMITS,
  AIM_TARGETS,
  AIM_TOLERANCE,
  type AimSpec,
  aimSpecSchema,
  createAimTask,
} from "./task.js";

export const AIM_TASKS = LEVELS.map((level) => `aim-${level}`);

/** Throws at a target, with hidden physical parameters. */
export const AIM_FAMILY = {
  kind: "aim",
  version: 1,
  specSchema: aimSpecSchema,
  methods: [...AIM_SOLVERS, COPY_EXAMPLE_SOLVER],
  listTaskNames: () => AIM_TASKS,
  resolveSpec: (name, _context): AimSpec => ({
    kind: "aim",
    name,
    experiment: name,
    difficulty: DIFFICULTIES[getLevel(name)],
  }),
  createTask: createAimTask,
  load: loadOptimiser,
  declareMap: () => ({
    axes: [
      declareBoundedAxis("height", "Height", "m", AIM_LIMITS.height),
      declareBoundedAxis(
        "horizontal_velocity",
        "Horizontal velocity",
        "m/s",
        AIM_LIMITS.horizontal_velocity,
      ),
      declareBoundedAxis("problem.target", "Target", "m", AIM_TARGETS),
    ],
    metrics: [{ name: "error", label: "Error", tolerance: AIM_TOLERANCE }],
  }),
} satisfies BuiltInFamily<AimSpec>;
