import type { Attempt, Method, ReplyForm, Trial } from "./method.js";
import type { Message } from "./model.js";
import { extractProse } from "./reply-parser.js";
import { renderTemplate } from "./templates.js";
import {
  countRemainingToolCalls,
  flattenToolCalls,
  getToolBudget,
  usesTools,
} from "./tool-calls.js";

/** Stored in each run. Increment it when the text of any built-in prompt changes. */
export const PROMPT_VERSION = 2;

/** An English word is about four thirds of a token, and the limit includes a margin. */
const getWordLimit = (tokens: number): number => Math.round((tokens * 0.625) / 10) * 10;

/** The part of a trial that its question and feedback depend on. */
type PromptContext = Pick<Trial, "task" | "problem" | "policy" | "templates">;

/** Describes the remaining rounds to the model. */
function describeProcedure({ policy, templates }: PromptContext): string {
  if (usesTools(policy))
    return renderTemplate(templates, "toolProcedure", { budget: getToolBudget(policy) });
  const { answers, history, feedback, stops } = policy;
  if (answers === 1 || history === "cleared") return "";
  return renderTemplate(templates, "procedure", {
    answers,
    feedbackRule: renderTemplate(templates, feedback === "none" ? "checkRule" : "simulationRule"),
    scoringRule: renderTemplate(
      templates,
      stops === "success" ? "newAttemptRule" : "lastAnswerRule",
    ),
  });
}

const formatQuestion = ({ task, problem, templates }: PromptContext): string =>
  renderTemplate(templates, "question", { question: task.question(problem), problem });

/** The first messages of a trial: E₁…Eₘ Q in the paper's equation 5. */
export function buildOpeningMessages(
  trial: Trial,
  method: Method,
  form: ReplyForm,
  proseTokens: number,
): Message[] {
  const { task, problem, policy, examples, templates } = trial;
  const hasTools = usesTools(policy);
  const question = formatQuestion(trial);
  const system = renderTemplate(templates, "system", {
    briefing: renderTemplate(templates, "briefing", { briefing: task.briefing, problem }),
    procedure: describeProcedure(trial),
  });
  const user = renderTemplate(templates, "user", {
    examples: examples
      .map(({ text }, index) =>
        renderTemplate(templates, "example", { number: index + 1, example: text }),
      )
      .join("\n\n"),
    question:
      examples.length > 0
        ? renderTemplate(templates, "questionAfterExamples", { question })
        : question,
    advice: renderTemplate(templates, "advice", { advice: method.advice ?? "" }),
    instruction: renderTemplate(templates, hasTools ? "toolInstruction" : "instruction", {
      words: getWordLimit(proseTokens),
    }),
    answerRequest: renderTemplate(templates, hasTools ? "toolAnswerRequest" : "answerRequest", {
      format: form.instructions,
    }),
  });
  const userMessage: Message = { role: "user", content: user };
  return templates && !system ? [userMessage] : [{ role: "system", content: system }, userMessage];
}

/** The feedback on an attempt: P in the paper's equation 3, or why there is none. */
export function formatFeedback(
  { task, problem, policy, templates }: PromptContext,
  { outcome: actualOutcome, decoy, fault }: Attempt,
): string | undefined {
  if (actualOutcome === undefined) return fault && renderTemplate(templates, "fault", { fault });
  if (policy.feedback === "none") return undefined;
  const outcome = decoy?.outcome ?? actualOutcome;
  const feedback = task.feedback(problem, outcome);
  return renderTemplate(templates, "feedback", { feedback, problem, outcome });
}

/** The message that follows an attempt, and asks for a critique and another answer. */
export function buildFollowUpMessage(trial: Trial, attempt: Attempt): Message {
  const { policy, templates } = trial;
  const requestName = policy.feedback === "none" ? "checkRequest" : "critiqueRequest";
  const request = renderTemplate(templates, attempt.outcome ? requestName : "correctionRequest", {
    confirmation: policy.stops === "success" ? "" : renderTemplate(templates, "confirmation"),
  });
  const feedback = formatFeedback(trial, attempt) ?? "";
  return { role: "user", content: renderTemplate(templates, "followUp", { feedback, request }) };
}

