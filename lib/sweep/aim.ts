import { requireFinite } from "../core/errors.js";

/** The target landing and the largest error that counts as a success (m). */
export interface Aim {
  /** Defaults to the paper's 50. */
  target?: number;
  /** Defaults to 1. */
  tolerance?: number;
}

/** Validates an aim and applies its defaults. */
export const checkAim = ({ target = 50, tolerance = 1 }: Aim): Required<Aim> => ({
  target: requireFinite("target", target),
  tolerance: requireFinite("tolerance", tolerance, 0),
});

/** The top of an error scale (m): the paper's 100, or more for a larger `target` or `tolerance`. */
export const getMaxError = ({ target, tolerance }: Required<Aim>): number =>
  Math.max(100, 2 * Math.abs(target), 2 * tolerance);
