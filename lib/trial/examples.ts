import { z } from "zod";
import { InputError, requireInteger } from "../core/errors.js";
import { sampleInteger } from "../core/random.js";
import { countSchema } from "../core/schema.js";
import { simulateAnswer } from "./loop.js";
import type { Example, Trial } from "./method.js";

export const warmUpRuleSchema = z.object({
  /** Stop after this many successes, if the example pool has its required size. */
  examples: countSchema,
  /** The example pool's required size is the larger of this and the cell's example count. 0 in format 1. */
  minExamples: countSchema.default(0),
  /** Stop after this many trials, if the example pool has its required size. */
  trials: countSchema,
  /** Stop unconditionally after this many trials. */
  maxTrials: countSchema,
});
/** The stopping rule of a warm-up. */
export type WarmUpRule = z.infer<typeof warmUpRuleSchema>;

/** 30 examples give about 80% power for a 10 m gap in 100 trials, even if a model only copies them. */
export const DEFAULT_WARM_UP_RULE: WarmUpRule = {
  examples: 40,
  minExamples: 30,
  trials: 200,
  maxTrials: 2000,
};

/** The width of the paper's target buckets, in metres. */
const BUCKET_WIDTH = 10;

/** Validates `options` and applies the defaults. No value may exceed `limit`. */
export function resolveWarmUpRule(options: Partial<WarmUpRule>, limit: number): WarmUpRule {
  const resolveField = (
    key: keyof WarmUpRule,
    fallback = DEFAULT_WARM_UP_RULE[key],
    minimum = 1,
  ): number => requireInteger(`The warm-up's ${key}`, options[key] ?? fallback, minimum, limit);
  const examples = resolveField("examples");
  const minExamples = resolveField(
    "minExamples",
    Math.min(examples, DEFAULT_WARM_UP_RULE.minExamples),
    0,
  );
  const maxTrials = resolveField("maxTrials");
  if (minExamples > maxTrials) {
    throw new InputError(
      `The warm-up requires ${minExamples} examples, but is limited to ${maxTrials} trials. Increase --warm-up-max-trials or decrease --warm-up-min-examples.`,
    );
  }
  return { examples, minExamples, trials: Math.min(resolveField("trials"), maxTrials), maxTrials };
}

/** The index of the bucket that holds `target` (m). Problems without a target share bucket 0. */
export const getBucketIndex = (target = 0): number => Math.ceil(target / BUCKET_WIDTH);

type TrialProblem = Pick<Trial, "task" | "problem">;

/** False if `example` has the trial's target, or if its answer solves the trial. */
function isUsableExample(trial: TrialProblem, example: Example): boolean {
  const { task, problem } = trial;
  if (task.target && task.target(example.problem) === task.target(problem)) return false;
  return simulateAnswer(trial, example.answer).outcome?.verdict !== "success";
}

/**
 * The example pool from which `trial` draws `count` examples, and the number of warm-up trials that it
 * requires; or `undefined` if `successes` (sorted by index) hold too few usable examples. The result
 * depends only on that prefix of the warm-up, so trials run later for other cells cannot change it.
 */
export function selectExamplePool(
  trial: TrialProblem,
  count: number,
  successes: readonly Example[],
  rule: WarmUpRule,
): { examples: Example[]; trials: number } | undefined {
  const requiredSize = Math.max(count, rule.minExamples);
  const examplePool: Example[] = [];
  let trials = 0;
  for (const [successIndex, example] of successes.entries()) {
    if (examplePool.length >= requiredSize && example.index >= rule.trials) break;
    if (isUsableExample(trial, example)) examplePool.push(example);
    trials = example.index + 1;
    if (examplePool.length >= requiredSize && successIndex + 1 >= rule.examples)
      return { examples: examplePool, trials };
  }
  if (examplePool.length < requiredSize) return undefined;
  return { examples: examplePool, trials: Math.max(trials, rule.trials) };
}

/** Samples `count` examples without replacement: a uniform bucket, then a uniform example in it. */
export function drawExamples(
  trial: Omit<Trial, "examples">,
  examplePool: Example[],
  count: number,
): Example[] {
  const random = trial.random("examples");
  const remaining = examplePool.slice();
  const remainingBuckets = remaining.map(({ problem }) =>
    getBucketIndex(trial.task.target?.(problem)),
  );
  const examples: Example[] = [];
  while (examples.length < count) {
    const buckets = [...new Set(remainingBuckets)];
    const bucket = buckets[sampleInteger(random, buckets.length)];
    const candidates = remaining.filter((_, index) => remainingBuckets[index] === bucket);
    const selected = candidates[sampleInteger(random, candidates.length)];
    const selectedIndex = remaining.indexOf(selected);
    remaining.splice(selectedIndex, 1);
    remainingBuckets.splice(selectedIndex, 1);
    examples.push(selected);
  }
  return examples;
}
