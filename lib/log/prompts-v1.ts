import type { Attempt, ReplyForm, Trial } from "../trial/method.js";
import type { Message } from "../trial/model.js";
import { formatFeedback } from "../trial/prompts.js";

/** Version 1 of the message that follows `attempt`. */
function formatFollowUp(trial: Trial, form: ReplyForm, attempt: Attempt): string {
  const feedback = formatFeedback(trial, attempt);
  const critique =
    trial.policy.feedback === "none" || attempt.outcome === undefined
      ? "Check your last answer in one short paragraph: is it right, and what should change?"
      : "Critique your last answer in one short paragraph: given this result, what should change?";
  const confirmation =
    trial.policy.stops === "success"
      ? ""
      : '\nIn that object, add "done": true to stop with this answer, or "done": false to try again.';
  const request = `${critique} Then give ${form.instructions}${confirmation}`;
  return feedback === undefined ? request : `${feedback}\n\n${request}`;
}

/** Converts `messages`, which follow the attempts `earlier`, to version 1 of the prompts. */
export function convertToVersion1(
  messages: Message[],
  trial: Trial,
  form: ReplyForm,
  earlier: readonly Attempt[],
): Message[] {
  const lastAttempt = earlier.at(-1);
  return messages.map(({ role, content }) => ({
    role,
    content: lastAttempt
      ? formatFollowUp(trial, form, lastAttempt)
      : content.replace(/a new attempt(?= from the same start\.$)/, "a fresh try"),
  }));
}

/** `messages` without their examples, whose text depends on the parser and the engine. */
export const omitExamples = (messages?: Message[]): Message[] | undefined =>
  messages?.map((message) => ({
    ...message,
    content: message.content.replace(/^Solved example 1:\n.*\n\nNow your problem:\n/s, ""),
  }));
