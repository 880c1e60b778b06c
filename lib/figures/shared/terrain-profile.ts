import type { BounceSetup } from "../../physics/bounce/setup.js";
import { surfaceOf } from "../../physics/terrain/terrain.js";

type CoordinateRange = [low: number, high: number];

const PROFILE_POINTS = 400;

export const roundToCentimetres = (length: number): number => Math.round(length * 100) / 100;

/** Samples the terrain (m) from two points before `left` to two points after `right`. */
export function sampleProfile(
  { terrain }: BounceSetup,
  [left, right]: CoordinateRange,
): { x: number[]; y: number[] } {
  const surface = surfaceOf(terrain);
  const x = Array.from(
    { length: PROFILE_POINTS + 1 },
    (_, index) => left + ((index - 2) * (right - left)) / (PROFILE_POINTS - 4),
  ).filter((position) => Number.isFinite(surface(position)));
  return {
    x: x.map(roundToCentimetres),
    y: x.map((position) => Math.round(surface(position) * 1000) / 1000),
  };
}

/** The range of `values`, clamped to `[min, max]`, plus a 5% margin. */
export function computeRange(
  values: number[],
  [min, max]: CoordinateRange = [-Infinity, Infinity],
): CoordinateRange {
  const low = Math.max(
    min,
    values.reduce((a, b) => Math.min(a, b)),
  );
  const high = Math.min(
    max,
    values.reduce((a, b) => Math.max(a, b)),
  );
  const margin = 0.05 * (high - low || 1);
  return [low - margin, high + margin];
}
