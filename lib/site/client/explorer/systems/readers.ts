import { POOL_READER } from "./pool-reader.js";
import { THROW_READER } from "./throw-reader.js";

/** By the name of the map system, which is also the `kind` of its task family. */
export const SYSTEM_READERS = { throw: THROW_READER, pool: POOL_READER };
export type SystemName = keyof typeof SYSTEM_READERS;
