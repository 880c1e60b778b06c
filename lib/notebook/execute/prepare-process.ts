import { setFlagsFromString } from "node:v8";
import { renderImages } from "../host/render.js";

/** Each thread's heap otherwise grows to four times its live objects. */
const HEAP_FLAG = "--heap-growing-percent=50";

/**
 * Most of the code here runs too briefly to repay its optimisation, so this raises the threshold about
 * sixfold. After Node 20's V8 11, a cheaper middle tier replaces the flag.
 */
const OPTIMISATION_FLAG = "--interrupt-budget=400000";

/** Loads Plotly while the worker threads start, and then tunes V8 for all threads of the process. */
export async function prepareProcess(): Promise<void> {
  const emptyFigure = { data: [], layout: {}, width: 200, height: 200, alt: "", rows: [] };
  // A cell that displays a figure reports any error.
  await renderImages(emptyFigure, []).catch(() => {});
  // V8 rejects Plotly's code cache once a flag has changed, so the flags come last.
  setFlagsFromString(HEAP_FLAG);
  if (process.versions.v8.startsWith("11.")) setFlagsFromString(OPTIMISATION_FLAG);
}
