// `Math.sin`, `Math.exp` etc. differ in the last bit between runtimes, which rough terrain amplifies.
// These are pure JavaScript, so they give the same bits everywhere. `Math.sqrt` always does.
// The build bundles this module, as loading its many small files would slow every command's start.
export { default as atan2 } from "@stdlib/math-base-special-atan2";
export { default as cos } from "@stdlib/math-base-special-cos";
export { default as exp } from "@stdlib/math-base-special-exp";
export { default as ln } from "@stdlib/math-base-special-ln";
export { default as pow } from "@stdlib/math-base-special-pow";
export { default as sin } from "@stdlib/math-base-special-sin";

export const clamp = (value: number, min: number, max: number): number =>
  Math.min(Math.max(value, min), max);
