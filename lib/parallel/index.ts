export { countRandomShots } from "./shots.js";
export { type MapOptions, sweep, sweepMap } from "./sweep.js";
