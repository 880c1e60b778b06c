import { type Aim, getMaxError } from "../../sweep/aim.js";
import { COLOURS } from "../base/style.js";

/** Viridis in eight even steps, from its light end, as in the paper. */
export const VIRIDIS =
  "#FDE725 #ADDC30 #5EC962 #28AE80 #21918C #2C728E #3B528B #472D7B #440154".split(" ");

export const ERROR_MAP_AXIS_TITLES = { x: "Horizontal velocity (m/s)", y: "Height (m)" };

export interface ColourStop {
  /** The error as a fraction of `maxError`. */
  position: number;
  colour: string;
}

export interface ErrorScale {
  /** Larger errors are clipped to the darkest colour (m). */
  maxError: number;
  /** Constant colour for errors within the tolerance. Empty if successes are not highlighted. */
  successStops: ColourStop[];
  missStops: ColourStop[];
}

/** The colour scale of an error map. */
export function buildErrorScale(aim: Required<Aim>, highlightSuccesses = true): ErrorScale {
  const maxError = getMaxError(aim);
  const threshold = highlightSuccesses ? (aim.tolerance + 0.0005) / maxError : 0;
  const missStops = VIRIDIS.map((colour, index) => ({
    position: 1 - (1 - threshold) * (1 - index / (VIRIDIS.length - 1)),
    colour,
  }));
  const successStops = highlightSuccesses
    ? [0, missStops[0].position].map((position) => ({ position, colour: COLOURS.vermilion }))
    : [];
  return { maxError, successStops, missStops };
}
