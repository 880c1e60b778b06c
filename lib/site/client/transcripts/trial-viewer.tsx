import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatModelLabel } from "../../../analysis/readable.js";
import { getCellKey } from "../../../experiment/manifest.js";
import { getTaskMetrics } from "../../../experiment/metrics.js";
import type { StoredTrial } from "../../../log/reader.js";
import type { TaskSpec } from "../../../tasks/families.js";
import { createTask, findBuiltInTask } from "../../../tasks/specs.js";
import { scoreTrial } from "../../../trial/loop.js";
import type { Attempt } from "../../../trial/method.js";
import type { Reply } from "../../../trial/model.js";
import { splitThinking } from "../../../trial/thinking.js";
import { flattenToolCalls } from "../../../trial/tool-calls.js";
import { typesetMetres } from "../../format.js";
import { ErrorBoundary, ErrorMessage } from "../shared/controls.js";
import { ChatMessage } from "../shared/conversation.js";
import { useAsync } from "../shared/hooks.js";
import { getTaskView } from "../views/index.js";
import type { TaskView } from "../views/task-view.js";
import { getMatchKey, type TrialMatch } from "./filter.js";

/** Describes an attempt's result, including feedback that was withheld from the model. */
function describeResult(
  { answer, outcome, fault, reply, decoy }: Attempt,
  { formatAnswer }: TaskView,
): string {
  return [
    reply?.cut && `The reply was cut short: ${reply.cut}.`,
    answer && `${formatAnswer(answer)}.`,
    fault,
    outcome &&
      `A ${outcome.verdict === "fatal" ? "fatal miss" : outcome.verdict}${outcome.error === undefined ? "" : `, ${typesetMetres(outcome.error)} from the target`}.`,
    decoy && `The model is shown another answer's simulation: ${formatAnswer(decoy.answer)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Shows the task's question for a solver trial, which has no stored messages. */
const Question = ({ spec, problem }: { spec?: TaskSpec; problem: unknown }): VNode | null =>
  spec && findBuiltInTask(spec) ? (
    <ChatMessage sender="user" label="Question" content={createTask(spec).question(problem)} />
  ) : null;

/** The reasoning, text and tool calls of `reply`, as separate messages. */
function ReplyMessages({ reply }: { reply: Reply }): VNode {
  const { text, reasoning, toolCalls = [] } = splitThinking(reply);
  const role = "assistant";
  return (
    <>
      {reasoning && (
        <ChatMessage
          sender={role}
          label={reply.providerState ? "Reasoning" : "Reasoning (not sent back)"}
          content={reasoning}
        />
      )}
      {(text.trim() || toolCalls.length === 0) && (
        <ChatMessage sender={role} content={text.trim() ? text : "(no reply)"} />
      )}
      {toolCalls.map((call, index) => (
        <ChatMessage
          key={index}
          sender={role}
          label={`Tool call: ${call.name}`}
          content={call.arguments}
        />
      ))}
    </>
  );
}

function AttemptStepper({
  match: { source, cell },
  trial,
}: {
  match: TrialMatch;
  trial: StoredTrial;
}): VNode {
  const { problem } = trial;
  // Each tool call is a step, which shows the whole reply that made it.
  const attempts = flattenToolCalls(trial.attempts);
  const parents = trial.attempts.flatMap((parent) => flattenToolCalls([parent]).map(() => parent));
  const [step, setStep] = useState(0);
  const spec = source.manifest.tasks.find(({ name }) => name === trial.task);
  const view = getTaskView(spec?.kind ?? "plugin");
  const { task, policy } = source.manifest.cells[cell];
  const [primaryMetric] = getTaskMetrics(source.manifest, task);
  const { scored } = scoreTrial(policy, trial.attempts, primaryMetric?.name);
  const attempt = parents[step];
  const messages = attempt.sent ?? [];
  return (
    <div class="split stepper">
      <fieldset class="buttons steps" aria-label="Answers">
        {attempts.map((_, index) => (
          <button
            key={index}
            type="button"
            aria-pressed={index === step}
            onClick={() => setStep(index)}
          >
            {parents[index].toolResults ? "Call" : "Answer"} {index + 1}
          </button>
        ))}
      </fieldset>
      <div>
        {" "}
        <ErrorBoundary>
          {spec && (
            <view.AttemptsPlot spec={spec} problem={problem} attempts={attempts} step={step} />
          )}
        </ErrorBoundary>
      </div>
      <div class="conversation" aria-live="polite">
        {messages.length === 0 && !attempt.reply && <Question spec={spec} problem={problem} />}
        {messages.map((message, index) => (
          <ChatMessage key={index} sender={message.role} content={message.content} />
        ))}
        {attempt.reply && <ReplyMessages reply={attempt.reply} />}
        <ChatMessage
          sender="system"
          label={attempt === scored ? "Result: this answer is scored" : "Result"}
          content={describeResult(attempts[step], view)}
        />
      </div>
    </div>
  );
}

/** Displays one trial, one attempt at a time. */
export function TrialViewer({ match }: { match: TrialMatch }): VNode {
  const { trialIndex, outcome, chunkIndex } = match.entry;
  const { label } = match.source.cells[match.cell];
  const { value, error, isStale } = useAsync(async () => {
    const trials = await match.source.loadChunk(chunkIndex);
    return trials.find(
      (trial) => trial.index === trialIndex && getCellKey(trial) === getCellKey(label),
    );
  }, getMatchKey(match));
  const playerLabel =
    label.source === "measured" ? `${formatModelLabel(label)}, ${label.method}` : label.method;
  return (
    <section class="trial-viewer" aria-busy={isStale}>
      <h2>
        {playerLabel} on {label.task}, trial {trialIndex}: <span class={outcome}>{outcome}</span>
      </h2>
      <ErrorMessage message={error} />
      {value && !isStale && (
        <ErrorBoundary key={getMatchKey(match)}>
          <AttemptStepper match={match} trial={value} />
        </ErrorBoundary>
      )}
    </section>
  );
}