/** One message for each tool call of the last attempt. The last message states the remaining budget. */
export function buildToolMessages(
  trial: Trial,
  form: ReplyForm,
  attempts: readonly Attempt[],
): Message[] {
  const { toolResults = [] } = attempts[attempts.length - 1];
  const count = countRemainingToolCalls(trial.policy, attempts);
  const suffix = renderTemplate(trial.templates, count > 0 ? "toolCallsLeft" : "toolNoCallsLeft", {
    count,
    format: form.instructions,
  });
  return toolResults.map((result, index) => ({
    role: "tool",
    content:
      formatFeedback(trial, result) +
      (suffix && index === toolResults.length - 1 ? `\n\n${suffix}` : ""),
    ...(!result.outcome && { isError: true }),
  }));
}

const EXAMPLE_LIMITS = { attempts: 2, proseWords: 40, feedbackWords: 60 };

function truncateWords(text: string, count: number): string {
  const words = text.split(/\s+/, count + 1);
  return words.length > count ? `${words.slice(0, count).join(" ")} ...` : words.join(" ");
}

/** A successful `tool-use` trial as an example: its last simulated calls, then its final answer. */
function formatToolExample(
  trial: PromptContext,
  attempts: readonly Attempt[],
  scoredAttempt: Attempt,
): string {
  const callLines = flattenToolCalls(attempts)
    .filter((call) => call.outcome && call !== scoredAttempt)
    .slice(-EXAMPLE_LIMITS.attempts)
    .flatMap((call) => [
      renderTemplate(trial.templates, "toolExampleCall", { answer: JSON.stringify(call.answer) }),
      truncateWords(formatFeedback(trial, call) ?? "", EXAMPLE_LIMITS.feedbackWords),
    ]);
  const answerLine = renderTemplate(trial.templates, "toolExampleAnswer", {
    answer: JSON.stringify(scoredAttempt.answer),
  });
  return [formatQuestion(trial), ...callLines, answerLine].join("\n");
}

/**
 * Formats a successful trial as an example: the question, the first attempt with the scored answer,
 * and the simulated attempt before it. Prose and feedback are truncated to `EXAMPLE_LIMITS`.
 */
export function formatExample(
  trial: PromptContext,
  attempts: readonly Attempt[],
  scoredAttempt: Attempt,
): string {
  if (usesTools(trial.policy)) return formatToolExample(trial, attempts, scoredAttempt);
  const serializeAnswer = (attempt: Attempt): string =>
    JSON.stringify(attempt.plan ?? attempt.answer);
  const simulated = attempts.filter(({ outcome }) => outcome);
  const end = simulated.findIndex(
    ({ answer }) => JSON.stringify(answer) === JSON.stringify(scoredAttempt.answer),
  );
  const count = trial.policy.history === "kept" ? EXAMPLE_LIMITS.attempts : 1;
  const lines = simulated.slice(Math.max(0, end + 1 - count), end + 1).flatMap((attempt, index) => {
    const prose = attempt.reply
      ? truncateWords(extractProse(attempt.reply), EXAMPLE_LIMITS.proseWords)
      : "";
    const feedback = formatFeedback(trial, attempt);
    return [
      prose &&
        renderTemplate(trial.templates, index === 0 ? "exampleReasoning" : "exampleCritique", {
          prose,
        }),
      renderTemplate(trial.templates, "exampleAnswer", { answer: serializeAnswer(attempt) }),
      feedback && truncateWords(feedback, EXAMPLE_LIMITS.feedbackWords),
    ];
  });
  return [formatQuestion(trial), ...lines].filter(Boolean).join("\n");
}
