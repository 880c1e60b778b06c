import { cumsum } from "d3-array";
import {
  dropEmptyColumns,
  formatInterval,
  formatModelLabel,
  type ReadableRow,
} from "../analysis/readable.js";
import { flattenInterval, type WithInterval } from "../analysis/results.js";
import { requireFinite, requireInteger } from "../core/errors.js";
import { createRandom } from "../core/random.js";
import { shareResult } from "../core/shared-results.js";
import { createSolverPolicy } from "../experiment/cell-config.js";
import { PROTOCOLS } from "../experiment/protocols.js";
import { GoalTester } from "../physics/pool/goal-tester.js";
import {
  MAX_V,
  type Physics,
  parseLayout,
  parsePhysics,
  type Shot,
} from "../physics/pool/input.js";
import { wilson } from "../stats/intervals.js";
import { resolveTaskSpec } from "../tasks/names.js";
import type { PoolSpec } from "../tasks/pool/spec.js";
import { createPoolTask, type PoolProblem } from "../tasks/pool/task.js";
import { playTrialSync, scoreTrial } from "../trial/loop.js";
import type { Move } from "../trial/method.js";
import { type ProtocolName, parseProtocolName } from "../trial/rules.js";
import type { Task } from "../trial/task.js";
import { PUBLISHED_TRIALS } from "./claims/rules.js";
import type { Published } from "./published.js";

/** A success rate in pool. A pool row of `results` satisfies this type. */
export interface PoolRate extends WithInterval<"successRate"> {
  source: "published" | "measured" | "reference";
  model: string;
  constrained: boolean;
  method: string;
  run?: string;
  protocol?: ProtocolName;
  variant?: string;
  examples?: number;
  /** The maximum number of shots in a trial: "1 or 4" where the paper's text and its code differ. */
  allowed: number | string;
  trials: number;
  successes: number;
}

/** Table 2, with the Wilson intervals that its rates would have at `trials` trials each. */
export function publishedPoolRates({ table2 }: Published, trials = PUBLISHED_TRIALS): PoolRate[] {
  requireInteger("The number of trials", trials, 1);
  return table2.map(({ successRate, ...row }) => {
    const shots = Object.values(PROTOCOLS).map(
      ({ pool }) =>
        ({ cot: pool.baselineAnswers, random: pool.randomShots })[row.method] ?? pool.answers,
    );
    const successes = Math.round(successRate * trials);
    return {
      ...row,
      constrained: false,
      allowed: [...new Set(shots)].join(" or "),
      trials,
      successes,
      ...flattenInterval("successRate", wilson(successes, trials)),
      successRate,
    };
  });
}

/**
 * The pool task with a faster `simulate`, which returns only the verdict. It records no events,
 * sentences or partial credit.
 */
export function createVerdictOnlyTask(spec: PoolSpec): Task<PoolProblem> {
  const task = createPoolTask(spec);
  // Validating a goal costs as much as a shot, and the problems repeat a few goals.
  const testersByGoal = new Map<string, GoalTester>();
  function prepareTester(problem: PoolProblem): GoalTester {
    const key = JSON.stringify(problem.goal);
    const tester = testersByGoal.get(key) ?? new GoalTester(problem);
    testersByGoal.set(key, tester);
    tester.layout = parseLayout(problem.balls);
    return tester;
  }
  let cached: { problem: PoolProblem; tester: GoalTester } | undefined;
  return {
    ...task,
    simulate(problem, answer) {
      if (cached?.problem !== problem) cached = { problem, tester: prepareTester(problem) };
      if (cached.tester.meets(answer as Shot)) return { verdict: "success", detail: null };
      const { violation } = cached.tester.checker;
      // The tester stops at the first violation, but the cue ball may be potted after it.
      if (violation === "wrong pocket" && spec.cuePotted === "fatal")
        return task.simulate(problem, answer);
      return { verdict: violation === "cue potted" ? spec.cuePotted : "miss", detail: null };
    },
  };
}

