import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { parseShot } from "../../../../physics/pool/input.js";
import type { PoolSpec } from "../../../../tasks/pool/spec.js";
import type { PoolProblem } from "../../../../tasks/pool/task.js";
import { Button } from "../../shared/controls.js";
import { GENERIC_VIEW } from "../generic.js";
import { buildMarks } from "../marks.js";
import type { AttemptsPlotProps, PlayPlotProps, TaskView } from "../task-view.js";
import { PoolTable } from "./pool-table.js";
import { Practice } from "./practice.js";
import { createDragHandlers, formatHeading, SHOT_FIELDS } from "./shot-form.js";
import { ShotMapView } from "./shot-map.js";

function ShotAttempts(props: AttemptsPlotProps): VNode {
  const problem = props.problem as PoolProblem;
  const { answer, outcome } = props.attempts[props.step];
  const shot = outcome && parseShot(answer);
  const [replayKey, setReplayKey] = useState(0);
  const marks = buildMarks(props, ({ phi, V }) => [((phi % 360) + 360) % 360, V]);
  return (
    <div class="attempt-plots">
      <figure>
        <PoolTable problem={problem} shot={shot} replayKey={`${props.step} ${replayKey}`} />
        <figcaption class="row">
          <p>{`Answer ${props.step + 1}${shot ? `: ${outcome.verdict}.` : " gave no shot to play."}`}</p>
          <Button onClick={() => setReplayKey(replayKey + 1)} disabled={!shot}>
            Replay
          </Button>
        </figcaption>
      </figure>
      <ShotMapView problem={problem} marks={marks} stroke={shot} />
    </div>
  );
}

/** Replays the last shot until the draft is edited, then shows the draft's heading. */
function PoolPlayPlot({ trial, attempts, draft, isEdited, onChange }: PlayPlotProps): VNode {
  const problem = trial.problem as PoolProblem;
  const last = attempts.at(-1);
  const area = createDragHandlers(
    () => (point) => onChange({ phi: formatHeading(problem.balls.cue, point) }),
  );
  return trial.policy.feedback === "simulation" && !isEdited && last?.outcome ? (
    <PoolTable problem={problem} area={area} shot={parseShot(last.answer)} replayKey={last} />
  ) : (
    <PoolTable problem={problem} area={area} heading={Number(draft.phi)} />
  );
}

export const POOL_VIEW: TaskView = {
  ...GENERIC_VIEW,
  playableTasks: ["pool", "seven-ball"],
  AttemptsPlot: ShotAttempts,
  PlayPlot: PoolPlayPlot,
  Practice,
  getFormFields: () => SHOT_FIELDS,
  submitLabel: "Shoot",
  formHint: "Press on the table to aim",
  solvers: { stochastic: ["random"], deterministic: ["ghost-ball"] },
  hasVariedProblems: (spec) => typeof (spec as PoolSpec).layout === "string",
  rankingNote: "A trial with no shot counts the ball's starting distance from the pocket.",
};
