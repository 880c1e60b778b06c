import { binomial } from "jstat";
import { createRandom, type Random } from "../core/random.js";

/** An estimate and its 95% interval. A value that cannot be estimated is `null`. */
export interface Interval {
  value: number | null;
  low: number | null;
  high: number | null;
}

/** A missing value is excluded from a mean, and never counts as 0. */
export type Sample = readonly (number | null)[];

/** The 97.5th percentile of the normal distribution. */
export const Z = 1.959963984540054;
const RESAMPLE_COUNT = 1000;
export const NO_ESTIMATE: Interval = { value: null, low: null, high: null };

export const dropMissing = (sample: Sample): number[] => sample.filter((value) => value !== null);

export function computeMean(sample: Sample): number | null {
  const values = dropMissing(sample);
  return values.length > 0 ? values.reduce((sum, value) => sum + value, 0) / values.length : null;
}

/** A rate with Wilson's score interval. */
export function wilson(successes: number, trials: number): Interval {
  if (trials === 0) return NO_ESTIMATE;
  const centre = (successes + (Z * Z) / 2) / (trials + Z * Z);
  const halfWidth =
    (Z / (trials + Z * Z)) * Math.sqrt((successes * (trials - successes)) / trials + (Z * Z) / 4);
  return {
    value: successes / trials,
    low: successes === 0 ? 0 : centre - halfWidth,
    high: successes === trials ? 1 : centre + halfWidth,
  };
}

/** The longest sample whose random numbers are cached: 16 MB for each stream. */
const MAX_CACHED_LENGTH = 2000;
const streamPrefixes = new Map<string, Float64Array>();

/** Splits each 53-bit random number into two of at least 26 bits, which suffice to sample an index. */
function fillUniforms(uniforms: Float64Array, random: Random): void {
  for (let index = 0; index < uniforms.length; index += 2) {
    const value = random();
    const scaled = value * 2 ** 26;
    uniforms[index] = value;
    if (index + 1 < uniforms.length) uniforms[index + 1] = scaled - Math.floor(scaled);
  }
}

/** Resamples are summed four at a time, because each addition of one sum waits for the previous one. */
const BLOCK_SIZE = 4;

/** Yields `length` uniform numbers for each resample of a block. All cells use one stream, so it is cached. */
function* generateUniforms(stream: string, length: number): Generator<Float64Array> {
  const random = createRandom("bootstrap", stream);
  if (length > MAX_CACHED_LENGTH) {
    const uniforms = new Float64Array(BLOCK_SIZE * length);
    for (let resample = 0; resample < RESAMPLE_COUNT; resample += BLOCK_SIZE) {
      for (let start = 0; start < uniforms.length; start += length)
        fillUniforms(uniforms.subarray(start, start + length), random);
      yield uniforms;
    }
    return;
  }
  let prefix = streamPrefixes.get(stream);
  if (prefix === undefined || prefix.length < length * RESAMPLE_COUNT) {
    prefix = new Float64Array(length * RESAMPLE_COUNT);
    for (let index = 0; index < prefix.length; index++) prefix[index] = random();
    streamPrefixes.set(stream, prefix);
  }
  for (let resample = 0; resample < RESAMPLE_COUNT; resample += BLOCK_SIZE)
    yield prefix.subarray(resample * length, (resample + BLOCK_SIZE) * length);
}

function computeBlockMeans(column: Float64Array, uniforms: Float64Array): number[] {
  const { length } = column;
  const stride = (uniforms.length / BLOCK_SIZE) | 0;
  let sum0 = 0;
  let sum1 = 0;
  let sum2 = 0;
  let sum3 = 0;
  for (let index = 0; index < length; index++) {
    sum0 += column[(uniforms[index] * length) | 0];
    sum1 += column[(uniforms[index + stride] * length) | 0];
    sum2 += column[(uniforms[index + 2 * stride] * length) | 0];
    sum3 += column[(uniforms[index + 3 * stride] * length) | 0];
  }
  return [sum0 / length, sum1 / length, sum2 / length, sum3 / length];
}

/**
 * The mean of each bootstrap resample, for each of `columns`. They share their random numbers, which
 * cost the most time, so columns of equal length are resampled as whole rows.
 */
