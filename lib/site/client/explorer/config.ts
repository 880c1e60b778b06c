import { requireInteger, requireOneOf } from "../../../core/errors.js";
import {
  DEFAULT_SAMPLE_COUNT,
  MAX_SAMPLE_COUNT,
  type MapSpec,
  requireAxis,
} from "../../../sweep/map-plan.js";
import type { MapAxis, MapMetric, MapSettings } from "../../../sweep/system.js";
import { getMapSystem } from "../../../sweep/systems/index.js";
import { planWithoutContext } from "../shared/map-grid.js";
import type { MapRequest } from "../shared/map-passes.js";
import type { Range } from "../shared/plot.js";
import { type FieldErrors, FieldReader } from "./field-reader.js";
import {
  type ExplorerState,
  getNoiseKey,
  getRangeKeys,
  getValueKey,
  isComparing,
  type Side,
  VARIANT_KEYS,
} from "./state.js";
import { SYSTEM_READERS, type SystemName } from "./systems/readers.js";

/** A larger map would stall the page while it is painted. The command has a higher limit. */
export const MAX_SIZE = 1000;

/** A position on the map, in the units of its axes. */
export interface SelectedPoint {
  x: number;
  y: number;
}

/** One map's declarations, from which its controls are generated even while a field is invalid. */
export interface VariantConfig {
  side: Side;
  /** The parameters that this map's engine and terrain have. */
  parameters: MapAxis[];
  /** Every parameter of the system, including the unavailable ones. */
  axes: MapAxis[];
  metrics: MapMetric[];
  metric: MapMetric;
  x: MapAxis;
  y: MapAxis;
  spec: MapSpec;
}

/** The parsed state. */
export interface ExplorerConfig {
  system: SystemName;
  variants: VariantConfig[];
  /** One for each variant, or none if a setting is invalid. */
  requests: MapRequest[];
  /** The selected point, unless a coordinate is invalid. */
  point?: SelectedPoint;
  errors: FieldErrors;
}

/** The key of a fixed parameter for the map `side`. */
export function getParameterKey(state: ExplorerState, name: string, side: Side): string {
  const key = getValueKey(name);
  const hasSideValue =
    VARIANT_KEYS.includes(key) || (state.versus === name && state[key + side] !== undefined);
  return hasSideValue ? key + side : key;
}

function readAxis(
  reader: FieldReader,
  key: "x" | "y",
  axes: MapAxis[],
  defaultName: string,
): MapAxis {
  const fallback = requireAxis(defaultName, axes);
  const axis = reader.read(key, (name) => requireAxis(name || defaultName, axes), fallback);
  const keys = getRangeKeys(axis.name);
  const [low, high] = keys.map((boundKey, index) =>
    reader.readNumber(boundKey, `Each bound of ${axis.name}`, axis.range[index], axis.limits),
  );
  if (low >= high && keys.every((boundKey) => !reader.errors[boundKey]))
    reader.errors[keys[1]] = `${axis.name} must be in ascending order, not ${low},${high}.`;
  return { ...axis, range: [low, high] as Range };
}

function readSampling(reader: FieldReader, metric: MapMetric, parameters: MapAxis[]): MapSpec {
  if (metric.underNoise === undefined) return {};
  const noise = Object.fromEntries(
    parameters.flatMap(({ name, noise: halfWidth }) =>
      halfWidth === undefined
        ? []
        : [[name, reader.readNumber(getNoiseKey(name), `The noise in ${name}`, halfWidth, [0])]],
    ),
  );
  if (metric.underNoise.statistic !== "mean") return { noise };
  const limits = [1, MAX_SAMPLE_COUNT];
  return {
    noise,
    samples: reader.readNumber("samples", "samples", DEFAULT_SAMPLE_COUNT, limits, requireInteger),
    seed: reader.readNumber("seed", "seed", 0, [0], requireInteger),
  };
}

function readVariant(reader: FieldReader, systemName: SystemName, side: Side): VariantConfig {
  const { state } = reader;
  const system = getMapSystem(systemName);
  const options = SYSTEM_READERS[systemName].readOptions(reader, side);
  const axes = system.listAxes(options);
  const { defaultAxes } = system;
  const x = readAxis(reader, "x", axes, state.y === defaultAxes.x ? defaultAxes.y : defaultAxes.x);
  const y = readAxis(reader, "y", axes, x.name === defaultAxes.y ? defaultAxes.x : defaultAxes.y);
  if (x.name === y.name) reader.errors.y ??= `x and y are both "${x.name}". Choose another axis.`;
  const axisNames = [x.name, y.name];
  const parameters = axes.filter(({ requires }) => requires === undefined);
  const settings: MapSettings = { ...options };
  let lastChangedKey = "";
  for (const { name, value, limits } of parameters) {
    if (axisNames.includes(name)) continue;
    const key = getParameterKey(state, name, side);
    const requestedValue = reader.readNumber(key, name, value, limits);
    if (requestedValue === value) continue;
    settings[name] = requestedValue;
    lastChangedKey = key;
  }
  // Values that are valid alone may conflict, as when two balls overlap.
  reader.read(lastChangedKey, () => system.resolveSettings(settings, axisNames), {});
  const metrics = system.listMetrics(options, axisNames);
  const metricNames = metrics.map(({ name }) => name);
  const metric = metrics[metricNames.indexOf(reader.readChoice("metric", "metric", metricNames))];
  const spec: MapSpec = {
    system: systemName,
    settings,
    x: { name: x.name, range: x.range },
    y: { name: y.name, range: y.range },
    metric: metric.name,
    size: state.size
      ? reader.readNumber("size", "size", 2, [2, MAX_SIZE], requireInteger)
      : undefined,
    ...readSampling(reader, metric, parameters),
  };
  return { side, parameters, axes, metrics, metric, x, y, spec };
}

function readPoint(reader: FieldReader, variants: VariantConfig[]): SelectedPoint | undefined {
  const [point] = variants.map((variant) => {
    const [x, y] = [variant.x, variant.y].map(({ name, value, limits }) =>
      reader.readNumber(getValueKey(name), name, value, limits),
    );
    return { x, y };
  });
  return Object.keys(reader.errors).length === 0 ? point : undefined;
}

/** Parses `state`. An invalid key gets an entry in `errors`, and nothing is computed from it. */
export function parseConfig(state: ExplorerState): ExplorerConfig {
  const reader = new FieldReader(state);
  const system = reader.readChoice("system", "system", Object.keys(SYSTEM_READERS) as SystemName[]);
  const sides: Side[] = isComparing(state) ? ["", "2"] : [""];
  const variants = sides.map((side) => readVariant(reader, system, side));
  if (variants.length > 1 && state.versus) {
    const names = listVersusParameters(variants[1]).map(({ name }) => name);
    reader.read("versus", (name) => requireOneOf("fixed parameter", name, names), "");
  }
  const planRequests = (): MapRequest[] =>
    variants.map(({ spec }) => ({ spec, plan: planWithoutContext(spec) }));
  const isValid = Object.keys(reader.errors).length === 0;
  const requests = isValid ? reader.read("", planRequests, []) : [];
  return { system, variants, requests, point: readPoint(reader, variants), errors: reader.errors };
}

/** The fixed parameters that both maps share unless `versus` names one. */
export const listVersusParameters = ({ parameters, x, y }: VariantConfig): MapAxis[] =>
  parameters.filter(({ name }) => ![x.name, y.name, ...VARIANT_KEYS].includes(name));
