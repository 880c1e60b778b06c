import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Throw } from "../../../../physics/bounce/engine.js";
import { TERRAINS } from "../../../../physics/terrain/terrain.js";
import { checkAim } from "../../../../sweep/throw-sweep.js";
import type { ThrowSpec } from "../../../../tasks/throw/spec.js";
import type { ThrowProblem } from "../../../../tasks/throw/task.js";
import { Button, ErrorMessage } from "../../shared/controls.js";
import { ErrorMap } from "../../shared/error-map.js";
import { useAsync, usePlayback } from "../../shared/hooks.js";
import { Marks } from "../../shared/plot.js";
import { describeFlight, SideView } from "../../shared/side-view.js";
import { generalWorker } from "../../shared/workers.js";
import { GENERIC_VIEW } from "../generic.js";
import { buildMarks } from "../marks.js";
import type { AttemptsPlotProps, PlayPlotProps, TaskView } from "../task-view.js";
import { FeedbackPlot } from "./feedback-plot.js";

function ThrowAttempts(props: AttemptsPlotProps): VNode {
  const { problem, attempts, step } = props;
  const { setup, tolerance } = props.spec as ThrowSpec;
  const aim = checkAim({ target: (problem as ThrowProblem).target, tolerance });
  const simulatedAttempts = attempts.filter(({ outcome }) => outcome);
  const starts = simulatedAttempts.map(({ answer = {} }) => ({
    height: answer.height,
    velocity: answer.horizontal_velocity,
  }));
  const simulation = useAsync(
    (signal) => generalWorker.run((jobs) => jobs.simulateThrows(setup, starts), { signal }),
    [setup, starts],
  );
  const flights = (simulation.isStale ? [] : (simulation.value?.flights ?? [])).filter(
    (flight): flight is Throw => typeof flight !== "string",
  );
  const flightIndex = simulatedAttempts.indexOf(attempts[step]);
  const flight = flights[flightIndex];
  const [replayKey, setReplayKey] = useState(0);
  const time = usePlayback(flight?.path?.t.at(-1) ?? 0, `${step} ${replayKey}`);
  const marks = buildMarks(props, (answer) => [answer.horizontal_velocity, answer.height]);
  return (
    <div class="attempt-plots">
      <figure>
        <ErrorMessage message={simulation.error} />
        <SideView
          setup={setup}
          aim={aim}
          flight={flight}
          time={time}
          earlier={flights.slice(0, Math.max(0, flightIndex))}
          ends={simulation.value?.ends}
          floorY={simulation.value?.floorY}
          aspect={0.45}
        />
        <figcaption class="row">
          <p>
            {flightIndex < 0 && `Answer ${step + 1} gave nothing to throw.`}
            {flight && `Answer ${step + 1}: ${describeFlight(flight, aim)}`}
          </p>
          <Button onClick={() => setReplayKey(replayKey + 1)} disabled={!flight}>
            Replay
          </Button>
        </figcaption>
      </figure>
      <ErrorMap
        setup={setup}
        aim={aim}
        alt="The error of every throw, with these answers numbered."
      >
        {(x, y) => <Marks marks={marks} x={x} y={y} />}
      </ErrorMap>
    </div>
  );
}

const ThrowPlayPlot = ({ trial: { problem, policy }, attempts }: PlayPlotProps): VNode => (
  <FeedbackPlot
    target={(problem as ThrowProblem).target}
    answers={policy.answers}
    attempts={policy.feedback === "none" ? [] : attempts}
  />
);

export const THROW_VIEW: TaskView = {
  ...GENERIC_VIEW,
  playableTasks: [...TERRAINS, "flat-varied", "sine-varied"],
  AttemptsPlot: ThrowAttempts,
  PlayPlot: ThrowPlayPlot,
  getFormFields: () => [
    { name: "height", label: "Height (m)" },
    { name: "horizontal_velocity", label: "Velocity (m/s)" },
  ],
  submitLabel: "Throw",
  solvers: { stochastic: ["random", "secant"], deterministic: ["constant"] },
  hasVariedProblems: (spec) => (spec as ThrowSpec).target === "varied",
};
