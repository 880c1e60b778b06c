import type { VNode } from "preact";
import { computeRange } from "../../../../figures/shared/terrain-profile.js";
import type { Observation } from "../../../../tasks/hidden/physics.js";
import { IDENTIFY_TASKS } from "../../../../tasks/identify/family.js";
import {
  IDENTIFY_LIMITS,
  IDENTIFY_TOLERANCES,
  type IdentifyDetail,
  type IdentifyProblem,
} from "../../../../tasks/identify/task.js";
import type { Outcome } from "../../../../trial/task.js";
import { Marks, Plot } from "../../shared/plot.js";
import { GENERIC_VIEW } from "../generic.js";
import { buildMarks } from "../marks.js";
import type { AttemptsPlotProps, PlayPlotProps, TaskView } from "../task-view.js";
import { HiddenValues } from "./hidden-values.js";

/** The observed bounces of each throw, above those of the replay in `outcome`. */
function ReplayPlot(props: { observations: Observation[]; outcome?: Outcome }): VNode {
  const { observations, outcome } = props;
  const replays = (outcome?.detail as IdentifyDetail | undefined)?.replays ?? [];
  const observed = observations.map(({ positions }) => positions);
  const ticks = observations.map((_, index) => index + 1);
  return (
    <figure>
      <Plot
        x={{
          title: "Distance (m)",
          range: computeRange([0, ...observed.flat(), ...replays.flat()]),
        }}
        y={{ title: "Throw", range: [observations.length + 0.6, 0.4], ticks }}
        aspect={0.45}
        alt="The observed bounces of each throw, and those of its replay."
      >
        {(x, y) =>
          observed.flatMap((positions, throwIndex) =>
            positions.map((position, bounceIndex) => {
              const replay = replays[throwIndex]?.[bounceIndex];
              const observedY = y(throwIndex + 0.85);
              const replayY = y(throwIndex + 1.15);
              return (
                <g key={`${throwIndex} ${bounceIndex}`}>
                  {replay !== undefined && (
                    <>
                      <path
                        class="path faded"
                        d={`M${x(position)},${observedY}L${x(replay)},${replayY}`}
                      />
                      <circle class="ball" cx={x(replay)} cy={replayY} r={4.5} />
                    </>
                  )}
                  <circle class="bounce" cx={x(position)} cy={observedY} r={4.5} />
                </g>
              );
            }),
          )
        }
      </Plot>
      <figcaption>
        <p>Open circles are the observed bounces.{outcome && " Filled circles are the replay."}</p>
      </figcaption>
    </figure>
  );
}

function IdentifyAttempts(props: AttemptsPlotProps): VNode {
  const { observations, hidden } = props.problem as IdentifyProblem;
  const marks = buildMarks(props, ({ gravity, restitution }) => [gravity, restitution]);
  const getRange = (name: keyof typeof IDENTIFY_LIMITS) =>
    computeRange(Object.values(IDENTIFY_LIMITS[name]));
  const { gravity, restitution } = hidden;
  return (
    <div class="attempt-plots">
      <ReplayPlot observations={observations} outcome={props.attempts[props.step]?.outcome} />
      <figure>
        <Plot
          x={{ title: "Gravity (m/s²)", range: getRange("gravity") }}
          y={{ title: "Restitution", range: getRange("restitution") }}
          aspect={0.7}
          alt="The numbered answers, and the region around the true values in which an answer succeeds."
        >
          {(x, y) => (
            <>
              <path
                class="path faded"
                d={`M${x(gravity)},0V${y.range()[0]}M0,${y(restitution)}H${x.range()[1]}`}
              />
              <Marks marks={marks} x={x} y={y} />
              <rect
                class="target"
                x={x(gravity - IDENTIFY_TOLERANCES.gravity)}
                y={y(restitution + IDENTIFY_TOLERANCES.restitution)}
                width={x(2 * IDENTIFY_TOLERANCES.gravity) - x(0)}
                height={y(0) - y(2 * IDENTIFY_TOLERANCES.restitution)}
              />
            </>
          )}
        </Plot>
        <figcaption>
          <p>An answer inside the box succeeds.</p>
          <HiddenValues {...hidden} />
        </figcaption>
      </figure>
    </div>
  );
}

function IdentifyPlayPlot({ trial: { problem, policy }, attempts }: PlayPlotProps): VNode {
  const last = policy.feedback === "none" ? undefined : attempts.findLast(({ outcome }) => outcome);
  return (
    <ReplayPlot
      observations={(problem as IdentifyProblem).observations}
      outcome={last?.decoy?.outcome ?? last?.outcome}
    />
  );
}

export const IDENTIFY_VIEW: TaskView = {
  ...GENERIC_VIEW,
  playableTasks: IDENTIFY_TASKS,
  AttemptsPlot: IdentifyAttempts,
  PlayPlot: IdentifyPlayPlot,
  getFormFields: () => [
    { name: "gravity", label: "Gravity (m/s²)", ...IDENTIFY_LIMITS.gravity },
    { name: "restitution", label: "Restitution", ...IDENTIFY_LIMITS.restitution },
  ],
  solvers: { stochastic: [], deterministic: ["constant", "flat-ground", "least-squares"] },
  rankingNote: "Success also requires the restitution.",
};
