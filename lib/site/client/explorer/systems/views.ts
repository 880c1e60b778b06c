import { POOL_MAP_VIEW } from "./pool-view.js";
import type { SystemName } from "./readers.js";
import type { SystemView } from "./system-view.js";
import { THROW_MAP_VIEW } from "./throw-view.js";

export const SYSTEM_VIEWS: Record<SystemName, SystemView> = {
  throw: THROW_MAP_VIEW,
  pool: POOL_MAP_VIEW,
};