function resampleMeans(columns: number[][], stream: string): Float64Array[] {
  const maxLength = Math.max(0, ...columns.map(({ length }) => length));
  // The raw, capped and best errors of a cell are often equal, and then share one entry.
  const entries: { values: Float64Array; means: Float64Array }[] = [];
  const columnEntries = columns.map((column) => {
    const duplicate = entries.find(
      ({ values }) =>
        values.length === column.length && column.every((value, index) => value === values[index]),
    );
    const entry = duplicate ?? {
      values: new Float64Array(column),
      means: new Float64Array(RESAMPLE_COUNT),
    };
    if (!duplicate) entries.push(entry);
    return entry;
  });
  let resample = 0;
  for (const uniforms of generateUniforms(stream, maxLength)) {
    for (const { values, means } of entries)
      means.set(computeBlockMeans(values, uniforms), resample);
    resample += BLOCK_SIZE;
  }
  return columnEntries.map(({ means }) => means);
}

const toFinite = (value: number): number | null => (Number.isFinite(value) ? value : null);

function getPercentileInterval(value: number | null, resampled: Float64Array): Interval {
  const sorted = resampled.toSorted();
  return {
    value,
    low: toFinite(sorted[RESAMPLE_COUNT * 0.025 - 1]),
    high: toFinite(sorted[RESAMPLE_COUNT * 0.975]),
  };
}

/** `meanInterval` of several samples, at little more than the cost of one. */
export function computeMeanIntervals(samples: Sample[]): Interval[] {
  const columns = samples.map(dropMissing);
  const varying = columns.filter((column) => column.some((value) => value !== column[0]));
  const resampled = resampleMeans(varying, "");
  return columns.map((column) => {
    const value = computeMean(column);
    if (column.length < 2) return { ...NO_ESTIMATE, value };
    const means = resampled[varying.indexOf(column)];
    return means ? getPercentileInterval(value, means) : { value, low: value, high: value };
  });
}

/** A mean with its percentile bootstrap interval. The same sample always gives the same interval. */
export const meanInterval = (sample: Sample): Interval => computeMeanIntervals([sample])[0];

function bootstrapRatio(columns: number[][], resample: () => Float64Array[]): Interval {
  const [numerator, denominator] = columns.map((column) => computeMean(column) ?? Number.NaN);
  const value = toFinite(numerator / denominator);
  if (columns.some(({ length }) => length < 2)) return { ...NO_ESTIMATE, value };
  const [numerators, denominators] = resample();
  return getPercentileInterval(
    value,
    numerators.map((mean, index) => mean / denominators[index]),
  );
}

/** The ratio of two independent samples' means, with its percentile bootstrap interval. */
export function ratioInterval(numerator: Sample, denominator: Sample): Interval {
  const columns = [dropMissing(numerator), dropMissing(denominator)];
  return bootstrapRatio(columns, () => [
    ...resampleMeans([columns[0]], "numerator"),
    ...resampleMeans([columns[1]], "denominator"),
  ]);
}

/** `ratioInterval` where the values at one index are a pair. Incomplete pairs are omitted. */
export function computePairedRatioInterval(numerator: Sample, denominator: Sample): Interval {
  const isComplete = (_: unknown, index: number): boolean =>
    numerator[index] !== null && denominator[index] !== null;
  const columns = [numerator, denominator].map((sample) => dropMissing(sample.filter(isComplete)));
  return bootstrapRatio(columns, () => resampleMeans(columns, "pairs"));
}

/**
 * A median, between the two order statistics that contain it with at least 95% confidence.
 * @param designEffect The sample's size over its effective size. 1 for independent values.
 */
export function computeMedianInterval(sample: Sample, designEffect = 1): Interval {
  const sorted = new Float64Array(dropMissing(sample)).sort();
  const { length } = sorted;
  if (length === 0) return NO_ESTIMATE;
  const value = (sorted[(length - 1) >> 1] + sorted[length >> 1]) / 2;
  const effectiveSize = Math.max(1, Math.floor(length / designEffect));
  const rank = Math.floor((binomial.inv(0.025, effectiveSize, 0.5) * length) / effectiveSize);
  return rank < 1
    ? { ...NO_ESTIMATE, value }
    : { value, low: sorted[rank - 1], high: sorted[length - rank] };
}
