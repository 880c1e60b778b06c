import {
  checkObject,
  checkOptionNames,
  checkPair,
  InputError,
  requireFinite,
  requireInteger,
  requireOneOf,
  withErrorSource,
} from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import type { MapAxis, MapMetric, MapSettings, MapSystem } from "./system.js";
import { getMapSystem } from "./systems/index.js";

/** An axis's name, alone or with a range that includes both bounds. */
export type AxisSpec = string | { name: string; range?: readonly [number, number] };

/** A map, as JSON. */
export interface MapSpec {
  /** `throw` (the default) or `pool`. */
  system?: string;
  /** The fixed settings. An axis replaces the setting of the same name. */
  settings?: MapSettings;
  x?: AxisSpec;
  y?: AxisSpec;
  /** The number of cells along each side, or [columns, rows]. */
  size?: number | readonly [number, number];
  metric?: string;
  /** The half-width of the uniform noise in each field of the answer. */
  noise?: Record<string, number>;
  /** The number of noisy answers for each cell of a probability, and their seed. */
  samples?: number;
  seed?: number;
  /** Maps the metric with this setting, minus the metric without it. */
  versus?: { name: string; value: unknown };
}

export const MAP_SPEC_NAMES = [
  "system",
  "settings",
  "x",
  "y",
  "size",
  "metric",
  "noise",
  "samples",
  "seed",
  "versus",
];
export const DEFAULT_SAMPLE_COUNT = 50;
export const MAX_SAMPLE_COUNT = 10_000;

/** An axis of a map. `values` are evenly spaced and ascending, from one end of `range` to the other. */
export interface GridAxis extends MapAxis {
  values: Float64Array;
}

/** One set of fixed settings, validated and prepared. */
export interface MapVariant {
  settings: MapSettings;
  /** Every axis of the system, with its default value. */
  axes: MapAxis[];
  context: unknown;
}

/** A validated spec with its defaults. For a built-in system, it can be sent to a worker. */
export interface MapPlan {
  system: string;
  x: GridAxis;
  y: GridAxis;
  /** The metric of each variant. `getDisplayedMetric` gives that of a difference. */
  metric: MapMetric;
  /** Empty unless the metric uses noise. */
  noise: Record<string, number>;
  samples: number;
  seed: number;
  versus?: MapSpec["versus"];
  /** The map's own settings, then those of `versus`. */
  variants: MapVariant[];
}

const listAvailableNames = (axes: MapAxis[]): string[] =>
  axes.filter(({ requires }) => requires === undefined).map(({ name }) => name);

/** Returns the axis `name`. Throws an `InputError` if it is unknown or unavailable. */
export function requireAxis(name: string, axes: MapAxis[]): MapAxis {
  const names = listAvailableNames(axes);
  const requirement = axes.find((axis) => axis.name === name)?.requires;
  if (requirement !== undefined)
    throw new InputError(
      `The axis "${name}" requires ${requirement}. Choose from: ${names.join(", ")}.`,
    );
  requireOneOf("axis", name, names);
  return axes[axes.findIndex((axis) => axis.name === name)];
}

/** Throws an `InputError` unless `range` is two ascending numbers within `limits`. */
export function checkAxisRange(
  name: string,
  range: readonly number[],
  limits: readonly number[] = [],
): void {
  checkPair(name, range, "1,50");
  const [low, high] = range.map((bound) =>
    requireFinite(`Each bound of ${name}`, bound, ...limits),
  );
  if (low > high) throw new InputError(`${name} must be in ascending order, not ${low},${high}.`);
}

function createAxisValues(
  name: string,
  [low, high]: readonly number[],
  count: number,
): Float64Array {
  requireFinite(`The width of ${name} times size`, (high - low) * count);
  const values = new Float64Array(count).map((_, i) => low + (i * (high - low)) / (count - 1));
  values[count - 1] = high;
  return values;
}

function resolveVariant(
  system: MapSystem,
  requestedSettings: MapSettings,
  axisNames: string[],
): MapVariant {
  const defined = Object.entries(requestedSettings).filter(([, value]) => value !== undefined);
  const settings = system.resolveSettings(Object.fromEntries(defined), axisNames);
  const axes = system.listAxes(settings);
  for (const [name, value] of Object.entries(settings)) {
    const axis = axes.find((candidate) => candidate.name === name);
    if (axis) requireFinite(name, value, ...(axis.limits ?? []));
    else requireOneOf("setting", name, [...listAvailableNames(axes), ...system.optionNames]);
  }
  for (const name of axisNames) requireAxis(name, axes);
  if (axisNames[0] === axisNames[1]) {
    const others = listAvailableNames(axes).filter((name) => name !== axisNames[0]);
    throw new InputError(
      `x and y are both "${axisNames[0]}". Choose one of them from: ${others.join(", ")}.`,
    );
  }
  return { settings, axes, context: system.prepare(settings) };
}

/** An omitted axis is the system's default, or its other default if that one is taken. */
function resolveAxisSpecs(spec: MapSpec, { defaultAxes }: MapSystem): Exclude<AxisSpec, string>[] {
  const [x, y] = [spec.x, spec.y].map((axis) => {
    if (typeof axis === "string") return { name: axis };
    if (axis !== undefined) checkOptionNames("axis", axis, ["name", "range"]);
    return axis;
  });
  return [
    x ?? { name: y?.name === defaultAxes.x ? defaultAxes.y : defaultAxes.x },
    y ?? { name: x?.name === defaultAxes.y ? defaultAxes.x : defaultAxes.y },
  ];
}

