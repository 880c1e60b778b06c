import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { getErrorMessage } from "../../../../core/errors.js";
import { formatPercent } from "../../../../core/format.js";
import { describeEvents } from "../../../../physics/pool/describe.js";
import { describeGoal, type Goal } from "../../../../physics/pool/goal.js";
import {
  type Balls,
  PHYSICS,
  parseLayout,
  parsePhysics,
  parseShot,
  type Shot,
} from "../../../../physics/pool/input.js";
import { judge } from "../../../../physics/pool/judge.js";
import { SEVEN_BALL } from "../../../../physics/pool/seven-ball.js";
import { simulateShot } from "../../../../physics/pool/simulate.js";
import { POCKET_IDS, type PocketId, type Point } from "../../../../physics/pool/table.js";
import type { PoolProblem } from "../../../../tasks/pool/task.js";
import { formatCount } from "../../../format.js";
import { Button, ErrorMessage, Field, parseNumber, Select } from "../../shared/controls.js";
import { ChatMessage } from "../../shared/conversation.js";
import { createDraft, type Draft, FormFields } from "../../shared/form.js";
import { generalWorker } from "../../shared/workers.js";
import { pickBall } from "./pick-ball.js";
import { PoolTable } from "./pool-table.js";
import { createDragHandlers, formatHeading, SHOT_FIELDS } from "./shot-form.js";

const LAYOUTS: Record<string, { balls: Balls; goal: Goal }> = {
  "two balls": {
    balls: { cue: [0.5, 0.5], red: [0.6, 1.2] },
    goal: { pot: [{ ball: "red", pocket: "rt" }] },
  },
  "the 7-ball": SEVEN_BALL,
};

function describeShot(problem: PoolProblem, shot: Shot): string {
  const result = simulateShot({ ...problem, shot });
  const { met, why } = judge(problem.goal, result);
  return [
    met ? "The shot meets the goal." : `The shot fails. ${why}`,
    ...describeEvents(result),
  ].join("\n");
}

const mapValues = <From, To>(
  shot: Record<string, From>,
  transform: (name: string, value: From) => To,
): Record<string, To> =>
  Object.fromEntries(Object.entries(shot).map(([name, value]) => [name, transform(name, value)]));

