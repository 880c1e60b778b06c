import { InputError } from "../../core/errors.js";
import { showMarkdown } from "./text.js";

/**
 * Grades an exercise: `check` returns whether `answer` is correct, and a feedback message. An
 * `undefined` answer or an `InputError` displays a message, and does not fail the cell.
 */
export function checkAnswer<Answer>(
  answer: Answer | undefined,
  check: (answer: Answer) => [isCorrect: boolean, feedback: string],
): void {
  if (answer === undefined) {
    showMarkdown`*Not answered yet. Put your answer in place of “undefined”, and run the cell.*`;
    return;
  }
  try {
    const [isCorrect, feedback] = check(answer);
    showMarkdown`**${isCorrect ? "✓ Right." : "✗ Not yet."}** ${feedback}`;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    showMarkdown`**✗ Not yet.** ${error.message}`;
  }
}
