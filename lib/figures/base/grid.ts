import type { Aim } from "../../sweep/aim.js";
import type { MapSpec } from "../../sweep/map-plan.js";
import type { SweepOptions } from "../../sweep/throw-sweep.js";

/** A map of throws, as the inputs from which it is computed again. */
export interface ThrowGrid {
  kind: "throws";
  label: string;
  options: SweepOptions;
  aim: Required<Aim>;
  hexagons?: number;
  /** Identifies the plotted sweep, to detect `options` that give a different one. */
  successShare: number;
}

/** A map of pool shots, run-length encoded. */
export interface ShotGrid {
  kind: "shots";
  label: string;
  phi: UniformAxis;
  V: UniformAxis;
  /** Space-separated `OUTCOMExCOUNT` runs, in row-major order. */
  outcomeRuns: string;
}

/** A map over any axes, as the spec from which it is computed again. */
export interface SpecGrid {
  kind: "map";
  label: string;
  spec: MapSpec;
}

/** Evenly spaced cell centres. */
export interface UniformAxis {
  first: number;
  last: number;
  count: number;
}

/** Compact JSON from which the CSV of a plotted grid is generated on demand. */
export type FigureGrid = ThrowGrid | ShotGrid | SpecGrid;
