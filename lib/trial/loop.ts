import { least } from "d3-array";
import { InputError } from "../core/errors.js";
import { mergeFields } from "../core/merge.js";
import type { Attempt, Move, Policy, Score, Trial } from "./method.js";
import { getMetricValue } from "./metrics.js";
import type { Answer, Outcome } from "./task.js";
import { renderTemplate } from "./templates.js";
import { getMaxCalls } from "./tool-calls.js";

/** A model, solver or person. Returns the next move, given the earlier attempts. */
export type Player = (attempts: readonly Attempt[]) => Move | Promise<Move>;

/**
 * The trial loop. It continues from the `earlier` attempts, so that a run can resume, and passes
 * each new attempt to `onAttempt` before it requests the next move.
 */
export async function playTrial(
  trial: Trial,
  player: Player,
  earlier: readonly Attempt[] = [],
  onAttempt?: (attempt: Attempt, round: number) => void,
): Promise<Attempt[]> {
  const attempts = [...earlier];
  while (!isFinished(trial.policy, attempts)) {
    const attempt = evaluateMove(trial, await player(attempts), attempts);
    onAttempt?.(attempt, attempts.length);
    attempts.push(attempt);
  }
  return attempts;
}

/** `playTrial` for a synchronous player, with nothing resumed or recorded. */
export function playTrialSync(
  trial: Trial,
  player: (attempts: readonly Attempt[]) => Move,
): Attempt[] {
  const attempts: Attempt[] = [];
  while (!isFinished(trial.policy, attempts))
    attempts.push(evaluateMove(trial, player(attempts), attempts));
  return attempts;
}

const isFinished = (policy: Policy, attempts: readonly Attempt[]): boolean =>
  attempts.length > 0 && isFinalAttempt(policy, attempts, attempts.length - 1);

/** Whether the attempt in `round` has `done` and repeats the last answer that was simulated. */
export function confirmsLastAnswer(attempts: readonly Attempt[], round: number): boolean {
  const { done, answer = {} } = attempts[round];
  const last = done && attempts.findLast(({ outcome }, index) => index < round && outcome)?.answer;
  return last ? Object.keys(last).every((name) => last[name] === answer[name]) : false;
}

/** Whether the attempt in `round` (from 0) ends its trial. */
export function isFinalAttempt(
  policy: Policy,
  attempts: readonly Attempt[],
  round: number,
): boolean {
  const { reply, outcome, done } = attempts[round];
  // A conversation that exceeds the context can only grow further.
  if (round + 1 >= getMaxCalls(policy) || reply?.cut === "overflow") return true;
  if (outcome === undefined) return false;
  if (outcome.verdict === "fatal" || policy.stops === "answer") return true;
  if (policy.stops === "success") return outcome.verdict === "success";
  if (policy.stops === "any-done") return round > 0 && done === true;
  return confirmsLastAnswer(attempts, round);
}

/** Simulates the move that follows the `earlier` attempts. */
export function evaluateMove(trial: Trial, move: Move, earlier: readonly Attempt[]): Attempt {
  if (move.toolResults) {
    const toolResults = move.toolResults.map((result) =>
      result.answer ? { answer: result.answer, ...simulateAnswer(trial, result.answer) } : result,
    );
    return { ...move, toolResults };
  }
  if (move.answer === undefined) return move;
  const attempt: Attempt = mergeFields(move, simulateAnswer(trial, move.answer));
  if (trial.policy.feedback !== "shuffled" || !attempt.outcome) return attempt;
  const isFinal = isFinalAttempt(trial.policy, [...earlier, attempt], earlier.length);
  return isFinal ? attempt : { ...attempt, decoy: drawDecoy(trial, earlier.length) };
}

/** The outcome of an answer, or why it is impossible. */
export function simulateAnswer(
  { task, problem, templates }: Pick<Trial, "task" | "problem" | "templates">,
  answer: Answer,
): { outcome?: Outcome; fault?: string } {
  try {
    return { outcome: task.simulate(problem, answer) };
  } catch (error) {
    if (error instanceof InputError)
      return { fault: renderTemplate(templates, "impossibleFault", { reason: error.message }) };
    throw error;
  }
}

/** A random answer can be impossible, such as a start below the terrain, so a decoy is redrawn. */
const MAX_DECOY_DRAWS = 1000;

function drawDecoy(trial: Trial, round: number): Attempt["decoy"] {
  const random = trial.random("decoy", round);
  for (let draw = 0; draw < MAX_DECOY_DRAWS; draw++) {
    const answer = trial.task.randomAnswer(random);
    const { outcome } = simulateAnswer(trial, answer);
    if (outcome) return { answer, outcome };
  }
  throw new InputError(
    `No random answer to "${trial.task.name}" is possible, so none can be shown.`,
  );
}

/** Lower is better: a success ranks first, and then the primary metric decides. */
function computeLoss(outcome: Outcome, primaryMetric: string): number {
  if (outcome.unfinished) return Infinity;
  if (outcome.verdict === "success") return -Infinity;
  // A task that declares no metrics may report `error`, `credit` or neither.
  if (primaryMetric === "error") return outcome.error ?? outcome.credit?.nearest ?? 0;
  const value = getMetricValue(outcome, primaryMetric);
  return typeof value === "number" ? value : Infinity;
}

/** Scores a trial that stops after `attempts`. `success` does not depend on `primaryMetric`. */
export function scoreTrial(
  policy: Policy,
  attempts: readonly Attempt[],
  primaryMetric = "error",
): Score {
  const scored =
    policy.scored === "best"
      ? least(attempts, ({ outcome }) =>
          outcome ? computeLoss(outcome, primaryMetric) : undefined,
        )
      : attempts.at(-1);
  return scored?.outcome
    ? { success: scored.outcome.verdict === "success", scored }
    : { success: false };
}
