export { dequal as isDeepStrictEqual } from "dequal";

/** The library calls this at load time, on a function that writes files and so always throws. */
export const promisify = <Callback>(callback: Callback): Callback => callback;
