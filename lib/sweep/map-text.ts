import {
  DEFAULT_SAMPLE_COUNT,
  getDisplayedMetric,
  getFixedValues,
  type MapPlan,
  type MapVariant,
} from "./map-plan.js";
import type { MapSystem } from "./system.js";
import { getMapSystem } from "./systems/index.js";

/** Such as "Height (m)". */
export const formatQuantity = ({ label, unit }: { label: string; unit: string }): string =>
  unit ? `${label} (${unit})` : label;

const appendUnit = (value: number | string, unit = ""): string => `${value} ${unit}`.trim();

/** Phrases for the subject, each fixed field of the answer, and each setting that is not a default. */
export function describeVariant(
  variant: Omit<MapVariant, "context">,
  axisNames: readonly string[],
  system: MapSystem,
): string[] {
  const values = getFixedValues(variant);
  const fixedAxes = variant.axes.filter(
    ({ name, value, noise }) =>
      !axisNames.includes(name) && (noise !== undefined || values[name] !== value),
  );
  return [
    ...system.describeSettings(variant.settings, axisNames),
    ...fixedAxes.map(({ name, unit }) => `${name} ${appendUnit(values[name], unit)}`),
  ];
}

function describeNoise({ metric, noise, samples, seed, variants }: MapPlan): string[] {
  if (metric.underNoise === undefined) return [];
  const fields = variants[0].axes
    .filter(({ name }) => noise[name] > 0)
    .map(({ name, unit }) => `${name} ${appendUnit(`±${noise[name]}`, unit)}`);
  if (fields.length === 0) return ["No noise"];
  return metric.underNoise.statistic === "mean"
    ? [`Uniform noise: ${fields.join(", ")}; ${samples} samples per cell, seed ${seed}`]
    : [`One change at a time: ${fields.join(", ")}`];
}

function describeDifference({ variants, versus }: MapPlan, phrases: string[][]): string[] {
  if (versus === undefined) return [];
  const [base, other] = variants.map((variant, index) => {
    const axis = variant.axes.find(({ name }) => name === versus.name);
    if (axis) return `${axis.name} ${appendUnit(getFixedValues(variant)[axis.name], axis.unit)}`;
    const distinct = phrases[index].filter((phrase) => !phrases[1 - index].includes(phrase));
    return distinct.join(", ") || `${index === 0 ? "the default" : "the given"} ${versus.name}`;
  });
  return [`Difference: ${other} minus ${base}`];
}

export interface MapTitle {
  /** The metric and the subject, such as "Error: bounce 3 on difficulty 3". */
  title: string;
  /** Lines for the other settings, the difference and the noise. */
  details: string[];
}

/** The title of a map, as plain text. It names every setting that is not a default. */
export function describeMap(
  plan: MapPlan,
  system: MapSystem = getMapSystem(plan.system),
): MapTitle {
  const axisNames = [plan.x.name, plan.y.name];
  const phrases = plan.variants.map((variant) => describeVariant(variant, axisNames, system));
  const [subject, ...settings] = phrases[0];
  return {
    title: `${getDisplayedMetric(plan).label}: ${subject}`,
    details: [
      settings.join(", "),
      ...describeDifference(plan, phrases),
      ...describeNoise(plan),
    ].filter(Boolean),
  };
}

/** Quotes an argument for a POSIX shell, unless it is safe as it is. */
const quoteArgument = (text: string): string =>
  /^[\w.,:=+/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

const formatAssignment = (name: string, value: unknown): string =>
  `${name}=${typeof value === "string" ? value : JSON.stringify(value)}`;

/**
 * The `simlm sweep` command that computes exactly the map of `plan`. A terrain of points is written
 * as JSON, unless `terrainFile` names its CSV file.
 */
export function formatMapCommand(
  plan: MapPlan,
  { out, terrainFile }: { out?: string; terrainFile?: string } = {},
  system: MapSystem = getMapSystem(plan.system),
): string {
  const { x, y, metric, noise, samples, seed, versus } = plan;
  const { settings, axes } = plan.variants[0];
  const fixed = Object.entries(settings).filter(([name]) => name !== x.name && name !== y.name);
  const { flags, remaining } = system.formatArguments(Object.fromEntries(fixed));
  for (const [name, value] of Object.entries(remaining)) {
    if (name === "terrain" && terrainFile) flags.push("--terrain", terrainFile);
    else flags.push("--set", formatAssignment(name, value));
  }
  const size = [...new Set([x.values.length, y.values.length])].join(",");
  flags.push("--x", `${x.name}=${x.range}`, "--y", `${y.name}=${y.range}`);
  flags.push("--size", size, "--metric", metric.name);
  for (const { name, noise: defaultNoise } of axes)
    if (name in noise && noise[name] !== defaultNoise)
      flags.push("--noise", `${name}=${noise[name]}`);
  if (metric.underNoise && samples !== DEFAULT_SAMPLE_COUNT)
    flags.push("--samples", String(samples));
  if (seed !== 0) flags.push("--seed", String(seed));
  if (versus) flags.push("--versus", formatAssignment(versus.name, versus.value));
  if (out !== undefined) flags.push("--out", out);
  return ["simlm", "sweep", ...flags].map(quoteArgument).join(" ");
}
