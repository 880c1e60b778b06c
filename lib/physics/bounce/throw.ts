import {
  checkOptionalType,
  checkOptionNames,
  InputError,
  requireFinite,
} from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import type { Throw } from "./engine.js";
import { createEngine, getMaxVelocity } from "./engines.js";
import { type BounceSetup, prepareScene, SETUP_OPTION_NAMES } from "./setup.js";

/** Throws a ball from (0, height) with velocity (velocity, 0), in m and m/s. */
export type Thrower = (height: number, velocity: number, options?: { path?: boolean }) => Throw;

const THROWER_OPTION_NAMES = ["path"];
const THROW_OPTION_NAMES = [...SETUP_OPTION_NAMES, "height", "velocity", ...THROWER_OPTION_NAMES];

function buildThrower(setup: BounceSetup): Thrower {
  const engine = createEngine(prepareScene(setup));
  const maxVelocity = getMaxVelocity(setup.engine);
  return (height, velocity, options) => {
    if (options !== undefined) checkOptionNames("thrower", options, THROWER_OPTION_NAMES);
    const path = options?.path;
    checkOptionalType("path", path, "boolean");
    requireFinite("height", height, -LIMITS.start, LIMITS.start);
    requireFinite("velocity", velocity, -maxVelocity, maxVelocity);
    const invalidStartMessage = engine.describeInvalidStart(height);
    if (invalidStartMessage) throw new InputError(invalidStartMessage);
    const record: Throw = { bounces: [], landing: Number.NaN };
    if (path) record.path = { t: [0], x: [0], y: [height] };
    record.landing = engine.simulateThrow(height, velocity, record);
    if (engine.endReason) record.ended = engine.endReason;
    return record;
  };
}

/** Prepares the ground once, and returns a function that simulates throws on it. */
export function createThrower(setup: BounceSetup): Thrower {
  checkOptionNames("createThrower", setup, SETUP_OPTION_NAMES);
  return buildThrower(setup);
}

/** Simulates one throw. With `path`, the result includes the trajectory. */
export function throwBall(
  options: BounceSetup & { height: number; velocity: number; path?: boolean },
): Throw {
  checkOptionNames("throwBall", options, THROW_OPTION_NAMES);
  return buildThrower(options)(options.height, options.velocity, { path: options.path });
}