/** Unscored sandbox in which the user moves balls, plays shots or runs the shot search. */
export function Practice({ initialProblem }: { initialProblem?: unknown }): VNode {
  const gameProblem = initialProblem as PoolProblem | undefined;
  const layouts: typeof LAYOUTS = { ...(gameProblem && { "last game": gameProblem }), ...LAYOUTS };
  const [layout, setLayout] = useState(Object.keys(layouts)[0]);
  const [{ balls, goal }, setPuzzle] = useState(layouts[layout]);
  const [selectedBall, setSelectedBall] = useState("cue");
  const [draft, setDraft] = useState(createDraft(SHOT_FIELDS));
  const [result, setResult] = useState<{ shot?: Shot; searchSummary?: string; error?: string }>({});
  const [isSearching, setIsSearching] = useState(false);
  // A table from a scored game keeps that game's physics, so that its shots replay identically.
  const [physics, setPhysics] = useState(parsePhysics(gameProblem?.physics));
  const problem: PoolProblem = { balls, goal, physics };
  const [{ ball, pocket }] = goal.pot ?? [];

  const runAndReport = async (job: () => unknown): Promise<void> => {
    try {
      await job();
    } catch (error) {
      setResult({ error: getErrorMessage(error) });
    }
  };
  const applyPuzzle = (puzzle: { balls: Balls; goal: Goal }): void => {
    parseLayout(puzzle.balls);
    setPuzzle(puzzle);
    setResult({});
  };
  const moveBall = (id: string, point: Point, others = balls): unknown =>
    runAndReport(() => applyPuzzle({ goal, balls: { ...others, [id]: point } }));
  const updateDraft = (change: Draft): void => {
    setDraft({ ...draft, ...change });
    setResult({});
  };
  const area = createDragHandlers((pressedPoint) => {
    const picked = pickBall(problem, result.shot, pressedPoint);
    if (!picked) return (point) => updateDraft({ phi: formatHeading(balls.cue, point) });
    setSelectedBall(picked.id);
    applyPuzzle({ goal, balls: picked.balls });
    return (point) =>
      moveBall(picked.id, point.map((value) => Number(value.toFixed(3))) as Point, picked.balls);
  });
  async function searchShot(): Promise<void> {
    setIsSearching(true);
    const solving = generalWorker
      .run((jobs) => jobs.solveShot(problem))
      .finally(() => setIsSearching(false));
    const { shot, tried, robustness, strokes } = await solving;
    // Restores the searched problem, which the user may have edited during the search.
    applyPuzzle({ balls, goal });
    setLayout(layout);
    setPhysics(physics);
    setSelectedBall(selectedBall);
    const simulated = `It simulated ${formatCount(tried, "shot")}`;
    if (shot === null)
      return setResult({ searchSummary: `${simulated}, and none meets the goal.` });
    setDraft(mapValues({ ...shot }, (_, value) => String(value)));
    const robustnessText = `${formatPercent(robustness ?? 0, 0)} of ${strokes} slightly wrong strokes`;
    setResult({
      shot,
      searchSummary: `${simulated}. This one survives ${robustnessText} (reference).`,
    });
  }
  const handleSubmit = (event: Event): void => {
    event.preventDefault();
    void runAndReport(() => setResult({ shot: parseShot(mapValues(draft, parseNumber)) }));
  };

  return (
    <div class="split game" aria-busy={isSearching}>
      <div>
        <p class="note">Drag a ball to move it. Press anywhere else on the table to aim there.</p>
        <fieldset class="controls">
          <legend>The problem</legend>
          <Select
            label="Layout"
            value={layout}
            options={Object.keys(layouts)}
            onChange={(name) => {
              setLayout(name);
              setSelectedBall("cue");
              applyPuzzle(layouts[name]);
            }}
          />
          <Select
            label="Pocket"
            value={pocket}
            options={[...POCKET_IDS, "any"]}
            onChange={(id) =>
              applyPuzzle({ balls, goal: { ...goal, pot: [{ ball, pocket: id as PocketId }] } })
            }
          />
          <Select
            label="Physics"
            value={physics}
            options={[...PHYSICS]}
            onChange={(name) => {
              setPhysics(parsePhysics(name));
              setResult({});
            }}
          />
          <Select
            label="Move ball"
            value={selectedBall}
            options={Object.keys(balls)}
            onChange={setSelectedBall}
          />
          {["x (m)", "y (m)"].map((label, axis) => (
            <Field
              key={`${label} ${selectedBall}`}
              label={label}
              commitOnChange
              value={String(balls[selectedBall][axis])}
              onChange={(text) =>
                runAndReport(() =>
                  moveBall(
                    selectedBall,
                    balls[selectedBall].with(axis, parseNumber(label, text)) as Point,
                  ),
                )
              }
            />
          ))}
        </fieldset>
      </div>
      <PoolTable
        problem={problem}
        area={area}
        shot={result.shot}
        replayKey={result}
        heading={result.shot ? undefined : Number(draft.phi)}
      />
      <div>
        <form onSubmit={handleSubmit}>
          <fieldset class="controls">
            <legend>The shot</legend>
            <FormFields fields={SHOT_FIELDS} draft={draft} onChange={updateDraft} />
          </fieldset>
          <div class="buttons">
            <button type="submit" class="primary">
              Shoot
            </button>
            <Button onClick={() => runAndReport(searchShot)}>
              {isSearching ? "Searching…" : "Ask the search"}
            </Button>
          </div>
        </form>
        <ErrorMessage message={result.error} />
        <div class="conversation" aria-live="polite">
          <ChatMessage sender="user" label="Goal" content={describeGoal(goal)} />
          {result.searchSummary && (
            <ChatMessage sender="assistant" label="Search" content={result.searchSummary} />
          )}
          {result.shot && (
            <ChatMessage
              sender="system"
              label="Simulation"
              content={describeShot(problem, result.shot)}
            />
          )}
        </div>
      </div>
    </div>
  );
}
