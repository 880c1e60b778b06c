import { simulateAnswer } from "../trial/loop.js";
import type { Attempt, Example, Move, Solver, Trial } from "../trial/method.js";
import { getMetricValue } from "../trial/metrics.js";
import type { Answer } from "../trial/task.js";

/** The maximum number of answers that `search` simulates. */
const SEARCH_BUDGET = 20_000;

export const sampleAnswer = (trial: Trial, { length }: readonly Attempt[]): Move => ({
  answer: trial.task.randomAnswer(trial.random("answer", length)),
});

/** Simulates uniform answers until one succeeds. If none does, returns the best by the primary metric. */
function searchAtRandom(trial: Trial): Move {
  const random = trial.random("search");
  let best: { answer: Answer; error: number } | undefined;
  for (let count = 0; count < SEARCH_BUDGET; count++) {
    const answer = trial.task.randomAnswer(random);
    const { outcome } = simulateAnswer(trial, answer);
    if (outcome?.verdict === "success") return { answer };
    const value = outcome && getMetricValue(outcome, trial.task.metrics?.[0]?.name ?? "error");
    const error = typeof value === "number" ? value : Infinity;
    if (error < (best?.error ?? Infinity)) best = { answer, error };
  }
  return best
    ? { answer: best.answer }
    : { fault: `The search tried ${SEARCH_BUDGET} answers, and none succeeded.` };
}

function copyExample({ task, problem, examples }: Trial): Move {
  const getDistance = (example: Example): number =>
    Math.abs((task.target?.(example.problem) ?? 0) - (task.target?.(problem) ?? 0));
  return { answer: examples.reduce((a, b) => (getDistance(b) < getDistance(a) ? b : a)).answer };
}

export const COPY_EXAMPLE = "copy-example";

/** For a family whose tasks have a `target`: repeats the answer of the nearest example. */
export const COPY_EXAMPLE_SOLVER: Solver = { name: COPY_EXAMPLE, answers: 1, move: copyExample };

/** The reference solvers that support every task. They use no language model. */
export const GENERAL_SOLVERS: Solver[] = [
  { name: "random", move: sampleAnswer },
  { name: "search", answers: 1, move: searchAtRandom },
];
