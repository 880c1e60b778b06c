import { rollup, sum } from "d3-array";
import { studentt } from "jstat";
import { type Sample, Z } from "./intervals.js";

/** An example that a trial was shown. `id` and `bucket` are unique across pools. */
export interface ExampleRef {
  id: string;
  pool: string;
  /** The stratum of `drawExamples`. Its sampling weight does not depend on its size. */
  bucket: string;
}

/** One value for each trial, and the examples that each trial was shown. */
export interface ClusteredSample {
  values: Sample;
  examples: readonly (readonly ExampleRef[])[];
}

/** The variance of a sum of sample means. */
export interface Variance {
  /** From sampling trials, given the pools. Inversely proportional to the trial count. */
  trial: number;
  /** From sampling the pools of examples. More trials do not reduce it. */
  pool: number;
  degreesOfFreedom: number;
}

/** Inference requires this many distinct examples from each pool, if a trial shows `shownCount`. */
export const getRequiredExampleCount = (shownCount: number): number => Math.max(5, 2 * shownCount);

/** The moments of a group of trials' centred values. */
interface Moments {
  count: number;
  sum: number;
  sumOfSquares: number;
}

interface Group extends Moments {
  exampleCount: number;
  /** The last trial added, so that a trial with two examples of the group counts once. */
  lastTrial: number;
}

interface ExampleGroup extends Group {
  poolName: string;
  pool: Group;
  bucket: Group;
}

const createGroup = (): Group => ({
  count: 0,
  sum: 0,
  sumOfSquares: 0,
  exampleCount: 0,
  lastTrial: -1,
});

function addTrial(group: Group, trialIndex: number, value: number): void {
  if (group.lastTrial === trialIndex) return;
  group.lastTrial = trialIndex;
  group.count++;
  group.sum += value;
  group.sumOfSquares += value * value;
}

const getVariance = ({ count, sum, sumOfSquares }: Moments): number =>
  (sumOfSquares - (sum * sum) / count) / (count - 1);

/** Groups the trials that have a value by example, bucket and pool. */
function groupTrials({ values, examples }: ClusteredSample) {
  const present = values.filter((value) => value !== null);
  const mean = sum(present) / present.length;
  const total = createGroup();
  const pools = new Map<string, Group>();
  const buckets = new Map<string, Group>();
  const byExample = new Map<string, ExampleGroup>();
  const registerExample = (groups: Map<string, Group>, key: string): Group => {
    const group = groups.get(key) ?? createGroup();
    groups.set(key, group);
    group.exampleCount++;
    return group;
  };
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (value === null) continue;
    addTrial(total, index, value - mean);
    for (const { id, pool, bucket } of examples[index]) {
      let group = byExample.get(id);
      if (group === undefined) {
        group = Object.assign(createGroup(), {
          poolName: pool,
          pool: registerExample(pools, pool),
          bucket: registerExample(buckets, bucket),
        });
        byExample.set(id, group);
      }
      addTrial(group, index, value - mean);
      addTrial(group.bucket, index, value - mean);
      addTrial(group.pool, index, value - mean);
    }
  }
  const drawCounts = rollup(
    byExample.values(),
    (poolExamples) => sum(poolExamples, ({ count }) => count),
    ({ pool }) => pool,
  );
  const hasEnoughExamples = [...drawCounts].every(
    ([pool, drawCount]) => pool.exampleCount >= getRequiredExampleCount(drawCount / pool.count),
  );
  return { total, pools, byExample, hasEnoughExamples };
}

/**
 * Deletes an example as the sampling design would: its trials are replaced by those of the other
 * examples in its bucket or, if there are none, in its pool. Returns the resulting change per trial,
 * and the part of its square that is expected from sampling trials alone.
 */
function deleteExample(example: ExampleGroup): { effect: number; noise: number } {
  const stratum = example.bucket.count > example.count ? example.bucket : example.pool;
  const rest = {
    count: stratum.count - example.count,
    sum: stratum.sum - example.sum,
    sumOfSquares: stratum.sumOfSquares - example.sumOfSquares,
  };
  if (rest.count === 0) return { effect: 0, noise: 0 };
  const jackknifeFactor = 1 - 1 / stratum.exampleCount;
  const variance = example.count > 1 ? getVariance(example) : 0;
  const restVariance = rest.count > 1 ? getVariance(rest) : variance;
  return {
    effect: Math.sqrt(jackknifeFactor) * (example.sum / example.count - rest.sum / rest.count),
    noise: jackknifeFactor * (variance / example.count + restVariance / rest.count),
  };
}

/** One term of the jackknife. */
interface Deletion {
  example: ExampleGroup;
  variance: number;
}

