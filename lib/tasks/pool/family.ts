import { z } from "zod";
import { jsonObjectSchema } from "../../core/schema.js";
import { POOL_VERSION } from "../../physics/pool/constants.js";
import { POOL_SYSTEM } from "../../sweep/systems/pool.js";
import type { BuiltInFamily } from "../family.js";
import { PLANNER } from "./planner.js";
import { POOL_SOLVERS } from "./solvers.js";
import {
  POOL_DEFAULTS,
  type PoolOptions,
  type PoolSpec,
  poolSpecSchema,
  resolvePoolSpec,
} from "./spec.js";
import { createPoolTask, type PoolProblem } from "./task.js";

/** Section 7 of the paper. */
export const POOL_FAMILY = {
  kind: "pool",
  version: POOL_VERSION,
  specSchema: poolSpecSchema,
  optionSchemas: { physics: z.string(), puzzle: jsonObjectSchema },
  methods: [PLANNER, ...POOL_SOLVERS],
  optionTasks: { puzzle: "goal" },
  listTaskNames: ({ options }) => ["pool", "seven-ball", ...(options.puzzle ? ["goal"] : [])],
  resolveSpec: resolvePoolSpec,
  createTask: createPoolTask,
  getDefaults: (protocol) => POOL_DEFAULTS[protocol],
  getOptionDefaults: (_, protocol) => ({ physics: POOL_DEFAULTS[protocol].physics }),
  getMapSystem(_, problem) {
    const { balls, goal, physics } = problem as PoolProblem;
    return { system: POOL_SYSTEM, settings: { balls, goal, physics } };
  },
} satisfies BuiltInFamily<PoolSpec, PoolOptions>;
