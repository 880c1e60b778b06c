import "../shared/zod-config.js";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { requireOneOf } from "../../../core/errors.js";
import { PROTOCOL_NAMES } from "../../../trial/rules.js";
import { ErrorBoundary, ErrorMessage, mountApp, Select } from "../shared/controls.js";
import { useAsync, useUrlState } from "../shared/hooks.js";
import { DEFAULT_PRACTICE_VIEW, PLAYABLE_TASKS } from "../views/index.js";
import type { TaskView } from "../views/task-view.js";
import { createGame, DEFAULTS } from "./game.js";
import { type GameActions, Round } from "./round.js";

const METHODS: [string, string][] = [
  ["simlm", "simlm: feedback"],
  ["cot", "cot: blind"],
];

function ScoredGame({ state, actions }: { state: typeof DEFAULTS; actions: GameActions }): VNode {
  const { value: game, error } = useAsync(
    async () => createGame({ ...state, task: requireOneOf("task", state.task, PLAYABLE_TASKS) }),
    [],
  );
  if (game === undefined)
    return (
      <div aria-busy={!error}>
        <ErrorMessage message={error} />
      </div>
    );
  return <Round game={game} moves={state.moves} actions={actions} />;
}

function Play(): VNode {
  const [state, updateState] = useUrlState(DEFAULTS);
  const startGame = (settings: Partial<typeof DEFAULTS>): void =>
    updateState({ ...settings, moves: "" });
  const isPractice = state.task === "practice";
  const [practice, setPractice] = useState<{ view: TaskView; problem?: unknown }>({
    view: DEFAULT_PRACTICE_VIEW,
  });
  const { Practice } = practice.view;
  const actions: GameActions = {
    setMoves: (moves) => updateState({ moves }),
    playAgain: () => startGame({ trial: String(Number(state.trial) + 1) }),
    openPractice(view, problem): void {
      setPractice({ view, problem });
      startGame({ task: "practice" });
    },
  };
  return (
    <>
      <fieldset class="controls filters" aria-label="The game">
        <Select
          label="Task"
          value={state.task}
          options={[...PLAYABLE_TASKS, ["practice", "practice table"]]}
          onChange={(task) => startGame({ task })}
        />
        {!isPractice && (
          <>
            <Select
              label="Method"
              value={state.method}
              options={METHODS}
              onChange={(method) => startGame({ method })}
            />
            <Select
              label="Protocol"
              value={state.protocol}
              options={PROTOCOL_NAMES}
              onChange={(protocol) => startGame({ protocol })}
            />
          </>
        )}
      </fieldset>
      <ErrorBoundary key={JSON.stringify({ ...state, moves: "" })}>
        {isPractice ? (
          Practice && <Practice initialProblem={practice.problem} />
        ) : (
          <ScoredGame state={state} actions={actions} />
        )}
      </ErrorBoundary>
    </>
  );
}

mountApp(<Play />);