/**
 * The degrees of freedom of one pool's jackknife. Deleting the only example of a bucket compares
 * buckets, so that share of the variance has only as many degrees of freedom as the buckets give.
 */
function getDegreesOfFreedom(deletions: Deletion[]): number {
  const counts = deletions.map(({ example }) => example.count);
  // Kish's effective number of examples, since buckets make their weights unequal.
  const exampleDf = Math.max(1, sum(counts) ** 2 / sum(counts, (count) => count ** 2) - 1);
  const bucketDf = Math.max(1, new Set(deletions.map(({ example }) => example.bucket)).size - 1);
  const singletons = deletions.filter(({ example }) => example.bucket.exampleCount === 1);
  const singletonVariance = sum(singletons, ({ variance }) => variance);
  if (singletonVariance === 0) return exampleDf;
  const share = singletonVariance / sum(deletions, ({ variance }) => variance);
  return Math.min(exampleDf, 1 / (share ** 2 / bucketDf + (1 - share) ** 2 / exampleDf));
}

/**
 * The variance of the sum of the means of `samples`, which hold different trials but may share
 * examples. The pool's part is a stratified delete-one-example jackknife, less the trial-level noise
 * that it would count once for every example shown. `null` if a sample has fewer than 2 values or
 * too few distinct examples.
 */
export function estimateVariance(...samples: ClusteredSample[]): Variance | null {
  const groups = samples.map(groupTrials);
  if (groups.some(({ total, hasEnoughExamples }) => total.count < 2 || !hasEnoughExamples))
    return null;
  /** Independent parts of the variance: one for each pool, and one for each zero-shot sample. */
  const components = new Map<string | Group, { trial: number; pool: number; df: number }>();
  const earlierEffects = new Map<string, number>();
  for (const { total, pools, byExample } of groups) {
    const trial = Math.max(0, getVariance(total)) / total.count;
    if (pools.size === 0) components.set(total, { trial, pool: 0, df: total.count - 1 });
    for (const name of pools.keys()) {
      const component = components.get(name) ?? { trial: 0, pool: 0, df: Infinity };
      components.set(name, component);
      component.trial += trial / pools.size;
      const deletions: Deletion[] = [];
      for (const [id, example] of byExample) {
        if (example.poolName !== name) continue;
        const { count } = example;
        const { effect, noise } = deleteExample(example);
        const weightedEffect = (count / total.count) * effect;
        const earlierEffect = earlierEffects.get(id) ?? 0;
        // Each ordered pair of trials that share the example contributes its covariance.
        component.pool += ((count * (count - 1)) / total.count ** 2) * (effect ** 2 - noise);
        component.pool += 2 * weightedEffect * earlierEffect;
        earlierEffects.set(id, earlierEffect + weightedEffect);
        deletions.push({ example, variance: weightedEffect ** 2 });
      }
      component.df = Math.min(component.df, getDegreesOfFreedom(deletions), total.count - 1);
    }
  }
  let trial = 0;
  let pool = 0;
  let totalVariance = 0;
  let weightedSquares = 0;
  for (const component of components.values()) {
    const variance = component.trial + Math.max(0, component.pool);
    trial += component.trial;
    pool += component.pool;
    totalVariance += variance;
    weightedSquares += variance ** 2 / component.df;
  }
  // Satterthwaite's approximation, which is undefined for constant values.
  const degreesOfFreedom =
    totalVariance > 0
      ? totalVariance ** 2 / weightedSquares
      : Math.min(...[...components.values()].map(({ df }) => df));
  return { trial, pool: Math.max(0, pool), degreesOfFreedom };
}

export const getStandardError = ({ trial, pool }: Variance): number => Math.sqrt(trial + pool);

/** The 97.5th percentile of Student's t distribution. */
export const getCriticalValue = ({ degreesOfFreedom }: Variance): number =>
  studentt.inv(0.975, degreesOfFreedom);

/** The trial count over the count of independent trials that would give an equally wide interval. */
export function getDesignEffect(variance: Variance): number {
  const inflation = variance.trial > 0 ? 1 + variance.pool / variance.trial : 1;
  return inflation * (getCriticalValue(variance) / Z) ** 2;
}

/** The two-sided p-value of the t-test that `gap` is 0. */
export const computePValue = (gap: number, variance: Variance): number =>
  gap === 0
    ? 1
    : getStandardError(variance) === 0
      ? 0
      : 2 * studentt.cdf(-Math.abs(gap) / getStandardError(variance), variance.degreesOfFreedom);

/** The gap, in standard errors, that the t-test detects with 80% power at p < 0.05. */
export const getDetectableT = (variance: Variance): number =>
  getCriticalValue(variance) + studentt.inv(0.8, variance.degreesOfFreedom);
