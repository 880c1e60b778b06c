import { type CellPlan, getCellKey, type WarmUpPlan } from "../experiment/manifest.js";
import { computeCost } from "../experiment/price.js";
import { getWarmUpTrialId } from "../experiment/trial-factory.js";
import { computeWarmUpLengths, type Job, type Shard } from "../log/jobs.js";
import { buildNextMessages } from "../trial/conversation.js";
import { evaluateMove } from "../trial/loop.js";
import type { Method } from "../trial/method.js";
import { getMaxCalls, getToolOptions } from "../trial/tool-calls.js";
import { countCellJobs, countWarmUpJobs, type JobCounts } from "./schedule.js";
import { addUsage, estimateTokens, type UsageTotals, ZERO_USAGE } from "./spending.js";
import type { RunState } from "./state.js";

/** The remaining work of one cell or warm-up. */
export interface EstimateRow extends UsageTotals {
  task: string;
  method: string;
  examples: number | "warm-up";
  trials: number;
  /** The upper bound: every trial uses all its answers, and a warm-up reaches its trial limit. */
  mostCalls: number;
  cost: number | null;
  /** `own counts`: this run's finished trials. `prompts`: prompt lengths, with every answer used. */
  basis: "own counts" | "prompts";
}

export interface Estimate extends UsageTotals {
  rows: EstimateRow[];
  mostCalls: number;
  cost: number | null;
}

/** The tokens of a JSON answer, and of an example: its question, two attempts and their feedback. */
const ANSWER_TOKENS = 30;
const EXAMPLE_TOKENS = 250;

/** The usage of a zero-shot trial that uses every answer, with replies of the requested length. */
function estimateFromPrompts({ trialFactory }: RunState, job: Required<Job>): UsageTotals {
  const { id, policy, sampling } = job;
  const trial = trialFactory.createTrial({ ...id, examples: 0 }, policy);
  const { tools } = getToolOptions(trial, []);
  const toolTokens = tools ? estimateTokens([{ content: JSON.stringify(tools) }]) : 0;
  const move = { answer: trial.task.randomAnswer(trial.random()) };
  const attempt = evaluateMove(trial, tools ? { toolResults: [move] } : move, []);
  const [openingTokens, followUpTokens] = [[], [attempt]].map((attempts) =>
    estimateTokens(
      buildNextMessages(trial, trialFactory.getMethod(id) as Method, sampling, attempts),
    ),
  );
  const calls = policy.answers;
  const replyTokens = sampling.proseTokens + ANSWER_TOKENS;
  const historyTokens =
    policy.history === "kept" ? ((replyTokens + followUpTokens) * calls * (calls - 1)) / 2 : 0;
  return {
    calls,
    inputTokens: calls * (openingTokens + toolTokens) + historyTokens,
    outputTokens: calls * replyTokens,
  };
}

/** Estimates the remaining jobs of the cell or warm-up that `job` belongs to. */
function estimateRow(
  state: RunState,
  job: Required<Job>,
  expectedCounts: JobCounts,
  maxCounts = expectedCounts,
): Omit<EstimateRow, "task" | "method" | "examples"> | undefined {
  const mostCalls = maxCounts.remaining * getMaxCalls(job.policy) - maxCounts.storedAttempts;
  if (mostCalls === 0) return undefined;
  const cellSample = state.usageByCell.get(getCellKey(job.id));
  const sample = cellSample ?? state.usageByCell.get(getCellKey({ ...job.id, examples: 0 }));
  const { usage, trialCount } = sample ?? { usage: estimateFromPrompts(state, job), trialCount: 1 };
  const exampleTokens = cellSample ? 0 : job.id.examples * EXAMPLE_TOKENS;
  const { remaining: trials, storedAttempts } = expectedCounts;
  const calls = Math.max(trials, Math.round((trials * usage.calls) / trialCount) - storedAttempts);
  const total = {
    calls,
    inputTokens: Math.round(calls * (usage.inputTokens / usage.calls + exampleTokens)),
    outputTokens: Math.round((calls * usage.outputTokens) / usage.calls),
  };
  const price = state.trialFactory.manifest.limits?.price;
  const cost = price ? computeCost(total, price) : null;
  return { trials, ...total, mostCalls, cost, basis: sample ? "own counts" : "prompts" };
}

/** Extrapolates the success rate so far to `minExamples`. `maxLength` is the upper bound. */
function estimateWarmUpLength(state: RunState, warmUp: WarmUpPlan, maxLength: number): number {
  const { trials, minExamples, maxTrials } = state.trialFactory.manifest.warmUpRule;
  if (maxLength < maxTrials) return maxLength;
  const { total, remaining } = countWarmUpJobs(state, [[warmUp, maxLength]]);
  const finishedCount = total - remaining;
  const successCount = state.trialFactory.countSuccesses(warmUp);
  // With no success yet, assume that the next trial succeeds.
  const extrapolatedLength = Math.ceil((minExamples * finishedCount) / Math.max(successCount, 1));
  const length = Math.max(trials, minExamples, extrapolatedLength);
  return length > finishedCount ? Math.min(length, maxLength) : maxLength;
}

/** Estimates the usage required to finish `cells` in `shard`, including their warm-ups. */
export function estimateRun(state: RunState, cells: CellPlan[], shard: Shard): Estimate {
  const rows: EstimateRow[] = [];
  for (const [warmUp, maxLength] of computeWarmUpLengths(state.trialFactory, cells)) {
    const row = estimateRow(
      state,
      { ...warmUp, id: getWarmUpTrialId(warmUp, 0) },
      countWarmUpJobs(state, [[warmUp, estimateWarmUpLength(state, warmUp, maxLength)]]),
      countWarmUpJobs(state, [[warmUp, maxLength]]),
    );
    if (row)
      rows.push({ task: warmUp.experiment, method: warmUp.method, examples: "warm-up", ...row });
  }
  for (const cell of cells) {
    const { task, method, examples, policy, sampling } = cell;
    if (sampling === undefined || state.trialFactory.getExamplePoolState(cell) === "insufficient")
      continue;
    const job = { id: { task, method, examples, index: 0 }, policy, sampling };
    const row = estimateRow(state, job, countCellJobs(state, [cell], shard));
    if (row) rows.push({ task, method, examples, ...row });
  }
  const total = rows.reduce<UsageTotals>((sum, row) => addUsage(sum, row), ZERO_USAGE);
  const price = state.trialFactory.manifest.limits?.price;
  return {
    ...total,
    mostCalls: rows.reduce((sum, row) => sum + row.mostCalls, 0),
    cost: price ? computeCost(total, price) : null,
    rows,
  };
}