export interface RandomPoolOptions {
  /** Default `paper`. */
  protocol?: ProtocolName;
  /** Default: the protocol's. */
  physics?: Physics;
  /** Default 100,000. */
  trials?: number;
  /** The maximum number of shots in a trial. Default: what the protocol allows Table 2's "Random". */
  shots?: number;
  /** The maximum stick speed V, in m/s. Default: the protocol's. */
  maxV?: number;
  /** Default 0. */
  seed?: number;
}

/** The `random` solver's success rate on the task `pool`: a row for 1 shot, 2 shots, and so on. */
export function randomPoolRates(options: RandomPoolOptions = {}): PoolRate[] {
  const protocol = parseProtocolName(options.protocol);
  const defaults = PROTOCOLS[protocol].pool;
  const physics = parsePhysics(options.physics ?? defaults.physics);
  const trials = requireInteger("The number of trials", options.trials ?? 100_000, 1, 1e8);
  const shots = requireInteger(
    "The number of shots",
    options.shots ?? defaults.randomShots,
    1,
    1000,
  );
  const randomSpeed = requireFinite("maxV", options.maxV ?? defaults.randomSpeed, 0, MAX_V);
  const spec = resolveTaskSpec("pool", { physics }, protocol) as PoolSpec;
  const task = createVerdictOnlyTask({ ...spec, randomSpeed });
  const policy = createSolverPolicy(shots, true);
  // All trials share one stream, because seeding a stream costs as much as simulating a shot.
  const stream = createRandom("random pool", requireInteger("The seed", options.seed ?? 0));
  const sampleMove = (): Move => ({ answer: task.randomAnswer(stream) });
  const successCountsByShot = new Uint32Array(shots);
  for (let index = 0; index < trials; index++) {
    const problem = task.draw(stream, { index, warmUp: false });
    const trial = { task, problem, policy, examples: [], random: () => stream };
    const attempts = playTrialSync(trial, sampleMove);
    if (scoreTrial(policy, attempts).success) successCountsByShot[attempts.length - 1]++;
  }
  const variant = [
    ...(physics === defaults.physics ? [] : [`physics=${physics}`]),
    ...(randomSpeed === defaults.randomSpeed ? [] : [`maxV=${randomSpeed}`]),
  ].join(" ");
  return Array.from(cumsum(successCountsByShot), (successes, index) => ({
    source: "reference",
    model: "none",
    constrained: false,
    method: "random",
    protocol,
    variant,
    allowed: index + 1,
    trials,
    successes,
    ...flattenInterval("successRate", wilson(successes, trials)),
  }));
}

/** The `variant` of a `released` rate whose V has the models' range. */
export const FULL_SPEED_VARIANT = `maxV=${MAX_V}`;

/**
 * The random rates that the ledger compares with Table 2, from 1 shot up to SimLM's limit: under
 * each protocol, and under `released` with the models' range of V.
 */
export function simulateRandomPoolBaselines(trials?: number): PoolRate[] {
  const shots = PROTOCOLS.paper.pool.answers;
  return shareResult(["random pool baselines", trials], () => [
    ...randomPoolRates({ trials, shots, protocol: "paper" }),
    ...randomPoolRates({ trials, shots, protocol: "released" }),
    ...randomPoolRates({ trials, shots, protocol: "released", maxV: MAX_V }),
  ]);
}

export const readablePoolRates = (rates: readonly PoolRate[]): ReadableRow[] =>
  dropEmptyColumns(
    rates.map((rate) => ({
      source: rate.source,
      model: rate.model === "none" ? "" : formatModelLabel(rate),
      protocol: rate.protocol ?? "",
      variant: rate.variant ?? "",
      method: rate.method,
      shots: rate.allowed,
      trials: rate.trials,
      successes: rate.successes,
      "success (95% interval)": formatInterval(rate, "successRate", { percent: true }),
    })),
  );
