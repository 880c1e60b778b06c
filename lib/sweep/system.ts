/** A system's fixed settings by name, as JSON. */
export type MapSettings = Record<string, unknown>;

/** Whether a cell has a value and, if not, why. A map stores the index. */
export const CELL_STATUSES = [
  "ok",
  "start-in-ground",
  "left-terrain",
  "out-of-time",
  "impossible-layout",
  "invalid-answer",
  "unfinished",
  "not-measured",
] as const;
export type CellStatus = (typeof CELL_STATUSES)[number];

/** The index of each of `CELL_STATUSES`. */
export const STATUS_CODES = Object.fromEntries(
  CELL_STATUSES.map((status, code) => [status, code]),
) as Record<CellStatus, number>;

/** Whether `code` means that the input was rejected, so that nothing was simulated. */
export const isInvalidInput = (code: number): boolean =>
  code === STATUS_CODES["start-in-ground"] ||
  code === STATUS_CODES["impossible-layout"] ||
  code === STATUS_CODES["invalid-answer"];

/** A numeric parameter that a map can vary. */
export interface MapAxis {
  name: string;
  label: string;
  /** Empty for a dimensionless number. */
  unit: string;
  /** The smallest and largest valid value. Default: any finite number. */
  limits?: readonly [number, number];
  /** The default range of the axis. */
  range: readonly [number, number];
  /** The value when the parameter is neither an axis nor a setting. */
  value: number;
  /** Only for a field of the answer: the default half-width of its uniform noise. */
  noise?: number;
  /** A change rebuilds the simulator, so cells are evaluated in the order that changes it least. */
  isCostly?: boolean;
  /** If the engine or terrain lacks this axis: what it requires, such as "the planck engine". */
  requires?: string;
}

export type ScaleKind = "sequential" | "diverging" | "log" | "probability" | "categorical";

/** A quantity that a map can show. */
export interface MapMetric {
  name: string;
  label: string;
  unit: string;
  scale: ScaleKind;
  /** The ends of the colour scale. Default: fitted to the values. */
  domain?: readonly [number, number];
  /** A value up to this is a success, and is highlighted. */
  tolerance?: number;
  /** For a categorical scale: the labels of the values 0, 1, 2… */
  categories?: readonly string[];
  /** Computes the metric from the simulator's `quantity` under noise: its mean, or its largest change. */
  underNoise?: { quantity: string; statistic: "mean" | "max-change" };
}

/** The metric that every system with a `success` quantity, 0 or 1, shares. */
export const PROBABILITY_METRIC: MapMetric = {
  name: "probability",
  label: "Probability of success",
  unit: "",
  scale: "probability",
  domain: [0, 1],
  underNoise: { quantity: "success", statistic: "mean" },
};

export interface MapSimulator {
  /** Set by `simulate`: an index of `CELL_STATUSES`. */
  status: number;
  /** `point` has one value for each axis of `listAxes`, in order. The result is ignored unless `status` is 0. */
  simulate(point: Float64Array): number;
}

/** A simulator with the declarations from which maps, commands and forms are generated. */
export interface MapSystem<Context = unknown> {
  name: string;
  /** The names of the settings that cannot be axes. */
  optionNames: readonly string[];
  defaultAxes: { x: string; y: string };
  /** The default number of cells along each side. */
  defaultSize: number;
  /** Validates the options, and returns the settings in canonical form. `axisNames` may select defaults. */
  resolveSettings(settings: MapSettings, axisNames: readonly string[]): MapSettings;
  /** Every axis, including those that `settings` make unavailable, which have `requires`. */
  listAxes(settings: MapSettings): MapAxis[];
  /** The first is the default. */
  listMetrics(settings: MapSettings, axisNames: readonly string[]): MapMetric[];
  /** Phrases that name the subject, then each option that is not a default. */
  describeSettings(settings: MapSettings, axisNames: readonly string[]): string[];
  /** The arguments of `simlm sweep` for the settings that have flags, and the remaining settings. */
  formatArguments(settings: MapSettings): { flags: string[]; remaining: MapSettings };
  /** Does the set-up that all cells share. A built-in system's result can be sent to a worker. */
  prepare(settings: MapSettings): Context;
  /** Loads what `createSimulator` requires. */
  load?(context: Context): Promise<void>;
  /** `quantity` is a metric's name, or its `underNoise.quantity`. */
  createSimulator(context: Context, quantity: string, axisNames: readonly string[]): MapSimulator;
}
