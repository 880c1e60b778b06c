import { Fragment, type VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { getErrorMessage } from "../../../core/errors.js";
import { scoreTrial } from "../../../trial/loop.js";
import type { Attempt, Trial } from "../../../trial/method.js";
import { formatFeedback } from "../../../trial/prompts.js";
import { typesetMetres } from "../../format.js";
import { Button, ErrorMessage } from "../shared/controls.js";
import { ChatMessage } from "../shared/conversation.js";
import { createDraft, type Draft, FormFields } from "../shared/form.js";
import { getTaskView } from "../views/index.js";
import type { TaskView } from "../views/task-view.js";
import type { Game } from "./game.js";
import { appendMove, formatMove, replayMoves, STOP_MOVE } from "./moves.js";
import { Ranking, SCORED_ANSWER_LABELS } from "./ranking.js";

export interface GameActions {
  setMoves(moves: string): void;
  playAgain(): void;
  /** Opens `problem` in the sandbox of `view`. */
  openPractice(view: TaskView, problem: unknown): void;
}

function GameResult(props: {
  view: TaskView;
  trial: Trial;
  attempts: readonly Attempt[];
  actions: GameActions;
}): VNode {
  const { success, scored } = scoreTrial(props.trial.policy, props.attempts);
  const error = scored?.outcome?.error;
  const heading = useRef<HTMLHeadingElement>(null);
  // Moves the focus here, since the focused form has been unmounted.
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  return (
    <div class="row game-result">
      <h2 ref={heading} tabIndex={-1} class={success ? "success" : undefined}>
        {success ? "Success" : scored ? "A miss" : "Unanswered"}
        {error !== undefined && `: ${typesetMetres(error)} from the target`}
      </h2>
      <div class="buttons">
        {scored?.outcome && props.view.Practice && (
          <Button onClick={() => props.actions.openPractice(props.view, props.trial.problem)}>
            Practise this table
          </Button>
        )}
        <Button class="primary" onClick={props.actions.playAgain}>
          Play another
        </Button>
      </div>
    </div>
  );
}

/** One trial played by the user. */
export function Round(props: { game: Game; moves: string; actions: GameActions }): VNode {
  const { game, moves, actions } = props;
  const { trial, manifest, initialMessages } = game;
  const { problem, policy } = trial;
  const [spec] = manifest.tasks;
  const view = getTaskView(spec.kind);
  const fields = view.getFormFields(trial.task);
  const { attempts, isFinished } = useMemo(() => replayMoves(trial, moves), [trial, moves]);
  const last = attempts.at(-1);
  const [draft, setDraft] = useState<Draft>(() => ({
    ...createDraft(fields),
    ...Object.fromEntries(
      Object.entries(last?.answer ?? {}).map(([name, value]) => [name, String(value)]),
    ),
  }));
  const [editedAttemptIndex, setEditedAttemptIndex] = useState(0);
  const [validationError, setValidationError] = useState<string>();
  const currentTurn = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (moves || validationError) currentTurn.current?.scrollIntoView({ block: "nearest" });
  }, [moves, validationError]);

  const updateDraft = (values: Draft): void => {
    setDraft({ ...draft, ...values });
    setEditedAttemptIndex(attempts.length);
    setValidationError(undefined);
  };
  const handleSubmit = (event: Event): void => {
    event.preventDefault();
    const entries = trial.task.fields.map(({ name }) => [name, Number(draft[name])]);
    try {
      actions.setMoves(appendMove(moves, formatMove(trial, Object.fromEntries(entries))));
    } catch (error) {
      setValidationError(`${getErrorMessage(error)} It does not count as an answer.`);
    }
  };

  function renderPlot(): VNode {
    if (isFinished) {
      const { scored } = scoreTrial(policy, attempts);
      const step = scored ? attempts.indexOf(scored) : attempts.length - 1;
      return <view.AttemptsPlot spec={spec} problem={problem} attempts={attempts} step={step} />;
    }
    return (
      <view.PlayPlot
        trial={trial}
        attempts={attempts}
        draft={draft}
        isEdited={editedAttemptIndex >= attempts.length}
        onChange={updateDraft}
      />
    );
  }

  function renderExchange(attempt: Attempt, index: number): VNode {
    const feedback = attempt.done ? undefined : formatFeedback(trial, attempt);
    const answerText = `${attempt.done ? "Stop with " : ""}${view.formatAnswer(attempt.answer ?? {})}`;
    return (
      <Fragment key={index}>
        <ChatMessage sender="assistant" label={`You, answer ${index + 1}`} content={answerText} />
        {feedback && <ChatMessage sender="user" label="Feedback" content={feedback} />}
      </Fragment>
    );
  }

  const exchanges = attempts.map(renderExchange);
  return (
    <>
      <div class="split game">
        <div class="conversation history">
          {initialMessages.map((message) => (
            <ChatMessage key={message.role} sender={message.role} content={message.content} />
          ))}
          {exchanges.slice(0, -1)}
        </div>
        {renderPlot()}
        {/* The latest feedback is next to the form, so that both fit on a narrow screen. */}
        <div class="current-turn" ref={currentTurn}>
          <div class="conversation" role="log">
            {exchanges.at(-1)}
          </div>
          {isFinished ? (
            <GameResult view={view} trial={trial} attempts={attempts} actions={actions} />
          ) : (
            <form onSubmit={handleSubmit}>
              <fieldset class="controls">
                <legend>
                  Answer {attempts.length + 1} of {policy.answers}
                  {policy.answers > 1 &&
                    `. Your ${SCORED_ANSWER_LABELS[policy.scored]} answer counts`}
                  {view.formHint && `. ${view.formHint}`}
                </legend>
                <FormFields fields={fields} draft={draft} onChange={updateDraft} />
              </fieldset>
              <ErrorMessage message={validationError} />
              <div class="buttons">
                <button type="submit" class="primary">
                  {view.submitLabel}
                </button>
                {policy.stops === "done" && last?.outcome && (
                  <Button onClick={() => actions.setMoves(appendMove(moves, STOP_MOVE))}>
                    Stop with my last answer
                  </Button>
                )}
              </div>
            </form>
          )}
        </div>
      </div>
      {isFinished && <Ranking key={moves} game={game} attempts={attempts} />}
    </>
  );
}
