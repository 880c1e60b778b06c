export type { Throw } from "./engine.js";
export { loadEngine } from "./engines.js";
export type { BounceSetup } from "./setup.js";
export { createThrower, throwBall } from "./throw.js";
