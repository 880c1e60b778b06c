import { InputError } from "../../../core/errors.js";
import { evaluateMove, isFinalAttempt, simulateAnswer } from "../../../trial/loop.js";
import type { Attempt, Trial } from "../../../trial/method.js";
import type { Answer } from "../../../trial/task.js";

// A game's state is its list of moves as text, such as `10,4_10,5.5_stop`, which the URL stores.
const MOVE_SEPARATOR = "_";
/** The move that confirms the last answer. */
export const STOP_MOVE = "stop";

export const appendMove = (moves: string, move: string): string =>
  moves === "" ? move : moves + MOVE_SEPARATOR + move;

/** Formats `answer` as a move. Throws an `InputError` if the task cannot simulate it. */
export function formatMove(trial: Trial, answer: Answer): string {
  const { fault } = simulateAnswer(trial, answer);
  if (fault) throw new InputError(fault);
  return trial.task.fields.map(({ name }) => answer[name]).join();
}

function parseAnswer({ task: { fields } }: Trial, move: string): Answer {
  const values = move.split(",").map((text) => (text.trim() === "" ? Number.NaN : Number(text)));
  if (values.length !== fields.length || !values.every(Number.isFinite))
    throw new InputError(`Each move must be ${fields.length} numbers, but moves has "${move}".`);
  return Object.fromEntries(fields.map(({ name }, index) => [name, values[index]]));
}

/** Simulates `moves` with the steps of the trial loop. Moves after the trial's end are ignored. */
export function replayMoves(
  trial: Trial,
  moves: string,
): { attempts: Attempt[]; isFinished: boolean } {
  const attempts: Attempt[] = [];
  for (const text of moves.split(MOVE_SEPARATOR).filter(Boolean)) {
    const lastAnswer = attempts.at(-1)?.answer;
    const move =
      text === STOP_MOVE && lastAnswer
        ? { answer: lastAnswer, done: true as const }
        : { answer: parseAnswer(trial, text) };
    attempts.push(evaluateMove(trial, move, attempts));
    if (isFinalAttempt(trial.policy, attempts, attempts.length - 1))
      return { attempts, isFinished: true };
  }
  return { attempts, isFinished: false };
}