function resolveNoise({ noise = {} }: MapSpec, axes: MapAxis[]): Record<string, number> {
  const fields = axes.filter((axis) => axis.noise !== undefined);
  checkObject("noise", noise);
  for (const name of Object.keys(noise))
    requireOneOf(
      "noise field",
      name,
      fields.map((field) => field.name),
    );
  return Object.fromEntries(
    fields.map(({ name, noise: halfWidth }) => [
      name,
      requireFinite(`The noise in ${name}`, noise[name] ?? halfWidth, 0),
    ]),
  );
}

/** Validates `spec` and applies its defaults. Throws an `InputError` that lists the valid choices. */
export function planMap(spec: MapSpec, system: MapSystem = getMapSystem(spec?.system)): MapPlan {
  checkOptionNames("map", spec, MAP_SPEC_NAMES);
  const { settings = {}, versus } = spec;
  checkObject("settings", settings);
  const axisSpecs = resolveAxisSpecs(spec, system);
  const axisNames = axisSpecs.map(({ name }) => name);
  const base = resolveVariant(system, settings, axisNames);
  const variants = [base];
  if (versus !== undefined) {
    checkOptionNames("versus", versus, ["name", "value"]);
    if (axisNames.includes(versus.name))
      throw new InputError(`versus must name a fixed setting, but "${versus.name}" is an axis.`);
    if (versus.value === undefined) throw new InputError("versus.value is missing.");
    const changed = { ...base.settings, [versus.name]: versus.value };
    variants.push(withErrorSource("versus", () => resolveVariant(system, changed, axisNames)));
  }
  const [metric] = variants.map((variant) => {
    const metrics = system.listMetrics(variant.settings, axisNames);
    const names = metrics.map(({ name }) => name);
    return metrics[names.indexOf(requireOneOf("metric", spec.metric ?? names[0], names))];
  });
  const isSampled = metric.underNoise?.statistic === "mean";
  const { size = Math.ceil(system.defaultSize / (isSampled ? 2 : 1)) } = spec;
  if (Array.isArray(size)) checkPair("size", size, "400,200");
  const counts = Array.isArray(size) ? size : [size, size];
  const [x, y] = axisSpecs.map(({ name, range: givenRange }, index): GridAxis => {
    const count = requireInteger("size", counts[index], 2, LIMITS.gridSize);
    const axis = requireAxis(name, base.axes);
    const range = givenRange ?? axis.range;
    for (const { axes } of variants) checkAxisRange(name, range, requireAxis(name, axes).limits);
    return { ...axis, range, values: createAxisValues(name, range, count) };
  });
  // An engine may reject the geometry at an end of an axis, so prepare the corners before any work.
  if (x.isCostly || y.isCostly)
    for (const variant of variants)
      for (const corner of x.range.flatMap((xValue) =>
        y.range.map((yValue) => ({ [x.name]: xValue, [y.name]: yValue })),
      ))
        system.prepare(system.resolveSettings({ ...variant.settings, ...corner }, []));
  const noise = resolveNoise(spec, base.axes);
  return {
    system: system.name,
    x,
    y,
    metric,
    noise: metric.underNoise ? noise : {},
    samples: requireInteger("samples", spec.samples ?? DEFAULT_SAMPLE_COUNT, 1, MAX_SAMPLE_COUNT),
    seed: requireInteger("seed", spec.seed ?? 0),
    versus,
    variants,
  };
}

/** The value of each of a variant's axes when it is fixed, by name. */
export const getFixedValues = ({
  settings,
  axes,
}: Omit<MapVariant, "context">): Record<string, number> =>
  Object.fromEntries(axes.map(({ name, value }) => [name, Number(settings[name] ?? value)]));

/**
 * The settings of the one throw or shot at (`x`, `y`), with every field of the answer.
 * `variantIndex` 1 selects the settings of `versus`.
 */
export function getCellSettings(
  plan: MapPlan,
  x: number,
  y: number,
  variantIndex = 0,
  system: MapSystem = getMapSystem(plan.system),
): MapSettings {
  const { settings, axes } = plan.variants[variantIndex];
  const answer = axes
    .filter(({ noise }) => noise !== undefined)
    .map(({ name, value }) => [name, value]);
  return system.resolveSettings(
    { ...Object.fromEntries(answer), ...settings, [plan.x.name]: x, [plan.y.name]: y },
    [],
  );
}

/** The metric that the cells hold: `plan.metric`, or its difference under `versus`. */
export function getDisplayedMetric({ metric, versus }: MapPlan): MapMetric {
  if (versus === undefined) return metric;
  const { name, unit, scale } = metric;
  const label = `Difference in ${metric.label[0].toLowerCase()}${metric.label.slice(1)}`;
  const difference = { name: `${name}-difference`, label, unit };
  if (scale === "categorical") return { ...difference, scale, categories: ["same", "different"] };
  return {
    ...difference,
    scale: "diverging",
    domain: scale === "probability" ? [-1, 1] : undefined,
  };
}
