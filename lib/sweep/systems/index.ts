import { requireOneOf } from "../../core/errors.js";
import type { MapSystem } from "../system.js";
import { POOL_SYSTEM } from "./pool.js";
import { THROW_SYSTEM } from "./throw.js";

/** The systems that a worker can find by name. */
export const MAP_SYSTEMS: Record<string, MapSystem> = { throw: THROW_SYSTEM, pool: POOL_SYSTEM };

export const getMapSystem = (name = "throw"): MapSystem =>
  MAP_SYSTEMS[requireOneOf("system", name, Object.keys(MAP_SYSTEMS))];
